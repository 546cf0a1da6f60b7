//! Checks that new tests do not change what a right solution earns.
//!
//! In a `sum` group, each new test lowers the worth of all the others. A checker that awards a
//! fixed number of points would then give more than a test is worth, which is a judge error.

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::checker::Protocol;
use crate::context::Context;
use crate::grader::{self, CaseJudge, TestCase, TestResult};
use crate::problem::{Compare, Problem};
use crate::program::Program;
use crate::sandbox::Data;
use crate::stress::counts::test_counts;
use crate::stress::input::Counterexample;

/// What one test of a group is worth, without the new tests and with them.
struct WorthChange {
    old: Score,
    new: Score,
}

enum RightSolution<'a> {
    Output(&'a [u8]),
    Program(&'a Program),
}

enum Effect {
    SameResult,
    OtherResult(Verdict),
    /// No right solution is at hand to try the checker with.
    Unknown,
}

pub(super) fn check_new_worths(
    context: &Context,
    problem: &Problem,
    added: &[&Counterexample],
) -> Result<(), Failure> {
    for (index, group) in problem.groups.iter().enumerate() {
        let of_group: Vec<_> = added.iter().filter(|test| test.group == index).collect();
        if of_group.is_empty() || !grader::test_count_matters(problem, index) {
            continue;
        }
        let count = test_counts(context, problem, problem)?[index];
        let change = WorthChange {
            old: grader::test_worth(group, count),
            new: grader::test_worth(group, count + of_group.len()),
        };
        if change.old == change.new {
            continue;
        }
        let what_changes = format!(
            "saving changes the worth of each test in the group `{}` from {} to {} points",
            group.name,
            change.old.exact(),
            change.new.exact()
        );
        match effect(&CaseJudge::new(context, problem), of_group[0], &change) {
            Effect::SameResult => {}
            Effect::OtherResult(verdict) => return Err(refusal(&what_changes, verdict).into()),
            Effect::Unknown => context.progress.send(Event::Warning(&format!(
                "{what_changes}; make sure that no checker or interactor awards fixed points"
            ))),
        }
    }
    Ok(())
}

fn refusal(what_changes: &str, verdict: Verdict) -> Diagnostic {
    let effect = if verdict == Verdict::Je {
        "JE"
    } else {
        "a different score"
    };
    let message =
        format!("nothing was saved: {what_changes}, and a right solution then gets {effect}");
    Diagnostic::new(message).help(
        "do not award a fixed number of points: a Kattis checker can write a fraction to \
         score_multiplier.txt, and a Lemon checker gets the full score as its fourth argument",
    )
}

/// Tries the reference's answer first, because that needs no solution to be built.
fn effect(judge: &CaseJudge<'_>, test: &Counterexample, change: &WorthChange) -> Effect {
    let task = &judge.problem.task;
    if !task.is_interactive()
        && task.passes() == 1
        && let Some(answer) = &test.answer
        && let Some(effect) = effect_on(judge, test, &RightSolution::Output(answer), change)
    {
        return effect;
    }
    let Some(program) = accepted_program(judge) else {
        return Effect::Unknown;
    };
    effect_on(judge, test, &RightSolution::Program(&program), change).unwrap_or(Effect::Unknown)
}

/// Returns `None` if `solution` earns nothing even now, since that says nothing about points.
fn effect_on(
    judge: &CaseJudge<'_>,
    test: &Counterexample,
    solution: &RightSolution<'_>,
    change: &WorthChange,
) -> Option<Effect> {
    let old = result_of(judge, test, solution, &change.old);
    if old.share.is_zero() {
        return None;
    }
    let new = result_of(judge, test, solution, &change.new);
    // A Lemon checker scales its points to the worth, so rounding alone can move a partial score.
    let rounds = match judge.problem.compare_of(test.group) {
        Compare::Program(checker) => checker.protocol == Protocol::Lemon,
        Compare::Builtin(_) => false,
    };
    if new.verdict == old.verdict && (rounds || new.share == old.share) {
        Some(Effect::SameResult)
    } else {
        Some(Effect::OtherResult(new.verdict))
    }
}

fn result_of(
    judge: &CaseJudge<'_>,
    test: &Counterexample,
    solution: &RightSolution<'_>,
    worth: &Score,
) -> TestResult {
    let case = TestCase {
        group: test.group,
        worth,
        input: Data::Bytes(&test.input),
        answer: Data::Bytes(test.answer.as_deref().unwrap_or_default()),
    };
    let result = match solution {
        RightSolution::Output(output) => judge.judge_output(case, Data::Bytes(output)),
        RightSolution::Program(program) => judge.judge_program(program, case).map(|run| run.result),
    };
    result.unwrap_or_else(|error| TestResult::new(Verdict::Je, error.to_string()))
}

/// Returns the first accepted solution that can be built here.
fn accepted_program(judge: &CaseJudge<'_>) -> Option<Program> {
    for solution in &judge.problem.solutions {
        if solution.expected.is_accepted()
            && let Ok(source) = judge.context.setter_source(&solution.path)
            && let Ok(program) = judge.build(&source)
        {
            return Some(program);
        }
    }
    None
}
