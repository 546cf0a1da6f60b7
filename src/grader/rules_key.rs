//! The key of the rules under which a group's tests are judged.

use super::Grader;
use crate::cache::key;
use crate::problem::{CheckerProgram, Compare};
use crate::program::Program;

impl Grader<'_> {
    /// A hash of all that decides a result in `group`, other than the submission and the test's own files.
    pub fn rules_key(&self, group: usize) -> String {
        let problem = self.problem;
        let describe = |judge: &CheckerProgram| {
            format!(
                "{:?} {} {:?}",
                self.program_of(judge).map(Program::key),
                judge.protocol,
                judge.args
            )
        };
        let compare = match problem.compare_of(group) {
            Compare::Builtin(comparison) => comparison.to_string(),
            Compare::Program(judge) => describe(judge),
        };
        let interactor = problem.task.interactor().map(describe);
        // Only a checker or an interactor can give points, which mean a share of what the test is worth.
        let worth = (!problem.checker_programs().is_empty()).then(|| self.worth(group).exact());
        let (limits, margin) = (problem.limits_of(group), self.context.config.limits.margin);
        key::digest(&[
            &compare,
            &format!(
                "{:?}",
                (
                    interactor,
                    worth,
                    limits,
                    margin,
                    problem.task.named_files(),
                    problem.task.passes()
                )
            ),
        ])
    }
}
