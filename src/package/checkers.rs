//! What conversions need to know about checkers and interactors.

use std::path::PathBuf;

use crate::checker::Protocol;
use crate::problem::{CheckerProgram, Compare, HomeJudge, Problem, Scores, Task};

pub(super) fn without_args(program: PathBuf, protocol: Protocol) -> CheckerProgram {
    CheckerProgram::new(program, protocol)
}

/// A program from a package for `judge`, whose scores are rounded as they are there.
pub(super) fn of_judge(judge: HomeJudge, program: PathBuf, protocol: Protocol) -> CheckerProgram {
    CheckerProgram {
        as_in: Some(judge),
        ..CheckerProgram::new(program, protocol)
    }
}

/// For a package that can be scored only if there are no partial scores. One is then JE.
pub(super) fn forbid_partial_scores(problem: &mut Problem) {
    if let Compare::Program(checker) = &mut problem.compare {
        checker.scores = Scores::None;
    }
    if let Task::Interactive { interactor, .. } = &mut problem.task {
        interactor.scores = Scores::None;
    }
}

/// Whether a checker or the interactor may give a test a part of its points. In doubt, it may.
pub(super) fn may_give_partial_scores(problem: &Problem) -> bool {
    let checkers = all(problem);
    checkers
        .iter()
        .any(|checker| checker.scores != Scores::None)
}

/// Whether the problem says that a checker or the interactor gives scores.
pub(super) fn declares_partial_scores(problem: &Problem) -> bool {
    all(problem).iter().any(|checker| match checker.scores {
        Scores::None => false,
        Scores::Usual | Scores::Percent | Scores::Points => true,
        // A Lemon checker has no other way to answer than a score.
        Scores::Unstated => checker.protocol == Protocol::Lemon || checker.accepts_partial,
    })
}

fn all(problem: &Problem) -> Vec<&CheckerProgram> {
    let mut checkers = problem.checker_programs();
    // While a package is being read, the problem has a checker but no groups yet.
    if let Compare::Program(checker) = &problem.compare {
        checkers.push(checker);
    }
    checkers
}
