//! Tracks, while tests run in any order, which of the later ones can no longer count.
//!
//! It may let a test run that turns out not to count, but never holds back one that does.

use super::{Options, TestResult, scoring, total};
use crate::problem::{Accept, Dependency, Problem};

/// Each list has an entry for each group.
pub(super) struct Reach {
    /// The group is sure not to pass.
    failed: Vec<bool>,
    /// The group is sure to cap the groups that scale by it at nothing.
    gives_zero_cap: Vec<bool>,
    /// No further test can change the group's result.
    decided: Vec<bool>,
    /// The group comes after a stop in the problem's total.
    cut_off: Vec<bool>,
}

impl Reach {
    pub fn new(problem: &Problem) -> Self {
        let none = vec![false; problem.groups.len()];
        Self {
            failed: none.clone(),
            gives_zero_cap: none.clone(),
            decided: none.clone(),
            cut_off: none,
        }
    }

    /// Whether the next test of `group` should run. If the group's needs have failed, this also
    /// marks the group as failed.
    pub fn reaches(&mut self, problem: &Problem, group: usize, options: &Options<'_>) -> bool {
        let own = &problem.groups[group];
        let blocking = match own.rules.dependency {
            Dependency::Pass => &self.failed,
            Dependency::Scale | Dependency::Lemon => &self.gives_zero_cap,
        };
        let need_failed = own.needs.iter().any(|&needed| blocking[needed]);
        self.failed[group] |= need_failed;
        self.gives_zero_cap[group] |= need_failed;
        let is_blocked = (need_failed || self.cut_off[group]) && !options.every_group;
        options.all || !(self.decided[group] || is_blocked)
    }

    pub fn add(&mut self, problem: &Problem, group: usize, result: &TestResult) {
        if !result.verdict.is_failure() {
            return;
        }
        let own = &problem.groups[group];
        self.decided[group] |= scoring::decides_result(own, result);
        // After a stop at an earlier test that is still running, this one would not count.
        self.gives_zero_cap[group] |= result.share.is_zero() && !own.rules.stop;
        if own.rules.accept != Accept::All || self.failed[group] {
            return;
        }
        self.failed[group] = true;
        if let Some(total) = &problem.total {
            total::mark_cut_off(total, &self.failed, &mut self.cut_off);
        }
    }
}
