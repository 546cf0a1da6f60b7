//! Sizes of up to 10 cells: a byte for every reachable board, which is quicker to build than to
//! load.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use super::board::{Board, Move};
use super::build::{Builder, NewEntries};
use super::kernel::Kernel;
use super::lehmer::{self, factorial};
use super::pattern::{self, Pattern};
use super::transform::{GoalClass, Locations, Transform};

pub(super) const MAX_CELLS: usize = 10;

pub(super) struct Distances {
    class: GoalClass,
    kernel: Kernel,
    /// A board's index is its blank's cell and then the Lehmer rank of its tiles' order. Of the
    /// boards `2i` and `2i + 1` exactly one is reachable: byte `i` holds its distance, and in the
    /// lowest bit which of the two it is.
    bytes: Vec<u8>,
    /// The indexes of the boards at each distance.
    layers: Vec<Vec<u32>>,
}

impl Distances {
    pub fn new(class: GoalClass, kernel: Kernel) -> Distances {
        log::debug!(
            "building the distance table for {} in memory: it is never cached",
            class.size
        );
        let layers = boards_by_distance(class, kernel);
        let mut bytes = vec![0; factorial(class.size.cells()) / 2];
        for (distance, layer) in (0..).zip(&layers) {
            for &index in layer {
                bytes[index as usize / 2] = distance << 1 | (index % 2) as u8;
            }
        }
        Distances {
            class,
            kernel,
            bytes,
            layers,
        }
    }

    #[inline]
    pub fn between(&self, transform: &Transform, start: &Board, goal: &Board) -> Option<u32> {
        let index = self
            .kernel
            .rank(&transform.renaming, &start.packed, &goal.packed);
        self.look_up(index)
    }

    fn distance(&self, locations: &Locations) -> Option<u32> {
        let mut cells = *locations;
        cells[..=self.class.blank].rotate_right(1);
        self.look_up(lehmer::rank(&cells[..self.class.size.cells()]))
    }

    #[inline]
    fn look_up(&self, index: usize) -> Option<u32> {
        let byte = u32::from(self.bytes[index / 2]);
        (byte as usize % 2 == index % 2).then_some(byte >> 1)
    }

    pub fn moves(&self, locations: &Locations) -> Option<Vec<Move>> {
        let distance = self.distance(locations)?;
        let mut locations = *locations;
        let mut moves = Vec::with_capacity(distance as usize);
        for remaining in (0..distance).rev() {
            let (direction, next) = self.neighbour_at(&locations, remaining)?;
            moves.push(direction);
            locations = next;
        }
        Some(moves)
    }

    /// The first move that leads to a board at `distance`, and that board.
    fn neighbour_at(&self, locations: &Locations, distance: u32) -> Option<(Move, Locations)> {
        let blank = locations[self.class.blank].into();
        for direction in Move::ALL {
            if self.class.size.step(blank, direction).is_none() {
                continue;
            }
            let mut next = *locations;
            self.class.slide(&mut next, direction);
            if self.distance(&next) == Some(distance) {
                return Some((direction, next));
            }
        }
        None
    }

    /// How many boards are at each distance.
    pub fn counts(&self) -> Vec<u64> {
        self.layers.iter().map(|layer| layer.len() as u64).collect()
    }

    /// Each board in the range is as likely as any other.
    pub fn sample(
        &self,
        distance: &RangeInclusive<u32>,
        below: &mut dyn FnMut(u64) -> u64,
    ) -> Option<Locations> {
        let layers = (0..)
            .zip(&self.layers)
            .filter(|(depth, _)| distance.contains(depth))
            .map(|(_, layer)| layer);
        let total: usize = layers.clone().map(Vec::len).sum();
        if total == 0 {
            return None;
        }
        let chosen = below(total as u64) as usize;
        let index = *layers.flatten().nth(chosen)? as usize;
        let orders = factorial(self.class.size.cells() - 1);
        Some(pattern::locations_of(
            self.class,
            index / orders,
            index % orders,
        ))
    }
}

/// The indexes of the boards at each distance.
fn boards_by_distance(class: GoalClass, kernel: Kernel) -> Vec<Vec<u32>> {
    let pattern = Pattern::complete(class);
    let orders = factorial(pattern.orders.tiles);
    let layers = Mutex::new(Vec::<Vec<u32>>::new());
    // Samples depend on the order within a layer, so only one thread may build.
    let builder = Builder { kernel, threads: 1 };
    builder.build(
        &pattern,
        &|entries: NewEntries<'_>| {
            let mut layers = layers.lock().unwrap_or_else(PoisonError::into_inner);
            layers.resize_with(entries.depth + 1, Vec::new);
            let layer = &mut layers[entries.depth];
            for bit in entries.bits() {
                let (blank, rank) = pattern.board_at(bit);
                layer.push((blank * orders + rank) as u32);
            }
        },
        &|_| (),
    );
    layers.into_inner().unwrap_or_else(PoisonError::into_inner)
}
