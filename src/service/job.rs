//! One grading of one submission: what goes in, and what comes out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::verdict::Verdict;
use crate::grader::SubmissionResult;

/// Stands for the language where the files are an output-only task's outputs.
pub(super) const OUTPUTS: &str = "outputs";
/// How often a job is begun before it is taken to be what ends the process that grades it.
pub(super) const MOST_ATTEMPTS: u32 = 5;
/// After so many unfinished attempts a job is graded with nothing begun beside it, lest it use up others' attempts.
pub(super) const SUSPECT_AFTER: u32 = 2;

/// What a contestant handed in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub problem: String,
    pub filename: String,
    pub language: String,
    /// By name; `filename` is among them.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct JobId {
    pub submission: String,
    /// 1 at first, and one more for each rejudging.
    pub round: u32,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Job {
    pub id: JobId,
    pub entry: Entry,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Outcome {
    pub verdict: Verdict,
    /// As `judge grade --json` gives it, less the secrets.
    pub result: Value,
    pub worker: String,
    pub toolchain: Option<String>,
    /// The cause of a JE. It may quote a test, so it goes only to the log.
    pub fault: Option<String>,
}

/// How far a grading has come.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub test: String,
    pub verdict: Verdict,
    /// The test's place, from 1.
    pub number: usize,
    pub total: usize,
}

impl Outcome {
    pub fn graded(result: &SubmissionResult, worker: &str, toolchain: Option<String>) -> Self {
        Self {
            verdict: result.verdict,
            result: json!(result.without_secrets()),
            worker: worker.to_owned(),
            toolchain,
            fault: (result.verdict == Verdict::Je).then(|| result.message.clone()),
        }
    }

    /// JE for a job that met no test. `message` is public and `fault` is not.
    pub fn failed(entry: &Entry, worker: &str, message: &str, fault: impl ToString) -> Self {
        let result = json!({
            "problem": entry.problem, "submission": entry.filename, "language": entry.language, "isolation": "none",
            "verdict": Verdict::Je, "score": null, "max_score": null, "message": message, "time_factor": 1.0,
            "groups": [], "tests": [],
        });
        Self {
            verdict: Verdict::Je,
            result,
            worker: worker.to_owned(),
            toolchain: None,
            fault: Some(fault.to_string()),
        }
    }

    pub fn unusable_problem(entry: &Entry, worker: &str, fault: impl ToString) -> Self {
        Self::failed(
            entry,
            worker,
            "the problem cannot be used; the server's log says why",
            fault,
        )
    }

    pub fn given_up(entry: &Entry, worker: &str) -> Self {
        let message = format!("the grading was begun {MOST_ATTEMPTS} times and never finished");
        Self::failed(entry, worker, &message, &message)
    }
}
