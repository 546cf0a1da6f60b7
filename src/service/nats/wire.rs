//! What a server and its workers say to each other, and where.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::program::LanguageOverride;
use crate::service::job::{Entry, JobId, Outcome, Step};

/// The version of everything here. A worker refuses a server that has another.
pub(super) const FORMAT: u32 = 1;

pub(super) const JOBS: &str = "JUDGE_JOBS";
pub(super) const REPORTS: &str = "JUDGE_REPORTS";
/// The consumer of [`REPORTS`].
pub(super) const COLLECTOR: &str = "server";
pub(super) const OBJECTS: &str = "JUDGE";
pub(super) const SETTINGS_OBJECT: &str = "settings";

/// These two are followed by a language's [`route`].
pub(super) const JOB_SUBJECT: &str = "judge.jobs.";
/// Tells idle workers to ask. They hold no standing request, so a job is never handed to one that is full or frozen.
pub(super) const BELL_SUBJECT: &str = "judge.bell.";
pub(super) const REPORT_SUBJECT: &str = "judge.reports";
pub(super) const NOTICE_SUBJECT: &str = "judge.notices";
/// Where JetStream tells of a job that has reached the delivery cap.
pub(super) const EXHAUSTED_SUBJECT: &str = "$JS.EVENT.ADVISORY.CONSUMER.MAX_DELIVERIES.JUDGE_JOBS.";

/// A language's name as part of a subject, and as its consumer's name.
pub(super) fn route(language: &str) -> String {
    let escape = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).to_string()
        } else {
            format!("_{byte:02x}")
        }
    };
    language.bytes().map(escape).collect()
}

/// The part of the server's `judge.toml` that decides verdicts, so that every worker judges alike.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    format: u32,
    pub deadline: Duration,
    margin: f64,
    checker_time: Duration,
    setter_memory: u64,
    languages: BTreeMap<String, LanguageOverride>,
}

impl Settings {
    pub fn of(config: &Config, deadline: Duration) -> Self {
        Self {
            format: FORMAT,
            deadline,
            margin: config.limits.margin,
            checker_time: config.limits.checker_time,
            setter_memory: config.limits.setter_memory,
            languages: config.languages.clone(),
        }
    }

    pub fn apply(&self, config: &mut Config) {
        config.limits.margin = self.margin;
        config.limits.checker_time = self.checker_time;
        config.limits.setter_memory = self.setter_memory;
        config.languages = self.languages.clone();
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub job: JobId,
    /// The hash of the settings under which it was sent.
    pub settings: String,
    /// The hash of the problem's bundle.
    pub bundle: String,
    /// Which upload of the bundle the broker had.
    pub copy: String,
    pub entry: Parcel<Entry>,
}

/// A worker's last word on a job. It is stored until the server has acted on it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Report {
    Graded {
        job: JobId,
        outcome: Parcel<Outcome>,
    },
    /// An object that the job needs is missing or damaged, so the server should send it all again.
    Returned {
        job: JobId,
        bundle: String,
        copy: String,
        why: String,
    },
}

/// May be lost with no harm.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Notice {
    Running { job: JobId, worker: String },
    Step { job: JobId, step: Step },
}

/// A value, or where it is too large for a message, the name of the object that holds it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Parcel<T> {
    Inline(T),
    Object(String),
}

/// JetStream's word that a message has reached the delivery cap.
#[derive(Deserialize)]
pub(super) struct Exhausted {
    pub stream_seq: u64,
}
