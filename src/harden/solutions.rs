//! Chooses the setter's solutions that `harden` works on, and builds them.

use super::mutation::LARGEST_MUTATED;
use super::runner::{RunResult, TestRunner};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::base::{text, units};
use crate::grader::{BuildFailure, CaseJudge};
use crate::problem::{Expectation, Problem, Solution};
use crate::program::Grammar;
use crate::program::{Program, Source};
use crate::stress;

/// Returns the declared solutions and the reference, or those whose names contain one of `only`.
pub(super) fn chosen(problem: &Problem, only: &[String]) -> Result<Vec<Solution>, Diagnostic> {
    let mut solutions = problem.solutions_and_reference();
    if solutions.is_empty() {
        let message = format!(
            "{} has no solutions with which to check its tests",
            problem.name
        );
        return Err(Diagnostic::new(message).help(
            "list some in problem.yaml: \
             `solutions: {solutions/right.cpp: AC, solutions/greedy.cpp: WA}`",
        ));
    }
    problem.choose_solutions(&mut solutions, only)?;
    Ok(solutions)
}

/// Returns where `solution` is declared to fail on a test, and with which verdicts.
pub(super) fn declared_failures(
    problem: &Problem,
    solution: &Solution,
) -> Vec<(Option<usize>, Vec<Verdict>)> {
    let mut declared = Vec::new();
    if let Expectation::Overall(verdicts) = &solution.expected {
        declared.push((None, verdicts.clone()));
    } else {
        for (index, group) in problem.groups.iter().enumerate() {
            if !group.is_samples()
                && let Some(verdicts) = solution.expected.of_group(&group.name)
            {
                declared.push((Some(index), verdicts.to_vec()));
            }
        }
    }
    declared.retain(|(_, verdicts)| {
        !verdicts.contains(&Verdict::Ac) && !verdicts.contains(&Verdict::Ce)
    });
    declared
}

/// Warns and returns `None` if the solution's language is not installed.
pub(super) fn build(
    judge: &CaseJudge<'_>,
    solution: &Solution,
) -> Result<Option<Program>, Failure> {
    let source = judge.context.setter_source(&solution.path)?;
    match judge.build(&source) {
        Ok(program) => Ok(Some(program)),
        Err(BuildFailure::NoToolchain(fix)) => {
            warn_left_out(judge, solution, &fix);
            Ok(None)
        }
        Err(failure) => Err(stress::not_built(
            &judge.problem.relative(&solution.path),
            failure,
        )),
    }
}

fn warn_left_out(judge: &CaseJudge<'_>, solution: &Solution, why: &str) {
    let name = judge.problem.relative(&solution.path);
    judge
        .context
        .progress
        .send(Event::Warning(&format!("{name} is left out: {why}")));
}

/// An accepted solution that mutants are made from.
pub(super) struct Original {
    pub name: String,
    pub grammar: Grammar,
    pub source: Source,
    /// The program, which passes every test. It is `None` if there was no time to check that.
    pub program: Option<Program>,
}

impl Original {
    /// Warns and returns `None` if the solution cannot be mutated, or is not really accepted.
    pub fn load(runner: &TestRunner<'_>, solution: &Solution) -> Result<Option<Self>, Failure> {
        let judge = &runner.grader.judge;
        let mut source = judge.context.setter_source(&solution.path)?;
        let extension = source.main.rsplit_once('.').map(|(_, extension)| extension);
        let grammar = extension.and_then(Grammar::of_extension);
        // There are no rules for mutating Java.
        let Some(grammar) = grammar.filter(|&grammar| grammar != Grammar::Java) else {
            warn_left_out(judge, solution, "only C, C++, Rust and Python are mutated");
            return Ok(None);
        };
        let main = text::normalise(&source.files[&source.main]).into_owned();
        if main.len() > LARGEST_MUTATED {
            let size = units::show_size(LARGEST_MUTATED as u64);
            warn_left_out(
                judge,
                solution,
                &format!("only sources up to {size} are mutated"),
            );
            return Ok(None);
        }
        source.files.insert(source.main.clone(), main);
        let mut original = Self {
            name: judge.problem.relative(&solution.path),
            grammar,
            source,
            program: None,
        };
        if runner.is_late() {
            return Ok(Some(original));
        }
        let Some(program) = build(judge, solution)? else {
            return Ok(None);
        };
        match runner.run(&original.name, &program, None)? {
            RunResult::Passed(_) => original.program = Some(program),
            RunResult::OutOfTime => {}
            RunResult::Failed(test) => {
                let why = format!(
                    "it is declared AC, but gets {} on {}; see `judge validate`",
                    test.verdict, test.name
                );
                warn_left_out(judge, solution, &why);
                return Ok(None);
            }
        }
        Ok(Some(original))
    }

    /// The text of the main file, which is the only one that is mutated.
    pub fn text(&self) -> &[u8] {
        &self.source.files[&self.source.main]
    }
}
