//! The grading hooks that read one submission's results from the journal and add new ones to it.

use std::sync::OnceLock;

use super::journal::{BuildOutcome, Journal, Record, StoredResults};
use super::watch::Watched;
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, GradingHooks, Options, Submission, SubmissionResult, TestResult};
use crate::sandbox::Exit;

pub(super) struct JournalHooks<'a> {
    journal: &'a Journal,
    /// The key of the submission.
    submission: &'a str,
    /// The key of each test.
    tests: &'a [String],
    stored: Option<&'a StoredResults>,
    watched: Watched<'a>,
    /// Shared by the whole class, so that all judging stops when a result cannot be stored.
    failed_write: &'a OnceLock<Error>,
}

impl<'a> JournalHooks<'a> {
    pub fn new(
        journal: &'a Journal,
        submission: &'a str,
        tests: &'a [String],
        watched: Watched<'a>,
        failed_write: &'a OnceLock<Error>,
    ) -> Self {
        Self {
            journal,
            submission,
            tests,
            stored: journal.stored(submission),
            watched,
            failed_write,
        }
    }

    /// The result, if the journal holds every test that it needs. Nothing is compiled or run.
    pub fn replay(
        &self,
        grader: &Grader<'_>,
        submission: &Submission,
        options: Options<'_>,
    ) -> Option<SubmissionResult> {
        let name = &submission.name;
        if self.stored.is_none() {
            log::debug!(
                "{name}: no stored results, because it is new, or its source, the compiler, \
                 the tests or the limits changed"
            );
            return None;
        }
        if grader.fault().is_some() {
            log::debug!("{name}: stored results are not used, because the problem has a fault");
            return None;
        }
        let replay = Replay {
            hooks: self,
            first_missing: OnceLock::new(),
        };
        let options = Options {
            hooks: Some(&replay),
            ..options
        };
        let result = grader.grade(submission, options);
        if let Some(&test) = replay.first_missing.get() {
            let test = &grader.tests[test].name;
            log::debug!("{name}: no stored result for test {test}");
            return None;
        }
        log::debug!("{name}: all results were stored");
        Some(self.with_stored_warnings(result))
    }

    fn stored_build(&self) -> Option<&BuildOutcome> {
        self.stored?.build.as_ref()
    }

    /// Whether `result` is a compile error that an earlier run also had.
    ///
    /// A compile error is never replayed, since a full disk or a busy machine can cause one. The
    /// build cache knows which errors are final, and returns those at once.
    pub fn is_known_compile_error(&self, result: &SubmissionResult) -> bool {
        result.verdict == Verdict::Ce && matches!(self.stored_build(), Some(BuildOutcome::Failed))
    }

    /// Puts back the compiler's warnings where there was no need to compile.
    pub fn with_stored_warnings(&self, mut result: SubmissionResult) -> SubmissionResult {
        if let Some(BuildOutcome::Warnings(warnings)) = self.stored_build() {
            result.warnings.clone_from(warnings);
        }
        result
    }

    fn store(&self, record: &Record) {
        if let Err(error) = self.watched.check() {
            self.failed_write.get_or_init(|| error);
        } else if let Err(error) = self.journal.append(record) {
            let message = format!("{error}; fix that, and run the same command to continue");
            self.failed_write.get_or_init(|| Error::new(message));
        }
    }
}

impl GradingHooks for JournalHooks<'_> {
    fn recall(&self, test: usize) -> Option<TestResult> {
        let result = self.stored?.tests.get(&self.tests[test])?;
        if was_killed(result) {
            return None;
        }
        Some(result.clone())
    }

    fn record(&self, test: usize, result: &TestResult) {
        // A judge error says nothing of the submission, so the next run tries again.
        if result.verdict != Verdict::Je {
            self.store(&Record::Test {
                submission: self.submission.to_owned(),
                test: self.tests[test].clone(),
                result: Box::new(result.clone()),
            });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.failed_write.get().is_some()
    }

    fn finish(&self, result: &SubmissionResult) {
        if self.is_known_compile_error(result) {
            return;
        }
        let outcome = if result.verdict == Verdict::Ce {
            BuildOutcome::Failed
        } else if !result.warnings.is_empty() {
            BuildOutcome::Warnings(result.warnings.clone())
        } else {
            return;
        };
        self.store(&Record::Build {
            submission: self.submission.to_owned(),
            outcome,
        });
    }
}

/// Such a run is always made again, because an earlier release stored it without repeating it.
fn was_killed(result: &TestResult) -> bool {
    let endings = [libc::SIGKILL, libc::SIGTERM].map(Exit::Signal);
    // A stored result has only the text of its exit.
    result.verdict == Verdict::Re && endings.iter().any(|exit| result.reason == exit.to_string())
}

/// Gives a result for every test, so that nothing runs. A test that has no stored result is noted.
struct Replay<'a> {
    hooks: &'a JournalHooks<'a>,
    first_missing: OnceLock<usize>,
}

impl GradingHooks for Replay<'_> {
    fn recall(&self, test: usize) -> Option<TestResult> {
        self.hooks.recall(test).or_else(|| {
            self.first_missing.get_or_init(|| test);
            Some(TestResult::new(Verdict::Skip, ""))
        })
    }
}
