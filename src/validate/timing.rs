//! Checks that the time limit separates fast solutions from slow ones, and suggests a limit.

use std::time::Duration;

use super::memory::Memory;
use super::{Audit, Level, SolutionCheck};
use crate::base::error::Failure;
use crate::base::units::show_time;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, Options, TestResult};
use crate::problem::Overrides;
use crate::testdata::Test;

/// The limit should be this many times the slowest accepted run.
const ROOM_ABOVE_ACCEPTED: f64 = 2.0;
/// A solution that is declared too slow should take this many times the limit.
const ROOM_BELOW_TOO_SLOW: f64 = 1.2;

/// How long a solution takes, divided by the time factor of its language.
struct Timing {
    solution: String,
    millis: f64,
}

pub(super) fn suggest(
    grader: &Grader<'_>,
    memory: &Memory,
    audit: &mut Audit,
) -> Result<(), Failure> {
    let Some(accepted) = check_accepted(grader, audit) else {
        return Ok(());
    };
    let limit = round_up(accepted.millis * ROOM_ABOVE_ACCEPTED);
    let wanted = limit as f64 * ROOM_BELOW_TOO_SLOW;
    let mut basis = format!(
        "the slowest run that must pass, by {}, takes {:.0}ms",
        accepted.solution, accepted.millis
    );
    if let Some(Timing { solution, millis }) = fastest_too_slow(grader, memory, audit, wanted)? {
        basis += &format!(
            "; the fastest solution that must get TLE, {solution}, takes at least {millis:.0}ms"
        );
        if millis < wanted {
            let warning = format!(
                "no time limit safely separates the fast solutions from the slow ones: {basis}; \
                 make the tests larger"
            );
            audit.add(Level::Warning, warning);
            return Ok(());
        }
    }
    audit.suggested_time_limit_ms = Some(limit);
    let shown = show_time(Duration::from_millis(limit));
    audit.add(
        Level::Note,
        format!("suggested time limit: {shown} ({basis})"),
    );
    Ok(())
}

/// Warns of solutions that come close to the limit, and returns the slowest run that must pass.
fn check_accepted(grader: &Grader<'_>, audit: &mut Audit) -> Option<Timing> {
    let mut warnings = Vec::new();
    let mut slowest: Option<Timing> = None;
    for check in &audit.solutions {
        let Some((run, test)) = slowest_required_run(grader, check) else {
            continue;
        };
        let factor = check.result.time_factor;
        let millis = run.cpu_ms / factor;
        let limit = grader.problem.limits_of(test.group).time;
        if 2.0 * millis > limit.as_secs_f64() * 1e3 {
            let allowed = show_time(limit.mul_f64(factor));
            warnings.push(format!(
                "{} takes {:.0}ms on {}, over half the time limit of {allowed}",
                check.submission, run.cpu_ms, run.name
            ));
        }
        if slowest
            .as_ref()
            .is_none_or(|slowest| millis > slowest.millis)
        {
            slowest = Some(Timing {
                solution: check.submission.clone(),
                millis,
            });
        }
    }
    for warning in warnings {
        audit.add(Level::Warning, warning);
    }
    slowest
}

/// Looks only at the groups that the solution is declared to pass.
fn slowest_required_run<'a>(
    grader: &Grader<'a>,
    check: &'a SolutionCheck,
) -> Option<(&'a TestResult, &'a Test)> {
    if !check.ok || check.work.source().is_none() {
        return None;
    }
    let problem = grader.problem;

    let runs = check.result.tests.iter().zip(grader.tests);
    let required = runs.filter(|(run, test)| {
        let group = &problem.groups[test.group].name;
        run.verdict == Verdict::Ac && check.declared.of_group(group) == Some(&[Verdict::Ac])
    });
    required.max_by(|(a, _), (b, _)| a.cpu_ms.total_cmp(&b.cpu_ms))
}

fn fastest_too_slow(
    grader: &Grader<'_>,
    memory: &Memory,
    audit: &Audit,
    wanted: f64,
) -> Result<Option<Timing>, Failure> {
    let mut timings = Vec::new();
    for check in &audit.solutions {
        // A solution that may fail in any way, or is declared by its score, need not be slow.
        if check.ok && check.verdict == Verdict::Tle && check.declared.names(Verdict::Tle) {
            timings.push(Timing {
                solution: check.submission.clone(),
                millis: least_millis(grader, memory, check, wanted)?,
            });
        }
    }
    Ok(timings
        .into_iter()
        .min_by(|a, b| a.millis.total_cmp(&b.millis)))
}

/// Returns a lower bound on the time of a too-slow solution. If the solution was killed before
/// `wanted` milliseconds, it runs again with that limit.
fn least_millis(
    grader: &Grader<'_>,
    memory: &Memory,
    check: &SolutionCheck,
    wanted: f64,
) -> Result<f64, Failure> {
    let measured = check.result.slowest_ms() / check.result.time_factor;
    if measured >= wanted {
        return Ok(measured);
    }
    let mut with_more_time = grader.problem.clone();
    with_more_time.apply(&Overrides {
        time: Some(Duration::from_secs_f64(wanted / 1e3)),
        ..Overrides::default()
    });
    let grader = Grader::new(grader.context, &with_more_time, grader.tests);
    let work = std::slice::from_ref(&check.work);
    let (result, _) = memory.grade(&grader, work, Options::default())?.remove(0);
    let mut longest = result.slowest_ms();
    for test in &result.tests {
        if test.verdict == Verdict::Tle {
            longest = longest.max(test.wall_ms.min(wanted * result.time_factor));
        }
    }
    Ok(longest / result.time_factor)
}

/// Rounds up to a limit that a statement would give, in milliseconds.
fn round_up(millis: f64) -> u64 {
    [100, 250, 500, 1000, 1500]
        .into_iter()
        .find(|&limit| limit as f64 >= millis)
        .unwrap_or((millis / 1e3).ceil() as u64 * 1000)
}

#[cfg(test)]
mod tests {
    #[test]
    fn limits_are_round_and_never_lower() {
        assert_eq!(
            [0.4, 100.0, 101.0, 1400.0, 1501.0, 7200.0].map(super::round_up),
            [100, 100, 250, 1500, 2000, 8000]
        );
    }
}
