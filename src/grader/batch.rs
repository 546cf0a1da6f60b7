//! Grades many submissions on all the threads, with results that do not depend on their number.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Grader, Prepared, Refusal, Submission, SubmissionResult, TestResult, scoring};
use crate::base::parallel;
use crate::base::progress::{Event, Progress};
use crate::base::verdict::Verdict;
use crate::context::Context;

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub grader: &'a Grader<'a>,
    pub submission: &'a Submission,
    pub options: Options<'a>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    /// Runs on after a group has failed. The score is the same.
    pub all: bool,
    /// Also runs the groups whose needs have failed. The score is the same.
    pub every_group: bool,
    /// Runs only the tests that are marked here.
    pub only: Option<&'a [bool]>,
    pub hooks: Option<&'a dyn GradingHooks>,
}

/// Remembers one submission's results, or just listens to them. Tests are known by their place in the grader's.
pub(crate) trait GradingHooks: Sync {
    /// A result that still holds, so that the test need not run. If none has to, nothing is compiled.
    fn recall(&self, _test: usize) -> Option<TestResult> {
        None
    }

    /// A test has run. It may yet be reported as SKIP, if an earlier one fails.
    fn record(&self, _test: usize, _result: &TestResult) {}

    /// Set to give up: the tests that are left are not run, and the submission gets JE.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn finish(&self, _result: &SubmissionResult) {}
}

/// Each thread takes a submission of its own, and when there are none left it helps with the others' tests.
/// `progress` advances by one for each test, run or not.
pub(crate) fn grade_all(
    context: &Context,
    jobs: &[Job<'_>],
    progress: &dyn Progress,
) -> Vec<SubmissionResult> {
    let gradings: Vec<_> = jobs.iter().map(|job| Grading::new(job, progress)).collect();
    let threads = context
        .jobs
        .min(jobs.iter().map(|job| job.grader.tests.len().max(1)).sum());
    let next = AtomicUsize::new(0);
    parallel::map(&vec![(); threads], threads, |()| {
        while let Some(grading) = gradings.get(next.fetch_add(1, SeqCst)) {
            grading.work();
        }
        gradings.iter().for_each(Grading::work);
    });
    gradings
        .into_iter()
        .filter_map(|grading| grading.result.into_inner())
        .collect()
}

impl Grader<'_> {
    /// Grades on the calling thread alone.
    pub fn grade(&self, submission: &Submission, options: Options<'_>) -> SubmissionResult {
        let job = Job {
            grader: self,
            submission,
            options,
        };
        let grading = Grading::new(&job, &crate::base::progress::Silent);
        grading.work();
        grading
            .result
            .into_inner()
            .expect("the only worker finishes the grading")
    }
}

type Built = Arc<OnceLock<Result<Prepared, Refusal>>>;

struct Grading<'a> {
    job: &'a Job<'a>,
    progress: &'a dyn Progress,
    ranges: Vec<Range<usize>>,
    state: Mutex<State>,
    finished: AtomicBool,
    result: OnceLock<SubmissionResult>,
}

#[derive(Default)]
struct State {
    next: usize,
    running: usize,
    /// Dropped at the end, so that a class of thousands does not hold every program open.
    built: Built,
    results: Vec<(usize, TestResult)>,
    /// For each group, whether a test has failed and whether that settles its score.
    failed: Vec<bool>,
    settled: Vec<bool>,
}

impl<'a> Grading<'a> {
    fn new(job: &'a Job<'a>, progress: &'a dyn Progress) -> Self {
        let groups = &job.grader.problem.groups;
        let state = State {
            failed: vec![false; groups.len()],
            settled: vec![false; groups.len()],
            ..State::default()
        };
        let ranges = scoring::ranges(groups, job.grader.tests);
        Self {
            job,
            progress,
            ranges,
            state: Mutex::new(state),
            finished: AtomicBool::new(false),
            result: OnceLock::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        let Job {
            grader, options, ..
        } = self.job;
        let mut state = self.state();
        while state.next < grader.tests.len() {
            let index = state.next;
            state.next += 1;
            let group = grader.tests[index].group;
            let rules = &grader.problem.groups[group];
            let blocked = rules.needs.iter().any(|&needed| state.failed[needed]);
            state.failed[group] |= blocked;
            let reached = options.all || !(state.settled[group] || blocked && !options.every_group);
            if reached && options.only.is_none_or(|only| only[index]) {
                state.running += 1;
                let built = state.built.clone();
                drop(state);
                let result = self.obtain(index, &built);
                state = self.state();
                state.running -= 1;
                if let Some(result) = result {
                    state.failed[group] |= result.verdict.is_failure();
                    state.settled[group] |= scoring::settles(rules.scoring, &result);
                    state.results.push((index, result));
                }
            }
            self.progress.send(Event::Advance(1));
        }
        if state.running == 0 && !self.finished.swap(true, SeqCst) {
            let (results, built) = (
                std::mem::take(&mut state.results),
                std::mem::take(&mut state.built),
            );
            drop(state);
            let result = self
                .result
                .get_or_init(|| self.conclude(results, built.get()));
            options.hooks.inspect(|hooks| hooks.finish(result));
        }
    }

    /// `None` if the submission cannot be run at all.
    fn obtain(&self, index: usize, built: &Built) -> Option<TestResult> {
        let Job {
            grader,
            submission,
            options,
        } = self.job;
        let named = |result| TestResult {
            name: grader.tests[index].name.clone(),
            ..result
        };
        if let Some(hooks) = options.hooks {
            if hooks.is_cancelled() {
                return Some(named(TestResult::new(
                    Verdict::Je,
                    "the grading was cancelled",
                )));
            }
            if let Some(result) = hooks.recall(index) {
                return Some(named(result));
            }
        }
        let result = grader.run_test(
            built
                .get_or_init(|| grader.prepare(submission))
                .as_ref()
                .ok()?,
            index,
        );
        options.hooks.inspect(|hooks| hooks.record(index, &result));
        Some(result)
    }

    fn conclude(
        &self,
        results: Vec<(usize, TestResult)>,
        built: Option<&Result<Prepared, Refusal>>,
    ) -> SubmissionResult {
        let Job {
            grader,
            submission,
            options,
        } = self.job;
        let refusal = built.and_then(|built| built.as_ref().err());
        let skipped = |test: &crate::testdata::Test| TestResult {
            name: test.name.clone(),
            ..TestResult::new(Verdict::Skip, "")
        };
        let mut tests: Vec<_> = grader.tests.iter().map(skipped).collect();
        for (index, result) in results.into_iter().filter(|_| refusal.is_none()) {
            tests[index] = result;
        }
        let mut groups = scoring::score(&grader.problem.groups, &self.ranges, &mut tests, options);
        let first_judge_error = || tests.iter().find(|test| test.verdict == Verdict::Je);
        let (verdict, message) = match refusal {
            Some(Refusal::Compile(message)) => (Verdict::Ce, message.clone()),
            Some(Refusal::NoToolchain(cure)) => (Verdict::Je, format!("not run: {cure}")),
            Some(Refusal::Judge(why)) => (Verdict::Je, why.clone()),
            None => (
                scoring::verdict_of(tests.iter().map(|test| test.verdict)),
                first_judge_error()
                    .map(|test| format!("{}: {}", test.name, test.message))
                    .unwrap_or_default(),
            ),
        };
        if refusal.is_some() && verdict == Verdict::Je {
            groups.iter_mut().for_each(|group| group.score = None);
        }
        let runner = submission
            .source()
            .and_then(|_| grader.context.runner().ok());
        let language = runner
            .zip(submission.source())
            .and_then(|(runner, source)| runner.language_of(source).ok());
        SubmissionResult {
            problem: grader.problem.name.clone(),
            submission: submission.name.clone(),
            language: language
                .map_or("none", |language| &language.name)
                .to_owned(),
            isolation: runner
                .map_or("none", |runner| runner.tier().name())
                .to_owned(),
            verdict,
            score: groups.iter().map(|group| group.score.as_ref()).sum(),
            max_score: grader.problem.max_score(),
            message,
            time_factor: language.map_or(1.0, |language| language.time_factor),
            groups,
            tests,
            warnings: match built {
                Some(Ok(Prepared::Program(program))) => program.messages().to_owned(),
                _ => String::new(),
            },
            not_run: matches!(refusal, Some(Refusal::NoToolchain(_))),
        }
    }
}
