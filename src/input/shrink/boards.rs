//! Steps that bring a board nearer to its goal.

use std::collections::HashSet;

use super::cut::{rerank, retain_cells};
use super::visit::visit_mut;
use super::{MANY, Shrinker};
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};
use crate::solver::{self, Board, Move, Size, Solver};

/// A fault may show near the goal but nowhere on this board's way to it, so this many of the nearest are tried.
const NEAREST: usize = 200;
/// With more boards than this in an input, or larger ones than [`MANY`] cells, only the cheap steps are taken.
const FEW_BOARDS: usize = 4;
/// Further than any board that can be solved.
const UNREACHABLE: u64 = 1 << 40;

/// The distance where it is known, and otherwise how far the tiles are from their cells.
pub(super) fn remoteness(solver: &Solver, board: &Board, goal: &Board) -> u64 {
    if let Ok(Some(distance)) = solver.distance(board, goal) {
        return distance.into();
    }
    let (homes, width) = (cells_of_tiles(goal), board.size().cols());
    let steps = |(cell, &tile): (usize, &u32)| {
        let home = homes.get(tile as usize).copied().unwrap_or(cell);
        ((cell / width).abs_diff(home / width) + (cell % width).abs_diff(home % width)) as u64
    };
    board.tiles().iter().enumerate().map(steps).sum::<u64>()
        + if solver::reachable(board, goal) {
            0
        } else {
            UNREACHABLE
        }
}

fn cells_of_tiles(board: &Board) -> Vec<usize> {
    let mut cells = vec![0; board.tiles().len()];
    board
        .tiles()
        .iter()
        .enumerate()
        .for_each(|(cell, &tile)| cells[tile as usize] = cell);
    cells
}

/// The marked rows and columns with their tiles ranked again, in one parity or the other. `None` if all are marked.
pub(super) fn crop(board: &Board, keep: &[Vec<bool>; 2], other_parity: bool) -> Option<Board> {
    // The blank ranks last, so that if it is cut off the highest tile takes its place.
    let mut ranks: Vec<_> = board
        .tiles()
        .iter()
        .map(|tile| tile.wrapping_sub(1))
        .collect();
    let [rows, columns] = retain_cells(&mut ranks, keep);
    let size = Size::new(rows, columns)
        .ok()
        .filter(|size| *size != board.size())?;
    rerank(&mut ranks, 0);
    let swapped = |rank: u32| {
        if other_parity && rank < 2 && size.cells() > 2 {
            1 - rank
        } else {
            rank
        }
    };
    Board::new(
        size,
        ranks
            .into_iter()
            .map(|rank| (swapped(rank) + 1) % size.cells() as u32)
            .collect(),
    )
    .ok()
}

fn swapped(board: &Board, cells: &[(usize, usize)]) -> Option<Board> {
    let mut tiles = board.tiles().to_vec();
    cells
        .iter()
        .for_each(|&(one, other)| tiles.swap(one, other));
    Board::new(board.size(), tiles).ok()
}

/// The boards round `goal`, nearest first.
fn around(goal: &Board, count: usize) -> Vec<Board> {
    let (mut boards, mut seen, mut next) = (vec![goal.clone()], HashSet::from([goal.clone()]), 0);
    while next < boards.len() && boards.len() < count {
        let moved = Move::ALL.map(|way| boards[next].apply(way));
        boards.extend(
            moved
                .into_iter()
                .flatten()
                .filter(|board| seen.insert(board.clone())),
        );
        next += 1;
    }
    boards
}

/// Boards to try in place of `board`, the boldest first.
fn candidates(solver: &Solver, board: &Board, goal: &Board, thorough: bool) -> Vec<Board> {
    let mut boards = around(goal, if thorough { NEAREST } else { 1 });
    let cells = board.size().cells();
    if let Ok(Some(moves)) = solver.moves(board, goal) {
        let on_the_way = moves.iter().take(MANY).scan(board.clone(), |board, way| {
            board.apply(*way).inspect(|moved| *board = moved.clone())
        });
        boards.extend(Vec::from_iter(on_the_way).into_iter().rev());
    } else if cells <= MANY {
        boards.extend(
            (1..cells)
                .rev()
                .filter_map(|cell| swapped(goal, &[(cell - 1, cell)])),
        );
        // Putting one tile home flips the parity, and a second flips it back.
        let home_first = |board: &Board, from: usize| {
            let cell = (from..cells).find(|&cell| board.tiles()[cell] != goal.tiles()[cell])?;
            swapped(
                board,
                &[(cell, cells_of_tiles(board)[goal.tiles()[cell] as usize])],
            )
        };
        let once: Vec<_> = (0..cells)
            .filter_map(|from| home_first(board, from))
            .collect();
        boards.extend(
            once.iter()
                .filter_map(|board| home_first(board, 0))
                .chain(once.clone()),
        );
    }
    boards.extend(Move::ALL.iter().filter_map(|way| board.apply(*way)));
    boards
}

pub(super) fn goal_of(format: &Format, id: VarId, board: &Board, env: &Env) -> Board {
    match format.vars[id].kind.board() {
        Some(puzzle) => puzzle.goal_of(board.size(), env),
        None => board.clone(),
    }
}

/// Each board with its variable and its goal, in reading order.
fn placed_boards(format: &Format, input: &Input) -> Vec<(VarId, Board, Board)> {
    let mut boards = Vec::new();
    format.visit(input, &mut |id, value, env| {
        if let Value::Board(board) = value {
            boards.push((id, Board::clone(board), goal_of(format, id, board, env)));
        }
    });
    boards
}

fn with_boards(
    format: &Format,
    input: &Input,
    mut new: impl FnMut(usize, &Board) -> Option<Board>,
) -> Input {
    let (mut changed, mut place) = (input.clone(), 0);
    visit_mut(format, &mut changed, &mut |_, value, _| {
        if let Value::Board(board) = value {
            new(place, board)
                .into_iter()
                .for_each(|other| **board = other);
            place += 1;
        }
    });
    changed
}

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_boards(&mut self) -> Result<(), E> {
        let format = self.format;
        let boards = placed_boards(format, &self.input);
        let solve = |this: &mut Self, run: std::ops::Range<usize>| {
            let goal = |place: usize| {
                Some(&boards[place]).filter(|(id, ..)| run.contains(&place) && !format.is_goal(*id))
            };
            this.offer(&with_boards(format, &this.input, |place, _| {
                goal(place).map(|(_, _, goal)| goal.clone())
            }))
        };
        self.in_runs(|_| boards.len(), solve)?;
        for place in 0..boards.len().min(MANY) {
            let (id, board, goal) = placed_boards(format, &self.input).swap_remove(place);
            if format.is_goal(id) {
                self.tidy_goal(place, &board, &goal)?;
                continue;
            }
            let thorough = boards.len() <= FEW_BOARDS && board.size().cells() <= MANY;
            for candidate in candidates(&format.solver, &board, &goal, thorough) {
                if self.offer(&with_boards(format, &self.input, |at, _| {
                    (at == place).then(|| candidate.clone())
                }))? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// `goal`, the board at `place`, is what others go toward. Renaming the tiles of all changes no distance.
    fn tidy_goal(&mut self, place: usize, goal: &Board, tidiest: &Board) -> Result<(), E> {
        let format = self.format;
        let boards = placed_boards(format, &self.input);
        let is_tied = |at: usize| {
            at == place
                || (format.vars[boards[at].0].kind.toward() == Some(boards[place].0)
                    && boards[at].2 == *goal)
        };
        let tiles = |board: &Board| {
            board
                .tiles()
                .iter()
                .copied()
                .filter(|tile| *tile != 0)
                .collect::<Vec<_>>()
        };
        let mut names = vec![0; goal.tiles().len()];
        tiles(goal)
            .into_iter()
            .zip(tiles(tidiest))
            .for_each(|(old, new)| names[old as usize] = new);
        let rename = |board: &Board| {
            Board::new(
                board.size(),
                board
                    .tiles()
                    .iter()
                    .map(|&tile| names[tile as usize])
                    .collect(),
            )
            .ok()
        };
        // The same tiles may fail with the blank in the corner, a few moves from it.
        for near in around(tidiest, NEAREST / 8) {
            let moved = with_boards(format, &self.input, |at, _| {
                is_tied(at).then(|| if at == place { tidiest } else { &near }.clone())
            });
            if goal.blank() != tidiest.blank() && self.offer(&moved)? {
                return Ok(());
            }
        }
        self.offer(&with_boards(format, &self.input, |at, board| {
            rename(board).filter(|_| is_tied(at))
        }))
        .map(drop)
    }
}
