//! What `grade` or `validate` found out about one problem, in the one shape that their reports read.

use crate::base::verdict::Verdict;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;
use crate::validate::{Audit, Finding, Level};

pub(crate) struct Review<'a> {
    pub(super) problem: &'a Problem,
    /// `None` where the problem itself was not examined.
    pub(super) audit: Option<&'a Audit>,
    pub(super) attempts: Vec<Attempt<'a>>,
}

pub(super) struct Attempt<'a> {
    pub submission: &'a Submission,
    pub result: &'a SubmissionResult,
    /// The verdict that is declared for one of the setter's solutions.
    pub expected: Option<&'a str>,
    pub passed: bool,
}

impl<'a> Review<'a> {
    pub fn of_grading(
        problem: &'a Problem,
        submissions: &'a [Submission],
        results: &'a [SubmissionResult],
    ) -> Self {
        let attempts = submissions
            .iter()
            .zip(results)
            .map(|(submission, result)| Attempt {
                submission,
                result,
                expected: None,
                passed: result.verdict == Verdict::Ac,
            });
        Self {
            problem,
            audit: None,
            attempts: attempts.collect(),
        }
    }

    pub fn of_audit(problem: &'a Problem, audit: &'a Audit) -> Self {
        let attempts = audit.solutions.iter().map(|check| Attempt {
            submission: &check.work,
            result: &check.result,
            expected: Some(&check.expected),
            passed: check.ok,
        });
        Self {
            problem,
            audit: Some(audit),
            attempts: attempts.collect(),
        }
    }
}

pub(super) fn describe(finding: &Finding) -> String {
    let level = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    format!("{level}: {}", finding.message)
}
