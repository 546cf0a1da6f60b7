//! Random boards, and their edge cases. The solver is asked only for a board at a given distance.

use super::board::{MOST_CELLS, MOST_MAPPED_CELLS, Puzzle, solver_fault};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, SampleError, Spread};
use crate::input::domain::factor::Factor;
use crate::input::domain::interface::Domain;
use crate::solver::{self, Board, Move};

/// How many boards at a given distance are tried, to find one with its blank in a given cell.
const BLANK_TRIES: usize = 24;
/// The most edge cases that differ in where the blank is.
const MOST_BLANK_CASES: usize = 16;

impl Puzzle {
    pub(super) fn distance_factors(&self, known: &[Interval]) -> Vec<Factor> {
        let mut factors = Vec::new();
        if self.solvable != Some(false) {
            let nearest = self
                .distance
                .as_ref()
                .map_or(0, |range| range.hull(known).lo);
            if nearest == 0 && !self.farthest {
                factors.push(Factor::pick("solved", Pick::Min));
                factors.push(Factor::pick("one-move", Pick::AboveMin));
            }
            let smallest = self.smallest(known);
            let is_mapped = smallest.is_some_and(|size| size.cells() <= MOST_MAPPED_CELLS);
            if is_mapped || self.distance.is_some() {
                factors.push(Factor::pick("farthest", Pick::Max));
            }
        }
        if self.distance.is_none() && self.solvable != Some(true) {
            factors.push(Factor::pick("unsolvable", Pick::Unsolvable));
        }
        factors
    }

    /// Puts the blank in cells that are spread evenly over the largest board.
    pub(super) fn blank_factors(&self, known: &[Interval]) -> Vec<Factor> {
        let cells = self.volume().span(known).hi.clamp(1, MOST_CELLS) as usize;
        // Each try at a given blank would be a search of its own.
        if self.distance.is_some() && cells > MOST_MAPPED_CELLS {
            return Vec::new();
        }
        let count = cells.min(MOST_BLANK_CASES);
        let mut factors = Vec::new();
        for index in 0..count {
            let cell = index * (cells - 1) / (count - 1).max(1);
            factors.push(Factor::pick(
                format!("blank-{}", cell + 1),
                Pick::BlankAt(cell),
            ));
        }
        factors
    }

    pub(super) fn random_board(&self, goal: &Board, draw: &mut Draw) -> Result<Board, SampleError> {
        let cells = goal.size().cells();
        let blank = if let Pick::BlankAt(cell) = draw.pick {
            Some(cell)
        } else {
            None
        };
        if blank.is_some_and(|cell| cell >= cells) || (draw.pick == Pick::Unsolvable && cells < 3) {
            return Err(SampleError::Value("is too small".to_owned()));
        }
        if let Some(allowed) = self.distances(goal, draw.env, draw.solver)? {
            let tries = if cells <= MOST_MAPPED_CELLS {
                BLANK_TRIES
            } else {
                1
            };
            for _ in 0..tries {
                let board = at_distance(goal, allowed, draw)?;
                if blank.is_none_or(|cell| board.blank() == cell) {
                    return Ok(board);
                }
            }
            return Err(SampleError::Search(
                "cannot have its blank in that cell at that distance".to_owned(),
            ));
        }
        Ok(match (draw.pick, draw.spread) {
            _ if self.solvable == Some(false) || draw.pick == Pick::Unsolvable => {
                shuffled(goal, Some(false), blank, draw.rng)
            }
            (Pick::Min, _) => goal.clone(),
            (Pick::AboveMin, _) => random_walk(goal, 1, draw.rng),
            (Pick::Max, _) if cells <= MOST_MAPPED_CELLS => {
                at_distance(goal, Interval::new(0, u32::MAX.into()), draw)?
            }
            (Pick::Max | Pick::BlankAt(_), _) => shuffled(goal, Some(true), blank, draw.rng),
            (_, Spread::Small(most)) if draw.rng.one_in(2) => {
                random_walk(goal, draw.rng.below(2 * most.min(1_000) + 1), draw.rng)
            }
            _ => shuffled(goal, self.solvable, blank, draw.rng),
        })
    }
}

/// A board whose exact distance is in `allowed`: at the end of it that is picked, or anywhere.
fn at_distance(goal: &Board, allowed: Interval, draw: &mut Draw) -> Result<Board, SampleError> {
    let is_mapped = goal.size().cells() <= MOST_MAPPED_CELLS;
    let diameter = if is_mapped {
        draw.solver.diameter(goal).map_err(solver_fault)?
    } else {
        None
    };
    let possible = allowed.meet(Interval::new(0, diameter.unwrap_or(u32::MAX).into()));
    let wanted = if possible.is_empty() {
        possible
    } else if draw.pick == Pick::Min {
        Interval::point(possible.lo)
    } else if draw.pick == Pick::AboveMin {
        Interval::point(possible.nearest(possible.lo + 1))
    } else if is_mapped && draw.pick == Pick::Max {
        Interval::point(possible.hi)
    } else if is_mapped && draw.spread != Spread::Wide {
        // Nearly all boards of a range are at its far end, so the distance is drawn first.
        Interval::point(draw.rng.between(possible.lo, possible.hi))
    } else {
        possible
    };
    let found = if wanted.is_empty() {
        None
    } else {
        let moves = wanted.lo as u32..=wanted.hi as u32;
        let found = draw
            .solver
            .sample(goal, moves, &mut |bound| draw.rng.below(bound));
        found.map_err(solver_fault)?
    };
    found.ok_or_else(|| match diameter {
        Some(moves) => SampleError::Value(format!(
            "has no board at that `distance`: the farthest is {moves} moves away"
        )),
        None => SampleError::Search(format!(
            "needs a {} board at that `distance`, and the search found none",
            goal.size()
        )),
    })
}

/// The board after `moves` random moves, none undoing the last unless it must.
fn random_walk(goal: &Board, moves: u64, rng: &mut Rng) -> Board {
    let mut board = goal.clone();
    let mut last = None;
    for _ in 0..moves {
        let mut directions = Move::ALL;
        rng.shuffle(&mut directions);
        directions.sort_by_key(|direction| Some(direction.opposite()) == last);
        for direction in directions {
            if let Some(next) = board.apply(direction) {
                board = next;
                last = Some(direction);
                break;
            }
        }
    }
    board
}

/// A uniformly random board. `solvable` and the cell of the `blank` are kept to if they are given.
fn shuffled(goal: &Board, solvable: Option<bool>, blank: Option<usize>, rng: &mut Rng) -> Board {
    let size = goal.size();
    // On a single row or column, no move changes the order of the tiles.
    let keeps_order = solvable == Some(true) && size.rows().min(size.cols()) == 1;
    loop {
        let mut tiles = goal.tiles().to_vec();
        tiles.retain(|&tile| tile != 0);
        if !keeps_order {
            rng.shuffle(&mut tiles);
        }
        tiles.insert(blank.unwrap_or_else(|| rng.index(size.cells())), 0);
        let board = Board::new(size, tiles).expect("the goal's tiles make a board in any order");
        // At least half of all boards pass, so this ends soon.
        if solvable.is_none_or(|wanted| solver::reachable(&board, goal) == wanted) {
            return board;
        }
    }
}
