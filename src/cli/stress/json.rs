//! What `judge stress --json` prints.

use std::borrow::Cow;

use serde::Serialize;

use crate::base::verdict::Verdict;
use crate::problem::Problem;
use crate::sandbox::Tier;
use crate::stress::{Counterexample, ShrinkStatus};

#[derive(Serialize)]
pub(super) struct StressJson<'a> {
    pub problem: &'a str,
    pub submission: &'a str,
    pub seed: u64,
    pub isolation: Tier,
    pub found: bool,
    pub runs: u64,
    pub discarded: u64,
    pub seconds: f64,
    pub exhausted: bool,
    pub listed: Option<usize>,
    pub description: Option<String>,
    pub warnings: Vec<&'a String>,
    #[serde(flatten)]
    pub result: ResultJson<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum ResultJson<'a> {
    /// Each `()` is printed as null.
    Passed {
        verdict: Verdict,
        input: (),
        answer: (),
        output: (),
    },
    Failed {
        #[serde(flatten)]
        example: CounterexampleJson<'a>,
        shrinking: ShrinkStatus,
        flaky: bool,
        reproduce: String,
        saved: Option<String>,
    },
}

impl ResultJson<'_> {
    pub fn passed() -> Self {
        Self::Passed {
            verdict: Verdict::Ac,
            input: (),
            answer: (),
            output: (),
        }
    }
}

#[derive(Serialize)]
pub(in crate::cli) struct CounterexampleJson<'a> {
    verdict: Verdict,
    input: Cow<'a, str>,
    answer: Option<Cow<'a, str>>,
    output: Option<Cow<'a, str>>,
    message: Cow<'a, str>,
    group: &'a str,
    cause: Option<&'a str>,
}

impl<'a> CounterexampleJson<'a> {
    pub fn new(problem: &'a Problem, example: &'a Counterexample) -> Self {
        Self {
            verdict: example.result.verdict,
            input: String::from_utf8_lossy(&example.input),
            answer: example.answer.as_deref().map(String::from_utf8_lossy),
            output: example.output.as_deref().map(String::from_utf8_lossy),
            message: example.result.message(),
            group: problem
                .groups
                .get(example.group)
                .map_or("main", |group| &group.name),
            cause: (!example.result.finding.is_empty()).then_some(&example.result.finding),
        }
    }
}
