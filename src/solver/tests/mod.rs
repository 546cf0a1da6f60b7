//! Checks the solver against published counts and against simple solvers that share no code with
//! it.

mod answers;
mod cache;
mod counts;
mod oracle;
mod sampling;
mod tables;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::pattern::Pattern;
use super::transform::GoalClass;
use super::{Board, Move, Size, Solver};
use crate::base::rng::Rng;

/// For tests that do not care which tables exist.
static SHARED: LazyLock<Solver> = LazyLock::new(Solver::new);

fn ordered(rows: usize, cols: usize) -> Board {
    Board::ordered(Size::new(rows, cols).unwrap())
}

/// A pattern for goals with the blank in cell 0.
fn pattern(rows: usize, cols: usize, homes: u16) -> Pattern {
    let size = Size::new(rows, cols).unwrap();
    Pattern::new(GoalClass { size, blank: 0 }, homes)
}

fn sample(
    solver: &Solver,
    goal: &Board,
    distance: RangeInclusive<u32>,
    rng: &mut Rng,
) -> Option<Board> {
    solver
        .sample(goal, distance, &mut |bound| rng.below(bound))
        .unwrap()
}

fn board(rows: usize, cols: usize, tiles: &[u32]) -> Board {
    Board::new(Size::new(rows, cols).unwrap(), tiles.to_vec()).unwrap()
}

/// The tiles in a random order, with the blank in the cell `blank`.
fn shuffled(rows: usize, cols: usize, blank: usize, rng: &mut Rng) -> Board {
    let mut tiles: Vec<_> = (1..(rows * cols) as u32).collect();
    for last in 1..tiles.len() {
        tiles.swap(last, rng.below(last as u64 + 1) as usize);
    }
    tiles.insert(blank, 0);
    board(rows, cols, &tiles)
}

fn random(rows: usize, cols: usize, rng: &mut Rng) -> Board {
    shuffled(rows, cols, rng.below((rows * cols) as u64) as usize, rng)
}

/// After `steps` random moves, none of which undoes the last.
fn walked(from: &Board, steps: usize, rng: &mut Rng) -> Board {
    let mut path = vec![from.clone()];
    while path.len() <= steps {
        let next = path[path.len() - 1].apply(Move::ALL[rng.below(4) as usize]);
        let next = next.filter(|next| path.iter().nth_back(1) != Some(next));
        path.extend(next);
    }
    path.swap_remove(steps)
}

/// The distance, the moves and the way back all agree with `expected`.
#[track_caller]
fn assert_solves(solver: &Solver, start: &Board, goal: &Board, expected: Option<u32>) {
    let pair = format!("{start:?} to {goal:?}");
    let moves = solver.moves(start, goal).unwrap();
    assert_eq!(
        moves.as_ref().map(|moves| moves.len() as u32),
        expected,
        "{pair}"
    );
    assert_eq!(solver.distance(start, goal), Ok(expected), "{pair}");
    assert_eq!(
        solver.distance(goal, start),
        Ok(expected),
        "back from {pair}"
    );
    assert_eq!(super::reachable(start, goal), expected.is_some(), "{pair}");
    if let Some(moves) = moves {
        let letters: String = moves.iter().map(|direction| direction.letter()).collect();
        assert_eq!(
            oracle::replay(start.tiles(), start.size().cols(), &letters),
            goal.tiles(),
            "{pair}"
        );
    }
}
