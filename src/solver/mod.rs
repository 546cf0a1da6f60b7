//! Optimal solutions to sliding puzzles, up to the 15-puzzle, for any goal.
//!
//! A [`Solver`] answers for 4x4, for every size of up to 12 cells, and for single rows and columns. [`reachable`]
//! needs no solver and works at any size.
//!
//! ```
//! use gridjudge::solver::{Board, Move, Size, Solver};
//!
//! let size = Size::new(3, 3)?;
//! let start = Board::new(size, vec![1, 2, 3, 0, 4, 6, 7, 5, 8])?;
//! let goal = Board::ordered(size);
//!
//! let solver = Solver::new();
//! assert_eq!(solver.distance(&start, &goal)?, Some(3));
//! assert_eq!(solver.moves(&start, &goal)?, Some(vec![Move::Right, Move::Down, Move::Right]));
//!
//! // Exchanging two tiles puts the goal out of reach.
//! let swapped = Board::new(size, vec![2, 1, 3, 4, 5, 6, 7, 8, 0])?;
//! assert_eq!(solver.distance(&swapped, &goal)?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod board;
mod build;
mod census;
mod frame;
mod kernel;
mod lehmer;
mod line;
mod orders;
mod pattern;
mod sample;
mod search;
mod small;
mod store;
#[cfg(test)]
mod tests;
mod threads;
mod tiers;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use board::{Board, BoardError, Move, Size, reachable};
use frame::{Class, Frame};
use kernel::Kernel;
use sample::Sampler;
use small::Distances;
use store::Store;
use tiers::Tiers;

/// Why a question has no answer from this solver.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The size is beyond reach.
    #[error(
        "{0} is too large to solve optimally: the sizes that work are 4x4, any of up to 12 cells, and single rows and columns"
    )]
    Unsupported(Size),
    /// The two boards differ in size.
    #[error("the start is {0} but the goal is {1}")]
    Mismatch(Size, Size),
}

/// The tables of one class of goals.
enum Tables {
    Small(Distances),
    Large(Box<Tiers>),
}

/// How the goals of one size and blank cell are answered.
struct Route {
    frame: Frame,
    tables: Arc<Tables>,
}

/// The sides of the sizes that need tables.
const SIDES: RangeInclusive<usize> = 2..=6;

/// Finds shortest solutions.
///
/// It builds tables when questions call for them and keeps them until it is dropped, so make one and share it: any
/// number of threads may ask at once. No answer depends on the tables at hand, the threads or the processor.
pub struct Solver {
    store: Store,
    /// By rows, columns and the goal's blank cell, so that a question takes no lock.
    routes: Box<[[[OnceLock<Route>; 16]; 5]; 5]>,
    classes: Mutex<BTreeMap<Class, Arc<Tables>>>,
}

impl Default for Solver {
    fn default() -> Solver {
        let store = Store {
            folder: None,
            threads: 0,
            kernel: Kernel::best(),
            watcher: None,
        };
        Solver {
            store,
            routes: Box::default(),
            classes: Mutex::default(),
        }
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver")
            .field("cache_dir", &self.store.folder)
            .finish_non_exhaustive()
    }
}

impl Solver {
    /// A solver that builds tables on all cores and keeps them in memory only.
    pub fn new() -> Solver {
        Solver::default()
    }

    /// Keeps the tables for 12 and 16 cells in `folder`, which is made when needed and may be shared by processes.
    /// A damaged file is rebuilt, and a folder that cannot be written costs time only.
    pub fn cache_dir(mut self, folder: PathBuf) -> Solver {
        self.store.folder = Some(folder);
        self
    }

    /// How many threads build and load tables; 0 means one for each core. A search runs on the thread that asks.
    pub fn threads(mut self, threads: usize) -> Solver {
        self.store.threads = threads;
        self
    }

    /// Calls `watcher` with a label, the steps done and their total while a large table is built. In the last call
    /// for a table, and in no other, the two numbers are equal.
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&str, u64, u64) + Send + Sync + 'static,
    ) -> Solver {
        self.store.watcher = Some(Box::new(watcher));
        self
    }

    /// Whether boards of this size can be solved.
    pub fn supports(size: Size) -> bool {
        size.is_line() || size.cells() <= 12 || (size.rows(), size.cols()) == (4, 4)
    }

    /// Builds or loads the largest tables now, for the goals of this size that have the blank in a corner.
    pub fn prepare(&self, size: Size) -> Result<(), SolveError> {
        self.prepare_for(&Board::ordered(size))
    }

    /// Builds or loads the largest tables now, for this goal and all with the blank in the same cell or a mirror
    /// image of it.
    pub fn prepare_for(&self, goal: &Board) -> Result<(), SolveError> {
        if let Some(Route { tables, .. }) = self.route(goal)?
            && let Tables::Large(tiers) = &**tables
        {
            tiers.prepare(&self.store);
        }
        Ok(())
    }

    /// Whether the cache folder has the largest tables for `goal`. Nothing if its size stores none.
    pub(crate) fn is_cached(&self, goal: &Board) -> Option<bool> {
        match &*self.route(goal).ok()??.tables {
            Tables::Small(_) => None,
            Tables::Large(tiers) => Some(tiers.is_cached(tiers.top(), &self.store)),
        }
    }

    /// The fewest moves that turn `start` into `goal`, or `None` if no moves do.
    #[inline]
    pub fn distance(&self, start: &Board, goal: &Board) -> Result<Option<u32>, SolveError> {
        let Some(Route { frame, tables }) = self.route_between(start, goal)? else {
            return Ok(line::distance(start, goal));
        };
        Ok(match &**tables {
            Tables::Small(distances) => distances.between(frame, start, goal),
            Tables::Large(tiers) => reachable(start, goal)
                .then(|| tiers.distance(&frame.places(start, goal), &self.store)),
        })
    }

    /// A shortest sequence of moves that turns `start` into `goal`, or `None` if no moves do. The same boards always
    /// give the same sequence.
    pub fn moves(&self, start: &Board, goal: &Board) -> Result<Option<Vec<Move>>, SolveError> {
        let Some(Route { frame, tables }) = self.route_between(start, goal)? else {
            return Ok(line::moves(start, goal));
        };
        let places = frame.places(start, goal);
        let moves = match &**tables {
            Tables::Small(distances) => distances.moves(&places),
            Tables::Large(tiers) => {
                reachable(start, goal).then(|| tiers.moves(&places, &self.store))
            }
        };
        Ok(moves.map(|moves| moves.into_iter().map(|way| frame.way(way)).collect()))
    }

    /// How many boards are at each distance from `goal`. Nothing for 4x4; at 12 cells it takes the complete table.
    fn counts(&self, goal: &Board) -> Result<Option<Vec<u64>>, SolveError> {
        Ok(match self.route(goal)?.map(|route| &*route.tables) {
            None => Some(line::counts(goal)),
            Some(Tables::Small(distances)) => Some(distances.counts()),
            Some(Tables::Large(tiers)) => tiers.census(&self.store).map(|census| census.counts()),
        })
    }

    /// The distance of the farthest board. Nothing where no complete table exists, which is beyond 12 cells.
    pub(crate) fn diameter(&self, goal: &Board) -> Result<Option<u32>, SolveError> {
        if !Solver::supports(goal.size()) {
            return Ok(None);
        }
        Ok(self.counts(goal)?.map(|counts| counts.len() as u32 - 1))
    }

    /// A random board whose exact distance from `goal` is in the range; `below(n)` must be uniform in `0..n`. Nothing
    /// if there is no such board or, on 4x4, if a bounded search finds none.
    pub(crate) fn sample(
        &self,
        goal: &Board,
        distance: RangeInclusive<u32>,
        below: &mut dyn FnMut(u64) -> u64,
    ) -> Result<Option<Board>, SolveError> {
        let Some(Route { frame, tables }) = self.route(goal)? else {
            return Ok(line::sample(goal, &distance, below));
        };
        let places = match &**tables {
            Tables::Small(distances) => distances.sample(&distance, below),
            Tables::Large(tiers) => Sampler {
                class: frame.class,
                tiers,
                store: &self.store,
                below,
            }
            .sample(&distance),
        };
        Ok(places.map(|places| frame.board(&places, goal)))
    }

    #[inline]
    fn route_between(&self, start: &Board, goal: &Board) -> Result<Option<&Route>, SolveError> {
        if start.size() != goal.size() {
            return Err(SolveError::Mismatch(start.size(), goal.size()));
        }
        self.route(goal)
    }

    /// Nothing for a single row or column.
    #[inline]
    fn route(&self, goal: &Board) -> Result<Option<&Route>, SolveError> {
        let size = goal.size();
        if size.is_line() {
            return Ok(None);
        }
        if !Solver::supports(size) {
            return Err(SolveError::Unsupported(size));
        }
        let route =
            &self.routes[size.rows() - SIDES.start()][size.cols() - SIDES.start()][goal.blank()];
        Ok(Some(route.get_or_init(|| {
            let frame = Frame::of(goal);
            let mut classes = self.classes.lock().unwrap_or_else(PoisonError::into_inner);
            let tables = classes.entry(frame.class).or_insert_with(|| {
                Arc::new(match size.cells() {
                    ..=small::MAX_CELLS => {
                        Tables::Small(Distances::new(frame.class, self.store.builder()))
                    }
                    _ => Tables::Large(Box::new(Tiers::new(frame.class))),
                })
            });
            Route {
                frame,
                tables: tables.clone(),
            }
        })))
    }
}
