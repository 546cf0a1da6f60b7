//! Grades the setter's solutions, and compares each verdict with the declared one.

use super::{Audit, Level};
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::checker::Protocol;
use crate::grader::{self, Grader, Job, Options, Submission, SubmissionResult};
use crate::problem::{Expectation, Problem};

#[derive(serde::Serialize)]
pub(crate) struct SolutionCheck {
    pub submission: String,
    pub expected: String,
    /// This is SKIP if the toolchain is missing.
    pub verdict: Verdict,
    pub ok: bool,
    pub result: SubmissionResult,
    #[serde(skip)]
    pub work: Submission,
}

pub(super) fn check(grader: &Grader<'_>, audit: &mut Audit) -> Result<(), Failure> {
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
    for solution in &problem.solutions {
        submissions.push(Submission::of_setter(context, problem, &solution.path)?);
    }
    let sources: Vec<_> = submissions.iter().filter_map(Submission::source).collect();
    if !sources.is_empty() {
        context.runner()?.expect_builds(&sources);
    }
    let options = Options {
        every_group: true,
        ..Options::default()
    };
    let jobs: Vec<_> = submissions
        .iter()
        .map(|submission| Job {
            grader,
            submission,
            options,
        })
        .collect();
    let total = (jobs.len() * grader.tests.len()) as u64;
    context.progress.send(Event::Stage {
        label: &format!("{}: solutions", problem.name),
        total,
    });
    let results = grader::grade_all(context, &jobs, &*context.progress);

    for ((solution, work), result) in problem.solutions.iter().zip(submissions).zip(results) {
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
            verdict: if result.not_run {
                Verdict::Skip
            } else {
                result.verdict
            },
            ok: is_met || result.not_run,
            result,
            work,
        });
    }
    Ok(())
}

fn meets(problem: &Problem, expected: &Expectation, result: &SubmissionResult) -> bool {
    if result.verdict == Verdict::Je {
        return false;
    }
    if expected.is_met(result.verdict, |group| result.group_verdict(group)) {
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
