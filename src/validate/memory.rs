//! Keeps what one problem's last validation found, so that the next repeats only what has changed.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Audit, Bar, Finding, Level};
use crate::base::error::{Doing, Failure};
use crate::cache::key_text::KeyText;
use crate::cache::{Area, key};
use crate::context::Context;
use crate::fs::atomic;
use crate::fs::fingerprint::Fingerprint;
use crate::generator::Tools;
use crate::grader::{Grader, Options, Submission, SubmissionResult};
use crate::problem::Problem;
use crate::reuse::{self, Judging, ResultStore, SubmissionId, keys};

const DATA_CHECKS: &str = "data-checks.v1.json";

pub(super) struct Memory {
    folder: PathBuf,
    store: ResultStore,
    /// The state of the problem's programs before they were read.
    programs: Fingerprint,
}

/// What the checks of the data, the validators and the checker found.
#[derive(Serialize, Deserialize)]
struct DataChecks {
    key: String,
    findings: Vec<(Level, String)>,
    answers: Vec<Bar>,
    answers_repeat: bool,
}

impl Memory {
    /// With `rejudge`, all that was kept is forgotten.
    pub fn open(context: &Context, problem: &Problem, rejudge: bool) -> Result<Self, Failure> {
        let dir = problem.dir.canonicalize().unwrap_or_default();
        // An archive is unpacked in a new place each time.
        let place = if problem.unpacked.is_some() {
            "".into()
        } else {
            dir.to_string_lossy()
        };
        let folder = Area::Validations
            .path(&context.cache_dir)
            .join(key::digest(&[&place, &problem.name]));
        if rejudge {
            atomic::remove_folder(&folder).doing(|| format!("remove {}", folder.display()))?;
        }
        Ok(Self {
            store: ResultStore::in_cache(&folder)?,
            programs: reuse::problem_programs(problem),
            folder,
        })
    }

    /// Each result comes with whether all of it was stored.
    pub fn grade(
        &self,
        grader: &Grader<'_>,
        submissions: &[Submission],
        options: Options<'_>,
    ) -> Result<Vec<(SubmissionResult, bool)>, Failure> {
        let keys = keys::Submissions::new(grader.context, grader.problem)?;
        let mut wanted = Vec::new();
        for submission in submissions {
            let key = keys.of(submission)?;
            wanted.push((SubmissionId { problem: 0, key }, submission));
        }
        let judging = Judging {
            context: grader.context,
            graders: std::slice::from_ref(grader),
            programs: std::slice::from_ref(&self.programs),
            store: &self.store,
            options,
            rejudge: false,
        };
        let results = judging.run(&wanted)?;
        let with_reuse = wanted
            .iter()
            .map(|(id, submission)| (results.of(id, submission), results.is_reused(id)));
        Ok(with_reuse.collect())
    }

    /// Adds the findings that were kept under `key`, and says whether there were any to add.
    pub fn recall_data_checks(&self, key: &str, audit: &mut Audit) -> bool {
        let bytes = std::fs::read(self.folder.join(DATA_CHECKS)).unwrap_or_default();
        let stored = serde_json::from_slice::<DataChecks>(&bytes).ok();
        let Some(stored) = stored.filter(|stored| stored.key == key) else {
            return false;
        };
        for (level, message) in stored.findings {
            audit.add(level, message);
        }
        audit.answers = stored.answers;
        audit.answers_repeat = stored.answers_repeat;
        true
    }

    /// An error may come from the machine, so findings with one are not kept.
    pub fn keep_data_checks(&self, key: String, findings: &[Finding], audit: &Audit) {
        if findings.iter().any(|finding| finding.level == Level::Error)
            || !self.programs.is_current()
        {
            return;
        }
        let checks = DataChecks {
            key,
            findings: findings
                .iter()
                .map(|finding| (finding.level, finding.message.clone()))
                .collect(),
            answers: audit.answers.clone(),
            answers_repeat: audit.answers_repeat,
        };
        // If this fails, the next validation is only slower.
        let _ = atomic::write(
            &self.folder.join(DATA_CHECKS),
            &serde_json::to_vec(&checks).unwrap_or_default(),
        );
    }
}

/// Hashes all that decides what the checks of the data find.
pub(super) fn data_key(tools: &Tools<'_>, grader: &Grader<'_>) -> Result<String, Failure> {
    let context = tools.context;
    let mut parts = keys::of_tests(grader)?;
    parts.push(tools.problem.settings.clone());
    // Another build of the judge may check more.
    let own_build = std::env::current_exe()
        .and_then(std::fs::metadata)
        .and_then(|file| file.modified());
    parts.push(format!("{:?}", own_build.ok()));
    for (path, source) in tools.sources() {
        parts.push(tools.problem.relative(path));
        parts.push(keys::Submissions::new(context, tools.problem)?.of_source(source));
    }
    for group in &tools.problem.groups {
        for validator in tools.problem.validators.iter().chain(&group.validators) {
            parts.push(tools.problem.relative(&validator.program));
            parts.push(validator.args.key_text());
        }
    }
    Ok(key::digest_list(&parts))
}
