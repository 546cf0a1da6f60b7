//! Runs programs on the stored tests until one fails them, trying first the tests that have stopped the most.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::error::Error;
use crate::grader::{Grader, Prepared, TestResult};
use crate::program::Program;
use crate::verdict::Verdict;

pub(super) struct Gauntlet<'a> {
    pub grader: &'a Grader<'a>,
    /// For each test, how many programs it has stopped and how large it is.
    records: Vec<(AtomicU32, u64)>,
}

impl<'a> Gauntlet<'a> {
    pub fn new(grader: &'a Grader<'a>) -> Self {
        let sizes = grader.tests.iter().map(|test| test.input.metadata().map_or(0, |about| about.len()));
        Self { grader, records: sizes.map(|size| (AtomicU32::new(0), size)).collect() }
    }

    /// A failure of `program` in `group`, or with none in any. The order decides which, but never whether.
    pub fn failure(&self, program: &Program, group: Option<usize>) -> Result<Option<TestResult>, Error> {
        let tests = self.grader.tests;
        let mut order: Vec<_> =
            (0..tests.len()).filter(|&test| group.is_none_or(|group| tests[test].group == group)).collect();
        order.sort_by_cached_key(|&test| (Reverse(self.records[test].0.load(Relaxed)), self.records[test].1));
        let prepared = Prepared::Program(program.clone());
        for test in order {
            let result = self.grader.run_test(&prepared, test);
            match result.verdict {
                Verdict::Ac => {}
                Verdict::Je => return Err(Error::new(format!("{}: {}", result.name, result.message))),
                _ => {
                    self.records[test].0.fetch_add(1, Relaxed);
                    return Ok(Some(result));
                }
            }
        }
        Ok(None)
    }
}
