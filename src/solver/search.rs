//! IDA* on the sum of pattern tables, or on the larger of that and the sum for the board's mirror
//! image.
//!
//! Nodes are expanded in batches, so that their children's entries can be prefetched together. The
//! stack stays sorted by the moves that led to each node, so the solution found is the first in the
//! order of [`Move::ALL`] whatever the tables are.

use super::blocks::Cells;
use super::board::Move;
use super::kernel::memory::Table;
use super::kernel::{self, Kernel};
use super::orders::{LANES, Shift, Slot};
use super::pattern::Pattern;
use super::transform::{GoalClass, Locations, SOLVED};

const MAX_PATTERNS: usize = 3;
const BATCH: usize = 16;
const CHILDREN: usize = BATCH * 4;

/// How many of the first moves fit in a node's path.
const PATH_MOVES: u8 = 32;

/// About how many nodes the search generates between two calls of `should_continue`.
const REPORT_EVERY: u64 = 1 << 12;

/// The `last_move` of the root. It differs from every [`Move`].
const NO_MOVE: u8 = 4;

/// A pattern of up to 8 tiles with its table.
pub(super) struct PatternTable {
    pattern: Pattern,
    table: Table,
    /// Indexed by a shift's `from`, its `to`, and the chunk.
    transitions: Vec<Slot>,
}

impl PatternTable {
    pub fn new(pattern: Pattern, table: Table) -> PatternTable {
        let last = pattern.orders.tiles as u8 - 1;
        let shifts: Vec<_> = (0..64)
            .map(|n| Shift {
                from: last.min(n / 8),
                to: last.min(n % 8),
            })
            .collect();
        PatternTable {
            transitions: pattern.orders.transitions(&shifts),
            pattern,
            table,
        }
    }

    /// The state after a tile's slide, still with its old value, and the byte that tells the new
    /// one.
    #[inline(always)]
    fn slide(&self, state: PatternState, from: usize, to: usize) -> (PatternState, &u8) {
        let Pattern { blocks, orders, .. } = &self.pattern;
        let others = state.covered ^ 1 << from;
        let shift = Shift::between(others, from, to);
        let row = usize::from(shift.from) * 8 + usize::from(shift.to);
        let transition = self.transitions[row * orders.chunks + usize::from(state.chunk)];
        let covered = others | 1 << to;
        let lane = orders.shuffled_lanes[transition.lane()][usize::from(state.lane) % LANES];
        let block = blocks.find(covered, from);
        let byte = &self.table[self.pattern.byte(block, transition.chunk(), lane.into())];
        let next = PatternState {
            covered,
            chunk: transition.chunk() as u16,
            lane,
            value: state.value,
        };
        (next, byte)
    }

    fn state(&self, locations: &Locations) -> PatternState {
        let slot = self.pattern.entry(locations).slot;
        PatternState {
            covered: self.pattern.covered(locations),
            chunk: slot.chunk() as u16,
            lane: slot.lane() as u8,
            value: self.pattern.descend(&self.table, locations).len() as u8,
        }
    }
}

/// A node's entry in one table, and its value.
#[derive(Clone, Copy, Default)]
struct PatternState {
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
    /// The first [`PATH_MOVES`] moves, two bits each, from the lowest bits up.
    path: u64,
    states: [[PatternState; MAX_PATTERNS]; 2],
    sums: [u8; 2],
    depth: u8,
    blank: u8,
    /// The last move, or [`NO_MOVE`] at the root.
    last_move: u8,
}

/// A move of the blank to a cell.
#[derive(Clone, Copy, Default)]
struct Edge {
    parent: u8,
    direction: u8,
    cell: u8,
}

#[derive(Clone, Copy)]
struct Child<'a> {
    states: [PatternState; 2],
    bytes: [&'a u8; 2],
    sums: [u8; 2],
}

/// The board as it is, or its mirror image.
struct View {
    cells: Locations,
    /// The index of each tile's table.
    table_of: [u8; 16],
}

impl View {
    fn new(cells: Locations, tables: &[PatternTable]) -> View {
        let table_of = cells.map(|home| {
            let index = tables
                .iter()
                .position(|table| table.pattern.homes >> home & 1 == 1);
            // The blank is in no table.
            index.unwrap_or(0) as u8
        });
        View { cells, table_of }
    }
}

/// The moves from a cell that do not undo the last move, in the reverse order of [`Move::ALL`].
#[derive(Clone, Copy, Default)]
struct Edges {
    list: [Edge; 4],
    count: u8,
}

impl Edges {
    fn new(class: GoalClass, blank: usize, last_move: usize) -> Edges {
        let mut edges = Edges::default();
        for direction in Move::ALL.into_iter().rev() {
            if direction.opposite() as usize != last_move
                && let Some(cell) = class.size.step(blank, direction)
            {
                edges.list[usize::from(edges.count)] = Edge {
                    parent: 0,
                    direction: direction as u8,
                    cell: cell as u8,
                };
                edges.count += 1;
            }
        }
        edges
    }
}

/// The search was told to stop. No solution is shorter than `bound`.
pub(super) struct Stopped {
    pub bound: u8,
}

pub(super) struct Search {
    class: GoalClass,
    tables: Vec<PatternTable>,
    views: Vec<View>,
    /// Indexed by the blank's cell and the last move.
    edges: [[Edges; 5]; 16],
    kernel: Kernel,
}

impl Search {
    /// Each tile must be in exactly one of the `tables`.
    pub fn new(class: GoalClass, tables: Vec<PatternTable>, kernel: Kernel) -> Search {
        let mut views = vec![View::new(SOLVED, &tables)];
        if let Some(mirror) = class.mirror() {
            views.push(View::new(mirror, &tables));
        }
        let edges = std::array::from_fn(|blank| {
            std::array::from_fn(|last_move| Edges::new(class, blank, last_move))
        });
        Search {
            class,
            tables,
            views,
            edges,
            kernel,
        }
    }

    /// The length of a shortest solution, which is at least `bound`, and its first moves.
    /// `locations` must be reachable. `should_continue` is told how many nodes were generated since
    /// its last call.
    pub fn solve(
        &self,
        locations: &Locations,
        bound: u8,
        should_continue: &dyn Fn(u64) -> bool,
    ) -> Result<(u8, Vec<Move>), Stopped> {
        let root = self.root(locations);
        let mut bound = bound.max(root.sums[0]).max(root.sums[1]);
        let mut stack = Vec::new();
        loop {
            stack.push(root);
            let goal = self.kernel.run(
                #[inline(always)]
                || match self.views.len() {
                    1 => self.deepen::<1>(&mut stack, bound, should_continue),
                    _ => self.deepen::<2>(&mut stack, bound, should_continue),
                },
            )?;
            if let Some(path) = goal {
                return Ok((bound, decode_path(path, bound)));
            }
            // The sums have the parity of the distance.
            bound += 2;
        }
    }

    fn root(&self, locations: &Locations) -> Node {
        let mut root = Node {
            blank: locations[self.class.blank],
            last_move: NO_MOVE,
            ..Node::default()
        };
        for home in self.class.tiles() {
            root.tiles |= (home as u64) << (4 * locations[home]);
        }
        for (side, view) in self.views.iter().enumerate() {
            let viewed = view.cells.map(|home| {
                let location = locations[usize::from(home)];
                view.cells[usize::from(location)]
            });
            for (table, state) in self.tables.iter().zip(&mut root.states[side]) {
                *state = table.state(&viewed);
                root.sums[side] += state.value;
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
        should_continue: &dyn Fn(u64) -> bool,
    ) -> Result<Option<u64>, Stopped> {
        let views = &self.views[..VIEWS];
        let mut batch = [Node::default(); BATCH];
        let mut edges = [Edge::default(); CHILDREN];
        let mut children = [Child {
            states: [PatternState::default(); 2],
            bytes: [&0; 2],
            sums: [0; 2],
        }; CHILDREN];
        let mut kept = [0; CHILDREN];
        let mut generated = 0;
        // The top node is the deepest, and one that passed the test at depth `bound` has no tile to
        // move.
        while stack.last().is_some_and(|top| top.depth < bound) {
            // The four steps are separate loops, with no branch in them that depends on the board.
            // Each `%` on an index only spares a bounds check.
            //
            // Step 1: pop a batch of nodes and list their edges.
            let rest = stack.len().saturating_sub(BATCH);
            let mut count = 0;
            for (parent, node) in stack[rest..].iter().enumerate() {
                batch[parent] = *node;
                let outgoing =
                    self.edges[usize::from(node.blank % 16)][usize::from(node.last_move)];
                let list = outgoing.list.map(|edge| Edge {
                    parent: parent as u8,
                    ..edge
                });
                edges[count..count + 4].copy_from_slice(&list);
                count += usize::from(outgoing.count);
            }
            stack.truncate(rest);

            // Step 2: find each child's entries and prefetch them.
            for (edge, child) in edges[..count].iter().zip(&mut children) {
                let node = &batch[usize::from(edge.parent) % BATCH];
                let tile = node.tile(edge.cell);
                for (side, view) in views.iter().enumerate() {
                    let table = usize::from(view.table_of[tile]);
                    let from = view.cells[usize::from(edge.cell % 16)];
                    let to = view.cells[usize::from(node.blank % 16)];
                    let (state, byte) =
                        self.tables[table].slide(node.states[side][table], from.into(), to.into());
                    kernel::prefetch(byte);
                    child.states[side] = state;
                    child.bytes[side] = byte;
                }
            }

            // Step 3: read the entries, and keep the children that stay within the bound.
            let mut kept_count = 0;
            for (index, (edge, child)) in edges[..count].iter().zip(&mut children).enumerate() {
                let node = &batch[usize::from(edge.parent) % BATCH];
                for side in 0..VIEWS {
                    let state = &mut child.states[side];
                    let falls =
                        (child.bytes[side] >> (state.lane % 8) ^ (state.value + 1) >> 1) & 1;
                    state.value = state.value + 1 - 2 * falls;
                    child.sums[side] = node.sums[side] + 1 - 2 * falls;
                }
                kept[kept_count % CHILDREN] = index as u8;
                kept_count += usize::from(node.depth + child.sums[0].max(child.sums[1]) < bound);
            }

            // Step 4: push a copy of the parent of each kept child, and turn it into the child.
            stack.extend(kept[..kept_count].iter().map(|&index| {
                let edge = &edges[usize::from(index) % CHILDREN];
                batch[usize::from(edge.parent) % BATCH]
            }));
            for (node, &index) in stack[rest..].iter_mut().zip(&kept) {
                let edge = edges[usize::from(index) % CHILDREN];
                let child = &children[usize::from(index) % CHILDREN];
                node.advance(edge, child, views);
            }

            generated += count as u64;
            if generated >= REPORT_EVERY && !should_continue(std::mem::take(&mut generated)) {
                return Err(Stopped { bound });
            }
        }
        // Easy boards must be counted too. The search is over, so the reply does not matter.
        should_continue(generated);
        Ok(stack.last().map(|goal| goal.path))
    }
}

impl Node {
    #[inline(always)]
    fn tile(&self, cell: u8) -> usize {
        (self.tiles >> (4 * cell)) as usize % 16
    }

    /// Turns this node into its child along `edge`.
    #[inline(always)]
    fn advance(&mut self, edge: Edge, child: &Child<'_>, views: &[View]) {
        let tile = self.tile(edge.cell);
        for (side, view) in views.iter().enumerate() {
            self.states[side][usize::from(view.table_of[tile])] = child.states[side];
        }
        self.tiles ^= (tile as u64) << (4 * edge.cell) | (tile as u64) << (4 * self.blank);
        self.path |= u64::from(edge.direction).unbounded_shl(2 * u32::from(self.depth));
        self.sums = child.sums;
        self.depth += 1;
        self.blank = edge.cell;
        self.last_move = edge.direction;
    }
}

/// The first moves of a solution of `length` moves.
fn decode_path(path: u64, length: u8) -> Vec<Move> {
    (0..length.min(PATH_MOVES))
        .map(|depth| Move::ALL[(path >> (2 * depth)) as usize % 4])
        .collect()
}
