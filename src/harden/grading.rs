//! Runs programs on the stored tests until one fails them, trying first the tests that have stopped the most.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, Prepared, TestResult};
use crate::program::Program;

pub(super) enum Showing {
    Failed(TestResult),
    Passed,
    OutOfTime,
}

pub(super) struct Gauntlet<'a> {
    pub grader: &'a Grader<'a>,
    deadline: Instant,
    /// For each test, how many programs it has stopped and how large it is.
    records: Vec<(AtomicU32, u64)>,
}

impl<'a> Gauntlet<'a> {
    pub fn new(grader: &'a Grader<'a>, deadline: Instant) -> Self {
        let sizes = grader
            .tests
            .iter()
            .map(|test| test.input.metadata().map_or(0, |about| about.len()));
        Self {
            grader,
            deadline,
            records: sizes.map(|size| (AtomicU32::new(0), size)).collect(),
        }
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Runs the tests of `group`, or with none all. The order decides which one fails it, but never whether one does.
    pub fn run(&self, program: &Program, group: Option<usize>) -> Result<Showing, Error> {
        self.resume(program, group, &mut HashSet::new(), self.deadline)
    }

    /// As [`Self::run`], leaving out the tests in `passed` and adding to them, so that it can stop at `until`.
    pub fn resume(
        &self,
        program: &Program,
        group: Option<usize>,
        passed: &mut HashSet<usize>,
        until: Instant,
    ) -> Result<Showing, Error> {
        let tests = self.grader.tests;
        let mut order: Vec<_> = (0..tests.len())
            .filter(|&test| group.is_none_or(|group| tests[test].group == group))
            .collect();
        order.retain(|test| !passed.contains(test));
        order.sort_by_cached_key(|&test| {
            (
                Reverse(self.records[test].0.load(Relaxed)),
                self.records[test].1,
            )
        });
        let prepared = Prepared::Program(program.clone());
        for test in order {
            if Instant::now() >= until {
                return Ok(Showing::OutOfTime);
            }
            let result = self.grader.run_test(&prepared, test);
            match result.verdict {
                Verdict::Ac => passed.extend([test]),
                Verdict::Je => {
                    return Err(Error::new(format!("{}: {}", result.name, result.message)));
                }
                _ => {
                    self.records[test].0.fetch_add(1, Relaxed);
                    return Ok(Showing::Failed(result));
                }
            }
        }
        Ok(Showing::Passed)
    }
}
