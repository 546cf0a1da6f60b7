//! Numbers the orders in which a pattern's tiles can stand, so that one move acts on many orders at
//! once.
//!
//! An order gives each tile its position in reading order. A move changes positions and a renaming
//! changes tiles, so the two commute. The orders that a fixed group of renamings turns into each
//! other form a *chunk*, with a *lane* for each renaming. A move therefore takes a whole chunk to a
//! chunk, and *shuffles* its lanes by a member of the group. Each group is a semidirect product, so
//! that a lane shuffle is one permutation of the chunk's bytes and then one permutation of the bits
//! in every byte.

use super::lehmer::{self, Permutation, factorial};
use super::transform::SOLVED;

/// Renamings touch only the last `CORE` tiles.
const CORE: usize = 8;

/// The most lanes in a chunk.
pub(super) const LANES: usize = 128;

/// The generators of the group that picks a lane's byte, and of the one that picks its bit and
/// normalises the first.
fn generators(tiles: usize) -> [&'static [&'static [u8]]; 2] {
    match tiles {
        0..4 => [&[], &[]],
        4..6 => [&[], &[&[1, 0], &[2, 3, 0, 1]]],
        6..8 => [
            &[&[1, 2, 0], &[0, 1, 2, 4, 5, 3]],
            &[&[1, 0], &[3, 4, 5, 0, 1, 2]],
        ],
        _ => [
            &[
                &[1, 0],
                &[0, 1, 3, 2],
                &[0, 1, 2, 3, 5, 4],
                &[0, 1, 2, 3, 4, 5, 7, 6],
            ],
            &[&[2, 3, 0, 1], &[4, 5, 6, 7, 0, 1, 2, 3]],
        ],
    }
}

fn compose(outer: &Permutation, inner: &[u8]) -> Permutation {
    let mut both = *outer;
    for (slot, &index) in both.iter_mut().zip(inner) {
        *slot = outer[usize::from(index)];
    }
    both
}

/// The Lehmer rank of the first `core` tiles of `order` after `renaming`.
fn renamed_rank(core: usize, order: &Permutation, renaming: &Permutation) -> usize {
    let renamed = compose(order, &renaming[..core]);
    lehmer::rank(&renamed[..core])
}

/// The members of the group that `generators` generate. The identity comes first.
fn group(generators: &[&[u8]]) -> Vec<Permutation> {
    let mut members = vec![SOLVED];
    let mut done = 0;
    while let Some(&member) = members.get(done) {
        for generator in generators {
            let product = compose(&member, generator);
            if !members.contains(&product) {
                members.push(product);
            }
        }
        done += 1;
    }
    members
}

/// A chunk and a lane. As the transition of a move it is the new chunk and the lane shuffle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot(u32);

impl Slot {
    fn new(chunk: usize, lane: usize) -> Slot {
        Slot((chunk * LANES + lane) as u32)
    }

    #[inline(always)]
    pub fn chunk(self) -> usize {
        self.0 as usize / LANES
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// What a move does to an order: the tile at position `from` goes to position `to`, and those
/// between close up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Shift {
    pub from: u8,
    pub to: u8,
}

impl Shift {
    /// For a tile that goes between two cells while the pattern's other tiles stand on `others`.
    #[inline(always)]
    pub fn between(others: u16, from: usize, to: usize) -> Shift {
        Shift {
            from: position(others, from),
            to: position(others, to),
        }
    }

    fn positions(self) -> Permutation {
        SOLVED.map(|index| {
            let closed = index - u8::from(index > self.from);
            if index == self.from {
                self.to
            } else {
                closed + u8::from(closed >= self.to)
            }
        })
    }
}

/// How many of `cells` come before `cell`.
#[inline(always)]
pub(super) fn position(cells: u16, cell: usize) -> u8 {
    (u32::from(cells) & ((1 << cell) - 1)).count_ones() as u8
}

pub(super) struct Orders {
    pub tiles: usize,
    pub chunks: usize,
    pub chunk_bytes: usize,
    /// The bytes for a bit of every order, padded so that the kernels can work in whole vectors.
    pub stride: usize,
    /// Where each lane goes under each lane shuffle.
    pub shuffled_lanes: Box<[[u8; LANES]; LANES]>,
    pub lanes: usize,
    core_chunks: usize,
    /// Indexed by the core's Lehmer rank.
    slots: Vec<Slot>,
    /// The core's Lehmer rank, by chunk and lane.
    ranks: Vec<u16>,
}

impl Orders {
    pub fn new(tiles: usize) -> Orders {
        let core = tiles.min(CORE);
        let [bytes, bits] = generators(tiles).map(group);
        let renamings: Vec<_> = bytes
            .iter()
            .flat_map(|byte| bits.iter().map(|bit| compose(byte, bit)))
            .collect();

        let unset = Slot(u32::MAX);
        let mut slots = vec![unset; factorial(core)];
        let mut ranks = Vec::new();
        let mut core_chunks = 0;
        for first in 0..slots.len() {
            if slots[first] == unset {
                let order = lehmer::unrank(first, core);
                for (lane, renaming) in renamings.iter().enumerate() {
                    let rank = renamed_rank(core, &order, renaming);
                    slots[rank] = Slot::new(core_chunks, lane);
                    ranks.push(rank as u16);
                }
                core_chunks += 1;
            }
        }
        // The first chunk is the group itself.
        let mut shuffled_lanes = Box::new([[0; LANES]; LANES]);
        for (row, shuffle) in shuffled_lanes.iter_mut().zip(&renamings) {
            for (lane, renaming) in row.iter_mut().zip(&renamings) {
                *lane = slots[renamed_rank(core, shuffle, renaming)].lane() as u8;
            }
        }
        let lanes = renamings.len();
        let chunk_bytes = bytes.len();
        let chunks = factorial(tiles) / lanes;
        let stride = ((chunks - 1) * chunk_bytes + 16).next_multiple_of(32);
        Orders {
            tiles,
            chunks,
            chunk_bytes,
            stride,
            shuffled_lanes,
            lanes,
            core_chunks,
            slots,
            ranks,
        }
    }

    pub fn slot(&self, order: &Permutation) -> Slot {
        let rank = lehmer::rank(&order[..self.tiles]) as u32;
        let per_core = self.slots.len() as u32;
        let core = self.slots[(rank % per_core) as usize];
        let chunk = (rank / per_core) as usize * self.core_chunks + core.chunk();
        Slot::new(chunk, core.lane())
    }

    /// The Lehmer rank of the order at a bit of a block.
    pub fn rank_at(&self, bit: usize) -> usize {
        // A chunk of one lane still takes a whole byte.
        let index = if self.lanes == 1 { bit / 8 } else { bit } as u32;
        let in_core = index % self.ranks.len() as u32;
        (index - in_core) as usize + usize::from(self.ranks[in_core as usize])
    }

    /// The transitions, indexed by the shift and then the chunk.
    pub fn transitions(&self, shifts: &[Shift]) -> Vec<Slot> {
        let shifts: Vec<_> = shifts.iter().map(|shift| shift.positions()).collect();
        let mut transitions = vec![Slot(0); shifts.len() * self.chunks];
        for chunk in 0..self.chunks {
            let order = lehmer::unrank(self.rank_at(chunk * self.chunk_bytes * 8), self.tiles);
            for (index, shift) in shifts.iter().enumerate() {
                transitions[index * self.chunks + chunk] =
                    self.slot(&compose(shift, &order[..self.tiles]));
            }
        }
        transitions
    }
}
