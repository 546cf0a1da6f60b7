//! Whether the time limit parts the fast solutions from the slow ones with room to spare.

use std::time::Duration;

use super::{Audit, Level, SolutionCheck};
use crate::base::units::show_time;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, Options, SubmissionResult};
use crate::problem::Overrides;

/// A limit should be this many times the slowest accepted run, and the too-slow runs this many times the limit.
const ROOM_ABOVE_ACCEPTED: f64 = 2.0;
const ROOM_BELOW_TOO_SLOW: f64 = 1.2;

pub(super) fn suggest(grader: &Grader<'_>, audit: &mut Audit) {
    let mut warnings = Vec::new();
    let mut slowest: Option<(f64, String)> = None;
    for SolutionCheck {
        submission, result, ..
    } in audit
        .solutions
        .iter()
        .filter(|check| check.ok && check.work.source().is_some())
    {
        let declared = grader
            .problem
            .solutions
            .iter()
            .find(|solution| grader.problem.relative(&solution.path) == *submission);
        let must_pass = |group: &str| {
            declared.and_then(|solution| solution.expected.of_group(group)) == Some(&[Verdict::Ac])
        };
        let runs = result.tests.iter().zip(grader.tests).filter(|(run, test)| {
            run.verdict == Verdict::Ac && must_pass(&grader.problem.groups[test.group].name)
        });
        let Some((run, test)) = runs.max_by(|a, b| a.0.cpu_ms.total_cmp(&b.0.cpu_ms)) else {
            continue;
        };
        let (millis, limit) = (
            run.cpu_ms / result.time_factor,
            grader.problem.limits_of(test.group).time,
        );
        if 2.0 * millis > limit.as_secs_f64() * 1e3 {
            let allowed = show_time(limit.mul_f64(result.time_factor));
            warnings.push(format!(
                "{submission} takes {:.0}ms on {}, over half the time limit of {allowed}",
                run.cpu_ms, run.name
            ));
        }
        if slowest.as_ref().is_none_or(|(most, _)| millis > *most) {
            slowest = Some((millis, submission.clone()));
        }
    }
    warnings
        .into_iter()
        .for_each(|warning| audit.find(Level::Warning, warning));
    let Some((accepted, name)) = slowest else {
        return;
    };

    let limit = round_up(accepted * ROOM_ABOVE_ACCEPTED);
    let wanted = limit as f64 * ROOM_BELOW_TOO_SLOW;
    let too_slow = audit
        .solutions
        .iter()
        .filter(|check| check.ok && check.verdict == Verdict::Tle);
    let fastest = too_slow
        .map(|check| (at_least(grader, check, wanted), &check.submission))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let mut basis = format!("the slowest run that must pass, by {name}, takes {accepted:.0}ms");
    if let Some((millis, name)) = fastest {
        basis += &format!("; the fastest too-slow, {name}, takes at least {millis:.0}ms");
        if millis < wanted {
            return audit.find(
                Level::Warning,
                format!("no time limit parts the solutions safely: {basis}; make the tests larger"),
            );
        }
    }
    audit.suggested_time_limit_ms = Some(limit);
    audit.find(
        Level::Note,
        format!(
            "suggested time limit: {} ({basis})",
            show_time(Duration::from_millis(limit))
        ),
    );
}

/// How long a too-slow solution takes. It was killed early, so where that leaves doubt it runs again for longer.
fn at_least(grader: &Grader<'_>, check: &SolutionCheck, wanted: f64) -> f64 {
    let longest = |result: &SubmissionResult| {
        let stopped = result
            .tests
            .iter()
            .filter(|test| test.verdict == Verdict::Tle)
            .map(|test| test.wall_ms.min(wanted * result.time_factor));
        stopped.fold(result.slowest_ms(), f64::max) / result.time_factor
    };
    if check.result.slowest_ms() / check.result.time_factor >= wanted {
        return check.result.slowest_ms() / check.result.time_factor;
    }
    let mut patient = grader.problem.clone();
    patient.apply(&Overrides {
        time: Some(Duration::from_secs_f64(wanted / 1e3)),
        ..Overrides::default()
    });
    longest(
        &Grader::new(grader.context, &patient, grader.tests).grade(&check.work, Options::default()),
    )
}

/// The next limit that a statement would give, in milliseconds.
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
