//! Numbers the orders in which a pattern's tiles can stand, so that one move acts on many orders at once.
//!
//! An order gives each tile its position in reading order. A move changes positions and a renaming changes tiles, so
//! the two commute. The orders that a fixed group of renamings turns into each other form a *chunk*, with a *lane*
//! for each renaming. A move therefore takes a whole chunk to a chunk, and *twists* its lanes by a member of the
//! group. Each group is a semidirect product, so that a twist is one shuffle of the chunk's bytes and then one
//! permutation of the bits in every byte.

use super::frame::SOLVED;
use super::lehmer::{self, Permutation, factorial};

/// Renamings touch only the last so many tiles.
const CORE: usize = 8;

/// The most lanes in a chunk.
pub(super) const LANES: usize = 128;

/// The generators of the group that picks a lane's byte, and of the one that picks its bit and normalises the first.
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
    for (slot, &at) in both.iter_mut().zip(inner) {
        *slot = outer[usize::from(at)];
    }
    both
}

/// The identity comes first.
fn group(generators: &[&[u8]]) -> Vec<Permutation> {
    let (mut members, mut done) = (vec![SOLVED], 0);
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

/// A chunk and a lane. As the outcome of a move it is the new chunk and the twist.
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

/// What a move does to an order: the tile at position `from` goes to position `to`, and those between close up.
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
        SOLVED.map(|at| {
            let closed = at - u8::from(at > self.from);
            if at == self.from {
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
    /// Where each lane goes under each twist.
    pub twisted: Box<[[u8; LANES]; LANES]>,
    pub lanes: usize,
    core_chunks: usize,
    /// By the core's Lehmer rank.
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
        let rank_of = |order: &Permutation, renaming: &Permutation| {
            lehmer::rank(&compose(order, &renaming[..core])[..core])
        };
        let unset = Slot(u32::MAX);
        let (mut slots, mut ranks, mut core_chunks) = (vec![unset; factorial(core)], Vec::new(), 0);
        for first in 0..slots.len() {
            if slots[first] == unset {
                let order = lehmer::unrank(first, core);
                for (lane, renaming) in renamings.iter().enumerate() {
                    let rank = rank_of(&order, renaming);
                    slots[rank] = Slot::new(core_chunks, lane);
                    ranks.push(rank as u16);
                }
                core_chunks += 1;
            }
        }
        // The first chunk is the group itself.
        let mut twisted = Box::new([[0; LANES]; LANES]);
        for (row, twist) in twisted.iter_mut().zip(&renamings) {
            for (lane, renaming) in row.iter_mut().zip(&renamings) {
                *lane = slots[rank_of(twist, renaming)].lane() as u8;
            }
        }
        let (lanes, chunk_bytes) = (renamings.len(), bytes.len());
        let chunks = factorial(tiles) / lanes;
        let stride = ((chunks - 1) * chunk_bytes + 16).next_multiple_of(32);
        Orders {
            tiles,
            chunks,
            chunk_bytes,
            stride,
            twisted,
            lanes,
            core_chunks,
            slots,
            ranks,
        }
    }

    pub fn slot(&self, order: &Permutation) -> Slot {
        let (rank, per_core) = (
            lehmer::rank(&order[..self.tiles]) as u32,
            self.slots.len() as u32,
        );
        let core = self.slots[(rank % per_core) as usize];
        Slot::new(
            (rank / per_core) as usize * self.core_chunks + core.chunk(),
            core.lane(),
        )
    }

    /// The Lehmer rank of the order at a bit of a block.
    pub fn rank_at(&self, bit: usize) -> usize {
        let (index, per_core) = (
            if self.lanes == 1 { bit / 8 } else { bit } as u32,
            self.ranks.len() as u32,
        );
        (index - index % per_core) as usize + usize::from(self.ranks[(index % per_core) as usize])
    }

    /// The outcome of each shift for each chunk, a shift's together.
    pub fn outcomes(&self, shifts: &[Shift]) -> Vec<Slot> {
        let shifts: Vec<_> = shifts.iter().map(|shift| shift.positions()).collect();
        let mut outcomes = vec![Slot(0); shifts.len() * self.chunks];
        for chunk in 0..self.chunks {
            let order = lehmer::unrank(self.rank_at(chunk * self.chunk_bytes * 8), self.tiles);
            for (index, shift) in shifts.iter().enumerate() {
                outcomes[index * self.chunks + chunk] =
                    self.slot(&compose(shift, &order[..self.tiles]));
            }
        }
        outcomes
    }
}
