//! Checks a board against its options.

use super::board::{Puzzle, solver_fault};
use crate::base::units;
use crate::input::values::fault::Fault;
use crate::input::values::value::Env;
use crate::solver::{self, Board, Solver};

impl Puzzle {
    pub(super) fn check_board(
        &self,
        board: &Board,
        env: &Env,
        solver: &Solver,
    ) -> Result<(), Fault> {
        let size = self.size(env)?;
        if board.size() != size {
            return Err(Fault::new(format!(
                "is {} where {size} is needed",
                board.size()
            )));
        }
        if self.solvable.is_none() && self.distance.is_none() {
            return Ok(());
        }
        let goal = self.goal_of(size, env);
        if let Some(solvable) = self.solvable
            && solver::reachable(board, &goal) != solvable
        {
            return Err(Fault::new(if solvable {
                "cannot reach its goal, which breaks `solvable: true`"
            } else {
                "can reach its goal, which breaks `solvable: false`"
            }));
        }
        self.check_distance(board, &goal, env, solver)
    }

    fn check_distance(
        &self,
        board: &Board,
        goal: &Board,
        env: &Env,
        solver: &Solver,
    ) -> Result<(), Fault> {
        let Some(range) = &self.distance else {
            return Ok(());
        };
        let Some(allowed) = self.distances(goal, env, solver)? else {
            return Ok(());
        };
        let (found, broken) = match solver.distance(board, goal).map_err(solver_fault)? {
            Some(moves) if allowed.contains(moves.into()) => return Ok(()),
            Some(moves) => {
                let found = format!("is {} from", units::counted(moves as usize, "move"));
                (found, range.broken_by(moves.into(), &env.numbers))
            }
            None => {
                // The first limit is implicit, and only says that a distance is not negative.
                let written = range.limits.get(1);
                (
                    "cannot reach".to_owned(),
                    written.map(|limit| limit.source.text.to_string()),
                )
            }
        };
        let broken = broken.as_deref().unwrap_or("`distance: max`");
        Err(Fault::new(format!(
            "{found} its goal, which breaks {broken}"
        )))
    }
}
