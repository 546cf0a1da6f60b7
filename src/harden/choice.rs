//! Picks the few new tests that are worth keeping, and checks them against the declared verdicts.

use std::cmp::Reverse;

use super::hunt::{Hunter, Survivor};
use super::{Upset, suspects};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::problem::Solution;
use crate::stress::{Finding, Referee};

/// Leaves each survivor's `stopped_by` speaking of the tests that are returned.
pub(super) fn choose(
    hunter: &Hunter<'_>,
    survivors: &mut [Survivor],
) -> Result<Vec<Finding>, Failure> {
    hunter.referee.tools.context.progress.send(Event::Stage {
        label: "Choosing tests",
        total: 0,
    });
    hunter.meet_found(survivors, |_| true)?;
    let lengths: Vec<_> = hunter
        .found
        .iter()
        .map(|(finding, _)| finding.input.len())
        .collect();
    let chosen = cover(
        survivors
            .iter()
            .map(|survivor| &survivor.stopped_by[..])
            .collect(),
        &lengths,
    );
    for survivor in survivors {
        survivor.stopped_by = chosen
            .iter()
            .map(|&test| survivor.stopped_by[test])
            .collect();
    }
    Ok(chosen
        .into_iter()
        .map(|test| hunter.found[test].0.clone())
        .collect())
}

/// Takes the test that stops the most of those left, the shortest among equals, until none stops any.
fn cover(mut left: Vec<&[bool]>, lengths: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    loop {
        let stopped = |test: usize| left.iter().filter(|stopped_by| stopped_by[test]).count();
        let useful = (0..lengths.len()).filter(|&test| stopped(test) > 0);
        let Some(best) = useful.min_by_key(|&test| (Reverse(stopped(test)), lengths[test])) else {
            return chosen;
        };
        left.retain(|stopped_by| !stopped_by[best]);
        chosen.push(best);
    }
}

pub(super) fn upsets(referee: &Referee<'_>, tests: &[Finding]) -> Result<Vec<Upset>, Failure> {
    let problem = referee.tools.problem;
    let of_solution = |solution: &Solution| -> Result<_, Failure> {
        let must_pass = |test: &Finding| {
            solution.expected.of_group(&problem.groups[test.group].name) == Some(&[Verdict::Ac])
        };
        let mut upsets = Vec::new();
        if tests.iter().any(must_pass)
            && let Some(program) = suspects::build(&referee.grader, solution)?
        {
            for (test, finding) in tests.iter().enumerate().filter(|(_, test)| must_pass(test)) {
                let verdict = referee
                    .failure(&program, &finding.trial())?
                    .map(|failure| failure.result.verdict);
                upsets.extend(verdict.map(|verdict| Upset {
                    solution: problem.relative(&solution.path),
                    test,
                    verdict,
                }));
            }
        }
        Ok(upsets)
    };
    Ok(
        parallel::try_map(&problem.solutions, referee.tools.context.jobs, of_solution)?
            .into_iter()
            .flatten()
            .collect(),
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_test_that_stops_nothing_new_is_left_out() {
        let stopped_by: [&[bool]; 4] = [
            &[true, true, false, false],
            &[false, true, false, false],
            &[false, false, true, true],
            &[false; 4],
        ];
        assert_eq!(super::cover(stopped_by.into(), &[1, 9, 5, 3]), [1, 3]);
    }
}
