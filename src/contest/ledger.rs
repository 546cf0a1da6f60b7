//! Joins one submission's grading to the journal.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::journal::{Compiled, Journal, Known, Record};
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, GradingHooks, Options, Submission, SubmissionResult, TestResult};

pub(super) struct Account<'a> {
    journal: &'a Journal,
    submission: &'a str,
    tests: &'a [String],
    known: Option<&'a Known>,
    /// Shared by the whole class: results that cannot be stored are not worth waiting for.
    failed_write: &'a OnceLock<Error>,
}

impl<'a> Account<'a> {
    pub fn new(
        journal: &'a Journal,
        submission: &'a str,
        tests: &'a [String],
        failed_write: &'a OnceLock<Error>,
    ) -> Self {
        Self {
            journal,
            submission,
            tests,
            known: journal.known(submission),
            failed_write,
        }
    }

    /// The result, if the journal holds all that it takes. Nothing is compiled or run.
    pub fn replay(
        &self,
        grader: &Grader<'_>,
        submission: &Submission,
        all: bool,
    ) -> Option<SubmissionResult> {
        self.known.filter(|_| grader.fault().is_none())?;
        let replay = Replay {
            account: self,
            has_gap: AtomicBool::new(false),
        };
        let result = grader.grade(
            submission,
            Options {
                all,
                hooks: Some(&replay),
                ..Options::default()
            },
        );
        (!replay.has_gap.into_inner()).then(|| self.with_warnings(result))
    }

    /// A compile error is never replayed, since a full disk or a busy machine can cause one. The build cache knows
    /// which are final, and answers for those at once.
    pub fn fails_as_before(&self, result: &SubmissionResult) -> bool {
        result.verdict == Verdict::Ce
            && matches!(
                self.known,
                Some(Known {
                    build: Some(Compiled::Failed),
                    ..
                })
            )
    }

    /// Puts back the compiler's warnings where there was no need to compile.
    pub fn with_warnings(&self, mut result: SubmissionResult) -> SubmissionResult {
        if let Some(Known {
            build: Some(Compiled::Warnings(warnings)),
            ..
        }) = self.known
        {
            result.warnings.clone_from(warnings);
        }
        result
    }

    fn store(&self, record: &Record) {
        if let Err(error) = self.journal.append(record) {
            self.failed_write.get_or_init(|| error);
        }
    }
}

impl GradingHooks for Account<'_> {
    fn recall(&self, test: usize) -> Option<TestResult> {
        self.known?.tests.get(&self.tests[test]).cloned()
    }

    fn record(&self, test: usize, result: &TestResult) {
        // A judge error says nothing of the submission, so the next run tries again.
        if result.verdict != Verdict::Je {
            let (submission, test) = (self.submission.to_owned(), self.tests[test].clone());
            self.store(&Record::Test {
                submission,
                test,
                result: result.clone(),
            });
        }
    }

    fn is_cancelled(&self) -> bool {
        self.failed_write.get().is_some()
    }

    fn finish(&self, result: &SubmissionResult) {
        let outcome = match result.verdict {
            _ if self.fails_as_before(result) => return,
            Verdict::Ce => Compiled::Failed,
            _ if result.warnings.is_empty() => return,
            _ => Compiled::Warnings(result.warnings.clone()),
        };
        self.store(&Record::Build {
            submission: self.submission.to_owned(),
            outcome,
        });
    }
}

/// Answers for every test, and notes whether it had to make an answer up.
struct Replay<'a> {
    account: &'a Account<'a>,
    has_gap: AtomicBool,
}

impl GradingHooks for Replay<'_> {
    fn recall(&self, test: usize) -> Option<TestResult> {
        self.account.recall(test).or_else(|| {
            self.has_gap.store(true, Relaxed);
            Some(TestResult::new(Verdict::Skip, ""))
        })
    }
}
