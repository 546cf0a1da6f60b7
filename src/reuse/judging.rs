//! Gets a result for every distinct submission, from the journal or by judging it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use super::journal::{Journal, Record, ResultStore};
use super::journal_hooks::JournalHooks;
use super::keys;
use super::watch::Watched;
use crate::base::error::{Error, Failure};
use crate::base::progress::Event;
use crate::base::units;
use crate::context::Context;
use crate::fs::fingerprint::Fingerprint;
use crate::grader::{self, Grader, Job, Options, Submission, SubmissionResult};

pub(crate) struct Judging<'a> {
    pub context: &'a Context,
    /// One for each problem.
    pub graders: &'a [Grader<'a>],
    /// The state of each problem's programs before they were read.
    pub programs: &'a [Fingerprint],
    pub store: &'a ResultStore,
    pub options: Options<'a>,
    pub rejudge: bool,
}

/// Copies of one file have the same id. They are judged once, so they cannot get different
/// verdicts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SubmissionId {
    /// The index of the problem.
    pub problem: usize,
    pub key: String,
}

pub(crate) struct Results {
    by_id: HashMap<SubmissionId, SubmissionResult>,
    /// The submissions that needed judging.
    judged_now: HashSet<SubmissionId>,
}

impl Results {
    /// Copies of a file share one result, but each has its own name.
    pub fn of(&self, id: &SubmissionId, submission: &Submission) -> SubmissionResult {
        let mut result = self.by_id[id].clone();
        result.submission.clone_from(&submission.name);
        result
    }

    pub fn is_reused(&self, id: &SubmissionId) -> bool {
        !self.judged_now.contains(id)
    }
}

/// The submissions, with each file listed once.
#[derive(Default)]
struct Distinct<'a> {
    submissions: Vec<(SubmissionId, &'a Submission)>,
    ids: HashSet<SubmissionId>,
}

/// A submission for which the journal does not hold every result.
struct Pending<'a> {
    id: &'a SubmissionId,
    submission: &'a Submission,
    hooks: JournalHooks<'a>,
}

impl Judging<'_> {
    pub fn run(&self, submissions: &[(SubmissionId, &Submission)]) -> Result<Results, Failure> {
        let distinct = Distinct::of(submissions);
        let test_keys: Vec<_> = self
            .graders
            .iter()
            .map(keys::of_tests)
            .collect::<Result<_, _>>()?;
        let mut journals = Vec::new();
        for (problem, keys) in test_keys.iter().enumerate() {
            let journal = self.open_journal(problem, keys, &distinct)?;
            if let Some(warning) = journal.damage() {
                self.context.progress.send(Event::Warning(&warning));
            }
            journals.push(journal);
        }

        let failed_write = OnceLock::new();
        let mut by_id = HashMap::new();
        let mut pending = Vec::new();
        for (id, submission) in &distinct.submissions {
            let journal = &journals[id.problem];
            let watched = Watched::new(&self.programs[id.problem], submission, &id.key)?;
            let tests = &test_keys[id.problem];
            let hooks = JournalHooks::new(journal, &id.key, tests, watched, &failed_write);
            if let Some(result) = hooks.replay(&self.graders[id.problem], submission, self.options)
            {
                by_id.insert(id.clone(), result);
            } else {
                pending.push(Pending {
                    id,
                    submission,
                    hooks,
                });
            }
        }

        let new_results = self.judge(&pending);
        if let Some(error) = failed_write.get() {
            return Err(error.clone().into());
        }
        let mut judged_now = HashSet::new();
        for (Pending { id, hooks, .. }, result) in pending.iter().zip(new_results) {
            if !hooks.is_known_compile_error(&result) {
                judged_now.insert((*id).clone());
            }
            by_id.insert((*id).clone(), hooks.with_stored_warnings(result));
        }
        Ok(Results { by_id, judged_now })
    }

    /// Reads the records of the submissions and the tests that are still there.
    fn open_journal(
        &self,
        problem: usize,
        test_keys: &[String],
        distinct: &Distinct<'_>,
    ) -> Result<Journal, Error> {
        let name = &self.graders[problem].problem.name;
        if self.rejudge {
            self.store.forget(name)?;
        }
        let test_keys: HashSet<_> = test_keys.iter().collect();
        self.store.journal(name, |record| match record {
            Record::Build { submission, .. } => distinct.has(problem, submission),
            Record::Test {
                submission, test, ..
            } => distinct.has(problem, submission) && test_keys.contains(test),
        })
    }

    fn judge(&self, pending: &[Pending<'_>]) -> Vec<SubmissionResult> {
        let context = self.context;
        let mut jobs = Vec::new();
        for Pending {
            id,
            submission,
            hooks,
        } in pending
        {
            let options = Options {
                hooks: Some(hooks),
                ..self.options
            };
            jobs.push(Job {
                grader: &self.graders[id.problem],
                submission,
                options,
            });
        }
        let sources: Vec<_> = jobs
            .iter()
            .filter_map(|job| job.submission.source())
            .collect();
        if !sources.is_empty()
            && let Ok(runner) = context.runner()
        {
            runner.expect_builds(&sources);
        }
        let total = jobs.iter().map(|job| job.grader.tests.len() as u64).sum();
        let label = format!("judging {}", units::counted(jobs.len(), "submission"));
        context.progress.send(Event::Stage {
            label: &label,
            total,
        });
        let results = grader::grade_all(context, &jobs, &*context.progress);
        context.progress.send(Event::Idle);
        results
    }
}

impl<'a> Distinct<'a> {
    fn of(submissions: &[(SubmissionId, &'a Submission)]) -> Self {
        let mut distinct = Self::default();
        for (id, submission) in submissions {
            if distinct.ids.insert(id.clone()) {
                distinct.submissions.push((id.clone(), submission));
            }
        }
        distinct
    }

    fn has(&self, problem: usize, key: &str) -> bool {
        let key = key.to_owned();
        self.ids.contains(&SubmissionId { problem, key })
    }
}
