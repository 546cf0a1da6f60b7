//! JUnit XML, which CI servers show.
//!
//! A graded submission is a suite with a case for each test. A validated problem is a suite with a
//! case for each solution, which passes if the solution gets its declared verdict.

use std::io;

use askama::Template;

use super::review::{Review, ReviewedSubmission, describe_finding};
use crate::base::printable;
use crate::base::verdict::Verdict;
use crate::checker::Side;
use crate::grader::{SubmissionResult, TestResult};
use crate::validate::Audit;

#[derive(Template)]
#[template(path = "junit.xml")]
struct JunitReport {
    suites: Vec<JunitSuite>,
}

struct JunitSuite {
    name: String,
    cases: Vec<JunitCase>,
}

struct JunitCase {
    name: String,
    seconds: f64,
    status: CaseStatus,
    message: String,
    detail: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CaseStatus {
    Passed,
    Failure,
    Error,
    Skipped,
}

pub(crate) fn render(reviews: &[Review<'_>]) -> io::Result<Vec<u8>> {
    let mut suites = Vec::new();
    for review in reviews {
        if let Some(audit) = review.audit {
            suites.push(JunitSuite::of_audit(review, audit));
        } else {
            for reviewed in &review.submissions {
                suites.push(JunitSuite::of_submission(reviewed.result));
            }
        }
    }
    let xml = JunitReport { suites }.render()?;
    // XML cannot hold most control characters, even as escapes.
    Ok(printable::text(xml.as_bytes()).into_bytes())
}

impl JunitReport {
    fn cases(&self) -> usize {
        self.suites.iter().map(|suite| suite.cases.len()).sum()
    }

    fn failures(&self) -> usize {
        self.suites.iter().map(JunitSuite::failures).sum()
    }

    fn errors(&self) -> usize {
        self.suites.iter().map(JunitSuite::errors).sum()
    }
}

impl JunitSuite {
    fn of_audit(review: &Review<'_>, audit: &Audit) -> Self {
        let mut cases = vec![JunitCase::of_findings(audit)];
        cases.extend(review.submissions.iter().map(JunitCase::of_solution));
        Self {
            name: review.problem.name.clone(),
            cases,
        }
    }

    fn of_submission(result: &SubmissionResult) -> Self {
        let mut cases = Vec::new();
        // A compile error fails no test, so without this case the suite would seem to pass.
        if result.verdict.is_failure() && result.first_failure().is_none() {
            let detail = result.message.clone();
            cases.push(JunitCase::of_verdict("build", result.verdict, 0.0, detail));
        }
        for test in &result.tests {
            cases.push(JunitCase::of_verdict(
                &test.name,
                test.verdict,
                cpu_seconds(test),
                message_with_diff(test),
            ));
        }
        Self {
            name: format!("{}: {}", result.problem, result.submission),
            cases,
        }
    }

    fn failures(&self) -> usize {
        self.count(CaseStatus::Failure)
    }

    fn errors(&self) -> usize {
        self.count(CaseStatus::Error)
    }

    fn skipped(&self) -> usize {
        self.count(CaseStatus::Skipped)
    }

    fn count(&self, status: CaseStatus) -> usize {
        let cases = self.cases.iter();
        cases.filter(|case| case.status == status).count()
    }

    fn seconds(&self) -> f64 {
        // `sum` would give -0.0 for an empty suite.
        let cases = self.cases.iter();
        cases.fold(0.0, |total, case| total + case.seconds)
    }
}

impl JunitCase {
    fn of_verdict(name: &str, verdict: Verdict, seconds: f64, detail: String) -> Self {
        let status = match verdict {
            Verdict::Ac => CaseStatus::Passed,
            Verdict::Skip => CaseStatus::Skipped,
            Verdict::Je => CaseStatus::Error,
            _ => CaseStatus::Failure,
        };
        let summary = detail.lines().next().unwrap_or(verdict.meaning());
        Self {
            name: name.to_owned(),
            seconds,
            status,
            message: format!("{verdict}: {summary}"),
            detail,
        }
    }

    fn of_solution(solution: &ReviewedSubmission<'_>) -> Self {
        let result = solution.result;
        let status = if result.not_run {
            CaseStatus::Skipped
        } else if solution.passed {
            CaseStatus::Passed
        } else if result.verdict == Verdict::Je {
            CaseStatus::Error
        } else {
            CaseStatus::Failure
        };
        let message = match status {
            CaseStatus::Passed => String::new(),
            CaseStatus::Skipped => result.message.clone(),
            CaseStatus::Failure | CaseStatus::Error => {
                let expected = solution.expected.unwrap_or(Verdict::Ac.code());
                format!("expected {expected}, got {}", result.verdict)
            }
        };
        let detail = match result.first_failure() {
            Some((_, test)) => format!("{}: {}", test.name, message_with_diff(test)),
            None => result.message.clone(),
        };
        Self {
            name: result.submission.clone(),
            seconds: result.tests.iter().map(cpu_seconds).sum(),
            status,
            message,
            detail,
        }
    }

    fn of_findings(audit: &Audit) -> Self {
        let status = if audit.ok {
            CaseStatus::Passed
        } else {
            CaseStatus::Failure
        };
        let worst = audit.findings.first();
        let summary = worst.and_then(|finding| finding.message.lines().next());
        let findings: Vec<String> = audit.findings.iter().map(describe_finding).collect();
        Self {
            name: "the problem is sound".to_owned(),
            seconds: 0.0,
            status,
            message: summary.unwrap_or_default().to_owned(),
            detail: findings.join("\n"),
        }
    }
}

impl CaseStatus {
    /// The child element of `<testcase>` that gives this status.
    fn element(self) -> Option<&'static str> {
        match self {
            Self::Passed => None,
            Self::Failure => Some("failure"),
            Self::Error => Some("error"),
            Self::Skipped => Some("skipped"),
        }
    }
}

fn cpu_seconds(test: &TestResult) -> f64 {
    test.cpu_ms / 1e3
}

fn message_with_diff(test: &TestResult) -> String {
    let mut text = test.message().into_owned();
    for line in &test.diff {
        text += match line.side {
            Side::Same => "\n  ",
            Side::Expected => "\n- ",
            Side::Actual => "\n+ ",
        };
        text += &line.text;
    }
    text
}
