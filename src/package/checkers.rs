//! What conversions need to know about checkers and interactors.

use std::path::{Path, PathBuf};

use crate::checker::Protocol;
use crate::problem::{CheckerProgram, Compare, Problem};

/// A program that gives partial scores has one of these in its source.
const TESTLIB_SCORE_WORDS: [&str; 5] =
    ["quitp", "_pc(", "_points", "partially correct", "\"points "];
const KATTIS_SCORE_WORDS: [&str; 2] = ["score.txt", "score_multiplier.txt"];

pub(super) fn without_args(program: PathBuf, protocol: Protocol) -> CheckerProgram {
    CheckerProgram {
        program,
        protocol,
        args: Vec::new(),
    }
}

/// Whether a checker or the interactor may give a test a part of its points. In doubt, it may.
pub(super) fn may_give_partial_scores(problem: &Problem) -> bool {
    // While a package is being read, the problem has a checker but no groups yet.
    if let Compare::Program(checker) = &problem.compare
        && gives_partial_scores(checker)
    {
        return true;
    }
    let programs = problem.checker_programs();
    programs.into_iter().any(gives_partial_scores)
}

fn gives_partial_scores(checker: &CheckerProgram) -> bool {
    match checker.protocol {
        Protocol::Testlib => mentions_any(&checker.program, &TESTLIB_SCORE_WORDS),
        Protocol::Kattis => mentions_any(&checker.program, &KATTIS_SCORE_WORDS),
        Protocol::Lemon => true,
    }
}

/// `testlib.h` has all of testlib's words, so it is skipped.
fn mentions_any(program: &Path, words: &[&str]) -> bool {
    for file in walkdir::WalkDir::new(program).into_iter().flatten() {
        if file.file_name() == "testlib.h" {
            continue;
        }
        let Ok(code) = std::fs::read(file.path()) else {
            continue;
        };
        for word in words {
            if memchr::memmem::find(&code, word.as_bytes()).is_some() {
                return true;
            }
        }
    }
    false
}
