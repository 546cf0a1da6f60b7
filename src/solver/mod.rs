//! Optimal solutions to sliding puzzles, up to the 15-puzzle, for any goal.
//!
//! A [`Solver`] answers for 4x4, for every size of up to 12 cells, and for single rows and columns.
//! [`reachable`] needs no solver and works at any size.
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
//! let moves = solver.moves(&start, &goal)?;
//! assert_eq!(moves, Some(vec![Move::Right, Move::Down, Move::Right]));
//!
//! // Exchanging two tiles makes the goal unreachable.
//! let swapped = Board::new(size, vec![2, 1, 3, 4, 5, 6, 7, 8, 0])?;
//! assert_eq!(solver.distance(&swapped, &goal)?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod blocks;
mod board;
mod build;
mod complete;
mod kernel;
mod lehmer;
mod line;
mod orders;
mod pattern;
mod sample;
mod search;
mod small;
mod store;
mod table_file;
#[cfg(test)]
mod tests;
mod threads;
mod tiers;
mod transform;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use board::{Board, BoardError, Move, Size, reachable};
use complete::CompleteTable;
use kernel::Kernel;
use sample::Sampler;
use small::Distances;
use store::Store;
use tiers::Tiers;
use transform::{GoalClass, Transform};

/// Why the solver cannot answer for some boards.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The size is too large.
    #[error(
        "{0} is too large to solve optimally: the sizes that work are 4x4, any of up to 12 \
         cells, and single rows and columns"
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

impl Tables {
    fn new(class: GoalClass, store: &Store) -> Tables {
        if class.size.cells() <= small::MAX_CELLS {
            Tables::Small(Distances::new(class, store.kernel))
        } else {
            Tables::Large(Box::new(Tiers::new(class)))
        }
    }
}

/// The tables for the goals of one size and blank cell, and the transform to their class.
struct GoalTables {
    transform: Transform,
    tables: Arc<Tables>,
}

/// The sides of the sizes that need tables.
const SIDES: RangeInclusive<usize> = 2..=6;

/// Finds shortest solutions.
///
/// It builds tables when they are needed and keeps them until it is dropped, so make one and share
/// it: any number of threads may use it at once. No answer depends on which tables exist, the
/// threads or the processor.
pub struct Solver {
    store: Store,
    /// Indexed by rows, columns and the goal's blank cell, so that a query takes no lock.
    by_goal: Box<[[[OnceLock<GoalTables>; 16]; 5]; 5]>,
    by_class: Mutex<BTreeMap<GoalClass, Arc<Tables>>>,
}

impl Default for Solver {
    fn default() -> Solver {
        let store = Store {
            folder: None,
            threads: 0,
            kernel: Kernel::best(),
            on_progress: None,
        };
        Solver {
            store,
            by_goal: Box::default(),
            by_class: Mutex::default(),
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

    /// Keeps the tables for 12 and 16 cells in `folder`, which is made when needed and may be
    /// shared by processes. A damaged file is rebuilt, and a folder that cannot be written only
    /// makes the solver slower.
    pub fn cache_dir(mut self, folder: PathBuf) -> Solver {
        self.store.folder = Some(folder);
        self
    }

    /// How many threads build and load tables; 0 means one for each core. A search runs on the
    /// thread that asks.
    pub fn threads(mut self, threads: usize) -> Solver {
        self.store.threads = threads;
        self
    }

    /// Calls `callback` with a label, the steps done and their total while a large table is built.
    /// In the last call for a table, and in no other, the two numbers are equal.
    pub fn on_progress(
        mut self,
        callback: impl Fn(&str, u64, u64) + Send + Sync + 'static,
    ) -> Solver {
        self.store.on_progress = Some(Box::new(callback));
        self
    }

    /// Whether boards of this size can be solved.
    pub fn supports(size: Size) -> bool {
        size.is_line() || size.cells() <= 12 || (size.rows(), size.cols()) == (4, 4)
    }

    /// Builds or loads the largest tables now, for the goals of this size that have the blank in a
    /// corner.
    pub fn prepare(&self, size: Size) -> Result<(), SolveError> {
        self.prepare_for(&Board::ordered(size))
    }

    /// Builds or loads the largest tables now, for this goal and all with the blank in the same
    /// cell or a mirror image of it.
    pub fn prepare_for(&self, goal: &Board) -> Result<(), SolveError> {
        if let Some(GoalTables { tables, .. }) = self.tables_for(goal)?
            && let Tables::Large(tiers) = &**tables
        {
            tiers.prepare(&self.store);
        }
        Ok(())
    }

    /// Whether the cache folder has the largest tables for `goal`. It is `None` for a size whose
    /// tables are never stored.
    pub(crate) fn is_cached(&self, goal: &Board) -> Option<bool> {
        let Ok(Some(GoalTables { tables, .. })) = self.tables_for(goal) else {
            return None;
        };
        match &**tables {
            Tables::Small(_) => None,
            Tables::Large(tiers) => Some(tiers.is_cached(tiers.top(), &self.store)),
        }
    }

    /// The fewest moves that turn `start` into `goal`, or `None` if no moves do.
    #[inline]
    pub fn distance(&self, start: &Board, goal: &Board) -> Result<Option<u32>, SolveError> {
        let Some(GoalTables { transform, tables }) = self.tables_for_pair(start, goal)? else {
            return Ok(line::distance(start, goal));
        };
        match &**tables {
            Tables::Small(distances) => Ok(distances.between(transform, start, goal)),
            Tables::Large(_) if !reachable(start, goal) => Ok(None),
            Tables::Large(tiers) => {
                let locations = transform.locations(start, goal);
                Ok(Some(tiers.distance(&locations, &self.store)))
            }
        }
    }

    /// A shortest sequence of moves that turns `start` into `goal`, or `None` if no moves do. The
    /// same boards always give the same sequence.
    pub fn moves(&self, start: &Board, goal: &Board) -> Result<Option<Vec<Move>>, SolveError> {
        let Some(GoalTables { transform, tables }) = self.tables_for_pair(start, goal)? else {
            return Ok(line::moves(start, goal));
        };
        let locations = transform.locations(start, goal);
        let moves = match &**tables {
            Tables::Small(distances) => distances.moves(&locations),
            Tables::Large(_) if !reachable(start, goal) => None,
            Tables::Large(tiers) => Some(tiers.moves(&locations, &self.store)),
        };
        Ok(moves.map(|moves| transform.original_moves(moves)))
    }

    /// How many boards are at each distance from `goal`. It is `None` for 4x4. At 12 cells it needs
    /// the complete table.
    fn counts(&self, goal: &Board) -> Result<Option<Vec<u64>>, SolveError> {
        let Some(GoalTables { tables, .. }) = self.tables_for(goal)? else {
            return Ok(Some(line::counts(goal)));
        };
        Ok(match &**tables {
            Tables::Small(distances) => Some(distances.counts()),
            Tables::Large(tiers) => tiers.complete_table(&self.store).map(CompleteTable::counts),
        })
    }

    /// The distance of the farthest board. It is `None` beyond 12 cells, where no complete table
    /// exists.
    pub(crate) fn diameter(&self, goal: &Board) -> Result<Option<u32>, SolveError> {
        if !Solver::supports(goal.size()) {
            return Ok(None);
        }
        Ok(self.counts(goal)?.map(|counts| counts.len() as u32 - 1))
    }

    /// A random board whose exact distance from `goal` is in the range; `below(n)` must be uniform
    /// in `0..n`. It is `None` if there is no such board or, on 4x4, if a bounded search finds
    /// none.
    pub(crate) fn sample(
        &self,
        goal: &Board,
        distance: RangeInclusive<u32>,
        below: &mut dyn FnMut(u64) -> u64,
    ) -> Result<Option<Board>, SolveError> {
        let Some(GoalTables { transform, tables }) = self.tables_for(goal)? else {
            return Ok(line::sample(goal, &distance, below));
        };
        let locations = match &**tables {
            Tables::Small(distances) => distances.sample(&distance, below),
            Tables::Large(tiers) => {
                let mut sampler = Sampler {
                    class: transform.class,
                    tiers,
                    store: &self.store,
                    below,
                };
                sampler.sample(&distance)
            }
        };
        Ok(locations.map(|locations| transform.board(&locations, goal)))
    }

    #[inline]
    fn tables_for_pair(
        &self,
        start: &Board,
        goal: &Board,
    ) -> Result<Option<&GoalTables>, SolveError> {
        if start.size() != goal.size() {
            return Err(SolveError::Mismatch(start.size(), goal.size()));
        }
        self.tables_for(goal)
    }

    /// It is `None` for a single row or column, which needs no tables.
    #[inline]
    fn tables_for(&self, goal: &Board) -> Result<Option<&GoalTables>, SolveError> {
        let size = goal.size();
        if size.is_line() {
            return Ok(None);
        }
        if !Solver::supports(size) {
            return Err(SolveError::Unsupported(size));
        }
        let rows = size.rows() - SIDES.start();
        let cols = size.cols() - SIDES.start();
        let slot = &self.by_goal[rows][cols][goal.blank()];
        Ok(Some(slot.get_or_init(|| self.new_goal_tables(goal))))
    }

    fn new_goal_tables(&self, goal: &Board) -> GoalTables {
        let transform = Transform::of(goal);
        let mut by_class = self.by_class.lock().unwrap_or_else(PoisonError::into_inner);
        let tables = by_class
            .entry(transform.class)
            .or_insert_with(|| Arc::new(Tables::new(transform.class, &self.store)));
        GoalTables {
            transform,
            tables: Arc::clone(tables),
        }
    }
}
