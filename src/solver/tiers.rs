//! Sizes of 12 and 16 cells: the solver starts with small tables, and moves to the next tier once
//! searching has cost as much as building that tier would.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::blocks::Cells;
use super::board::Move;
use super::complete::CompleteTable;
use super::pattern::Pattern;
use super::search::{PatternTable, Search, Stopped};
use super::store::Store;
use super::table_file::StoredTable;
use super::transform::{GoalClass, Locations};

/// The generator asks about a board several times in a row.
const MAX_RECENT_BOARDS: usize = 1 << 12;

/// What each query costs before its search, in nodes.
const ROOT_COST: u64 = 500;

struct TierPlan {
    /// The tiles of each table, for a goal with the blank in cell 0. A single table is the complete
    /// one.
    patterns: &'static [Cells],
    /// After this many nodes in all, the tier is worth building.
    build_after: u64,
    /// The same, when it only has to be loaded.
    load_after: u64,
}

const TWELVE: &[TierPlan] = &[
    TierPlan {
        patterns: &[0x003E, 0x0FC0],
        build_after: 0,
        load_after: 0,
    },
    TierPlan {
        patterns: &[0x0FFE],
        build_after: 40_000_000,
        load_after: 2_000_000,
    },
];

const SIXTEEN: &[TierPlan] = &[
    TierPlan {
        patterns: &[0x1332, 0x0CCC, 0xE000],
        build_after: 0,
        load_after: 0,
    },
    TierPlan {
        patterns: &[0x00FE, 0xEE00, 0x1100],
        build_after: 4_000_000,
        load_after: 500_000,
    },
    TierPlan {
        patterns: &[0x00FE, 0xFF00],
        build_after: 100_000_000,
        load_after: 500_000,
    },
];

pub(super) struct Tiers {
    class: GoalClass,
    plans: &'static [TierPlan],
    searches: Vec<OnceLock<Search>>,
    complete_table: OnceLock<CompleteTable>,
    /// Each tier's threshold, given what the cache held at the first query.
    thresholds: OnceLock<Vec<u64>>,
    /// The lowest tier that new queries use.
    lowest_tier: AtomicUsize,
    /// How many nodes all searches have generated.
    nodes: AtomicU64,
    /// The distances of recently solved boards.
    recent: Mutex<HashMap<Locations, u8>>,
}

impl Tiers {
    pub fn new(class: GoalClass) -> Tiers {
        let plans = if class.size.cells() == 12 {
            TWELVE
        } else {
            SIXTEEN
        };
        Tiers {
            class,
            plans,
            searches: plans.iter().map(|_| OnceLock::new()).collect(),
            complete_table: OnceLock::new(),
            thresholds: OnceLock::new(),
            lowest_tier: AtomicUsize::new(0),
            nodes: AtomicU64::new(0),
            recent: Mutex::default(),
        }
    }

    /// The plans assume a blank in cell 0. If it is elsewhere, cell 0 replaces the blank's cell in
    /// the patterns.
    fn patterns(&self, tier: usize) -> impl Iterator<Item = Cells> {
        let blank = 1 << self.class.blank;
        self.plans[tier].patterns.iter().map(move |&homes| {
            if homes & blank == 0 {
                homes
            } else {
                homes ^ blank | 1
            }
        })
    }

    pub fn top(&self) -> usize {
        self.plans.len() - 1
    }

    pub fn is_cached(&self, tier: usize, store: &Store) -> bool {
        self.patterns(tier)
            .all(|homes| store.holds(self.class, homes))
    }

    /// It is `None` if the tier is the complete table.
    fn search(&self, tier: usize, store: &Store) -> Option<&Search> {
        if self.plans[tier].patterns.len() == 1 {
            return None;
        }
        Some(self.searches[tier].get_or_init(|| {
            let tables = self
                .patterns(tier)
                .map(|homes| self.pattern_table(homes, store))
                .collect();
            Search::new(self.class, tables, store.kernel)
        }))
    }

    fn pattern_table(&self, homes: Cells, store: &Store) -> PatternTable {
        let pattern = Pattern::new(self.class, homes);
        let stored = store.load_or_build(&pattern, || StoredTable {
            table: store.build(&pattern, &|_| ()),
            metadata: Vec::new(),
        });
        PatternTable::new(pattern, stored.table)
    }

    /// It is `None` beyond 12 cells.
    pub fn complete_table(&self, store: &Store) -> Option<&CompleteTable> {
        if self.class.size.cells() != 12 {
            return None;
        }
        let table = self
            .complete_table
            .get_or_init(|| CompleteTable::new(self.class, store));
        self.lowest_tier.store(self.top(), Relaxed);
        Some(table)
    }

    /// Makes a tier ready, and the lowest in use.
    fn activate(&self, tier: usize, store: &Store) {
        if self.search(tier, store).is_none() {
            self.complete_table(store);
        }
        self.lowest_tier.fetch_max(tier, Relaxed);
    }

    /// Prepares the top tier, and also the first, with which a later process answers one easy
    /// board.
    pub fn prepare(&self, store: &Store) {
        self.activate(0, store);
        self.activate(self.top(), store);
    }

    /// After how many nodes in all a tier is worth using.
    fn threshold(&self, tier: usize, store: &Store) -> u64 {
        let plan = &self.plans[tier];
        if self.is_cached(tier, store) {
            plan.load_after
        } else {
            plan.build_after
        }
    }

    /// Counts `nodes` more, and returns the best tier that is in use or has reached its threshold.
    fn tier_after(&self, nodes: u64, store: &Store) -> usize {
        let thresholds = self.thresholds.get_or_init(|| {
            (0..self.plans.len())
                .map(|tier| self.threshold(tier, store))
                .collect()
        });
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        let reached = thresholds.iter().rposition(|&threshold| threshold <= total);
        reached.unwrap_or(0).max(self.lowest_tier.load(Relaxed))
    }

    /// The distance, which is at least `bound`, and the first moves.
    fn solve(&self, locations: &Locations, mut bound: u8, store: &Store) -> (u8, Vec<Move>) {
        loop {
            let tier = self.tier_after(ROOT_COST, store);
            let Some(search) = self.search(tier, store) else {
                let table = self
                    .complete_table(store)
                    .expect("only 12 cells have a complete tier");
                let moves = table.moves(locations);
                return (moves.len() as u8, moves);
            };
            match search.solve(locations, bound, &|nodes| {
                self.tier_after(nodes, store) == tier
            }) {
                Ok(solution) => return solution,
                Err(Stopped { bound: reached }) => bound = reached,
            }
        }
    }

    fn recent(&self) -> MutexGuard<'_, HashMap<Locations, u8>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remember(&self, locations: &Locations, distance: u32) {
        let mut recent = self.recent();
        if recent.len() == MAX_RECENT_BOARDS {
            recent.clear();
        }
        recent.insert(*locations, distance as u8);
    }

    /// `locations` must be reachable.
    pub fn distance(&self, locations: &Locations, store: &Store) -> u32 {
        let known = self.recent().get(locations).copied();
        if let Some(distance) = known {
            return distance.into();
        }
        let (distance, _) = self.solve(locations, 0, store);
        self.remember(locations, distance.into());
        distance.into()
    }

    /// `locations` must be reachable.
    pub fn moves(&self, locations: &Locations, store: &Store) -> Vec<Move> {
        let mut left = self.recent().get(locations).copied().unwrap_or(0);
        let mut locations = *locations;
        let mut moves = Vec::new();
        // A search gives only the first moves, so a long solution takes several.
        loop {
            let (distance, first) = self.solve(&locations, left, store);
            for &direction in &first {
                self.class.slide(&mut locations, direction);
            }
            left = distance - first.len() as u8;
            moves.extend(first);
            if left == 0 {
                return moves;
            }
        }
    }
}
