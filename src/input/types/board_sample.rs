//! Random boards. The solver is asked only for a board at a distance.

use super::board::{MAPPED_CELLS, Puzzle, unanswered};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Draw, Pick, Spread, Stuck};
use crate::solver::{self, Board, Move};

/// Boards at a distance that are looked at for one with its blank in a given cell.
const BLANK_TRIES: usize = 24;

impl Puzzle {
    pub(super) fn random_board(&self, goal: &Board, draw: &mut Draw) -> Result<Board, Stuck> {
        let cells = goal.size().cells();
        let blank = if let Pick::BlankAt(cell) = draw.pick {
            Some(cell)
        } else {
            None
        };
        if blank.is_some_and(|cell| cell >= cells) || (draw.pick == Pick::Unsolvable && cells < 3) {
            return Err(Stuck::Value("is too small".to_owned()));
        }
        if let Some(allowed) = self.distances(goal, draw.env, draw.solver)? {
            for _ in 0..if cells <= MAPPED_CELLS {
                BLANK_TRIES
            } else {
                1
            } {
                let board = within(goal, allowed, draw)?;
                if blank.is_none_or(|cell| board.blank() == cell) {
                    return Ok(board);
                }
            }
            return Err(Stuck::Search(
                "has its blank elsewhere at that distance".to_owned(),
            ));
        }
        Ok(match (draw.pick, draw.spread) {
            _ if self.solvable == Some(false) || draw.pick == Pick::Unsolvable => {
                shuffled(goal, Some(false), blank, draw.rng)
            }
            (Pick::Min, _) => goal.clone(),
            (Pick::AboveMin, _) => walk(goal, 1, draw.rng),
            (Pick::Max, _) if cells <= MAPPED_CELLS => {
                within(goal, Interval::new(0, u32::MAX.into()), draw)?
            }
            (Pick::Max | Pick::BlankAt(_), _) => shuffled(goal, Some(true), blank, draw.rng),
            (_, Spread::Small(most)) if draw.rng.one_in(2) => {
                walk(goal, draw.rng.below(2 * most.min(1_000) + 1), draw.rng)
            }
            _ => shuffled(goal, self.solvable, blank, draw.rng),
        })
    }
}

/// A board whose exact distance is in `allowed`: at the end of it that is picked, or anywhere.
fn within(goal: &Board, allowed: Interval, draw: &mut Draw) -> Result<Board, Stuck> {
    let is_mapped = goal.size().cells() <= MAPPED_CELLS;
    let diameter = if is_mapped {
        draw.solver.diameter(goal).map_err(unanswered)?
    } else {
        None
    };
    let possible = allowed.meet(Interval::new(0, diameter.unwrap_or(u32::MAX).into()));
    let wanted = match draw.pick {
        _ if possible.is_empty() => possible,
        Pick::Min => Interval::point(possible.lo),
        Pick::AboveMin => Interval::point(possible.nearest(possible.lo + 1)),
        Pick::Max if is_mapped => Interval::point(possible.hi),
        // Nearly all boards of a range are at its far end.
        _ if is_mapped && draw.spread != Spread::Wide => {
            Interval::point(draw.rng.between(possible.lo, possible.hi))
        }
        _ => possible,
    };
    let mut below = |bound| draw.rng.below(bound);
    let found = match wanted.is_empty() {
        true => None,
        false => draw
            .solver
            .sample(goal, wanted.lo as u32..=wanted.hi as u32, &mut below)
            .map_err(unanswered)?,
    };
    found.ok_or_else(|| match diameter {
        Some(moves) => Stuck::Value(format!(
            "has no board at that `distance`: the farthest is {moves} moves away"
        )),
        None => Stuck::Search(format!(
            "needs a {} board at that `distance`, and the search found none",
            goal.size()
        )),
    })
}

/// The board after `moves` random moves, none undoing the last unless it must.
fn walk(goal: &Board, moves: u64, rng: &mut Rng) -> Board {
    let (mut board, mut last) = (goal.clone(), None::<Move>);
    for _ in 0..moves {
        let mut ways = Move::ALL;
        rng.shuffle(&mut ways);
        ways.sort_by_key(|way| Some(way.opposite()) == last);
        if let Some((way, next)) = ways
            .into_iter()
            .find_map(|way| Some((way, board.apply(way)?)))
        {
            (board, last) = (next, Some(way));
        }
    }
    board
}

/// Uniform among the boards that are `solvable` or not, and have the blank in the cell `blank`, as far as is asked.
fn shuffled(goal: &Board, solvable: Option<bool>, blank: Option<usize>, rng: &mut Rng) -> Board {
    let size = goal.size();
    let keeps_order = solvable == Some(true) && size.rows().min(size.cols()) == 1;
    loop {
        let mut tiles: Vec<_> = goal
            .tiles()
            .iter()
            .copied()
            .filter(|&tile| tile != 0)
            .collect();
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
