//! Runs programs on the stored tests until they fail one.
//!
//! The tests that have stopped the most programs run first. The order decides which test a program
//! fails, but never whether it fails.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::grader::{Grader, Prepared, TestResult};
use crate::program::Program;
use crate::stress::Climb;

pub(super) enum RunResult {
    Failed(Box<TestResult>),
    Passed(PassedTests),
    OutOfTime,
}

/// The CPU time, in milliseconds, on each test that a program has passed.
pub(super) type PassedTests = HashMap<usize, f64>;

pub(super) struct TestRunner<'a> {
    pub grader: &'a Grader<'a>,
    pub deadline: Instant,
    stats: Vec<TestStats>,
}

struct TestStats {
    programs_stopped: AtomicU32,
    input_size: u64,
}

impl<'a> TestRunner<'a> {
    pub fn new(grader: &'a Grader<'a>, deadline: Instant) -> Self {
        let stats = grader.tests.iter().map(|test| TestStats {
            programs_stopped: AtomicU32::new(0),
            input_size: test.input.metadata().map_or(0, |metadata| metadata.len()),
        });
        Self {
            grader,
            deadline,
            stats: stats.collect(),
        }
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Runs the tests of `group`, or all tests if there is none. The log calls the program `name`.
    pub fn run(
        &self,
        name: &str,
        program: &Program,
        group: Option<usize>,
    ) -> Result<RunResult, Error> {
        self.resume(name, program, group, &mut PassedTests::new(), self.deadline)
    }

    /// Works as [`Self::run`] does, but stops at `until`. It skips the tests in `passed` and adds
    /// to them, so that a later call can continue.
    pub fn resume(
        &self,
        name: &str,
        program: &Program,
        group: Option<usize>,
        passed: &mut PassedTests,
        until: Instant,
    ) -> Result<RunResult, Error> {
        let tests = self.grader.tests;
        let mut order: Vec<_> = (0..tests.len())
            .filter(|test| !passed.contains_key(test))
            .collect();
        if let Some(group) = group {
            order.retain(|&test| tests[test].group == group);
        }
        order.sort_by_cached_key(|&test| {
            let stats = &self.stats[test];
            (
                Reverse(stats.programs_stopped.load(Relaxed)),
                stats.input_size,
            )
        });
        let prepared = Prepared::Program(program.clone());
        for test in order {
            if Instant::now() >= until {
                return Ok(RunResult::OutOfTime);
            }
            let result = self.grader.run_test(name, &prepared, test);
            if result.verdict == Verdict::Je {
                return Err(Error::new(format!("{}: {}", result.name, result.message())));
            }
            if result.verdict != Verdict::Ac {
                self.stats[test].programs_stopped.fetch_add(1, Relaxed);
                return Ok(RunResult::Failed(Box::new(result)));
            }
            passed.insert(test, result.cpu_ms);
        }
        Ok(RunResult::Passed(std::mem::take(passed)))
    }

    /// Returns a climb that starts from the secret tests on which `program` was slowest.
    pub fn climb_from(&self, program: &Program, passed: &PassedTests) -> Result<Climb, Error> {
        let grader = self.grader;
        let mut slowest: Vec<_> = passed.iter().collect();
        slowest.retain(|(test, _)| !grader.problem.groups[grader.tests[**test].group].is_samples());
        slowest.sort_by(|a, b| b.1.total_cmp(a.1).then(a.0.cmp(b.0)));
        let mut climb = Climb::default();
        for (&index, cpu_ms) in slowest.into_iter().take(Climb::INPUTS_KEPT) {
            let test = &grader.tests[index];
            let limit = grader.judge.time_limit(program, test.group);
            climb.offer_test(test, cpu_ms / 1e3 / limit.as_secs_f64())?;
        }
        Ok(climb)
    }
}
