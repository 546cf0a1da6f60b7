//! JUnit XML, which CI servers show. A submission is a suite of its tests; a validated problem is a suite of its
//! solutions, where a wrong one passes by failing as declared.

use std::io;

use askama::Template;

use super::review::{Attempt, Review, describe};
use crate::base::printable;
use crate::base::verdict::Verdict;
use crate::checker::{DiffLine, Side};
use crate::grader::{SubmissionResult, TestResult};
use crate::validate::Audit;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Report {
    suites: Vec<Suite>,
}

struct Suite {
    name: String,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    seconds: f64,
    /// `failure`, `error` or `skipped`; empty for a pass.
    element: &'static str,
    message: String,
    detail: String,
}

pub(crate) fn render(reviews: &[Review<'_>]) -> io::Result<Vec<u8>> {
    let mut suites = Vec::new();
    for review in reviews {
        match review.audit {
            Some(audit) => {
                let cases = [soundness(audit)]
                    .into_iter()
                    .chain(review.attempts.iter().map(solution));
                suites.push(Suite {
                    name: review.problem.name.clone(),
                    cases: cases.collect(),
                });
            }
            None => suites.extend(
                review
                    .attempts
                    .iter()
                    .map(|attempt| submission(attempt.result)),
            ),
        }
    }
    // XML cannot hold most control characters, even escaped.
    Ok(printable::text(Report { suites }.render()?.as_bytes()).into_bytes())
}

fn element(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ac => "",
        Verdict::Skip => "skipped",
        Verdict::Je => "error",
        _ => "failure",
    }
}

fn submission(result: &SubmissionResult) -> Suite {
    let case = |name: &str, verdict: Verdict, seconds, detail: String| {
        let message = format!(
            "{verdict}: {}",
            detail.lines().next().unwrap_or(verdict.meaning())
        );
        Case {
            name: name.to_owned(),
            seconds,
            element: element(verdict),
            message,
            detail,
        }
    };
    // With no test to carry it, a compile error would pass as a suite of skipped tests.
    let unbuilt = result.verdict.is_failure() && result.first_failure().is_none();
    let build = unbuilt.then(|| case("build", result.verdict, 0.0, result.message.clone()));
    let tests = result
        .tests
        .iter()
        .map(|test| case(&test.name, test.verdict, test.cpu_ms / 1e3, detail(test)));
    Suite {
        name: format!("{}: {}", result.problem, result.submission),
        cases: build.into_iter().chain(tests).collect(),
    }
}

fn solution(attempt: &Attempt<'_>) -> Case {
    let result = attempt.result;
    let expected = attempt.expected.unwrap_or(Verdict::Ac.code());
    let (element, message) = match result.verdict {
        _ if result.not_run => ("skipped", result.message.clone()),
        _ if attempt.passed => ("", String::new()),
        verdict => (
            if verdict == Verdict::Je {
                "error"
            } else {
                "failure"
            },
            format!("expected {expected}, got {verdict}"),
        ),
    };
    let failure = result
        .first_failure()
        .map(|(_, test)| format!("{}: {}", test.name, detail(test)));
    let seconds = result.tests.iter().map(|test| test.cpu_ms / 1e3).sum();
    Case {
        name: result.submission.clone(),
        seconds,
        element,
        message,
        detail: failure.unwrap_or(result.message.clone()),
    }
}

fn soundness(audit: &Audit) -> Case {
    let worst = audit
        .findings
        .first()
        .and_then(|finding| finding.message.lines().next());
    Case {
        name: "the problem is sound".to_owned(),
        seconds: 0.0,
        element: if audit.ok { "" } else { "failure" },
        message: worst.unwrap_or_default().to_owned(),
        detail: audit
            .findings
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

fn detail(test: &TestResult) -> String {
    let line = |line: &DiffLine| match line.side {
        Side::Same => format!("\n  {}", line.text),
        Side::Expected => format!("\n- {}", line.text),
        Side::Actual => format!("\n+ {}", line.text),
    };
    test.message().into_owned() + &test.diff.iter().map(line).collect::<String>()
}

impl Report {
    fn count(&self, element: &str) -> usize {
        self.suites.iter().map(|suite| suite.count(element)).sum()
    }

    fn cases(&self) -> usize {
        self.suites.iter().map(|suite| suite.cases.len()).sum()
    }
}

impl Suite {
    fn count(&self, element: &str) -> usize {
        self.cases
            .iter()
            .filter(|case| case.element == element)
            .count()
    }

    fn seconds(&self) -> f64 {
        self.cases
            .iter()
            .fold(0.0, |total, case| total + case.seconds)
    }
}
