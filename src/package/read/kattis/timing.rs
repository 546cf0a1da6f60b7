//! The time limit, which a package may leave to be derived from its slowest accepted submission.

use std::path::Path;
use std::time::Duration;

use super::{Metadata, value};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::units::{self, MIB};
use crate::base::verdict::Verdict;
use crate::base::{parallel, text};
use crate::cache::Area;
use crate::cache::key;
use crate::context::Context;
use crate::fs::atomic;
use crate::grader::{Grader, Options, Submission};
use crate::problem::{Overrides, Problem};
use crate::yaml::Node;
use crate::{generator, testdata};

/// What an accepted submission may take while it is being measured.
const ROOMY: Duration = Duration::from_secs(60);

fn seconds(text: &str) -> Result<Duration, String> {
    units::parse_time(&format!("{}s", text.trim()))
}

/// From `problem.yaml`, or from either of the files in which DOMjudge keeps it.
pub(super) fn stated(metadata: &Metadata, dir: &Path) -> Result<Option<Duration>, Diagnostic> {
    if let Some(node) = metadata.limit("time_limit") {
        return node.parsed(seconds).map(Some);
    }
    for name in [".timelimit", "domjudge-problem.ini"] {
        let path = dir.join(name);
        let written = if path.is_file() {
            text::read(&path, MIB)?
        } else {
            continue;
        };
        let in_ini = || {
            written
                .lines()
                .filter_map(|line| line.split_once('='))
                .find(|(key, _)| key.trim() == "timelimit")
        };
        let number = if name == ".timelimit" {
            Some(written.as_str())
        } else {
            in_ini().map(|(_, number)| number)
        };
        if let Some(number) = number {
            let time = seconds(number.trim().trim_matches(['\'', '"']));
            return time
                .map(Some)
                .map_err(|fault| Diagnostic::new(fault).within(path.display()));
        }
    }
    Ok(None)
}

pub(super) fn derive(
    context: &Context,
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<(), Failure> {
    let factor = |node: Option<&Node>, usual| {
        let in_range = |text: &str| {
            text.parse()
                .ok()
                .filter(|factor| (0.001..=1000.0).contains(factor))
        };
        node.map_or(Ok(usual), |node| {
            node.parsed(|text| in_range(text).ok_or("expected a number from 0.001 to 1000".into()))
        })
    };
    let multiplier: f64 = match metadata.limit("time_multipliers") {
        _ if metadata.is_legacy => factor(metadata.limit("time_multiplier"), 5.0)?,
        multipliers => factor(
            multipliers.and_then(|node| value(node, "ac_to_time_limit")),
            2.0,
        )?,
    };
    let step = factor(metadata.limit("time_resolution"), 1.0)?;
    let (time, reason) = match slowest(context, problem)? {
        Some(slowest) => (
            Duration::from_secs_f64((slowest * multiplier / step).ceil().max(1.0) * step),
            format!("{multiplier} times the slowest accepted submission's time, rounded up"),
        ),
        None => (
            problem.limits.time,
            "the default, since no accepted submission passes here".to_owned(),
        ),
    };
    problem.apply(&Overrides {
        time: Some(time),
        ..Overrides::default()
    });
    problem.warnings.push(format!(
        "the package states no time limit; {} is {reason}",
        units::show_time(time)
    ));
    Ok(())
}

/// In seconds. It is measured once for the same programs, toolchains and tests, so that the limit stays the same from run to run.
fn slowest(context: &Context, problem: &Problem) -> Result<Option<f64>, Failure> {
    let mut roomy = problem.clone();
    roomy.apply(&Overrides {
        time: Some(ROOMY),
        ..Overrides::default()
    });
    let accepted = roomy
        .solutions
        .iter()
        .filter(|solution| solution.expected.is_accepted());
    let submissions: Vec<_> = accepted
        .filter_map(|solution| Submission::of_setter(context, &roomy, &solution.path).ok())
        .collect();
    if submissions.is_empty() {
        return Ok(None);
    }
    let tests = generator::ensure(context, &roomy)?.tests;
    let runner = context.runner()?;
    let sources = submissions
        .iter()
        .filter_map(Submission::source)
        .map(|source| {
            let toolchain = runner
                .language_of(source)
                .ok()
                .and_then(|language| runner.toolchain(&language.name));
            format!("{} {toolchain:?}", source.hash())
        });
    let inputs = parallel::map(&tests, context.jobs, |test| {
        testdata::hash_file(&test.input).unwrap_or_default()
    });
    let key = key::digest(&[&sources.chain(inputs).collect::<String>()]);
    let remembered = Area::MeasuredTimes.path(&context.cache_dir).join(key);
    let is_sane = |seconds: &f64| (0.0..1e6).contains(seconds);
    if let Some(seconds) = std::fs::read_to_string(&remembered)
        .ok()
        .and_then(|text| text.parse().ok())
        .filter(is_sane)
    {
        return Ok(Some(seconds));
    }
    let label = format!("{}: timing the accepted submissions", problem.name);
    context.progress.send(Event::Stage {
        label: &label,
        total: submissions.len() as u64,
    });
    let grader = Grader::new(context, &roomy, &tests);
    let times = parallel::map(&submissions, context.jobs, |submission| {
        let result = grader.grade(submission, Options::default());
        context.progress.send(Event::Advance(1));
        (result.verdict == Verdict::Ac).then(|| result.slowest_ms() / result.time_factor / 1000.0)
    });
    context.progress.send(Event::Idle);
    let slowest = times.into_iter().flatten().reduce(f64::max);
    if let Some(seconds) = slowest {
        // Without the cache it is only measured again.
        atomic::write(&remembered, seconds.to_string().as_bytes()).ok();
    }
    Ok(slowest)
}
