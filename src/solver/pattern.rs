//! Pattern tables: for each placement of some tiles and the blank, how many moves of those tiles
//! take them home.
//!
//! The tables are zero-aware (Clausecker and Reinefeld, 2019), so every move of such a tile changes
//! the value by exactly 1. An entry holds bit 1 of the value alone, which is enough to tell whether
//! a move raises or lowers it.

use super::blocks::{self, Blocks, Cells, Slide};
use super::board::Move;
use super::lehmer;
use super::orders::{self, Orders, Slot};
use super::transform::{GoalClass, Locations, SOLVED};

/// The index of one table.
pub(super) struct Pattern {
    pub class: GoalClass,
    /// The homes of its tiles.
    pub homes: Cells,
    pub blocks: Blocks,
    pub orders: Orders,
}

/// Where a board's entry is in a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct EntryIndex {
    pub block: usize,
    pub slot: Slot,
}

/// The board after one slide.
struct Neighbour {
    direction: Move,
    locations: Locations,
    entry: EntryIndex,
}

impl Pattern {
    pub fn new(class: GoalClass, homes: Cells) -> Pattern {
        let tiles = homes.count_ones() as usize;
        Pattern {
            class,
            homes,
            blocks: Blocks::new(class.size, tiles),
            orders: Orders::new(tiles),
        }
    }

    /// The pattern of all the tiles, whose values are the distances.
    pub fn complete(class: GoalClass) -> Pattern {
        Pattern::new(class, blocks::set_of(class.tiles()))
    }

    pub fn table_bytes(&self) -> usize {
        self.blocks.list.len() * self.orders.stride
    }

    /// The cells on which the pattern's tiles stand.
    pub fn covered(&self, locations: &Locations) -> Cells {
        blocks::set_of(blocks::cells_in(self.homes).map(|home| locations[home].into()))
    }

    pub fn entry(&self, locations: &Locations) -> EntryIndex {
        let covered = self.covered(locations);
        let mut order = [0; 16];
        for (position, home) in order.iter_mut().zip(blocks::cells_in(self.homes)) {
            *position = orders::position(covered, locations[home].into());
        }
        EntryIndex {
            block: self
                .blocks
                .find(covered, locations[self.class.blank].into()),
            slot: self.orders.slot(&order),
        }
    }

    /// The byte that holds an entry. Its bit there is the lane modulo 8.
    #[inline(always)]
    pub fn byte(&self, block: usize, chunk: usize, lane: usize) -> usize {
        block * self.orders.stride + chunk * self.orders.chunk_bytes + lane / 8
    }

    /// For a complete pattern: the blank's cell at a bit of the table, and the Lehmer rank of the
    /// tiles' order.
    pub fn board_at(&self, bit: usize) -> (usize, usize) {
        let block_bits = self.orders.stride * 8;
        let block = self.blocks.list[bit / block_bits];
        let blank = block.region.trailing_zeros() as usize;
        (blank, self.orders.rank_at(bit % block_bits))
    }

    fn bit(&self, table: &[u8], entry: EntryIndex) -> u8 {
        let lane = entry.slot.lane();
        let byte = table[self.byte(entry.block, entry.slot.chunk(), lane)];
        byte >> (lane % 8) & 1
    }

    fn after_slide(&self, locations: &Locations, slide: Slide) -> Locations {
        let from = slide.from as u8;
        let to = slide.to as u8;
        let mut next = locations.map(|cell| if cell == from { to } else { cell });
        next[self.class.blank] = from;
        next
    }

    /// The blank's moves in the first shortest solution, without those that slide no tile of the
    /// pattern. Their number is the value of `locations`.
    pub fn descend(&self, table: &[u8], locations: &Locations) -> Vec<Move> {
        let goal = self.entry(&SOLVED);
        let mut locations = *locations;
        let mut entry = self.entry(&locations);
        let mut moves = Vec::with_capacity(80);
        while entry != goal {
            // Going down from an odd value keeps bit 1, and from an even value flips it.
            let is_even = (entry.block < self.blocks.even) == (goal.block < self.blocks.even);
            let lower_bit = self.bit(table, entry) ^ u8::from(is_even);
            let mut neighbours = self.blocks.slides(entry.block).map(|slide| {
                let next = self.after_slide(&locations, slide);
                Neighbour {
                    direction: slide.direction,
                    locations: next,
                    entry: self.entry(&next),
                }
            });
            let lower = neighbours
                .find(|next| self.bit(table, next.entry) == lower_bit)
                .expect("only the goal has no lower neighbour");
            moves.push(lower.direction);
            locations = lower.locations;
            entry = lower.entry;
        }
        moves
    }
}

/// The board with the blank on a cell and its tiles in the order of a Lehmer rank.
pub(super) fn locations_of(class: GoalClass, blank: usize, rank: usize) -> Locations {
    let mut locations = SOLVED;
    locations[class.blank] = blank as u8;
    let order = lehmer::unrank(rank, class.size.cells() - 1);
    for (home, position) in class.tiles().zip(order) {
        locations[home] = position + u8::from(usize::from(position) >= blank);
    }
    locations
}
