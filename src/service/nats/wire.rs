//! The messages between a server and its workers, and the subjects and streams that carry them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::config::{Config, DefaultLimits};
use crate::program::LanguageOverride;
use crate::service::job::{JobId, JobInput, JobResult, TestProgress};
use crate::testdata;

/// The version of everything in this file. A worker refuses a server with a newer one.
const FORMAT: u32 = 1;

pub(super) const JOB_STREAM: &str = "JUDGE_JOBS";
pub(super) const REPORT_STREAM: &str = "JUDGE_REPORTS";
pub(super) const REPORT_CONSUMER: &str = "server";
pub(super) const OBJECT_STORE: &str = "JUDGE";
pub(super) const SETTINGS_OBJECT: &str = "settings";

/// This prefix is followed by a [`queue_name`].
pub(super) const JOB_PREFIX: &str = "judge.jobs.";
/// Followed by a [`queue_name`], this tells idle workers to ask that queue for a job. Workers keep
/// no pull request open, so a job is never delivered to one that is busy or frozen.
pub(super) const WAKE_PREFIX: &str = "judge.bell.";
pub(super) const REPORT_SUBJECT: &str = "judge.reports";
pub(super) const NOTICE_SUBJECT: &str = "judge.notices";
/// JetStream publishes each [`MaxDeliveriesAdvisory`] under this prefix.
pub(super) const MAX_DELIVERIES_PREFIX: &str =
    "$JS.EVENT.ADVISORY.CONSUMER.MAX_DELIVERIES.JUDGE_JOBS.";

/// Escapes a language's name for use in a subject, and as the name of a consumer.
pub(super) fn queue_name(language: &str) -> String {
    let mut name = String::new();
    for byte in language.bytes() {
        if byte.is_ascii_alphanumeric() {
            name.push(char::from(byte));
        } else {
            name += &format!("_{byte:02x}");
        }
    }
    name
}

pub(super) fn encode(message: &impl Serialize) -> Result<Vec<u8>, Error> {
    serde_json::to_vec(message).doing(|| "write a message")
}

/// Identifies one version of the encoded [`Settings`].
pub(super) fn settings_hash(encoded: &[u8]) -> String {
    testdata::hash(encoded)[..16].to_owned()
}

/// The part of the server's `judge.toml` that decides verdicts, so that all workers grade alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    format: u32,
    pub deadline: Duration,
    margin: f64,
    checker_time: Duration,
    setter_memory: u64,
    languages: BTreeMap<String, LanguageOverride>,
}

/// The one field that the settings of all releases have.
#[derive(Deserialize)]
struct SettingsHeader {
    format: u32,
}

impl Settings {
    pub fn of(config: &Config, deadline: Duration) -> Self {
        // Every limit is named, so that a new one cannot be left out unnoticed.
        let DefaultLimits {
            margin,
            checker_time,
            setter_memory,
            // These three are sent with each problem.
            time: _,
            memory: _,
            output: _,
            // Only the server generates tests.
            generator_time: _,
        } = config.limits;
        Self {
            format: FORMAT,
            deadline,
            margin,
            checker_time,
            setter_memory,
            languages: config.languages.clone(),
        }
    }

    pub fn decode(encoded: &[u8]) -> Result<Self, Failure> {
        let action = "read the server's settings";
        let header: SettingsHeader = serde_json::from_slice(encoded).doing(|| action)?;
        Diagnostic::check_format(header.format, FORMAT)
            .map_err(|error| error.within("the server"))?;
        Ok(serde_json::from_slice(encoded).doing(|| action)?)
    }

    pub fn apply(&self, config: &mut Config) {
        let Self {
            format: _,
            deadline: _,
            margin,
            checker_time,
            setter_memory,
            languages,
        } = self;
        config.limits.margin = *margin;
        config.limits.checker_time = *checker_time;
        config.limits.setter_memory = *setter_memory;
        config.languages = languages.clone();
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct JobMessage {
    pub job: JobId,
    /// This identifies the settings that the server had when it sent the job.
    #[serde(rename = "settings")]
    pub settings_hash: String,
    #[serde(rename = "bundle")]
    pub bundle_hash: String,
    /// This identifies the upload of the bundle that the broker had.
    #[serde(rename = "copy")]
    pub upload_id: String,
    #[serde(rename = "entry")]
    pub input: Payload<JobInput>,
}

/// A worker's final message about a job. The broker keeps it until the server has handled it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum JobReport {
    Graded {
        job: JobId,
        #[serde(rename = "outcome")]
        result: Payload<JobResult>,
    },
    /// An object that the job needs is missing or damaged, so the server should send it again.
    Returned {
        job: JobId,
        #[serde(rename = "bundle")]
        bundle_hash: String,
        /// The upload that is damaged. This is empty if the bundle is not at fault.
        #[serde(rename = "copy")]
        upload_id: String,
        #[serde(rename = "why")]
        reason: String,
    },
}

/// A worker's message about a running job. Losing one does no harm.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum JobNotice {
    Running {
        job: JobId,
        worker: String,
    },
    #[serde(rename = "step")]
    Progress {
        job: JobId,
        #[serde(rename = "step")]
        progress: TestProgress,
    },
}

/// A value, or the name of the object that holds it if it is too large for a message.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Payload<T> {
    Inline(T),
    Object(String),
}

/// JetStream's notice that it will not deliver a message again.
#[derive(Deserialize)]
pub(super) struct MaxDeliveriesAdvisory {
    pub stream_seq: u64,
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;

    use super::*;

    #[track_caller]
    fn assert_round_trip<T: Serialize + DeserializeOwned>(json: &str) {
        let json = json.replace("JOB", r#""job":{"submission":"s","round":1}"#);
        let message: T = serde_json::from_str(&json).unwrap();
        assert_eq!(serde_json::to_string(&message).unwrap(), json);
    }

    #[test]
    fn messages_keep_the_field_names_that_other_releases_read() {
        assert_round_trip::<JobMessage>(
            r#"{JOB,"settings":"s","bundle":"b","copy":"c","entry":{"object":"o"}}"#,
        );
        assert_round_trip::<JobReport>(r#"{"graded":{JOB,"outcome":{"object":"o"}}}"#);
        assert_round_trip::<JobReport>(r#"{"returned":{JOB,"bundle":"b","copy":"c","why":"w"}}"#);
        assert_round_trip::<JobNotice>(r#"{"running":{JOB,"worker":"w"}}"#);
        assert_round_trip::<JobNotice>(
            r#"{"step":{JOB,"step":{"test":"t","verdict":"AC","number":1,"total":2}}}"#,
        );
    }
}
