//! What one test is worth. Points from a checker mean something only as a share of this.

use crate::base::score::Score;
use crate::checker::Protocol;
use crate::problem::{Compare, Group, Problem, Scores, Scoring, Worth};
use crate::testdata::Test;

/// The points of one test of each group.
pub(crate) struct TestWorths(Vec<Score>);

impl TestWorths {
    /// `counts` has the number of tests of each group.
    pub fn of_counts(problem: &Problem, counts: &[usize]) -> Self {
        let groups = problem.groups.iter().zip(counts);
        let worths = groups.map(|(group, &count)| test_worth(group, count));
        Self(worths.collect())
    }

    pub(super) fn of_tests(problem: &Problem, tests: &[Test]) -> Self {
        Self::of_counts(problem, &tests_per_group(problem, tests))
    }

    pub fn of_group(&self, group: usize) -> &Score {
        &self.0[group]
    }
}

pub(crate) fn tests_per_group(problem: &Problem, tests: &[Test]) -> Vec<usize> {
    let mut counts = vec![0; problem.groups.len()];
    for test in tests {
        counts[test.group] += 1;
    }
    counts
}

/// The points of one test of `group`, if it has `count` tests.
pub(crate) fn test_worth(group: &Group, count: usize) -> Score {
    if divides_points(group) {
        &group.points / count.max(1)
    } else {
        group.points.clone()
    }
}

pub(super) fn divides_points(group: &Group) -> bool {
    group.scoring == Scoring::Sum && group.rules.worth == Worth::Equal
}

/// Whether a verdict in `group` can depend on how many tests the group has.
pub(crate) fn test_count_matters(problem: &Problem, group: usize) -> bool {
    let checker = match problem.compare_of(group) {
        Compare::Program(checker) => Some(checker),
        Compare::Builtin(_) => None,
    };
    let mut programs = checker.into_iter().chain(problem.task.interactor());
    let can_award_points = programs.any(|program| match program.protocol {
        Protocol::Kattis | Protocol::Lemon => true,
        Protocol::Testlib => program.scores == Scores::Points,
    });
    can_award_points && divides_points(&problem.groups[group])
}
