//! Sizes of up to 10 cells: a byte for every reachable board, which is quicker to build than to load.

use std::ops::RangeInclusive;
use std::sync::{Mutex, PoisonError};

use super::board::{Board, Move};
use super::build::{Builder, Fresh};
use super::frame::{Class, Frame, Places};
use super::kernel::Kernel;
use super::lehmer::{self, factorial};
use super::pattern::{self, Pattern};

pub(super) const MAX_CELLS: usize = 10;

pub(super) struct Distances {
    class: Class,
    kernel: Kernel,
    /// A board's index is its blank's cell and then the Lehmer rank of its tiles' order. Of the boards `2i` and
    /// `2i + 1` exactly one is reachable: byte `i` holds its distance, and below that a bit for which it is.
    bytes: Vec<u8>,
    /// The indexes of the boards at each distance.
    layers: Vec<Vec<u32>>,
}

impl Distances {
    pub fn new(class: Class, builder: Builder) -> Distances {
        let pattern = Pattern::complete(class);
        let orders = factorial(pattern.orders.tiles);
        let layers = Mutex::new(Vec::<Vec<u32>>::new());
        let record = |fresh: Fresh<'_>| {
            let mut layers = layers.lock().unwrap_or_else(PoisonError::into_inner);
            layers.resize_with(fresh.depth + 1, Vec::new);
            fresh.bits().for_each(|bit| {
                let (blank, rank) = pattern.board_at(bit);
                layers[fresh.depth].push((blank * orders + rank) as u32);
            });
        };
        // One thread, since samples depend on the order within a layer.
        Builder {
            threads: 1,
            ..builder
        }
        .build(&pattern, &record, &|_| ());
        let layers = layers.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; class.size.cells() * orders / 2];
        for (distance, layer) in (0..).zip(&layers) {
            layer
                .iter()
                .for_each(|&index| bytes[index as usize / 2] = distance << 1 | (index % 2) as u8);
        }
        Distances {
            class,
            kernel: builder.kernel,
            bytes,
            layers,
        }
    }

    #[inline]
    pub fn between(&self, frame: &Frame, start: &Board, goal: &Board) -> Option<u32> {
        self.look_up(
            self.kernel
                .rank(&frame.renaming, &start.packed, &goal.packed),
        )
    }

    fn distance(&self, places: &Places) -> Option<u32> {
        let mut cells = *places;
        cells[..=self.class.blank].rotate_right(1);
        self.look_up(lehmer::rank(&cells[..self.class.size.cells()]))
    }

    #[inline]
    fn look_up(&self, index: usize) -> Option<u32> {
        let byte = u32::from(self.bytes[index / 2]);
        (byte as usize % 2 == index % 2).then_some(byte >> 1)
    }

    pub fn moves(&self, places: &Places) -> Option<Vec<Move>> {
        let (class, distance, mut places) = (self.class, self.distance(places)?, *places);
        let step_down = |left| {
            let ways = Move::ALL
                .into_iter()
                .filter(|&way| class.size.step(places[class.blank].into(), way).is_some());
            let mut neighbours = ways.map(|way| {
                let mut next = places;
                class.slide(&mut next, way);
                (way, next)
            });
            let (way, next) = neighbours.find(|(_, next)| self.distance(next) == Some(left))?;
            places = next;
            Some(way)
        };
        (0..distance).rev().map(step_down).collect()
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
    ) -> Option<Places> {
        let layers = || {
            (0..)
                .zip(&self.layers)
                .filter(|(depth, _)| distance.contains(depth))
                .map(|(_, layer)| layer)
        };
        let total = Some(layers().map(Vec::len).sum::<usize>()).filter(|&total| total > 0)?;
        let index = *layers().flatten().nth(below(total as u64) as usize)? as usize;
        let orders = factorial(self.class.size.cells() - 1);
        Some(pattern::places_of(
            self.class,
            index / orders,
            index % orders,
        ))
    }
}
