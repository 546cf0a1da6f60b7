//! Groups with their tests, reshaped for formats that have less to say about scoring.

use super::super::bundle;
use super::Export;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::problem::{SAMPLES, Scoring};
use crate::testdata::Test;

#[derive(Clone)]
pub(super) struct Set<'a> {
    /// In ASCII, fit for a file name.
    pub name: String,
    pub points: Score,
    pub scoring: Scoring,
    /// Places of earlier sets.
    pub needs: Vec<usize>,
    pub tests: Vec<&'a Test>,
}

impl Set<'_> {
    pub fn is_samples(&self) -> bool {
        self.name == SAMPLES
    }

    /// What each test can earn.
    pub fn worth(&self) -> Score {
        if self.scoring == Scoring::Sum {
            &self.points / self.tests.len().max(1)
        } else {
            self.points.clone()
        }
    }
}

pub(super) fn ascii_name(name: &str, otherwise: &str) -> String {
    let name = bundle::tidy_name(name, |c| c.is_ascii_alphanumeric()).replace('.', "_");
    if name.is_empty() {
        otherwise.to_owned()
    } else {
        name
    }
}

/// Numbered, so that it sorts rightly under any rule.
pub(super) fn test_name(test: &Test, index: usize, count: usize) -> String {
    let (number, name) = (
        bundle::padded(index, count),
        ascii_name(test.short_name(), "test"),
    );
    if name == number || name.starts_with(&format!("{number}-")) {
        name
    } else {
        format!("{number}-{name}")
    }
}

impl<'a> Export<'a> {
    /// One for each group, in the same places.
    pub(super) fn sets(&self) -> Vec<Set<'a>> {
        let mut taken = std::collections::HashSet::new();
        let only_group = self.problem.groups.len() == 1;
        let mut sets: Vec<Set<'a>> = Vec::new();
        for group in &self.problem.groups {
            let name = if group.is_samples() && only_group {
                "main".to_owned()
            } else {
                ascii_name(&group.name, "group")
            };
            let (points, needs) = (group.points.clone(), group.needs.clone());
            sets.push(Set {
                name: crate::package::read::subtask::unique(&name, &mut taken),
                points,
                scoring: group.scoring,
                needs,
                tests: vec![],
            });
        }
        self.tests
            .iter()
            .for_each(|test| sets[test.group].tests.push(test));
        sets
    }

    /// As [`Self::sets`], but with `--pass-fail` the secret tests are one set that is won whole.
    pub(super) fn scored_sets(&self) -> Vec<Set<'a>> {
        let mut sets = self.sets();
        if self.pass_fail {
            let secret = sets.split_off(usize::from(sets[0].is_samples()));
            let tests = secret.into_iter().flat_map(|set| set.tests).collect();
            sets.push(Set {
                name: "main".into(),
                points: Score::whole(100),
                scoring: Scoring::All,
                needs: vec![],
                tests,
            });
        }
        sets
    }

    /// For formats without dependencies: a set takes in the tests of those that it needs.
    pub(super) fn inline_needs(&mut self, sets: &mut [Set<'a>]) -> Result<(), Diagnostic> {
        for place in 0..sets.len() {
            let needs = std::mem::take(&mut sets[place].needs);
            let Some(&first) = needs.first() else {
                continue;
            };
            let (name, scoring) = (sets[place].name.clone(), sets[place].scoring);
            let what = format!(
                "that `{name}`, scored `{}`, needs `{}`",
                scoring.name(),
                sets[first].name
            );
            self.refuse_if(
                matches!(scoring, Scoring::Sum | Scoring::Max),
                &what,
                "score it `all`, or add --pass-fail",
            )?;
            let mut tests: Vec<&Test> = needs
                .iter()
                .chain([&place])
                .flat_map(|&own| sets[own].tests.clone())
                .collect();
            tests.sort_by_key(|test| std::ptr::from_ref(*test));
            tests.dedup_by_key(|test| std::ptr::from_ref(*test));
            sets[place].tests = tests;
            self.warn(format!(
                "`{name}` holds copies of the tests that it needs, since the format has no dependencies"
            ));
        }
        Ok(())
    }

    /// `points` rounded to whole numbers that keep their rounded total.
    pub(super) fn whole_points(&mut self, points: &[Score]) -> Vec<usize> {
        let (mut total, mut given) = (Score::zero(), 0);
        let round = |points: &Score| {
            total = &total + points;
            let before = std::mem::replace(&mut given, total.rounded(0) as usize);
            given - before
        };
        let whole: Vec<usize> = points.iter().map(round).collect();
        if points.iter().any(|points| !points.0.is_integer()) {
            self.warn("points were rounded to whole numbers, as the format demands, so partial scores may differ");
        }
        whole
    }

    /// `points` as a YAML number.
    pub(super) fn decimal_points(&mut self, points: &Score) -> serde_json::Value {
        if points.exact().contains('/') {
            self.warn("points that are no exact decimal were rounded to six places");
        }
        serde_json::json!(points)
    }
}
