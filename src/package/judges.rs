//! What conversions need to know of checkers, interactors and named files.

use super::folder;
use crate::checker::Protocol;
use crate::problem::{CheckerProgram, Problem};

/// Whether a checker or the interactor may give a test a part of its points. It errs toward yes.
pub(super) fn may_give_parts(problem: &Problem) -> bool {
    let own = match &problem.compare {
        crate::problem::Compare::Program(judge) => Some(judge),
        crate::problem::Compare::Builtin(_) => None,
    };
    own.into_iter()
        .chain(problem.checker_programs())
        .any(gives_parts)
}

fn gives_parts(judge: &CheckerProgram) -> bool {
    match judge.protocol {
        Protocol::Testlib => folder::mentions(
            &judge.program,
            &["quitp", "_pc(", "_points", "partially correct", "\"points "],
        ),
        Protocol::Kattis => {
            folder::mentions(&judge.program, &["score.txt", "score_multiplier.txt"])
        }
        Protocol::Lemon => true,
    }
}

/// The name of a file that submissions read or write.
pub(super) fn file_name(name: &str) -> Result<String, String> {
    if name.is_empty() || name.starts_with('.') || name.contains(['/', '\\', '\0']) {
        return Err(format!(
            "`{name}` cannot name a submission's file; use a plain name such as task.in"
        ));
    }
    Ok(name.to_owned())
}
