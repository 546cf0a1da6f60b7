//! Grades one job, in the same way on the server and on a worker.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::job::{JobInput, JobResult, TestProgress, is_safe_file_name};
use super::runtime::{blocking, lock};
use super::version::ProblemVersion;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::base::verdict::Verdict;
use crate::config::Config;
use crate::context::Context;
use crate::fs::atomic;
use crate::fs::temporary::TemporaryFolder;
use crate::grader::{Grader, GradingHooks, Options, Submission, TestResult, Work};
use crate::program::Source;
use crate::sandbox::Isolation;
use crate::testdata::Test;

/// The shortest time between progress reports. A job that ends sooner reports none.
pub(super) const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
const PAUSE_CHECK_INTERVAL: Duration = Duration::from_millis(200);
/// A shorter pause is harmless, because every wall time limit has at least this much slack.
const MAX_HARMLESS_PAUSE: Duration = Duration::from_secs(1);
const MAX_TRIES: usize = 5;

pub(super) fn require_isolation(config: &Config) -> Result<(), Diagnostic> {
    if config.isolation != Some(Isolation::None) {
        return Ok(());
    }
    let message = "the service runs untrusted code, so it cannot use the isolation `none`";
    Err(Diagnostic::new(message).help(
        "remove `--isolation none` from the command, and `isolation = \"none\"` from judge.toml",
    ))
}

pub(super) fn grade(
    context: &Context,
    version: &ProblemVersion,
    input: &JobInput,
    worker: &str,
    on_progress: &(dyn Fn(TestProgress) + Sync),
) -> Result<JobResult, Error> {
    let problem = &version.problem;
    let tests = &version.tests;
    // Dropping the folder removes it, so it has to outlive the grading.
    let outputs;
    let work = if problem.task.is_output_only() {
        outputs = write_outputs(input).doing(|| "store the outputs")?;
        Work::Outputs(outputs.path().into())
    } else {
        Work::Source(source_of(input))
    };
    let submission = Submission {
        name: input.filename.clone(),
        work,
    };
    let reporter = ProgressReporter {
        tests,
        on_progress,
        last_report: Mutex::new(Instant::now()),
    };
    let options = Options {
        hooks: Some(&reporter),
        ..Options::default()
    };
    let grader = Grader::with_sources(context, problem, tests, |path| version.source(path));
    let result = grader.grade(&submission, options);
    let toolchain = context.runner()?.toolchain(&result.language);
    Ok(JobResult::graded(&result, worker, toolchain))
}

fn source_of(input: &JobInput) -> Source {
    let mut source = Source::from_bytes(&input.filename, Vec::new());
    for (name, text) in &input.files {
        source.files.insert(name.clone(), text.as_bytes().to_vec());
    }
    source.language = Some(input.language.clone());
    source
}

fn write_outputs(input: &JobInput) -> std::io::Result<TemporaryFolder> {
    let folder = TemporaryFolder::new()?;
    for (name, text) in &input.files {
        if is_safe_file_name(name) {
            atomic::write(&folder.path().join(name), text.as_bytes())?;
        }
    }
    Ok(folder)
}

/// Reports finished tests, at most one in each [`PROGRESS_INTERVAL`].
struct ProgressReporter<'a> {
    tests: &'a [Test],
    on_progress: &'a (dyn Fn(TestProgress) + Sync),
    last_report: Mutex<Instant>,
}

impl GradingHooks for ProgressReporter<'_> {
    fn record(&self, test: usize, result: &TestResult) {
        let mut last_report = lock(&self.last_report);
        if last_report.elapsed() < PROGRESS_INTERVAL {
            return;
        }
        *last_report = Instant::now();
        (self.on_progress)(TestProgress {
            test: self.tests[test].name.clone(),
            verdict: result.verdict,
            number: test + 1,
            total: self.tests.len(),
        });
    }
}

/// Repeats `attempt` until its result can be trusted. An attempt returns `None` if the problem's
/// files changed while it ran.
///
/// After SIGSTOP or a suspend, every wall time limit seems to have been exceeded. So only AC is
/// trusted from an attempt during which this process was paused.
pub(super) async fn retry_until_trusted(
    attempt: impl Fn() -> Result<Option<JobResult>, Error> + Send + Sync + 'static,
) -> Result<JobResult, Error> {
    let attempt = Arc::new(attempt);
    for _ in 0..MAX_TRIES {
        let attempt = attempt.clone();
        let (result, was_paused) = detect_pause(blocking(move || attempt())).await;
        match result? {
            Some(result) if !was_paused || result.verdict == Verdict::Ac => return Ok(result),
            Some(_) => log::debug!("discarding a result: the process was paused while it graded"),
            None => log::debug!("discarding a result: the problem's files changed meanwhile"),
        }
    }
    Err(Error::new(format!(
        "the problem's files changed or the process was paused in each of {MAX_TRIES} tries"
    )))
}

/// Returns the output of `work`, and whether this process was paused while it ran.
async fn detect_pause<T>(work: impl Future<Output = T>) -> (T, bool) {
    let mut work = std::pin::pin!(work);
    let mut was_paused = false;
    loop {
        let start = Instant::now();
        let finished = tokio::time::timeout(PAUSE_CHECK_INTERVAL, &mut work).await;
        was_paused |= start.elapsed() > MAX_HARMLESS_PAUSE;
        if let Ok(output) = finished {
            return (output, was_paused);
        }
    }
}

/// Whether another try may end better than this one.
pub(super) fn may_pass(outcome: &Result<JobResult, Error>) -> bool {
    outcome.as_ref().map_or(true, |result| result.may_pass)
}
