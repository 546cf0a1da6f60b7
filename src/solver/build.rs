//! Builds a pattern's table by breadth-first search over bitsets.
//!
//! Slides join even blocks to odd ones only. So at each depth the blocks of one parity add what
//! their neighbours have seen, which needs no frontier and no locks.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::kernel::memory::{self, Table};
use super::kernel::{Kernel, LaneShuffles, Vector};
use super::orders::{Shift, Slot};
use super::pattern::Pattern;
use super::threads;
use super::transform::SOLVED;

/// Large blocks are worked on in segments of this many bytes, which stay in the first-level cache.
const SEGMENT_BYTES: usize = 8192;

/// How many bytes a thread takes at a time, unless a block is larger.
const TASK_BYTES: usize = 1 << 17;

/// Below this size, starting threads at every depth costs more than it saves.
const THREADED_BYTES: usize = 1 << 20;

/// Entries that a depth has reached for the first time.
pub(super) struct NewEntries<'a> {
    pub depth: usize,
    /// Where in the table `bytes` begin.
    start: usize,
    bytes: &'a [u8],
}

impl NewEntries<'_> {
    fn words(&self) -> impl Iterator<Item = u64> {
        let (words, _) = self.bytes.as_chunks();
        words.iter().map(|&word| u64::from_le_bytes(word))
    }

    pub fn count(&self) -> u32 {
        self.words().map(u64::count_ones).sum()
    }

    /// Their bits in the table, ascending.
    pub fn bits(&self) -> impl Iterator<Item = usize> {
        self.words().enumerate().flat_map(|(index, word)| {
            // Each step clears the lowest set bit.
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            let first = self.start * 8 + index * 64;
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| first + rest.trailing_zeros() as usize)
        })
    }
}

/// A slide: the block that it leads to and, if it changes the order, the index of its shift.
struct Link {
    block: u16,
    shift: Option<u8>,
}

struct Graph {
    links: Vec<Link>,
    /// Where each block's links begin.
    starts: Vec<u32>,
    transitions: Vec<Slot>,
}

impl Graph {
    fn new(pattern: &Pattern) -> Graph {
        let mut links = Vec::new();
        let mut starts = vec![0];
        let mut shifts = Vec::new();
        let mut shift_indexes = [[None; 16]; 16];
        for (index, block) in pattern.blocks.list.iter().enumerate() {
            for slide in pattern.blocks.slides(index) {
                let others = block.covered ^ 1 << slide.from;
                let shift = Shift::between(others, slide.from, slide.to);
                let known = &mut shift_indexes[usize::from(shift.from)][usize::from(shift.to)];
                if known.is_none() && shift.from != shift.to {
                    *known = Some(shifts.len() as u8);
                    shifts.push(shift);
                }
                links.push(Link {
                    block: pattern.blocks.find(others | 1 << slide.to, slide.from) as u16,
                    shift: *known,
                });
            }
            starts.push(links.len() as u32);
        }
        Graph {
            links,
            starts,
            transitions: pattern.orders.transitions(&shifts),
        }
    }
}

/// The blocks of one parity.
struct Half<'a> {
    first: usize,
    seen: &'a mut [u8],
    table: &'a mut [u8],
}

impl<'a> Half<'a> {
    /// Splits both bitsets into their even and their odd blocks.
    fn split(pattern: &Pattern, seen: &'a mut [u8], table: &'a mut [u8]) -> [Half<'a>; 2] {
        let even_bytes = pattern.blocks.even * pattern.orders.stride;
        let (even_seen, odd_seen) = seen.split_at_mut(even_bytes);
        let (even_table, odd_table) = table.split_at_mut(even_bytes);
        let even = Half {
            first: 0,
            seen: even_seen,
            table: even_table,
        };
        let odd = Half {
            first: pattern.blocks.even,
            seen: odd_seen,
            table: odd_table,
        };
        [even, odd]
    }
}

/// What the threads share at one depth.
struct Layer<'a> {
    pattern: &'a Pattern,
    graph: &'a Graph,
    shuffles: &'a LaneShuffles,
    kernel: Kernel,
    depth: usize,
    sources: &'a Half<'a>,
    /// Whether each block grew when it was last advanced.
    grew: &'a [AtomicBool],
    observe: &'a (dyn Fn(NewEntries<'_>) + Sync),
}

/// A thread's working memory.
#[repr(align(64))]
struct Scratch {
    reached: [Vector; SEGMENT_BYTES / 32],
    gathered: [Vector; SEGMENT_BYTES / 32],
}

impl Layer<'_> {
    /// Advances the segment of `block` that begins at its byte `offset`, and says whether it grew.
    #[inline(always)]
    fn advance_segment(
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
        // The padding may hold the end of a longer segment.
        gathered[gathered.len() - 1] = [0; 32];
        // Only chunks of 16 bytes make blocks of several segments.
        let chunks = offset / 16..orders.chunks.min((offset + SEGMENT_BYTES) / 16);
        for link in links {
            let source_start = (usize::from(link.block) - sources.first) * orders.stride;
            let source = &sources.seen[source_start..][..orders.stride];
            if let Some(shift) = link.shift {
                let transitions =
                    &graph.transitions[usize::from(shift) * orders.chunks..][chunks.clone()];
                kernel.gather(
                    gathered.as_flattened_mut(),
                    source,
                    transitions,
                    self.shuffles,
                );
                kernel.union(reached, gathered);
            } else {
                kernel.union(reached, source[offset..].as_chunks().0);
            }
        }
        if !kernel.keep_new(seen.as_chunks_mut().0, reached) {
            return false;
        }
        if depth & 2 != 0 {
            kernel.union(table.as_chunks_mut().0, reached);
        }
        (self.observe)(NewEntries {
            depth,
            start: block * orders.stride + offset,
            bytes: reached.as_flattened(),
        });
        true
    }

    /// Advances `block` a segment at a time, and records whether it grew.
    #[inline(always)]
    fn advance_block(
        &self,
        block: usize,
        seen: &mut [u8],
        table: &mut [u8],
        scratch: &mut Scratch,
    ) {
        let stride = self.pattern.orders.stride;
        let mut grew = false;
        let mut offset = 0;
        while offset < stride {
            let end = stride.min(offset + SEGMENT_BYTES);
            let seen = &mut seen[offset..end];
            let table = &mut table[offset..end];
            grew |= self.advance_segment(block, offset, seen, table, scratch);
            offset = end;
        }
        self.grew[block].store(grew, Relaxed);
    }

    /// Advances every block of `targets`, and says whether any grew.
    fn advance_all(&self, targets: &mut Half<'_>, threads: usize) -> bool {
        let stride = self.pattern.orders.stride;
        let first = targets.first;
        let task_blocks = (TASK_BYTES / stride).max(1);
        let task_bytes = task_blocks * stride;
        let tasks = targets
            .seen
            .chunks_mut(task_bytes)
            .zip(targets.table.chunks_mut(task_bytes));
        threads::share(tasks.enumerate(), threads, |tasks| {
            let mut scratch = Scratch {
                reached: [[0; 32]; SEGMENT_BYTES / 32],
                gathered: [[0; 32]; SEGMENT_BYTES / 32],
            };
            for (task, (seen, table)) in tasks {
                let bitsets = seen.chunks_mut(stride).zip(table.chunks_mut(stride));
                let blocks = (first + task * task_blocks..).zip(bitsets);
                self.kernel.run(
                    #[inline(always)]
                    || {
                        for (block, (seen, table)) in blocks {
                            self.advance_block(block, seen, table, &mut scratch);
                        }
                    },
                );
            }
        });
        let flags = &self.grew[first..][..targets.seen.len() / stride];
        flags.iter().any(|grew| grew.load(Relaxed))
    }
}

/// How tables are built.
#[derive(Clone, Copy)]
pub(super) struct Builder {
    pub kernel: Kernel,
    pub threads: usize,
}

impl Builder {
    /// `observe` sees every entry once, in the order of depth but on any thread. `finished` is
    /// called after each depth.
    pub fn build(
        self,
        pattern: &Pattern,
        observe: &(dyn Fn(NewEntries<'_>) + Sync),
        finished: &dyn Fn(usize),
    ) -> Table {
        let graph = Graph::new(pattern);
        let shuffles = LaneShuffles::new(&pattern.orders);
        let mut seen = memory::zeroed(pattern.table_bytes());
        let mut table = memory::zeroed(pattern.table_bytes());
        let threads = if table.len() < THREADED_BYTES {
            1
        } else {
            self.threads
        };
        let blocks = &pattern.blocks;
        let grew: Vec<_> = blocks.list.iter().map(|_| AtomicBool::new(false)).collect();

        // The goal's order is the first of its block.
        let goal = pattern.entry(&SOLVED).block;
        let stride = pattern.orders.stride;
        seen[goal * stride] = 1;
        grew[goal].store(true, Relaxed);
        observe(NewEntries {
            depth: 0,
            start: goal * stride,
            bytes: &seen[goal * stride..][..32],
        });

        let [mut sources, mut targets] = Half::split(pattern, &mut seen, &mut table);
        if goal >= blocks.even {
            std::mem::swap(&mut sources, &mut targets);
        }
        for depth in 1.. {
            let layer = Layer {
                pattern,
                graph: &graph,
                shuffles: &shuffles,
                kernel: self.kernel,
                depth,
                sources: &sources,
                grew: &grew,
                observe,
            };
            if !layer.advance_all(&mut targets, threads) {
                break;
            }
            finished(depth);
            std::mem::swap(&mut sources, &mut targets);
        }
        table
            .make_read_only()
            .expect("an anonymous mapping can be made read-only")
    }
}
