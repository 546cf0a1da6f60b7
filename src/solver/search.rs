//! IDA* on the sum of pattern tables, or on the larger of that and the sum for the board's mirror image.
//!
//! Nodes are expanded in batches, so that their children's entries can be on their way from memory together. The
//! stack stays sorted by the moves that led to each node, so the solution found is the first in the order of
//! [`Move::ALL`] whatever the tables are.

use super::blocks::{self, Cells};
use super::board::Move;
use super::frame::{Class, Places, SOLVED};
use super::kernel::memory::Table;
use super::kernel::{self, Kernel};
use super::orders::{LANES, Shift, Slot};
use super::pattern::Pattern;

const MAX_PATTERNS: usize = 3;
const BATCH: usize = 16;
const CHILDREN: usize = BATCH * 4;

/// A node remembers so many of the first moves.
const REMEMBERED: u8 = 32;

/// The search reports after about so many nodes.
const REPORT_EVERY: u64 = 1 << 12;

/// A pattern of up to 8 tiles with its table.
pub(super) struct Guide {
    pattern: Pattern,
    table: Table,
    /// By a shift's `from`, its `to`, and the chunk.
    outcomes: Vec<Slot>,
}

impl Guide {
    pub fn new(pattern: Pattern, table: Table) -> Guide {
        let last = pattern.orders.tiles as u8 - 1;
        let shifts: Vec<_> = (0..64)
            .map(|n| Shift {
                from: last.min(n / 8),
                to: last.min(n % 8),
            })
            .collect();
        Guide {
            outcomes: pattern.orders.outcomes(&shifts),
            pattern,
            table,
        }
    }

    /// The part after a tile's slide, still with its old value, and the byte that tells the new one.
    #[inline(always)]
    fn slide(&self, part: Part, from: usize, to: usize) -> (Part, &u8) {
        let Pattern { blocks, orders, .. } = &self.pattern;
        let others = part.covered ^ 1 << from;
        let shift = Shift::between(others, from, to);
        let row = usize::from(shift.from) * 8 + usize::from(shift.to);
        let outcome = self.outcomes[row * orders.chunks + usize::from(part.chunk)];
        let (covered, lane) = (
            others | 1 << to,
            orders.twisted[outcome.lane()][usize::from(part.lane) % LANES],
        );
        let byte = &self.table[self.pattern.byte(
            blocks.find(covered, from),
            outcome.chunk(),
            lane.into(),
        )];
        (
            Part {
                covered,
                chunk: outcome.chunk() as u16,
                lane,
                value: part.value,
            },
            byte,
        )
    }
}

/// Where a node stands in one table.
#[derive(Clone, Copy, Default)]
struct Part {
    covered: Cells,
    chunk: u16,
    lane: u8,
    value: u8,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Node {
    /// The home of each cell's tile, a nibble each, and 0 for the blank.
    tiles: u64,
    /// Two bits for each remembered move, the first lowest.
    path: u64,
    parts: [[Part; MAX_PATTERNS]; 2],
    sums: [u8; 2],
    depth: u8,
    blank: u8,
    /// The last move, or 4 at the root.
    came: u8,
}

/// A move of the blank to a cell.
#[derive(Clone, Copy, Default)]
struct Exit {
    parent: u8,
    way: u8,
    cell: u8,
}

#[derive(Clone, Copy)]
struct Child<'a> {
    parts: [Part; 2],
    bytes: [&'a u8; 2],
    sums: [u8; 2],
}

/// The board as it is, or its mirror image.
struct View {
    cells: Places,
    /// The guide of each tile.
    guides: [u8; 16],
}

/// The search was told to stop. No solution is shorter than `bound`.
pub(super) struct Stopped {
    pub bound: u8,
}

pub(super) struct Search {
    class: Class,
    guides: Vec<Guide>,
    views: Vec<View>,
    /// By the blank's cell and the last move: the moves that do not undo it, the last first, and their number.
    exits: [[([Exit; 4], u8); 5]; 16],
    kernel: Kernel,
}

impl Search {
    /// Each tile must be in exactly one of the `guides`.
    pub fn new(class: Class, guides: Vec<Guide>, kernel: Kernel) -> Search {
        let guide_of = |home: u8| {
            guides
                .iter()
                .position(|guide| guide.pattern.homes >> home & 1 == 1)
                .unwrap_or(0)
        };
        let views = [Some(SOLVED), class.mirror()].into_iter().flatten();
        let views = views
            .map(|cells| View {
                cells,
                guides: cells.map(|home| guide_of(home) as u8),
            })
            .collect();
        let exits = std::array::from_fn(|blank| {
            std::array::from_fn(|came| {
                let (mut exits, mut count) = ([Exit::default(); 4], 0);
                for way in Move::ALL
                    .into_iter()
                    .rev()
                    .filter(|way| way.opposite() as usize != came)
                {
                    if let Some(cell) = class.size.step(blank, way) {
                        exits[usize::from(count)] = Exit {
                            parent: 0,
                            way: way as u8,
                            cell: cell as u8,
                        };
                        count += 1;
                    }
                }
                (exits, count)
            })
        });
        Search {
            class,
            guides,
            views,
            exits,
            kernel,
        }
    }

    /// The length of a shortest solution, which is at least `bound`, and its first moves. `places` must be reachable.
    /// `go_on` hears how many more nodes were generated.
    pub fn solve(
        &self,
        places: &Places,
        bound: u8,
        go_on: &dyn Fn(u64) -> bool,
    ) -> Result<(u8, Vec<Move>), Stopped> {
        let root = self.root(places);
        let (mut bound, mut stack) = (bound.max(root.sums[0]).max(root.sums[1]), Vec::new());
        loop {
            stack.push(root);
            let goal = self.kernel.run(
                #[inline(always)]
                || match self.views.len() {
                    1 => self.deepen::<1>(&mut stack, bound, go_on),
                    _ => self.deepen::<2>(&mut stack, bound, go_on),
                },
            )?;
            if let Some(path) = goal {
                let way = |depth| Move::ALL[(path >> (2 * depth)) as usize % 4];
                return Ok((bound, (0..bound.min(REMEMBERED)).map(way).collect()));
            }
            // The sums have the parity of the distance.
            bound += 2;
        }
    }

    fn root(&self, places: &Places) -> Node {
        let tiles = self
            .class
            .tiles()
            .fold(0, |tiles, home| tiles | (home as u64) << (4 * places[home]));
        let mut root = Node {
            tiles,
            blank: places[self.class.blank],
            came: 4,
            ..Node::default()
        };
        for ((view, parts), sum) in self.views.iter().zip(&mut root.parts).zip(&mut root.sums) {
            let seen = view
                .cells
                .map(|home| view.cells[usize::from(places[usize::from(home)])]);
            for (Guide { pattern, table, .. }, part) in self.guides.iter().zip(parts) {
                let covered =
                    blocks::each(pattern.homes).fold(0, |covered, home| covered | 1 << seen[home]);
                let (slot, value) = (
                    pattern.entry(&seen).slot,
                    pattern.descend(table, &seen).len() as u8,
                );
                *part = Part {
                    covered,
                    chunk: slot.chunk() as u16,
                    lane: slot.lane() as u8,
                    value,
                };
                *sum += value;
            }
        }
        root
    }

    /// Searches below the nodes on `stack` for a solution of `bound` moves, and gives its path.
    #[inline(always)]
    fn deepen<const VIEWS: usize>(
        &self,
        stack: &mut Vec<Node>,
        bound: u8,
        go_on: &dyn Fn(u64) -> bool,
    ) -> Result<Option<u64>, Stopped> {
        let views = &self.views[..VIEWS];
        let mut batch = [Node::default(); BATCH];
        let mut exits = [Exit::default(); CHILDREN];
        let mut children = [Child {
            parts: [Part::default(); 2],
            bytes: [&0; 2],
            sums: [0; 2],
        }; CHILDREN];
        let mut kept = [0; CHILDREN];
        let mut generated = 0;
        // The top node is the deepest, and one that passed the test at depth `bound` has no tile to move.
        while stack.last().is_some_and(|top| top.depth < bound) {
            // The steps are separate loops with no branch in them that depends on the board.
            let (rest, mut count) = (stack.len().saturating_sub(BATCH), 0);
            for (parent, node) in stack[rest..].iter().enumerate() {
                batch[parent] = *node;
                let (ways, number) =
                    self.exits[usize::from(node.blank % 16)][usize::from(node.came)];
                exits[count..count + 4].copy_from_slice(&ways.map(|exit| Exit {
                    parent: parent as u8,
                    ..exit
                }));
                count += usize::from(number);
            }
            stack.truncate(rest);

            for (exit, child) in exits[..count].iter().zip(&mut children) {
                let node = &batch[usize::from(exit.parent) % BATCH];
                let tile = node.tile(exit.cell);
                for (side, view) in views.iter().enumerate() {
                    let guide = usize::from(view.guides[tile]);
                    let (from, to) = (
                        view.cells[usize::from(exit.cell % 16)],
                        view.cells[usize::from(node.blank % 16)],
                    );
                    let (part, byte) =
                        self.guides[guide].slide(node.parts[side][guide], from.into(), to.into());
                    kernel::prefetch(byte);
                    (child.parts[side], child.bytes[side]) = (part, byte);
                }
            }

            let mut survivors = 0;
            for (index, (exit, child)) in exits[..count].iter().zip(&mut children).enumerate() {
                let node = &batch[usize::from(exit.parent) % BATCH];
                for side in 0..VIEWS {
                    let part = &mut child.parts[side];
                    let falls = (child.bytes[side] >> (part.lane % 8) ^ (part.value + 1) >> 1) & 1;
                    part.value = part.value + 1 - 2 * falls;
                    child.sums[side] = node.sums[side] + 1 - 2 * falls;
                }
                kept[survivors % CHILDREN] = index as u8;
                survivors += usize::from(node.depth + child.sums[0].max(child.sums[1]) < bound);
            }

            stack.extend(kept[..survivors].iter().map(|&index| {
                batch[usize::from(exits[usize::from(index) % CHILDREN].parent) % BATCH]
            }));
            for (node, &index) in stack[rest..].iter_mut().zip(&kept) {
                let (exit, child) = (
                    exits[usize::from(index) % CHILDREN],
                    &children[usize::from(index) % CHILDREN],
                );
                let tile = node.tile(exit.cell);
                for (side, view) in views.iter().enumerate() {
                    node.parts[side][usize::from(view.guides[tile])] = child.parts[side];
                }
                node.tiles ^= (tile as u64) << (4 * exit.cell) | (tile as u64) << (4 * node.blank);
                node.path |= u64::from(exit.way).unbounded_shl(2 * u32::from(node.depth));
                (node.sums, node.depth, node.blank, node.came) =
                    (child.sums, node.depth + 1, exit.cell, exit.way);
            }

            generated += count as u64;
            if generated >= REPORT_EVERY && !go_on(std::mem::take(&mut generated)) {
                return Err(Stopped { bound });
            }
        }
        // Many easy boards add up too, but the work is done whatever the answer is.
        go_on(generated);
        Ok(stack.last().map(|goal| goal.path))
    }
}

impl Node {
    #[inline(always)]
    fn tile(&self, cell: u8) -> usize {
        (self.tiles >> (4 * cell)) as usize % 16
    }
}
