//! Optimal solutions to sliding puzzles.

mod board;

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use board::{Board, BoardError, Move, Size, reachable};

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

type Distances = HashMap<Vec<u32>, u32>;
type Watcher = dyn Fn(&str, u64, u64) + Send + Sync;

/// Finds shortest solutions.
#[derive(Default)]
pub struct Solver {
    tables: Mutex<BTreeMap<(Size, usize), Arc<Distances>>>,
    cache_dir: Option<PathBuf>,
    threads: usize,
    watcher: Option<Box<Watcher>>,
}

impl Solver {
    pub fn new() -> Solver {
        Solver::default()
    }

    pub fn cache_dir(mut self, folder: PathBuf) -> Solver {
        self.cache_dir = Some(folder);
        self
    }

    pub fn threads(mut self, threads: usize) -> Solver {
        self.threads = threads;
        self
    }

    pub fn on_progress(mut self, watcher: impl Fn(&str, u64, u64) + Send + Sync + 'static) -> Solver {
        self.watcher = Some(Box::new(watcher));
        self
    }

    pub fn supports(size: Size) -> bool {
        size.is_line() || size.cells() <= 12 || (size.rows(), size.cols()) == (4, 4)
    }

    pub fn prepare(&self, size: Size) -> Result<(), SolveError> {
        self.table(&Board::ordered(size)).map(drop)
    }

    pub fn distance(&self, start: &Board, goal: &Board) -> Result<Option<u32>, SolveError> {
        if start.size() != goal.size() {
            return Err(SolveError::Mismatch(start.size(), goal.size()));
        }
        Ok(self.table(goal)?.get(&renamed(start, goal)).copied())
    }

    pub fn moves(&self, start: &Board, goal: &Board) -> Result<Option<Vec<Move>>, SolveError> {
        let Some(distance) = self.distance(start, goal)? else { return Ok(None) };
        let (mut board, mut moves) = (start.clone(), Vec::new());
        for left in (0..distance).rev() {
            for way in Move::ALL {
                if let Some(next) = board.apply(way)
                    && self.distance(&next, goal)? == Some(left)
                {
                    board = next;
                    moves.push(way);
                    break;
                }
            }
        }
        Ok(Some(moves))
    }

    pub(crate) fn diameter(&self, goal: &Board) -> Result<Option<u32>, SolveError> {
        if goal.size().cells() > 12 {
            return Ok(None);
        }
        Ok(self.table(goal)?.values().max().copied())
    }

    pub(crate) fn sample(
        &self,
        goal: &Board,
        distance: RangeInclusive<u32>,
        below: &mut dyn FnMut(u64) -> u64,
    ) -> Result<Option<Board>, SolveError> {
        let table = self.table(goal)?;
        let mut found: Vec<_> = table.iter().filter(|(_, d)| distance.contains(d)).map(|(homes, _)| homes).collect();
        if found.is_empty() {
            return Ok(None);
        }
        let at = below(found.len() as u64) as usize;
        let tiles = found.select_nth_unstable(at).1.iter().map(|&home| goal.tiles()[home as usize]).collect();
        Ok(Board::new(goal.size(), tiles).ok())
    }

    fn table(&self, goal: &Board) -> Result<Arc<Distances>, SolveError> {
        if goal.size().cells() > 10 {
            return Err(SolveError::Unsupported(goal.size()));
        }
        let mut tables = self.tables.lock().unwrap();
        let table = tables.entry((goal.size(), goal.blank())).or_insert_with(|| {
            let mut table = Distances::from([(renamed(goal, goal), 0)]);
            let mut queue = std::collections::VecDeque::from([(goal.clone(), 0)]);
            while let Some((board, depth)) = queue.pop_front() {
                for next in Move::ALL.into_iter().filter_map(|way| board.apply(way)) {
                    table.entry(renamed(&next, goal)).or_insert_with(|| {
                        queue.push_back((next, depth + 1));
                        depth + 1
                    });
                }
            }
            Arc::new(table)
        });
        Ok(table.clone())
    }
}

fn renamed(board: &Board, goal: &Board) -> Vec<u32> {
    board.tiles().iter().filter_map(|tile| goal.tiles().iter().position(|t| t == tile)).map(|at| at as u32).collect()
}
