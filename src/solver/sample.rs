//! Random boards of 12 and 16 cells at an exact distance.
//!
//! Every choice depends only on the random stream, on exact distances and on first shortest
//! solutions. None of those depends on the tables in use, so neither does the board.

use std::ops::RangeInclusive;

use super::board::Move;
use super::complete::max_walk_distance;
use super::store::Store;
use super::tiers::Tiers;
use super::transform::{GoalClass, Locations, SOLVED};

/// No 4x4 board is farther from a goal with the blank in a corner.
const FARTHEST: u32 = 80;

/// After this many walks in a row that get no farther, the sampler starts again from the goal.
const MAX_FAILED_WALKS: u32 = 24;

/// How many far 4x4 boards are solved before the sampler gives up.
const FAR_ATTEMPTS: u32 = 48;

pub(super) struct Sampler<'a> {
    pub class: GoalClass,
    pub tiers: &'a Tiers,
    pub store: &'a Store,
    pub below: &'a mut dyn FnMut(u64) -> u64,
}

impl Sampler<'_> {
    /// Draws a distance from the range, keeping to those that random walks reach if there are any,
    /// and then a board.
    pub fn sample(&mut self, distance: &RangeInclusive<u32>) -> Option<Locations> {
        let low = *distance.start();
        let high = *distance.end();
        let walk_limit = max_walk_distance(self.class);
        if distance.is_empty() {
            return None;
        }
        if low <= walk_limit {
            let target = self.between(low, high.min(walk_limit));
            let far = self.walk_to_distance(target);
            return Some(self.approach_goal(far, target));
        }
        if let Some(table) = self.tiers.complete_table(self.store) {
            let farthest = table.counts().len() as u32 - 1;
            let target = self.between(low, high.min(farthest).max(low));
            return table.example(target, self.below);
        }
        let far = self.far_board(low)?;
        Some(self.approach_goal(far, high))
    }

    fn between(&mut self, low: u32, high: u32) -> u32 {
        low + (self.below)(u64::from(high - low) + 1) as u32
    }

    fn index_below(&mut self, count: usize) -> usize {
        (self.below)(count as u64) as usize
    }

    /// The sum of the tiles' Manhattan distances from their homes.
    fn manhattan_sum(&self, locations: &Locations) -> usize {
        let size = self.class.size;
        self.class
            .tiles()
            .map(|home| size.manhattan(home, locations[home].into()))
            .sum()
    }

    fn distance(&self, locations: &Locations) -> u32 {
        self.tiers.distance(locations, self.store)
    }

    /// A board at `target` or a little beyond.
    fn walk_to_distance(&mut self, target: u32) -> Locations {
        let mut locations = SOLVED;
        let mut reached = 0;
        let mut failures = 0;
        while reached < target {
            // Longer walks lead out of a dead end.
            let next = self.walk(locations, target - reached + failures / 2 * 2);
            let distance = self.distance(&next);
            failures = if distance > reached { 0 } else { failures + 1 };
            if failures == MAX_FAILED_WALKS {
                locations = SOLVED;
                reached = 0;
                failures = 0;
            } else if distance >= reached {
                locations = next;
                reached = distance;
            }
        }
        locations
    }

    /// Random moves, none of which undoes the last.
    fn walk(&mut self, mut locations: Locations, steps: u32) -> Locations {
        let mut back = None;
        for _ in 0..steps {
            let blank = locations[self.class.blank].into();
            let mut allowed = Move::ALL.to_vec();
            allowed.retain(|&direction| {
                Some(direction) != back && self.class.size.step(blank, direction).is_some()
            });
            let direction = allowed[self.index_below(allowed.len())];
            self.class.slide(&mut locations, direction);
            back = Some(direction.opposite());
        }
        locations
    }

    /// A board at `low` or beyond, from boards whose tiles are ever farther from home.
    fn far_board(&mut self, low: u32) -> Option<Locations> {
        if low > FARTHEST {
            return None;
        }
        let tiles: Vec<_> = self.class.tiles().collect();
        for attempt in 0..FAR_ATTEMPTS {
            let steps = self.between(1000, 1001);
            let mut locations = self.walk(SOLVED, steps);
            // The distance of such a board is about 14 more than its Manhattan sum.
            let wanted = (low + attempt / 2 - 14) as usize;
            for _ in 0..2000 {
                if self.manhattan_sum(&locations) >= wanted {
                    break;
                }
                // Two exchanges keep the board reachable.
                let mut next = locations;
                for _ in 0..2 {
                    let first = self.index_below(tiles.len());
                    let second = (first + 1 + self.index_below(tiles.len() - 1)) % tiles.len();
                    next.swap(tiles[first], tiles[second]);
                }
                if self.manhattan_sum(&next) >= self.manhattan_sum(&locations) {
                    locations = next;
                }
            }
            if self.distance(&locations) >= low {
                return Some(locations);
            }
        }
        None
    }

    /// Follows the first shortest solution until at most `target` moves are left.
    fn approach_goal(&self, mut locations: Locations, target: u32) -> Locations {
        let surplus = self.distance(&locations).saturating_sub(target) as usize;
        if surplus > 0 {
            let moves = self.tiers.moves(&locations, self.store);
            for &direction in &moves[..surplus] {
                self.class.slide(&mut locations, direction);
            }
            self.tiers.remember(&locations, target);
        }
        locations
    }
}
