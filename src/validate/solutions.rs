//! Grades the setter's solutions, and holds each to the verdict declared for it.

use super::{Audit, Level};
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::grader::{self, Grader, Job, Options, Submission, SubmissionResult};
use crate::problem::Expectation;

#[derive(serde::Serialize)]
pub(crate) struct SolutionCheck {
    pub submission: String,
    pub expected: String,
    /// SKIP where the toolchain is missing.
    pub verdict: Verdict,
    pub ok: bool,
    pub result: SubmissionResult,
    #[serde(skip)]
    pub work: Submission,
}

pub(super) fn check(grader: &Grader<'_>, audit: &mut Audit) -> Result<(), Failure> {
    let Grader {
        context, problem, ..
    } = *grader;
    if !problem
        .solutions
        .iter()
        .any(|solution| solution.expected.is_accepted())
    {
        audit.find(
            Level::Warning,
            "no solution is declared AC, so nothing shows that the tests can be passed",
        );
    }
    let read = problem
        .solutions
        .iter()
        .map(|solution| Submission::of_setter(context, problem, &solution.path));
    let submissions: Vec<_> = read.collect::<Result<_, _>>()?;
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
        let is_met = result.verdict != Verdict::Je
            && expected.is_met(result.verdict, |group| result.group_verdict(group));
        if result.not_run {
            audit.find(
                Level::Warning,
                format!("{} was {}", work.name, result.message),
            );
        } else if !is_met {
            audit.find(Level::Error, surprise(expected, &result));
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

fn surprise(expected: &Expectation, result: &SubmissionResult) -> String {
    let missed = result.groups.iter().find(|group| {
        group.verdict != Verdict::Skip
            && expected
                .of_group(&group.name)
                .is_some_and(|declared| !declared.contains(&group.verdict))
    });
    let (verdict, tests) = match missed.filter(|_| result.verdict != Verdict::Je) {
        Some(group) => (group.verdict, &result.tests[group.tests.clone()]),
        None => (result.verdict, &result.tests[..]),
    };
    let how = match tests.iter().find(|test| test.verdict == verdict) {
        Some(test) if verdict.is_failure() => format!(" on {}: {}", test.name, test.message),
        Some(_) => {
            let place = missed
                .map(|group| format!(" in the group {}", group.name))
                .unwrap_or_default();
            format!("{place}; `judge harden` searches for a test that stops it")
        }
        None => format!(":\n{}", result.message),
    };
    format!(
        "{} is declared {expected} but gets {verdict}{how}",
        result.submission
    )
}
