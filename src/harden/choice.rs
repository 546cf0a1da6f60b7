//! Picks the few new tests that are worth keeping, and checks them against the declared verdicts.

use std::cmp::Reverse;

use super::finder::TestFinder;
use super::survivor::Survivor;
use super::{Regression, solutions};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::grader::CaseJudge;
use crate::problem::Solution;
use crate::stress::{Counterexample, Oracle, RunOutcome};

/// Afterwards, each survivor's `stopped_by` refers to the tests that are returned.
pub(super) fn choose(
    finder: &TestFinder<'_>,
    survivors: &mut [Survivor],
) -> Result<Vec<Counterexample>, Failure> {
    finder.context.progress.send(Event::Stage {
        label: "Choosing tests",
        total: 0,
    });
    finder.run_new_tests(survivors, |_| true)?;
    let tests = &finder.new_tests;
    let lengths: Vec<_> = tests.iter().map(|test| test.example.input.len()).collect();
    let stopped_by = survivors.iter().map(|survivor| &survivor.stopped_by[..]);
    let chosen = cover(stopped_by.collect(), &lengths);
    for survivor in survivors {
        survivor.stopped_by = chosen
            .iter()
            .map(|&test| survivor.stopped_by[test])
            .collect();
    }
    let examples = chosen.iter().map(|&test| tests[test].example.clone());
    Ok(examples.collect())
}

/// Finds a set cover greedily. Each step takes the test that stops the most of the survivors that
/// are `left`, and among equals the shortest.
fn cover(mut left: Vec<&[bool]>, lengths: &[usize]) -> Vec<usize> {
    let mut chosen = Vec::new();
    loop {
        let useful = (0..lengths.len()).filter(|&test| count_stopped(&left, test) > 0);
        let best = useful.min_by_key(|&test| (Reverse(count_stopped(&left, test)), lengths[test]));
        let Some(best) = best else {
            return chosen;
        };
        left.retain(|stopped_by| !stopped_by[best]);
        chosen.push(best);
    }
}

fn count_stopped(survivors: &[&[bool]], test: usize) -> usize {
    survivors
        .iter()
        .filter(|stopped_by| stopped_by[test])
        .count()
}

pub(super) fn regressions(
    judge: &CaseJudge<'_>,
    oracle: &Oracle<'_>,
    tests: &[Counterexample],
) -> Result<Vec<Regression>, Failure> {
    let by_solution =
        parallel::try_map(&judge.problem.solutions, judge.context.jobs, |solution| {
            regressions_of(solution, judge, oracle, tests)
        })?;
    Ok(by_solution.into_iter().flatten().collect())
}

fn regressions_of(
    solution: &Solution,
    judge: &CaseJudge<'_>,
    oracle: &Oracle<'_>,
    tests: &[Counterexample],
) -> Result<Vec<Regression>, Failure> {
    let problem = judge.problem;
    let mut must_pass: Vec<_> = tests.iter().enumerate().collect();
    must_pass.retain(|(_, test)| {
        let group = &problem.groups[test.group];
        solution.expected.of_group(&group.name) == Some(&[Verdict::Ac])
    });
    if must_pass.is_empty() {
        return Ok(Vec::new());
    }
    let Some(program) = solutions::build(judge, solution)? else {
        return Ok(Vec::new());
    };
    let mut regressions = Vec::new();
    for (index, test) in must_pass {
        if let RunOutcome::Failed(example) = oracle.judge(&program, &test.to_input())? {
            regressions.push(Regression {
                solution: problem.relative(&solution.path),
                test: index,
                verdict: example.result.verdict,
            });
        }
    }
    Ok(regressions)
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
