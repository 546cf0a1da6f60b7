//! Grades many submissions on all the threads, with results that do not depend on their number.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::reach::Reach;
use super::{BuildFailure, Grader, Prepared, Submission, SubmissionResult, TestResult, scoring};
use crate::base::parallel;
use crate::base::progress::{Event, Progress, Silent};
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::program;

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub grader: &'a Grader<'a>,
    pub submission: &'a Submission,
    pub options: Options<'a>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    /// Runs the rest of a group's tests after it has failed. The score is the same.
    pub all: bool,
    /// Also runs the groups whose needs have failed. The score is the same.
    pub every_group: bool,
    /// Runs only the tests that are marked here.
    pub only: Option<&'a [bool]>,
    pub hooks: Option<&'a dyn GradingHooks>,
}

/// Stores or observes the results of one submission. `test` is an index into the grader's tests.
pub(crate) trait GradingHooks: Sync {
    /// Returns a stored result that is still valid. If every test has one, nothing is compiled.
    fn recall(&self, _test: usize) -> Option<TestResult> {
        None
    }

    /// Is called when a test has run. It may still be reported as SKIP if an earlier one fails.
    fn record(&self, _test: usize, _result: &TestResult) {}

    /// Once this is true, the remaining tests are not run, and the submission gets JE.
    fn is_cancelled(&self) -> bool {
        false
    }

    fn finish(&self, _result: &SubmissionResult) {}
}

/// Each thread takes a submission of its own. When none is left, it helps with the others' tests.
/// `progress` advances by one for each test, run or not.
pub(crate) fn grade_all(
    context: &Context,
    jobs: &[Job<'_>],
    progress: &dyn Progress,
) -> Vec<SubmissionResult> {
    let gradings: Vec<_> = jobs.iter().map(|job| Grading::new(job, progress)).collect();
    let tests = jobs.iter().map(|job| job.grader.tests.len().max(1)).sum();
    let threads = context.jobs.min(tests);
    let next = AtomicUsize::new(0);
    parallel::map(&vec![(); threads], threads, |()| {
        while let Some(grading) = gradings.get(next.fetch_add(1, SeqCst)) {
            grading.work();
        }
        for grading in &gradings {
            grading.work();
        }
    });
    gradings
        .into_iter()
        .filter_map(|grading| grading.result.into_inner())
        .collect()
}

impl Grader<'_> {
    pub fn jobs<'a>(&'a self, submissions: &'a [Submission], options: Options<'a>) -> Vec<Job<'a>> {
        let job = |submission| Job {
            grader: self,
            submission,
            options,
        };
        submissions.iter().map(job).collect()
    }

    /// Grades on the calling thread alone.
    pub fn grade(&self, submission: &Submission, options: Options<'_>) -> SubmissionResult {
        let job = Job {
            grader: self,
            submission,
            options,
        };
        let grading = Grading::new(&job, &Silent);
        grading.work();
        grading
            .result
            .into_inner()
            .expect("the only worker finishes the grading")
    }
}

/// The first thread that needs the program builds it for all.
type SharedBuild = Arc<OnceLock<Result<Prepared, BuildFailure>>>;

struct Grading<'a> {
    job: &'a Job<'a>,
    progress: &'a dyn Progress,
    ranges: Vec<Range<usize>>,
    state: Mutex<State>,
    finished: AtomicBool,
    result: OnceLock<SubmissionResult>,
}

struct State {
    next_test: usize,
    /// How many tests are running now.
    running: usize,
    /// This is dropped at the end, so that a class of thousands does not hold every program open.
    build: SharedBuild,
    results: Vec<(usize, TestResult)>,
    reach: Reach,
}

impl<'a> Grading<'a> {
    fn new(job: &'a Job<'a>, progress: &'a dyn Progress) -> Self {
        let groups = &job.grader.problem.groups;
        let state = State {
            next_test: 0,
            running: 0,
            build: SharedBuild::default(),
            results: Vec::new(),
            reach: Reach::new(job.grader.problem),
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

    /// Runs tests until none is left to start. The last thread to end computes the result.
    fn work(&self) {
        let mut state = self.state();
        while state.next_test < self.job.grader.tests.len() {
            let index = state.next_test;
            state.next_test += 1;
            if self.should_run(&mut state, index) {
                state.running += 1;
                let build = state.build.clone();
                drop(state);
                let result = self.recall_or_run(index, &build);
                state = self.state();
                state.running -= 1;
                if let Some(result) = result {
                    self.add_result(&mut state, index, result);
                }
            }
            self.progress.send(Event::Advance(1));
        }
        if state.running > 0 || self.finished.swap(true, SeqCst) {
            return;
        }
        let results = std::mem::take(&mut state.results);
        let build = std::mem::take(&mut state.build);
        drop(state);
        let result = self
            .result
            .get_or_init(|| self.final_result(results, build.get()));
        if let Some(hooks) = self.job.options.hooks {
            hooks.finish(result);
        }
    }

    fn should_run(&self, state: &mut State, index: usize) -> bool {
        let grader = self.job.grader;
        let options = self.job.options;
        let group = grader.tests[index].group;
        let is_reached = state.reach.reaches(grader.problem, group, &options);
        is_reached && options.only.is_none_or(|only| only[index])
    }

    fn add_result(&self, state: &mut State, index: usize, result: TestResult) {
        let grader = self.job.grader;
        let group = grader.tests[index].group;
        state.reach.add(grader.problem, group, &result);
        state.results.push((index, result));
    }

    /// Returns `None` if the submission cannot be run at all.
    fn recall_or_run(&self, index: usize, build: &SharedBuild) -> Option<TestResult> {
        let Job {
            grader,
            submission,
            options,
        } = self.job;
        let test = &grader.tests[index].name;
        if let Some(hooks) = options.hooks {
            if hooks.is_cancelled() {
                return Some(TestResult::new(Verdict::Je, "the grading was cancelled").named(test));
            }
            if let Some(result) = hooks.recall(index) {
                return Some(result.named(test));
            }
        }
        let built = build.get_or_init(|| grader.prepare(submission));
        let result = grader.run_test(&submission.name, built.as_ref().ok()?, index);
        if let Some(hooks) = options.hooks {
            hooks.record(index, &result);
        }
        Some(result)
    }

    /// `built` is `None` if no test had to run.
    fn final_result(
        &self,
        results: Vec<(usize, TestResult)>,
        built: Option<&Result<Prepared, BuildFailure>>,
    ) -> SubmissionResult {
        let Job {
            grader,
            submission,
            options,
        } = self.job;
        let failure = built.and_then(|built| built.as_ref().err());
        let names = grader.tests.iter().map(|test| &test.name);
        let skipped = names.map(|name| TestResult::new(Verdict::Skip, "").named(name));
        let mut tests: Vec<_> = skipped.collect();
        if failure.is_none() {
            for (index, result) in results {
                tests[index] = result;
            }
        }
        let (mut groups, mut score) =
            scoring::score(grader.problem, &self.ranges, &mut tests, options);
        let (verdict, message) = verdict_and_message(failure, &tests);
        if failure.is_some() && verdict == Verdict::Je {
            score = None;
            for group in &mut groups {
                group.score = None;
            }
        }
        let mut isolation = "none";
        let mut language = None;
        let mut note = None;
        if let Some(source) = submission.source()
            && let Ok(runner) = grader.context.runner()
        {
            isolation = runner.tier().name();
            language = runner.language_of(source).ok();
            note = language.and_then(|language| program::encoding_note(source, language));
        }
        let warnings = match built {
            Some(Ok(Prepared::Program(program))) => program.messages().to_owned(),
            _ => String::new(),
        };
        SubmissionResult {
            problem: grader.problem.name.clone(),
            submission: submission.name.clone(),
            language: language
                .map_or("none", |language| &language.name)
                .to_owned(),
            flags: language.map_or_else(String::new, |language| grader.judge.shown_flags(language)),
            isolation: isolation.to_owned(),
            verdict,
            score,
            max_score: grader.problem.max_score(),
            message,
            time_factor: language.map_or(1.0, |language| language.time_factor),
            groups,
            tests,
            note,
            warnings,
            not_run: matches!(failure, Some(BuildFailure::NoToolchain(_))),
        }
    }
}

fn verdict_and_message(failure: Option<&BuildFailure>, tests: &[TestResult]) -> (Verdict, String) {
    match failure {
        Some(BuildFailure::Compile(message)) => (Verdict::Ce, message.clone()),
        Some(BuildFailure::NoToolchain(fix)) => (Verdict::Je, format!("not run: {fix}")),
        Some(BuildFailure::Judge(why)) => (Verdict::Je, why.clone()),
        None => match tests.iter().find(|test| test.verdict == Verdict::Je) {
            Some(test) => (Verdict::Je, format!("{}: {}", test.name, test.message())),
            None => (scoring::verdict_of(tests), String::new()),
        },
    }
}
