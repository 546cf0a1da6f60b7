//! The time limit, which a package may leave to be derived from its slowest accepted submission.

use std::path::Path;
use std::time::Duration;

use super::metadata::Metadata;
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
use crate::grader::{Grader, Options, Submission};
use crate::problem::{Overrides, Problem};
use crate::testdata::Test;
use crate::yaml::Node;
use crate::{generator, testdata};

/// The time limit of an accepted submission while it is being measured.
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
    let reason = match slowest_seconds(context, problem)? {
        Some(slowest) => {
            let steps = (slowest * multiplier / resolution).ceil().max(1.0);
            time = Duration::from_secs_f64(steps * resolution);
            format!("{multiplier} times the slowest accepted submission's time, rounded up")
        }
        None => "the default, since no accepted submission passes here".to_owned(),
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
fn slowest_seconds(context: &Context, problem: &Problem) -> Result<Option<f64>, Failure> {
    let mut problem = problem.clone();
    set_time_limit(&mut problem, MEASURING_LIMIT);
    let mut submissions = Vec::new();
    for solution in &problem.solutions {
        if solution.expected.is_accepted()
            && let Ok(submission) = Submission::of_setter(context, &problem, &solution.path)
        {
            submissions.push(submission);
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
    let slowest = measure(context, &problem, &submissions, &tests);
    if let Some(seconds) = slowest {
        // If the cache cannot be written, the time is only measured again.
        atomic::write(&cache_file, seconds.to_string().as_bytes()).ok();
    }
    Ok(slowest)
}

/// All that decides a measured time.
struct TimingKey {
    programs: Vec<ProgramKey>,
    input_hashes: Vec<String>,
}

struct ProgramKey {
    source_hash: String,
    toolchain: Option<String>,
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
        } in programs
        {
            text += &format!("{source_hash} {}", toolchain.key_text());
        }
        text += &input_hashes.concat();
        key::digest(&[&text])
    }
}

fn timing_key(
    context: &Context,
    submissions: &[Submission],
    tests: &[Test],
) -> Result<TimingKey, Failure> {
    let runner = context.runner()?;
    let mut programs = Vec::new();
    for source in submissions.iter().filter_map(Submission::source) {
        let language = runner.language_of(source).ok();
        programs.push(ProgramKey {
            source_hash: source.hash().to_string(),
            toolchain: language.and_then(|language| runner.toolchain(&language.name)),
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
    } = test;
    testdata::hash_file(input).unwrap_or_default()
}

fn read_cached(file: &Path) -> Option<f64> {
    let seconds = std::fs::read_to_string(file).ok()?.parse().ok()?;
    let is_plausible = (0.0..1e6).contains(&seconds);
    is_plausible.then_some(seconds)
}

/// The seconds of the slowest test among the submissions that pass.
fn measure(
    context: &Context,
    problem: &Problem,
    submissions: &[Submission],
    tests: &[Test],
) -> Option<f64> {
    let label = format!("{}: timing the accepted submissions", problem.name);
    context.progress.send(Event::Stage {
        label: &label,
        total: submissions.len() as u64,
    });
    let grader = Grader::new(context, problem, tests);
    let times = parallel::map(submissions, context.jobs, |submission| {
        let result = grader.grade(submission, Options::default());
        context.progress.send(Event::Advance(1));
        if result.verdict != Verdict::Ac {
            return None;
        }
        Some(result.slowest_ms() / result.time_factor / 1000.0)
    });
    context.progress.send(Event::Idle);
    times.into_iter().flatten().reduce(f64::max)
}
