//! Runs the accepted solutions and the checker with sanitizers, which find bugs that the tests'
//! verdicts do not show.

use std::path::Path;

use super::{Audit, Level};
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::grader::{self, Grader, Options, Submission, SubmissionResult, Work};
use crate::problem::Solution;
use crate::program::Source;

pub(super) fn check(
    plain: &Grader<'_>,
    solutions: &[Solution],
    audit: &mut Audit,
) -> Result<(), Failure> {
    let context = plain.context;
    let problem = plain.problem.with_room_for_sanitizers();
    let sanitized_source = |path: &Path| context.setter_source(path).map(Source::sanitized);
    let grader = Grader::with_sources(context, &problem, plain.tests, sanitized_source);
    let can_be_sanitized = |source: &Source| source.can_be_sanitized(&context.languages);
    let mut checker_count = 0;
    for checker in problem.checker_programs() {
        checker_count += usize::from(can_be_sanitized(&context.setter_source(&checker.program)?));
    }
    let mut submissions = Vec::new();
    let mut solution_count = 0;
    for solution in solutions
        .iter()
        .filter(|solution| solution.expected.is_accepted())
    {
        let mut submission = Submission::of_setter(context, &problem, &solution.path)?;
        let is_checked = submission.source().is_some_and(can_be_sanitized);
        if let Work::Source(source) = &mut submission.work {
            source.mode.is_sanitized = is_checked;
        }
        solution_count += usize::from(is_checked);
        // The checker needs some solution's outputs to run on.
        if is_checked || (checker_count > 0 && submissions.is_empty()) {
            submissions.push(submission);
        }
    }
    let jobs = grader.jobs(&submissions, Options::default());
    context.progress.send(Event::Stage {
        label: &format!("{}: sanitizers", problem.name),
        total: (jobs.len() * grader.tests.len()) as u64,
    });
    for result in grader::grade_all(context, &jobs, &*context.progress) {
        report(&result, audit);
    }
    if checker_count > 0 && grader.fault().is_none() {
        let mut probed = Audit::default();
        super::checker::probe(&grader, &mut probed)?;
        let is_new = |message: &str| audit.findings.iter().all(|known| known.message != message);
        probed.findings.retain(|finding| is_new(&finding.message));
        audit.findings.extend(probed.findings);
    }
    let summary = format!(
        "{} and {} in C, C++ or Rust ran with sanitizers",
        counted(solution_count, "accepted solution"),
        counted(checker_count, "checker")
    );
    let level = if solution_count + checker_count == 0 {
        Level::Warning
    } else {
        Level::Note
    };
    audit.add(level, summary);
    Ok(())
}

fn report(result: &SubmissionResult, audit: &mut Audit) {
    let name = &result.submission;
    if let Some(test) = result.tests.iter().find(|test| !test.finding.is_empty()) {
        audit.add(
            Level::Error,
            format!(
                "{name} has a bug that {} shows: {}",
                test.name, test.finding
            ),
        );
    } else if result.verdict == Verdict::Je && !result.not_run {
        audit.add(
            Level::Error,
            format!("with sanitizers, on {}", result.message),
        );
    } else if result.verdict != Verdict::Ac {
        let how = match result.first_failure() {
            Some((_, test)) => format!(" on {}: {}", test.name, test.message()),
            None => format!(": {}", result.message),
        };
        audit.add(
            Level::Warning,
            format!("with sanitizers, {name} gets {}{how}", result.verdict),
        );
    }
}
