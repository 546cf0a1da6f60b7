//! Grades one job, the same way in the server and in a worker.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::bundle::Edition;
use super::job::{Entry, Outcome, Step};
use super::{blocking, locked};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::grader::{Grader, GradingHooks, Options, Submission, TestResult, Work};
use crate::program::Source;
use crate::testdata::Test;

/// Nobody is told of what is over sooner than this.
pub(super) const BETWEEN_STEPS: Duration = Duration::from_millis(100);
const PULSE: Duration = Duration::from_millis(200);
/// Every wall limit leaves at least this much slack.
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
const MOST_TRIES: usize = 5;

pub(super) fn grade(
    context: &Context,
    edition: &Edition,
    entry: &Entry,
    worker: &str,
    tell: &(dyn Fn(Step) + Sync),
) -> Result<Outcome, Error> {
    let Edition {
        problem,
        tests,
        sources,
    } = edition;
    let outputs = problem
        .task
        .is_output_only()
        .then(|| write_outputs(entry).doing(|| "store the outputs"))
        .transpose()?;
    let work = outputs.as_ref().map_or_else(
        || Work::Source(source_of(entry)),
        |folder| Work::Outputs(folder.path().into()),
    );
    let grader = Grader::with_sources(context, problem, tests, |path| {
        sources
            .get(path)
            .cloned()
            .ok_or_else(|| Diagnostic::new(format!("{} was not gathered", path.display())))
    });
    let steps = Steps {
        tests,
        tell,
        last: Mutex::new(Instant::now()),
    };
    let submission = Submission {
        name: entry.filename.clone(),
        work,
    };
    let result = grader.grade(
        &submission,
        Options {
            hooks: Some(&steps),
            ..Options::default()
        },
    );
    Ok(Outcome::graded(
        &result,
        worker,
        context.runner()?.toolchain(&result.language),
    ))
}

fn source_of(entry: &Entry) -> Source {
    let mut source = Source::from_bytes(&entry.filename, Vec::new());
    source.files.extend(
        entry
            .files
            .iter()
            .map(|(name, text)| (name.clone(), text.clone().into_bytes())),
    );
    source.language = Some(entry.language.clone());
    source
}

fn write_outputs(entry: &Entry) -> std::io::Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    for (name, text) in entry
        .files
        .iter()
        .filter(|(name, _)| super::is_file_name(name))
    {
        crate::fs::atomic::write(&folder.path().join(name), text.as_bytes())?;
    }
    Ok(folder)
}

/// Passes on progress, but not every one of a thousand quick tests.
struct Steps<'a> {
    tests: &'a [Test],
    tell: &'a (dyn Fn(Step) + Sync),
    last: Mutex<Instant>,
}

impl GradingHooks for Steps<'_> {
    fn record(&self, test: usize, result: &TestResult) {
        let mut last = locked(&self.last);
        if last.elapsed() >= BETWEEN_STEPS {
            *last = Instant::now();
            let (name, total) = (self.tests[test].name.clone(), self.tests.len());
            (self.tell)(Step {
                test: name,
                verdict: result.verdict,
                number: test + 1,
                total,
            });
        }
    }
}

/// Repeats `attempt` until its outcome can be trusted. It gives `None` if the problem's files changed under it.
///
/// A process that was stopped, or a machine that was suspended, finds that every wall limit has passed.
pub(super) async fn undisturbed(
    attempt: impl Fn() -> Result<Option<Outcome>, Error> + Send + Sync + 'static,
) -> Result<Outcome, Error> {
    let attempt = Arc::new(attempt);
    for _ in 0..MOST_TRIES {
        let attempt = attempt.clone();
        let mut work = std::pin::pin!(blocking(move || attempt()));
        let mut paused = false;
        let outcome = loop {
            let before = Instant::now();
            let finished = tokio::time::timeout(PULSE, &mut work).await;
            paused |= before.elapsed() > LONGEST_PAUSE;
            if let Ok(outcome) = finished {
                break outcome?;
            }
        };
        if let Some(outcome) = outcome.filter(|outcome| !paused || outcome.verdict == Verdict::Ac) {
            return Ok(outcome);
        }
    }
    Err(Error::new(format!(
        "the problem's files changed or the process was paused in each of {MOST_TRIES} tries"
    )))
}
