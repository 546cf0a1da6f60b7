//! Grades the setter's solutions, and compares each verdict with the declared one.

use super::memory::Memory;
use super::{Audit, Level};
use crate::base::error::Failure;

use crate::base::verdict::Verdict;
use crate::checker::Protocol;
use crate::context::Context;
use crate::fs::walk::{self, Links};
use crate::grader::{Grader, Options, Submission, SubmissionResult};
use crate::problem::{Expectation, Origin, Problem, Solution};

const DEEPEST_SOLUTION: usize = 4;

#[derive(serde::Serialize)]
pub(crate) struct SolutionCheck {
    pub submission: String,
    pub expected: String,
    /// This is SKIP if the toolchain is missing.
    pub verdict: Verdict,
    pub ok: bool,
    /// The result comes from an earlier validation.
    pub reused: bool,
    pub result: SubmissionResult,
    #[serde(skip)]
    pub declared: Expectation,
    #[serde(skip)]
    pub work: Submission,
}

pub(super) fn check(
    grader: &Grader<'_>,
    chosen: &[Solution],
    memory: &Memory,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let context = grader.context;
    let problem = grader.problem;
    let mut solutions = problem.solutions.iter();
    if !solutions.any(|solution| solution.expected.is_accepted()) {
        audit.add(
            Level::Warning,
            "no solution is declared AC, so nothing shows that the tests can be passed",
        );
    }
    let mut submissions = Vec::new();
    for solution in chosen {
        submissions.push(Submission::of_setter(context, problem, &solution.path)?);
    }

    let options = Options {
        every_group: true,
        ..Options::default()
    };
    let results = memory.grade(grader, &submissions, options)?;
    for ((solution, work), (result, reused)) in chosen.iter().zip(submissions).zip(results) {
        let expected = &solution.expected;
        let is_tolerated = is_tolerated(problem, expected, &result);
        let is_met = is_tolerated || meets(problem, expected, &result);
        if result.not_run {
            audit.add(
                Level::Warning,
                format!("{} was {}", work.name, result.message),
            );
        } else if is_tolerated {
            audit.add(Level::Warning, describe_mismatch(expected, &result));
        } else if !is_met {
            audit.add(Level::Error, describe_mismatch(expected, &result));
        }
        audit.solutions.push(SolutionCheck {
            submission: work.name.clone(),
            expected: expected.to_string(),
            declared: expected.clone(),
            verdict: if result.not_run {
                Verdict::Skip
            } else {
                result.verdict
            },
            ok: is_met || result.not_run,
            reused,
            result,
            work,
        });
    }
    Ok(())
}

/// Names the programs in `solutions/` that nothing runs.
pub(super) fn note_unlisted(context: &Context, problem: &Problem, audit: &mut Audit) {
    if problem.origin == Origin::Package {
        return;
    }
    let mut used = Vec::new();
    for path in problem.files() {
        used.push(path.to_owned());
    }
    // A solution may include or import another file.
    for check in &audit.solutions {
        let main = problem.dir.join(&check.submission);
        let names = check
            .work
            .source()
            .into_iter()
            .flat_map(|source| source.files.keys());
        used.extend(names.map(|name| main.with_file_name(name)));
    }
    let mut unlisted = Vec::new();
    for entry in walk::entries(
        &problem.dir.join("solutions"),
        Links::Keep,
        DEEPEST_SOLUTION,
    )
    .flatten()
    {
        let path = entry.path();
        if context.languages.by_path(path).is_some()
            && !used.iter().any(|used| path.starts_with(used))
        {
            unlisted.push(problem.relative(path));
        }
    }
    unlisted.sort();
    if !unlisted.is_empty() {
        let names = unlisted.join(", ");
        audit.add(
            Level::Note,
            format!("not run, since `solutions` in problem.yaml does not list them: {names}"),
        );
    }
}

fn meets(problem: &Problem, expected: &Expectation, result: &SubmissionResult) -> bool {
    if result.verdict == Verdict::Je {
        return false;
    }
    let score = result.score.clone().unwrap_or_default();
    if expected.is_met(result.verdict, &score, |group| result.group_verdict(group)) {
        return true;
    }
    let has_lost_points = result.score.as_ref() < Some(&result.max_score);
    result.verdict == Verdict::Ac && has_lost_points && partial_score_meets(problem, expected)
}

/// Whether a submission that is accepted with a part of the points is as `expected`.
fn partial_score_meets(problem: &Problem, expected: &Expectation) -> bool {
    let Expectation::Overall(verdicts) = expected else {
        return false;
    };
    // Kattis tells such a submission from a wrong one, so there it only meets "any failure".
    let checkers = problem.checker_programs();
    if checkers.iter().any(|own| own.protocol == Protocol::Kattis) {
        let failures = [Verdict::Wa, Verdict::Tle, Verdict::Re];
        return failures.iter().all(|failure| verdicts.contains(failure));
    }
    verdicts.contains(&Verdict::Wa)
}

/// Whether a solution that is declared AC fails a test, but the problem allows that.
fn is_tolerated(problem: &Problem, expected: &Expectation, result: &SubmissionResult) -> bool {
    let has_points = result.score.as_ref().is_some_and(|score| !score.is_zero());
    problem.lenient && expected.is_accepted() && result.verdict.is_failure() && has_points
}

fn describe_mismatch(expected: &Expectation, result: &SubmissionResult) -> String {
    if let (Expectation::Score { .. }, Some(score)) = (expected, &result.score)
        && result.verdict != Verdict::Ce
    {
        return format!(
            "{} is declared to get {expected} but gets {score}",
            result.submission
        );
    }
    let wrong_group = result.groups.iter().find(|group| {
        group.verdict != Verdict::Skip
            && expected
                .of_group(&group.name)
                .is_some_and(|declared| !declared.contains(&group.verdict))
    });
    let (verdict, tests) = match wrong_group {
        Some(group) if result.verdict != Verdict::Je => {
            (group.verdict, &result.tests[group.tests.clone()])
        }
        _ => (result.verdict, &result.tests[..]),
    };
    let how = match tests.iter().find(|test| test.verdict == verdict) {
        Some(test) if verdict.is_failure() => format!(" on {}: {}", test.name, test.message()),
        Some(_) => {
            let in_group = wrong_group
                .map(|group| format!(" in the group {}", group.name))
                .unwrap_or_default();
            format!("{in_group}; `judge harden` searches for a test that stops it")
        }
        None => format!(":\n{}", result.message),
    };
    format!(
        "{} is declared {expected} but gets {verdict}{how}",
        result.submission
    )
}
