//! Steps that bring a board nearer to its goal.

use std::collections::{HashMap, HashSet};

use super::cut::{rerank, retain_cells};
use super::visit::visit_mut;
use super::{MANY_ITEMS, Shrinker};
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Input, Value};
use crate::solver::{self, Board, Move, Size, Solver};

/// A fault may show near the goal but nowhere on this board's path to it, so this many boards near
/// the goal are tried.
const NEAREST: usize = 200;
/// With more boards than this in an input, or larger ones than [`MANY_ITEMS`] cells, only the cheap
/// steps are taken.
const FEW_BOARDS: usize = 4;
/// This exceeds the distance of any board that can be solved.
const UNREACHABLE: u64 = 1 << 40;

/// The distance where it is known, and otherwise how far the tiles are from their cells.
pub(super) fn estimated_distance(solver: &Solver, board: &Board, goal: &Board) -> u64 {
    if let Ok(Some(distance)) = solver.distance(board, goal) {
        return distance.into();
    }
    let homes = cells_of_tiles(goal);
    let width = board.size().cols();
    let mut estimate = 0;
    for (cell, &tile) in board.tiles().iter().enumerate() {
        let home = homes.get(tile as usize).copied().unwrap_or(cell);
        estimate += (cell / width).abs_diff(home / width) as u64;
        estimate += (cell % width).abs_diff(home % width) as u64;
    }
    if !solver::reachable(board, goal) {
        estimate += UNREACHABLE;
    }
    estimate
}

fn cells_of_tiles(board: &Board) -> Vec<usize> {
    let mut cells = vec![0; board.tiles().len()];
    for (cell, &tile) in board.tiles().iter().enumerate() {
        cells[tile as usize] = cell;
    }
    cells
}

/// The marked rows and columns with their tiles ranked again, in one parity or the other. `None` if
/// all are marked.
pub(super) fn crop(board: &Board, keep: &[Vec<bool>; 2], other_parity: bool) -> Option<Board> {
    // The blank ranks last, so that if it is cut off the highest tile takes its place.
    let mut ranks: Vec<_> = board
        .tiles()
        .iter()
        .map(|tile| tile.wrapping_sub(1))
        .collect();
    let [rows, columns] = retain_cells(&mut ranks, keep);
    let size = Size::new(rows, columns).ok()?;
    if size == board.size() {
        return None;
    }
    rerank(&mut ranks, 0);
    let mut tiles = Vec::with_capacity(ranks.len());
    for mut rank in ranks {
        // Exchanging the first two tiles flips the parity.
        if other_parity && rank < 2 && size.cells() > 2 {
            rank = 1 - rank;
        }
        tiles.push((rank + 1) % size.cells() as u32);
    }
    Board::new(size, tiles).ok()
}

fn swapped(board: &Board, one: usize, other: usize) -> Option<Board> {
    let mut tiles = board.tiles().to_vec();
    tiles.swap(one, other);
    Board::new(board.size(), tiles).ok()
}

/// `board` with the first wrong cell at or after `from` given the tile that `goal` has there.
fn with_one_tile_home(board: &Board, goal: &Board, from: usize) -> Option<Board> {
    let cell =
        (from..board.size().cells()).find(|&cell| board.tiles()[cell] != goal.tiles()[cell])?;
    let source = cells_of_tiles(board)[goal.tiles()[cell] as usize];
    swapped(board, cell, source)
}

/// The boards after each of the first moves.
fn boards_along(start: &Board, moves: &[Move]) -> Vec<Board> {
    let mut boards = Vec::new();
    for &direction in moves.iter().take(MANY_ITEMS) {
        let Some(next) = boards.last().unwrap_or(start).apply(direction) else {
            break;
        };
        boards.push(next);
    }
    boards
}

fn tiles_without_blank(board: &Board) -> impl Iterator<Item = u32> {
    board.tiles().iter().copied().filter(|&tile| tile != 0)
}

/// `names` holds the new number of each tile.
fn renamed(board: &Board, names: &[u32]) -> Option<Board> {
    let tiles = board.tiles().iter().map(|&tile| names[tile as usize]);
    Board::new(board.size(), tiles.collect()).ok()
}

/// The boards near `goal`, nearest first.
fn nearest_boards(goal: &Board, count: usize) -> Vec<Board> {
    let mut boards = vec![goal.clone()];
    let mut seen = HashSet::from([goal.clone()]);
    let mut next = 0;
    while next < boards.len() && boards.len() < count {
        for direction in Move::ALL {
            if let Some(moved) = boards[next].apply(direction)
                && seen.insert(moved.clone())
            {
                boards.push(moved);
            }
        }
        next += 1;
    }
    boards
}

/// Boards to try in place of `board`, the nearest to the goal first.
fn candidates(solver: &Solver, board: &Board, goal: &Board, thorough: bool) -> Vec<Board> {
    let mut boards = nearest_boards(goal, if thorough { NEAREST } else { 1 });
    let cells = board.size().cells();
    if let Ok(Some(moves)) = solver.moves(board, goal) {
        boards.extend(boards_along(board, &moves).into_iter().rev());
    } else if cells <= MANY_ITEMS {
        for cell in (1..cells).rev() {
            boards.extend(swapped(goal, cell - 1, cell));
        }
        // Putting one tile home flips the parity, and a second flips it back.
        let once: Vec<_> = (0..cells)
            .filter_map(|from| with_one_tile_home(board, goal, from))
            .collect();
        for board in &once {
            boards.extend(with_one_tile_home(board, goal, 0));
        }
        boards.extend(once);
    }
    boards.extend(
        Move::ALL
            .iter()
            .filter_map(|direction| board.apply(*direction)),
    );
    boards
}

pub(super) fn goal_of(format: &Format, id: VarId, board: &Board, env: &Env) -> Board {
    match format.vars[id].kind.board() {
        Some(puzzle) => puzzle.goal_of(board.size(), env),
        None => board.clone(),
    }
}

/// A board of an input.
struct BoardValue {
    var: VarId,
    board: Board,
    goal: Board,
}

/// Each board with its variable and its goal, in reading order.
fn board_values(format: &Format, input: &Input) -> Vec<BoardValue> {
    let mut boards = Vec::new();
    format.visit(input, &mut |id, value, env| {
        if let Value::Board(board) = value {
            boards.push(BoardValue {
                var: id,
                board: Board::clone(board),
                goal: goal_of(format, id, board, env),
            });
        }
    });
    boards
}

/// `input` with the boards that `replacements` gives, by their index in reading order.
fn with_boards(format: &Format, input: &Input, mut replacements: HashMap<usize, Board>) -> Input {
    let mut changed = input.clone();
    let mut index = 0;
    visit_mut(format, &mut changed, &mut |_, value, _| {
        if let Value::Board(board) = value {
            if let Some(replacement) = replacements.remove(&index) {
                **board = replacement;
            }
            index += 1;
        }
    });
    changed
}

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_boards(&mut self) -> Result<(), E> {
        let format = self.format;
        let boards = board_values(format, &self.input);
        // First, whole runs of boards are replaced by their goals.
        self.try_runs(
            |_| boards.len(),
            |this, run| {
                let starts = run.filter(|&index| !format.is_goal(boards[index].var));
                this.offer_boards(starts.map(|index| (index, boards[index].goal.clone())))
            },
        )?;
        for index in 0..boards.len().min(MANY_ITEMS) {
            let BoardValue { var, board, goal } =
                board_values(format, &self.input).swap_remove(index);
            if format.is_goal(var) {
                self.simplify_goal(index, &board, &goal)?;
                continue;
            }
            let thorough = boards.len() <= FEW_BOARDS && board.size().cells() <= MANY_ITEMS;
            for candidate in candidates(&format.solver, &board, &goal, thorough) {
                if self.offer_boards([(index, candidate)])? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Offers the input with some boards replaced. Each comes with its index in reading order.
    fn offer_boards(
        &mut self,
        boards: impl IntoIterator<Item = (usize, Board)>,
    ) -> Result<bool, E> {
        let replacements = boards.into_iter().collect();
        self.offer(&with_boards(self.format, &self.input, replacements))
    }

    /// Brings `goal`, which is the board at `goal_index`, nearer to `simplest`. The boards that go
    /// toward it change too.
    fn simplify_goal(
        &mut self,
        goal_index: usize,
        goal: &Board,
        simplest: &Board,
    ) -> Result<(), E> {
        let boards = board_values(self.format, &self.input);
        let mut affected = Vec::new();
        for (index, value) in boards.iter().enumerate() {
            let toward = self.format.vars[value.var].kind.toward();
            if index == goal_index
                || (toward == Some(boards[goal_index].var) && value.goal == *goal)
            {
                affected.push(index);
            }
        }
        // The input may still fail with the simplest goal, and starts a few moves from it.
        if goal.blank() != simplest.blank() {
            for start in nearest_boards(simplest, NEAREST / 8) {
                let replacements = affected.iter().map(|&index| {
                    let board = if index == goal_index {
                        simplest
                    } else {
                        &start
                    };
                    (index, board.clone())
                });
                if self.offer_boards(replacements)? {
                    return Ok(());
                }
            }
        }
        // Renaming the tiles of all these boards changes no distance.
        let mut names = vec![0; goal.tiles().len()];
        for (old, new) in tiles_without_blank(goal).zip(tiles_without_blank(simplest)) {
            names[old as usize] = new;
        }
        let replacements = affected
            .iter()
            .filter_map(|&index| Some((index, renamed(&boards[index].board, &names)?)));
        self.offer_boards(replacements)?;
        Ok(())
    }
}
