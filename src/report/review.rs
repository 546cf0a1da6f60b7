//! What `grade` or `validate` found out about one problem, in the form that their reports share.

use crate::base::verdict::Verdict;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;
use crate::testdata::Test;
use crate::validate::{Audit, Finding, Level};

pub(crate) struct Review<'a> {
    pub(super) problem: &'a Problem,
    pub(super) tests: &'a [Test],
    /// Only `validate` examines the problem itself.
    pub(super) audit: Option<&'a Audit>,
    pub(super) submissions: Vec<ReviewedSubmission<'a>>,
}

pub(super) struct ReviewedSubmission<'a> {
    pub submission: &'a Submission,
    pub result: &'a SubmissionResult,
    /// The declared verdict, if this is one of the setter's solutions.
    pub expected: Option<&'a str>,
    pub passed: bool,
}

impl<'a> Review<'a> {
    pub fn of_grading(
        problem: &'a Problem,
        tests: &'a [Test],
        submissions: &'a [Submission],
        results: &'a [SubmissionResult],
    ) -> Self {
        let reviewed =
            submissions
                .iter()
                .zip(results)
                .map(|(submission, result)| ReviewedSubmission {
                    submission,
                    result,
                    expected: None,
                    passed: result.verdict == Verdict::Ac,
                });
        Self {
            problem,
            tests,
            audit: None,
            submissions: reviewed.collect(),
        }
    }

    pub fn of_audit(problem: &'a Problem, audit: &'a Audit) -> Self {
        let reviewed = audit.solutions.iter().map(|check| ReviewedSubmission {
            submission: &check.work,
            result: &check.result,
            expected: Some(&check.expected),
            passed: check.ok,
        });
        Self {
            problem,
            tests: &audit.checked_tests,
            audit: Some(audit),
            submissions: reviewed.collect(),
        }
    }
}

pub(super) fn describe_finding(finding: &Finding) -> String {
    let level = match finding.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "note",
    };
    format!("{level}: {}", finding.message)
}
