//! Builds a pattern's table by breadth-first search over bitsets.
//!
//! Slides join even blocks to odd ones only. So at each depth the blocks of one parity take in what their neighbours
//! have seen, which needs no frontier and no locks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::frame::SOLVED;
use super::kernel::memory::{self, Table};
use super::kernel::{Kernel, Twists, Vector};
use super::orders::{Shift, Slot};
use super::pattern::Pattern;
use super::threads;

/// Large blocks are worked on in stretches of so many bytes, which stay in the first-level cache.
const STRETCH: usize = 8192;

/// What a thread takes at a time, in bytes, unless a block is larger.
const SHARE: usize = 1 << 17;

/// Below this size, starting threads at every depth costs more than it saves.
const THREADED_BYTES: usize = 1 << 20;

/// Entries that a depth has reached for the first time.
pub(super) struct Fresh<'a> {
    pub depth: usize,
    /// Where in the table `bytes` begin.
    start: usize,
    bytes: &'a [u8],
}

impl Fresh<'_> {
    fn words(&self) -> impl Iterator<Item = u64> {
        self.bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u64::from_le_bytes(word))
    }

    pub fn count(&self) -> u32 {
        self.words().map(u64::count_ones).sum()
    }

    /// Their bits in the table, ascending.
    pub fn bits(&self) -> impl Iterator<Item = usize> {
        self.words().enumerate().flat_map(|(index, word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let first = self.start * 8 + index * 64;
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| first + rest.trailing_zeros() as usize)
        })
    }
}

/// A slide, by the block that it leads to and the number of its shift, if it changes the order.
struct Link {
    block: u16,
    shift: Option<u8>,
}

struct Graph {
    links: Vec<Link>,
    /// Where each block's links begin.
    starts: Vec<u32>,
    outcomes: Vec<Slot>,
}

impl Graph {
    fn new(pattern: &Pattern) -> Graph {
        let (mut links, mut starts, mut shifts) = (Vec::new(), vec![0], Vec::new());
        let mut numbers = [[None; 16]; 16];
        for (number, block) in pattern.blocks.list.iter().enumerate() {
            pattern.blocks.slides(number).for_each(|slide| {
                let others = block.covered ^ 1 << slide.from;
                let shift = Shift::between(others, slide.from, slide.to);
                let known = &mut numbers[usize::from(shift.from)][usize::from(shift.to)];
                if known.is_none() && shift.from != shift.to {
                    *known = Some(shifts.len() as u8);
                    shifts.push(shift);
                }
                links.push(Link {
                    block: pattern.blocks.find(others | 1 << slide.to, slide.from) as u16,
                    shift: *known,
                });
            });
            starts.push(links.len() as u32);
        }
        Graph {
            links,
            starts,
            outcomes: pattern.orders.outcomes(&shifts),
        }
    }
}

/// The blocks of one parity.
struct Half<'a> {
    first: usize,
    seen: &'a mut [u8],
    table: &'a mut [u8],
}

/// What the threads share at one depth.
struct Layer<'a> {
    pattern: &'a Pattern,
    graph: &'a Graph,
    twists: &'a Twists,
    kernel: Kernel,
    depth: usize,
    sources: &'a Half<'a>,
    /// Whether each block grew at its last turn.
    grew: &'a [AtomicBool],
    observe: &'a (dyn Fn(Fresh<'_>) + Sync),
}

/// A thread's working memory.
#[repr(align(64))]
struct Scratch {
    reached: [Vector; STRETCH / 32],
    gathered: [Vector; STRETCH / 32],
}

impl Layer<'_> {
    /// Advances the stretch of `block` that begins at its byte `offset`, and says whether it grew.
    #[inline(always)]
    fn advance(
        &self,
        block: usize,
        offset: usize,
        seen: &mut [u8],
        table: &mut [u8],
        scratch: &mut Scratch,
    ) -> bool {
        let Layer {
            graph,
            kernel,
            sources,
            depth,
            ..
        } = *self;
        let orders = &self.pattern.orders;
        let links = &graph.links[graph.starts[block] as usize..graph.starts[block + 1] as usize];
        let mut links = links
            .iter()
            .filter(|link| self.grew[usize::from(link.block)].load(Relaxed))
            .peekable();
        if links.peek().is_none() {
            return false;
        }
        let reached = &mut scratch.reached[..seen.len() / 32];
        let gathered = &mut scratch.gathered[..seen.len() / 32];
        reached.fill([0; 32]);
        // The padding may hold the end of a longer stretch.
        gathered[gathered.len() - 1] = [0; 32];
        // Only chunks of 16 bytes make blocks of several stretches.
        let chunks = offset / 16..orders.chunks.min((offset + STRETCH) / 16);
        for link in links {
            let source = &sources.seen[(usize::from(link.block) - sources.first) * orders.stride..]
                [..orders.stride];
            if let Some(shift) = link.shift {
                let outcomes =
                    &graph.outcomes[usize::from(shift) * orders.chunks..][chunks.clone()];
                kernel.gather(gathered.as_flattened_mut(), source, outcomes, self.twists);
                kernel.unite(reached, gathered);
            } else {
                kernel.unite(reached, source[offset..].as_chunks().0);
            }
        }
        if !kernel.settle(seen.as_chunks_mut().0, reached) {
            return false;
        }
        if depth & 2 != 0 {
            kernel.unite(table.as_chunks_mut().0, reached);
        }
        (self.observe)(Fresh {
            depth,
            start: block * orders.stride + offset,
            bytes: reached.as_flattened(),
        });
        true
    }

    fn spread(&self, targets: &mut Half<'_>, threads: usize) {
        let (stride, first) = (self.pattern.orders.stride, targets.first);
        let per_share = (SHARE / stride).max(1);
        let shares = targets
            .seen
            .chunks_mut(per_share * stride)
            .zip(targets.table.chunks_mut(per_share * stride));
        threads::share(shares.enumerate(), threads, |shares| {
            let mut scratch = Scratch {
                reached: [[0; 32]; STRETCH / 32],
                gathered: [[0; 32]; STRETCH / 32],
            };
            for (share, (seen, table)) in shares {
                let blocks = (first + share * per_share..)
                    .zip(seen.chunks_mut(stride).zip(table.chunks_mut(stride)));
                self.kernel.run(
                    #[inline(always)]
                    || {
                        for (block, (seen, table)) in blocks {
                            let (mut grew, mut offset) = (false, 0);
                            while offset < stride {
                                let end = stride.min(offset + STRETCH);
                                let (seen, table) =
                                    (&mut seen[offset..end], &mut table[offset..end]);
                                grew |= self.advance(block, offset, seen, table, &mut scratch);
                                offset = end;
                            }
                            self.grew[block].store(grew, Relaxed);
                        }
                    },
                );
            }
        });
    }
}

/// How tables are built.
#[derive(Clone, Copy)]
pub(super) struct Builder {
    pub kernel: Kernel,
    pub threads: usize,
}

impl Builder {
    /// `observe` sees every entry once, a depth after another but on any thread. `finished` is told each depth.
    pub fn build(
        self,
        pattern: &Pattern,
        observe: &(dyn Fn(Fresh<'_>) + Sync),
        finished: &dyn Fn(usize),
    ) -> Table {
        let (graph, twists) = (Graph::new(pattern), Twists::new(&pattern.orders));
        let (mut seen, mut table) = (
            memory::zeroed(pattern.table_bytes()),
            memory::zeroed(pattern.table_bytes()),
        );
        let threads = if table.len() < THREADED_BYTES {
            1
        } else {
            self.threads
        };
        let grew: Vec<_> = pattern
            .blocks
            .list
            .iter()
            .map(|_| AtomicBool::new(false))
            .collect();

        // The goal's order is the first of its block.
        let (goal, stride, even) = (
            pattern.entry(&SOLVED).block,
            pattern.orders.stride,
            pattern.blocks.even,
        );
        seen[goal * stride] = 1;
        grew[goal].store(true, Relaxed);
        observe(Fresh {
            depth: 0,
            start: goal * stride,
            bytes: &seen[goal * stride..][..32],
        });

        let (seen, halves) = (
            seen.split_at_mut(even * stride),
            table.split_at_mut(even * stride),
        );
        let mut sources = Half {
            first: 0,
            seen: seen.0,
            table: halves.0,
        };
        let mut targets = Half {
            first: even,
            seen: seen.1,
            table: halves.1,
        };
        if goal >= even {
            std::mem::swap(&mut sources, &mut targets);
        }
        for depth in 1.. {
            let (graph, twists, grew, kernel) = (&graph, &twists, &grew[..], self.kernel);
            Layer {
                pattern,
                graph,
                twists,
                kernel,
                depth,
                sources: &sources,
                grew,
                observe,
            }
            .spread(&mut targets, threads);
            if !grew[targets.first..][..targets.seen.len() / stride]
                .iter()
                .any(|grew| grew.load(Relaxed))
            {
                break;
            }
            finished(depth);
            std::mem::swap(&mut sources, &mut targets);
        }
        table
            .make_read_only()
            .expect("memory of our own can lose a permission")
    }
}
