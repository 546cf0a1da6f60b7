//! A job is one grading of one submission. These are its input and its result.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::Failure;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::grader::{GroupResult, SubmissionResult, TestResult};

/// A job that was started this often without a result is assumed to crash its grader, and gets JE.
pub(super) const MAX_ATTEMPTS: u32 = 5;
/// After this many unfinished attempts, no other job is started while the job runs. Otherwise its
/// crashes would use up the attempts of other jobs.
pub(super) const RUN_ALONE_AFTER: u32 = 2;

const MAX_FILE_NAME_BYTES: usize = 200;

/// What a contestant submitted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct JobInput {
    pub problem: String,
    pub filename: String,
    pub language: String,
    /// The text of each file by its name, including `filename`.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct JobId {
    pub submission: String,
    /// This starts at 1, and each rejudge adds 1.
    pub round: u32,
}

#[derive(Debug, Clone)]
pub(super) struct Job {
    pub id: JobId,
    pub input: JobInput,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct JobResult {
    pub verdict: Verdict,
    /// The output of `judge grade --json` without the secrets. The server stores it and passes it
    /// on unchanged, so it keeps fields that only a newer worker knows.
    #[serde(rename = "result")]
    pub document: Value,
    pub worker: String,
    pub toolchain: Option<String>,
    /// The cause of a JE. It may quote a test, so it goes only to the log.
    #[serde(rename = "fault")]
    pub cause: Option<String>,
    /// The verdict is a JE that another try may not get.
    #[serde(skip)]
    pub may_pass: bool,
}

/// The test that a running job finished last.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct TestProgress {
    pub test: String,
    pub verdict: Verdict,
    /// Tests are numbered from 1.
    pub number: usize,
    pub total: usize,
}

/// The JSON fields of a [`SubmissionResult`] for a job that reached no test. Here `max_score` is
/// unknown too, because the problem may not have loaded.
#[derive(Serialize)]
struct UngradedDocument<'a> {
    problem: &'a str,
    submission: &'a str,
    language: &'a str,
    isolation: &'a str,
    verdict: Verdict,
    score: Option<Score>,
    max_score: Option<Score>,
    message: &'a str,
    time_factor: f64,
    groups: &'a [GroupResult],
    tests: &'a [TestResult],
}

/// The one field that the server reads from a result's document.
#[derive(Deserialize)]
struct DocumentScore {
    score: Option<f64>,
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "submission {} (round {})", self.submission, self.round)
    }
}

impl JobResult {
    pub fn graded(result: &SubmissionResult, worker: &str, toolchain: Option<String>) -> Self {
        let cause = if result.verdict == Verdict::Je {
            Some(result.message.clone())
        } else {
            None
        };
        Self {
            verdict: result.verdict,
            document: to_document(&result.without_secrets()),
            worker: worker.to_owned(),
            toolchain,
            cause,
            may_pass: result.verdict == Verdict::Je && !result.not_run,
        }
    }

    /// A JE for a job that reached no test. `message` is public, and `cause` is not.
    pub fn failed(input: &JobInput, worker: &str, message: &str, cause: impl ToString) -> Self {
        let document = UngradedDocument {
            problem: &input.problem,
            submission: &input.filename,
            language: &input.language,
            isolation: "none",
            verdict: Verdict::Je,
            score: None,
            max_score: None,
            message,
            time_factor: 1.0,
            groups: &[],
            tests: &[],
        };
        Self {
            verdict: Verdict::Je,
            document: to_document(&document),
            worker: worker.to_owned(),
            toolchain: None,
            cause: Some(cause.to_string()),
            may_pass: false,
        }
    }

    pub fn unusable_problem(input: &JobInput, worker: &str, failure: &Failure) -> Self {
        let message = "the problem cannot be used; the server's log says why";
        Self {
            may_pass: matches!(failure, Failure::Judge(_)),
            ..Self::failed(input, worker, message, failure)
        }
    }

    pub fn out_of_attempts(input: &JobInput, worker: &str) -> Self {
        let message = format!("the grading was begun {MAX_ATTEMPTS} times and never finished");
        Self::failed(input, worker, &message, &message)
    }

    pub fn score(&self) -> Option<f64> {
        DocumentScore::deserialize(&self.document).ok()?.score
    }
}

fn to_document(result: &impl Serialize) -> Value {
    serde_json::to_value(result).expect("a result holds nothing that JSON cannot express")
}

/// Whether `name` stays inside the folder that it is joined to, and cannot be read as an option.
pub(super) fn is_safe_file_name(name: &str) -> bool {
    if name.len() > MAX_FILE_NAME_BYTES || name.contains(|c: char| c.is_control() || c == '\\') {
        return false;
    }
    name.split('/')
        .all(|part| !part.is_empty() && !part.starts_with(['.', '-', '@']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_keeps_the_field_names_that_other_releases_read() {
        let input = JobInput {
            problem: "sum".into(),
            filename: "a.c".into(),
            language: "c".into(),
            files: BTreeMap::new(),
        };
        let result = JobResult::failed(&input, "w", "public", "secret");
        let expected = concat!(
            r#"{"verdict":"JE","result":{"problem":"sum","submission":"a.c","language":"c","#,
            r#""isolation":"none","verdict":"JE","score":null,"max_score":null,"#,
            r#""message":"public","time_factor":1.0,"groups":[],"tests":[]},"#,
            r#""worker":"w","toolchain":null,"fault":"secret"}"#,
        );
        assert_eq!(serde_json::to_string(&result).unwrap(), expected);
        assert_eq!(result.score(), None);
    }
}
