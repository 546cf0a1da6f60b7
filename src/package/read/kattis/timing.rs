//! The time limit, which a package may leave to be derived from the times of its submissions.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::metadata::Metadata;
use super::submissions::TimedSubmission;
use super::values::value;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::units::{self, MIB};
use crate::base::verdict::Verdict;
use crate::base::{parallel, text};
use crate::cache::Area;
use crate::cache::key;
use crate::cache::key_text::KeyText;
use crate::context::Context;
use crate::fs::atomic;
use crate::grader::{Grader, GradingHooks, Options, Submission, TestResult};
use crate::problem::{Overrides, Problem};
use crate::testdata::Test;
use crate::yaml::Node;
use crate::{generator, testdata};

/// The time limit of a submission while it is being measured.
const MEASURING_LIMIT: Duration = Duration::from_secs(60);

pub(super) fn parse_seconds(text: &str) -> Result<Duration, String> {
    units::parse_time(&format!("{}s", text.trim()))
}

/// From `problem.yaml`, or from either of the files in which DOMjudge keeps it.
pub(super) fn stated(metadata: &Metadata, dir: &Path) -> Result<Option<Duration>, Diagnostic> {
    if let Some(node) = metadata.limit("time_limit") {
        return node.parsed(parse_seconds).map(Some);
    }
    let own_file = dir.join(".timelimit");
    if own_file.is_file() {
        return parse_from_file(&text::read(&own_file, MIB)?, &own_file).map(Some);
    }
    let ini_file = dir.join("domjudge-problem.ini");
    if ini_file.is_file() {
        for line in text::read(&ini_file, MIB)?.lines() {
            if let Some((key, number)) = line.split_once('=')
                && key.trim() == "timelimit"
            {
                return parse_from_file(number, &ini_file).map(Some);
            }
        }
    }
    Ok(None)
}

fn parse_from_file(number: &str, file: &Path) -> Result<Duration, Diagnostic> {
    let unquoted = number.trim().trim_matches(['\'', '"']);
    parse_seconds(unquoted).map_err(|fault| Diagnostic::new(fault).within(file.display()))
}

pub(super) fn derive(
    context: &Context,
    metadata: &Metadata,
    timed: &[TimedSubmission],
    problem: &mut Problem,
) -> Result<(), Failure> {
    let multiplier = if metadata.is_legacy {
        factor(metadata.limit("time_multiplier"), 5.0)?
    } else {
        let multipliers = metadata.limit("time_multipliers");
        factor(
            multipliers.and_then(|node| value(node, "ac_to_time_limit")),
            2.0,
        )?
    };
    let resolution = factor(metadata.limit("time_resolution"), 1.0)?;
    let mut time = problem.limits.time;
    let reason = match slowest_seconds(context, problem, timed)? {
        Some(slowest) => {
            let steps = (slowest * multiplier / resolution).ceil().max(1.0);
            time = Duration::from_secs_f64(steps * resolution);
            format!("{multiplier} times the slowest run that must fit in it, rounded up")
        }
        None => "the default, since no submission could be timed here".to_owned(),
    };
    set_time_limit(problem, time);
    problem.warnings.push(format!(
        "the package states no time limit; {} is {reason}",
        units::show_time(time)
    ));
    Ok(())
}

fn factor(node: Option<&Node>, default: f64) -> Result<f64, Diagnostic> {
    let Some(node) = node else {
        return Ok(default);
    };
    node.parsed(|text| match text.parse() {
        Ok(factor) if (0.001..=1000.0).contains(&factor) => Ok(factor),
        _ => Err("expected a number from 0.001 to 1000".into()),
    })
}

fn set_time_limit(problem: &mut Problem, time: Duration) {
    problem.apply(&Overrides {
        time: Some(time),
        ..Overrides::default()
    });
}

/// The result is cached, so that the limit stays the same from run to run.
fn slowest_seconds(
    context: &Context,
    problem: &Problem,
    timed: &[TimedSubmission],
) -> Result<Option<f64>, Failure> {
    let mut problem = problem.clone();
    set_time_limit(&mut problem, MEASURING_LIMIT);
    let mut submissions = Vec::new();
    for TimedSubmission { path, groups } in timed {
        if let Ok(submission) = Submission::of_setter(context, &problem, path) {
            submissions.push(Measured { submission, groups });
        }
    }
    if submissions.is_empty() {
        return Ok(None);
    }
    let tests = generator::ensure(context, &problem)?.tests;
    let key = timing_key(context, &submissions, &tests)?.digest();
    let cache_file = Area::MeasuredTimes.path(&context.cache_dir).join(key);
    if let Some(seconds) = read_cached(&cache_file) {
        return Ok(Some(seconds));
    }
    log::debug!(
        "{}: no time is cached for these submissions and tests",
        problem.name
    );
    let (slowest, is_complete) = measure(context, &problem, &submissions, &tests);
    if is_complete && let Some(seconds) = slowest {
        // If the cache cannot be written, the time is only measured again.
        atomic::write(&cache_file, seconds.to_string().as_bytes()).ok();
    }
    Ok(slowest)
}

struct Measured<'a> {
    submission: Submission,
    /// For each group, whether the submission's time there counts.
    groups: &'a [bool],
}

impl Measured<'_> {
    fn chosen_tests(&self, tests: &[Test]) -> Vec<bool> {
        tests.iter().map(|test| self.groups[test.group]).collect()
    }
}

/// All that decides a measured time.
struct TimingKey {
    programs: Vec<ProgramKey>,
    input_hashes: Vec<String>,
}

struct ProgramKey {
    source_hash: String,
    toolchain: Option<String>,
    chosen_tests: Vec<bool>,
}

impl TimingKey {
    fn digest(&self) -> String {
        let Self {
            programs,
            input_hashes,
        } = self;
        let mut text = String::new();
        for ProgramKey {
            source_hash,
            toolchain,
            chosen_tests,
        } in programs
        {
            text += &format!("{source_hash} {}", toolchain.key_text());
            if chosen_tests.contains(&false) {
                text += &chosen_tests.key_text();
            }
        }
        text += &input_hashes.concat();
        key::digest(&[&text])
    }
}

fn timing_key(
    context: &Context,
    submissions: &[Measured<'_>],
    tests: &[Test],
) -> Result<TimingKey, Failure> {
    let runner = context.runner()?;
    let mut programs = Vec::new();
    for measured in submissions {
        let Some(source) = measured.submission.source() else {
            continue;
        };
        let language = runner.language_of(source).ok();
        programs.push(ProgramKey {
            source_hash: source.hash().to_string(),
            toolchain: language.and_then(|language| runner.toolchain(&language.name)),
            chosen_tests: measured.chosen_tests(tests),
        });
    }
    Ok(TimingKey {
        programs,
        input_hashes: parallel::map(tests, context.jobs, input_hash),
    })
}

fn input_hash(test: &Test) -> String {
    // Every field is named, so that a new one cannot be left out unnoticed.
    let Test {
        input,
        name: _,
        group: _,
        answer: _,
        as_saved: _,
        version: _,
    } = test;
    testdata::hash_file(input).unwrap_or_default()
}

fn read_cached(file: &Path) -> Option<f64> {
    let seconds = std::fs::read_to_string(file).ok()?.parse().ok()?;
    let is_plausible = (0.0..1e6).contains(&seconds);
    is_plausible.then_some(seconds)
}

/// Ends the measuring of a submission that does not finish, since each further test could take
/// as long.
#[derive(Default)]
struct StopAtTimeout(AtomicBool);

impl GradingHooks for StopAtTimeout {
    fn record(&self, _test: usize, result: &TestResult) {
        self.0.fetch_or(result.verdict == Verdict::Tle, Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// The seconds of the slowest run that ends by itself.
/// Also returns false if a judge error kept a submission from being timed.
fn measure(
    context: &Context,
    problem: &Problem,
    submissions: &[Measured<'_>],
    tests: &[Test],
) -> (Option<f64>, bool) {
    let label = format!("{}: timing the submissions", problem.name);
    context.progress.send(Event::Stage {
        label: &label,
        total: submissions.len() as u64,
    });
    let grader = Grader::new(context, problem, tests);
    let is_complete = AtomicBool::new(true);
    let times = parallel::map(submissions, context.jobs, |measured| {
        let options = Options {
            all: true,
            every_group: true,
            only: Some(&measured.chosen_tests(tests)),
            hooks: Some(&StopAtTimeout::default()),
        };
        let result = grader.grade(&measured.submission, options);
        context.progress.send(Event::Advance(1));
        // The tests after a timeout are cancelled, and a missing toolchain is part of the key.
        let has_timed_out = result.tests.iter().any(|test| test.verdict == Verdict::Tle);
        let is_expected = has_timed_out || result.not_run || grader.fault().is_some();
        if result.verdict == Verdict::Je && !is_expected {
            is_complete.store(false, Relaxed);
            context.progress.send(Event::Warning(&format!(
                "{}: the time limit may be too low, because {} could not be timed: {}",
                problem.name, result.submission, result.message
            )));
        }
        let ended = result
            .tests
            .iter()
            .filter(|test| !matches!(test.verdict, Verdict::Tle | Verdict::Je | Verdict::Skip));
        let slowest_ms = ended.map(|test| test.cpu_ms).reduce(f64::max)?;
        Some(slowest_ms / result.time_factor / 1000.0)
    });
    context.progress.send(Event::Idle);
    let slowest = times.into_iter().flatten().reduce(f64::max);
    (slowest, is_complete.into_inner())
}
