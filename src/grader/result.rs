//! The one result type, which every report reads.

use serde::{Deserialize, Serialize};

use crate::base::score::{self, Score};
use crate::base::verdict::Verdict;
use crate::checker::DiffLine;
use crate::problem::SAMPLES;

/// The version of every JSON document that `judge` prints.
pub(crate) const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Serialize)]
pub(crate) struct SubmissionResult {
    pub problem: String,
    pub submission: String,
    pub language: String,
    pub isolation: String,
    pub verdict: Verdict,
    /// `None` under JE, which must never pass for a zero.
    pub score: Option<Score>,
    pub max_score: Score,
    /// The compiler's errors, or why there is no verdict.
    pub message: String,
    /// What the problem's time limits were multiplied by for this language.
    pub time_factor: f64,
    pub groups: Vec<GroupResult>,
    pub tests: Vec<TestResult>,
    /// The compiler's warnings.
    #[serde(skip)]
    pub warnings: String,
    /// The language's toolchain is missing.
    #[serde(skip)]
    pub not_run: bool,
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<Score>,
    pub max_score: Score,
    /// The places of the group's tests in the submission's.
    #[serde(skip)]
    pub tests: std::ops::Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Printable. It may quote the test's data.
    pub message: String,
    /// The exact fraction of the test's worth that was earned: `1`, `0` or such as `1/2`.
    #[serde(with = "score::exactly")]
    pub share: Score,
    /// The lines round the first difference.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffLine>,
}

impl TestResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            name: String::new(),
            verdict,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: message.into(),
            share: if verdict == Verdict::Ac {
                Score::one()
            } else {
                Score::zero()
            },
            diff: Vec::new(),
        }
    }

    pub fn is_sample(&self) -> bool {
        self.name
            .split_once('/')
            .is_some_and(|(group, _)| group == SAMPLES)
    }
}

impl SubmissionResult {
    pub fn first_failure(&self) -> Option<(usize, &TestResult)> {
        self.tests
            .iter()
            .enumerate()
            .find(|(_, test)| test.verdict == self.verdict && test.verdict.is_failure())
    }

    pub fn slowest_ms(&self) -> f64 {
        self.tests
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max)
    }

    pub fn group_verdict(&self, name: &str) -> Verdict {
        self.groups
            .iter()
            .find(|group| group.name == name)
            .map_or(Verdict::Skip, |group| group.verdict)
    }

    /// The result as a contestant may see it. Diffs, checkers' messages, stderr and file names can all quote a test.
    pub fn without_secrets(&self) -> Self {
        let mut public = self.clone();
        for test in public
            .tests
            .iter_mut()
            .filter(|test| !test.is_sample() && test.verdict != Verdict::Skip)
        {
            test.diff.clear();
            test.message = match test.verdict {
                Verdict::Ac => String::new(),
                // The first line of these is the judge's own.
                Verdict::Re | Verdict::Tle | Verdict::Mle | Verdict::Ole => {
                    test.message.lines().next().unwrap_or_default().to_owned()
                }
                verdict => verdict.meaning().to_owned(),
            };
        }
        if public.verdict == Verdict::Je && !public.not_run {
            public.message = Verdict::Je.meaning().to_owned();
        }
        public
    }
}
