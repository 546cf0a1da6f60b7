//! Pattern tables: for each placing of some tiles and the blank, how many moves of those tiles take them home.
//!
//! The tables are zero-aware (Clausecker and Reinefeld, 2019), so every move of such a tile changes the value by
//! exactly 1. An entry holds bit 1 of the value alone, which tells up from down.

use super::blocks::{self, Blocks, Cells};
use super::board::Move;
use super::frame::{Class, Places, SOLVED};
use super::lehmer;
use super::orders::{self, Orders, Slot};

/// The index of one table.
pub(super) struct Pattern {
    pub class: Class,
    /// The homes of its tiles.
    pub homes: Cells,
    pub blocks: Blocks,
    pub orders: Orders,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub block: usize,
    pub slot: Slot,
}

impl Pattern {
    pub fn new(class: Class, homes: Cells) -> Pattern {
        let tiles = homes.count_ones() as usize;
        Pattern {
            class,
            homes,
            blocks: Blocks::new(class.size, tiles),
            orders: Orders::new(tiles),
        }
    }

    /// The pattern of all the tiles, whose values are the distances.
    pub fn complete(class: Class) -> Pattern {
        Pattern::new(
            class,
            class.tiles().fold(0, |homes, home| homes | 1 << home),
        )
    }

    pub fn table_bytes(&self) -> usize {
        self.blocks.list.len() * self.orders.stride
    }

    pub fn entry(&self, places: &Places) -> Entry {
        let covered = blocks::each(self.homes).fold(0, |covered, home| covered | 1 << places[home]);
        let mut order = [0; 16];
        for (position, home) in order.iter_mut().zip(blocks::each(self.homes)) {
            *position = orders::position(covered, places[home].into());
        }
        Entry {
            block: self.blocks.find(covered, places[self.class.blank].into()),
            slot: self.orders.slot(&order),
        }
    }

    /// The byte that holds an entry. Its bit there is the lane modulo 8.
    #[inline(always)]
    pub fn byte(&self, block: usize, chunk: usize, lane: usize) -> usize {
        block * self.orders.stride + chunk * self.orders.chunk_bytes + lane / 8
    }

    /// For a complete pattern: the blank's cell at a bit of the table, and the Lehmer rank of the tiles' order.
    pub fn board_at(&self, bit: usize) -> (usize, usize) {
        let (block, bit) = (
            bit / (self.orders.stride * 8),
            bit % (self.orders.stride * 8),
        );
        (
            self.blocks.list[block].region.trailing_zeros() as usize,
            self.orders.rank_at(bit),
        )
    }

    /// The blank's moves on the first shortest way home, of which only those that slide the pattern's tiles are given.
    /// Their number is the value of `places`.
    pub fn descend(&self, table: &[u8], places: &Places) -> Vec<Move> {
        let bit = |Entry { block, slot }| {
            table[self.byte(block, slot.chunk(), slot.lane())] >> (slot.lane() % 8) & 1
        };
        let (goal, mut places, mut ways) = (self.entry(&SOLVED), *places, Vec::with_capacity(80));
        let mut entry = self.entry(&places);
        while entry != goal {
            // Going down from an odd value keeps bit 1, and from an even value flips it.
            let even = (entry.block < self.blocks.even) == (goal.block < self.blocks.even);
            let lower = bit(entry) ^ u8::from(even);
            let mut neighbours = self.blocks.slides(entry.block).map(|slide| {
                let mut next = places.map(|cell| {
                    if cell == slide.from as u8 {
                        slide.to as u8
                    } else {
                        cell
                    }
                });
                next[self.class.blank] = slide.from as u8;
                (slide.way, next, self.entry(&next))
            });
            let way;
            (way, places, entry) = neighbours
                .find(|next| bit(next.2) == lower)
                .expect("only the goal has no way down");
            ways.push(way);
        }
        ways
    }
}

/// The board with the blank on a cell and its tiles in the order of a Lehmer rank.
pub(super) fn places_of(class: Class, blank: usize, rank: usize) -> Places {
    let mut places = SOLVED;
    places[class.blank] = blank as u8;
    for (home, position) in class
        .tiles()
        .zip(lehmer::unrank(rank, class.size.cells() - 1))
    {
        places[home] = position + u8::from(usize::from(position) >= blank);
    }
    places
}
