//! Gets the reference answer to an input, from the setter's solution or the built-in solver.

use std::path::Path;

use super::tools::{SetterProgram, Tools};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::input::Reading;
use crate::problem::{Answer, Question};
use crate::sandbox::Data;
use crate::solver::Board;
use crate::{grader, solver};

impl Tools<'_> {
    /// Returns the reference answer to a valid input, or `None` if the problem has no reference.
    /// Messages call the input `name`.
    pub fn answer(&self, input: &[u8], name: &str) -> Result<Option<Vec<u8>>, Failure> {
        match (&self.problem.answer, &self.reference, &self.problem.format) {
            (Some(Answer::Solver { question, board }), _, Some(format)) => {
                let input = format.read(input, name, Reading::Strict)?;
                let mut answer = String::new();
                for (start, goal) in format.boards(&input, board) {
                    let value = self.solve(*question, &start, &goal, name)?;
                    answer += &format!("{value}\n");
                }
                Ok(Some(answer.into_bytes()))
            }
            (Some(Answer::Program(path)), Some(reference), _) => {
                self.run_reference(reference, path, input, name).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn solve(
        &self,
        question: Question,
        start: &Board,
        goal: &Board,
        name: &str,
    ) -> Result<i64, Diagnostic> {
        match question {
            Question::Reachable => Ok(i64::from(solver::reachable(start, goal))),
            Question::MinMoves => match self.context.solver.distance(start, goal) {
                Ok(Some(moves)) => Ok(i64::from(moves)),
                Ok(None) => Ok(-1),
                Err(why) => Err(Diagnostic::new(format!("{name}: {why}"))),
            },
        }
    }

    fn run_reference(
        &self,
        reference: &SetterProgram,
        path: &Path,
        input: &[u8],
        name: &str,
    ) -> Result<Vec<u8>, Failure> {
        let context = self.context;
        let program = reference.build(context, path)?;
        let runner = context.runner()?;
        let generator_time = context.config.limits.generator_time;
        let limits = context.setter_limits(generator_time.max(2 * self.problem.limits.time));
        let files = self.problem.task.named_files();
        let execution = context
            .undisturbed(|| grader::execute(runner, program, Data::Bytes(input), files, limits))?;
        let output = execution.output().map_err(|failure| {
            Diagnostic::new(format!(
                "the reference {} failed on {name}: {}",
                self.problem.relative(path),
                failure.message()
            ))
        })?;
        Ok(output.to_vec().doing(|| "read the reference's output")?)
    }
}
