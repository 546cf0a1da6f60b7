//! Random boards of 12 and 16 cells at an exact distance.
//!
//! Every choice rests on the random stream, on exact distances and on first shortest solutions. None of those depends
//! on the tables in use, so neither does the board.

use std::ops::RangeInclusive;

use super::board::Move;
use super::frame::{Class, Places, SOLVED};
use super::store::Store;
use super::tiers::Tiers;

/// No 4x4 board is farther from a goal with the blank in a corner.
const FARTHEST: u32 = 80;

/// Walks that gain nothing before a fresh start.
const PATIENCE: u32 = 24;

/// The far 4x4 boards that are solved before giving up.
const FAR_ATTEMPTS: u32 = 48;

/// Up to this distance boards are common enough to be found by random walks.
pub(super) fn walkable(class: Class) -> u32 {
    match class.size.cols() {
        3 => 40,
        _ => 54,
    }
}

pub(super) struct Sampler<'a> {
    pub class: Class,
    pub tiers: &'a Tiers,
    pub store: &'a Store,
    pub below: &'a mut dyn FnMut(u64) -> u64,
}

impl Sampler<'_> {
    /// Draws a distance from the range, keeping to the walkable ones if there are any, and then a board.
    pub fn sample(&mut self, distance: &RangeInclusive<u32>) -> Option<Places> {
        let (low, high, walkable) = (*distance.start(), *distance.end(), walkable(self.class));
        if distance.is_empty() {
            return None;
        }
        if low <= walkable {
            let target = self.between(low, high.min(walkable));
            let far = self.climb(target);
            return Some(self.descend(far, target));
        }
        if let Some(census) = self.tiers.census(self.store) {
            let target = self.between(low, high.min(census.counts().len() as u32 - 1).max(low));
            return census.example(target, self.below);
        }
        let far = self.scatter(low)?;
        Some(self.descend(far, high))
    }

    fn between(&mut self, low: u32, high: u32) -> u32 {
        low + (self.below)(u64::from(high - low) + 1) as u32
    }

    fn distance(&self, places: &Places) -> u32 {
        self.tiers.distance(places, self.store)
    }

    /// A board at `target` or a little beyond.
    fn climb(&mut self, target: u32) -> Places {
        let (mut places, mut reached, mut failures) = (SOLVED, 0, 0);
        while reached < target {
            // Longer walks lead out of a dead end.
            let next = self.walk(places, target - reached + failures / 2 * 2);
            let distance = self.distance(&next);
            failures = if distance > reached { 0 } else { failures + 1 };
            if failures == PATIENCE {
                (places, reached, failures) = (SOLVED, 0, 0);
            } else if distance >= reached {
                (places, reached) = (next, distance);
            }
        }
        places
    }

    /// Random moves, none of which undoes the last.
    fn walk(&mut self, mut places: Places, steps: u32) -> Places {
        let mut back = None;
        for _ in 0..steps {
            let blank = places[self.class.blank].into();
            let open =
                |&way: &Move| Some(way) != back && self.class.size.step(blank, way).is_some();
            let ways: Vec<_> = Move::ALL.into_iter().filter(open).collect();
            let way = ways[(self.below)(ways.len() as u64) as usize];
            self.class.slide(&mut places, way);
            back = Some(way.opposite());
        }
        places
    }

    /// A board at `low` or beyond, from boards whose tiles are ever farther from home.
    fn scatter(&mut self, low: u32) -> Option<Places> {
        if low > FARTHEST {
            return None;
        }
        let (size, tiles): (_, Vec<_>) = (self.class.size, self.class.tiles().collect());
        let spread = |places: &Places| {
            tiles
                .iter()
                .map(|&home| size.taxicab(home, places[home].into()))
                .sum::<usize>()
        };
        for attempt in 0..FAR_ATTEMPTS {
            let steps = self.between(1000, 1001);
            let mut places = self.walk(SOLVED, steps);
            // The distance of such a board is about 14 more than its spread.
            let wanted = (low + attempt / 2 - 14) as usize;
            for _ in 0..2000 {
                if spread(&places) >= wanted {
                    break;
                }
                // Two exchanges keep the board reachable.
                let mut next = places;
                for _ in 0..2 {
                    let first = (self.below)(tiles.len() as u64) as usize;
                    let second =
                        (first + 1 + (self.below)(tiles.len() as u64 - 1) as usize) % tiles.len();
                    next.swap(tiles[first], tiles[second]);
                }
                if spread(&next) >= spread(&places) {
                    places = next;
                }
            }
            if self.distance(&places) >= low {
                return Some(places);
            }
        }
        None
    }

    /// Follows the first shortest solution until at most `target` moves are left.
    fn descend(&self, mut places: Places, target: u32) -> Places {
        let surplus = self.distance(&places).saturating_sub(target) as usize;
        if surplus > 0 {
            let moves = self.tiers.moves(&places, self.store);
            moves[..surplus]
                .iter()
                .for_each(|&way| self.class.slide(&mut places, way));
            self.tiers.remember(&places, target);
        }
        places
    }
}
