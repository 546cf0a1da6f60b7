//! Sizes of 12 and 16 cells: starts with small tables, and steps up once searching has cost as much as better ones.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::blocks::Cells;
use super::board::Move;
use super::census::Census;
use super::frame::{Class, Places};
use super::pattern::Pattern;
use super::search::{Guide, Search, Stopped};
use super::store::{Store, Stored};

/// The generator asks about a board several times, soon after each other.
const REMEMBERED_BOARDS: usize = 1 << 12;

/// What each question costs before its search, in nodes.
const ROOT_COST: u64 = 500;

struct Plan {
    /// The tiles of each table, for a goal with the blank in cell 0. A single table is the complete one.
    patterns: &'static [Cells],
    /// After so many nodes in all, the tier is worth building.
    build_after: u64,
    /// The same, when it only has to be loaded.
    load_after: u64,
}

const TWELVE: &[Plan] = &[
    Plan {
        patterns: &[0x003E, 0x0FC0],
        build_after: 0,
        load_after: 0,
    },
    Plan {
        patterns: &[0x0FFE],
        build_after: 40_000_000,
        load_after: 2_000_000,
    },
];

const SIXTEEN: &[Plan] = &[
    Plan {
        patterns: &[0x1332, 0x0CCC, 0xE000],
        build_after: 0,
        load_after: 0,
    },
    Plan {
        patterns: &[0x00FE, 0xEE00, 0x1100],
        build_after: 4_000_000,
        load_after: 500_000,
    },
    Plan {
        patterns: &[0x00FE, 0xFF00],
        build_after: 100_000_000,
        load_after: 500_000,
    },
];

pub(super) struct Tiers {
    class: Class,
    plans: &'static [Plan],
    searches: Vec<OnceLock<Search>>,
    census: OnceLock<Census>,
    /// Each tier's threshold, given what the cache held at the first question.
    thresholds: OnceLock<Vec<u64>>,
    /// The lowest tier that new questions use.
    floor: AtomicUsize,
    spent: AtomicU64,
    recent: Mutex<HashMap<Places, u8>>,
}

impl Tiers {
    pub fn new(class: Class) -> Tiers {
        let plans = if class.size.cells() == 12 {
            TWELVE
        } else {
            SIXTEEN
        };
        Tiers {
            class,
            plans,
            searches: plans.iter().map(|_| OnceLock::new()).collect(),
            census: OnceLock::new(),
            thresholds: OnceLock::new(),
            floor: AtomicUsize::new(0),
            spent: AtomicU64::new(0),
            recent: Mutex::default(),
        }
    }

    /// The tile that belongs in cell 0 stands in for the one whose cell the blank has.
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

    /// Nothing if the tier is the complete table.
    fn search(&self, tier: usize, store: &Store) -> Option<&Search> {
        let guide = |homes| {
            let pattern = Pattern::new(self.class, homes);
            let stored = store.obtain(&pattern, || Stored {
                table: store.build(&pattern, &|_| ()),
                notes: Vec::new(),
            });
            Guide::new(pattern, stored.table)
        };
        let search = || {
            Search::new(
                self.class,
                self.patterns(tier).map(guide).collect(),
                store.kernel,
            )
        };
        (self.plans[tier].patterns.len() > 1).then(|| self.searches[tier].get_or_init(search))
    }

    /// Nothing beyond 12 cells.
    pub fn census(&self, store: &Store) -> Option<&Census> {
        (self.class.size.cells() == 12).then(|| {
            let census = self.census.get_or_init(|| Census::new(self.class, store));
            self.floor.store(self.top(), Relaxed);
            census
        })
    }

    /// Makes a tier ready, and the lowest in use.
    pub fn rise_to(&self, tier: usize, store: &Store) {
        if self.search(tier, store).is_none() {
            self.census(store);
        }
        self.floor.fetch_max(tier, Relaxed);
    }

    /// The first tier is what answers one easy board in a later process.
    pub fn prepare(&self, store: &Store) {
        self.rise_to(0, store);
        self.rise_to(self.top(), store);
    }

    /// The best tier that is in use or has been paid for, after `nodes` more.
    fn earned(&self, nodes: u64, store: &Store) -> usize {
        let thresholds = self.thresholds.get_or_init(|| {
            let plans = self.plans.iter().enumerate();
            plans
                .map(|(tier, plan)| {
                    if self.is_cached(tier, store) {
                        plan.load_after
                    } else {
                        plan.build_after
                    }
                })
                .collect()
        });
        let spent = self.spent.fetch_add(nodes, Relaxed) + nodes;
        thresholds
            .iter()
            .rposition(|&threshold| threshold <= spent)
            .unwrap_or(0)
            .max(self.floor.load(Relaxed))
    }

    /// The distance, which is at least `bound`, and the first moves.
    fn solve(&self, places: &Places, mut bound: u8, store: &Store) -> (u8, Vec<Move>) {
        loop {
            let tier = self.earned(ROOT_COST, store);
            let Some(search) = self.search(tier, store) else {
                let moves = self
                    .census(store)
                    .expect("only 12 cells have a complete tier")
                    .moves(places);
                return (moves.len() as u8, moves);
            };
            match search.solve(places, bound, &|nodes| self.earned(nodes, store) == tier) {
                Ok(solution) => return solution,
                Err(Stopped { bound: reached }) => bound = reached,
            }
        }
    }

    fn recent(&self) -> MutexGuard<'_, HashMap<Places, u8>> {
        self.recent.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn remember(&self, places: &Places, distance: u32) {
        let mut recent = self.recent();
        if recent.len() == REMEMBERED_BOARDS {
            recent.clear();
        }
        recent.insert(*places, distance as u8);
    }

    /// `places` must be reachable.
    pub fn distance(&self, places: &Places, store: &Store) -> u32 {
        let known = self.recent().get(places).copied();
        known.map(u32::from).unwrap_or_else(|| {
            let distance = self.solve(places, 0, store).0.into();
            self.remember(places, distance);
            distance
        })
    }

    /// `places` must be reachable.
    pub fn moves(&self, places: &Places, store: &Store) -> Vec<Move> {
        let (mut left, mut places, mut moves) = (
            self.recent().get(places).copied().unwrap_or(0),
            *places,
            Vec::new(),
        );
        loop {
            let (distance, first) = self.solve(&places, left, store);
            first
                .iter()
                .for_each(|&way| self.class.slide(&mut places, way));
            left = distance - first.len() as u8;
            moves.extend(first);
            if left == 0 {
                return moves;
            }
        }
    }
}
