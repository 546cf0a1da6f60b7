//! What `judge test` found, for the terminal and as JSON.

use serde_json::{Value, json};

use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::cli::results;
use crate::cli::style::{self, paint};
use crate::grader::Examined;
use crate::problem::Problem;
use crate::stress::FailingCase;
use crate::testdata::Test;

/// Later failures get one line each.
const MOST_IN_FULL: usize = 10;
/// With more tests than this, those that pass are only counted.
const MOST_PASSES_LISTED: usize = 20;

pub(super) struct TestReport {
    pub source: String,
    pub verdict: Verdict,
    /// The compiler's errors or warnings.
    pub messages: String,
    pub outcomes: Vec<Outcome>,
}

pub(super) struct Outcome {
    pub run: Examined,
    /// The program ended well, and there is no answer to compare with.
    pub is_unchecked: bool,
    pub case: Option<FailingCase>,
}

impl Outcome {
    pub fn has_failed(&self) -> bool {
        !self.is_unchecked && self.run.result.verdict != Verdict::Ac
    }

    fn headline(&self, test: &Test) -> String {
        let result = &self.run.result;
        let status = if self.is_unchecked {
            paint(style::WARNING, "??")
        } else {
            style::verdict(result.verdict)
        };
        let name = paint(
            style::BOLD,
            test.input
                .strip_prefix(".")
                .unwrap_or(&test.input)
                .display(),
        );
        format!(
            "{status}  {name}  {}",
            paint(style::DIM, style::seconds(result.cpu_ms))
        )
    }

    fn details(&self, test: &Test) -> Vec<String> {
        let Examined {
            result,
            output,
            stderr,
        } = &self.run;
        if self.is_unchecked {
            let mut parts = vec![results::titled_whole(
                "there is no answer; it printed",
                output,
            )];
            if !stderr.is_empty() {
                parts.push(results::titled_whole("stderr", stderr.as_bytes()));
            }
            return parts;
        }
        let mut parts = vec![style::indent(&result.message(), 2)];
        if result.stderr.is_empty() && !stderr.is_empty() {
            parts.push(results::titled_whole("stderr", stderr.as_bytes()));
        }
        parts.push(match &self.case {
            Some(FailingCase {
                number,
                count,
                input,
            }) => results::titled_excerpt(&format!("case {number} of {count}"), input.as_bytes()),
            None => results::titled_file("input", &test.input),
        });
        if result.diff.is_empty() && !output.is_empty() {
            parts.push(results::titled_excerpt("printed", output));
        }
        parts.push(results::diff(&result.diff));
        parts
    }
}

impl TestReport {
    pub fn text(&self, tests: &[Test]) -> String {
        let mut parts = vec![style::indent(&self.messages, 0)];
        let mut shown_in_full = 0;
        for (outcome, test) in self.outcomes.iter().zip(tests) {
            let is_notable = outcome.has_failed() || outcome.is_unchecked;
            if is_notable || tests.len() <= MOST_PASSES_LISTED {
                parts.push(outcome.headline(test));
            }
            if is_notable && shown_in_full < MOST_IN_FULL {
                parts.extend(outcome.details(test));
                shown_in_full += 1;
            }
        }
        parts.push(self.summary());
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn summary(&self) -> String {
        let source = paint(style::PLAIN, &self.source);
        if self.verdict == Verdict::Ce {
            return format!("{} {source} does not compile", style::verdict(Verdict::Ce));
        }
        let unchecked = self
            .outcomes
            .iter()
            .filter(|outcome| outcome.is_unchecked)
            .count();
        let checked = self.outcomes.len() - unchecked;
        let passed = checked
            - self
                .outcomes
                .iter()
                .filter(|outcome| outcome.has_failed())
                .count();
        if checked == 0 {
            return format!(
                "{source} ran on {}, with no answer to check",
                counted(unchecked, "input")
            );
        }
        let mut line = format!(
            "{} {source} passes {passed} of {}",
            style::verdict(self.verdict),
            counted(checked, "test")
        );
        if unchecked > 0 {
            line += &format!(
                ", and ran on {} with no answer",
                counted(unchecked, "input")
            );
        }
        line
    }

    pub fn json(&self, problem: &Problem) -> Value {
        let tests: Vec<Value> = self.outcomes.iter().map(test_json).collect();
        json!({
            "source": self.source,
            "verdict": self.verdict,
            "compiler": self.messages,
            "tests": tests,
            "warnings": problem.warnings,
        })
    }
}

fn test_json(outcome: &Outcome) -> Value {
    let Examined {
        result,
        output,
        stderr,
    } = &outcome.run;
    let checked = (!outcome.is_unchecked).then_some(result);
    json!({
        "name": result.name,
        "verdict": checked.map(|result| result.verdict),
        "cpu_ms": result.cpu_ms,
        "memory_kib": result.memory_kib,
        "message": checked.map(|result| result.message()),
        "cause": (!result.finding.is_empty()).then_some(&result.finding),
        "case": outcome.case,
        "output": String::from_utf8_lossy(output),
        "stderr": stderr,
    })
}
