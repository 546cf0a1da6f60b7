//! The groups with their tests, reshaped for formats that have fewer ways of scoring.

use std::collections::HashSet;

use super::exporter::Exporter;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::names;
use crate::problem::{SAMPLES, Scoring};
use crate::testdata::Test;

/// A group as an export writes it.
#[derive(Clone)]
pub(super) struct ExportedGroup<'a> {
    /// In ASCII, fit for a file name.
    pub name: String,
    pub points: Score,
    pub scoring: Scoring,
    /// The indices of earlier groups.
    pub needs: Vec<usize>,
    pub tests: Vec<&'a Test>,
}

impl ExportedGroup<'_> {
    pub fn is_samples(&self) -> bool {
        self.name == SAMPLES
    }

    /// What each test can earn.
    pub fn test_worth(&self) -> Score {
        if self.scoring == Scoring::Sum {
            &self.points / self.tests.len().max(1)
        } else {
            self.points.clone()
        }
    }

    /// For formats whose nearest thing to `all` is the lowest score.
    pub fn scoring_without_all(&self) -> Scoring {
        match self.scoring {
            Scoring::All => Scoring::Min,
            other => other,
        }
    }
}

/// The name starts with a number, so that every judge sorts the tests into the same order.
pub(super) fn test_name(test: &Test, index: usize, count: usize) -> String {
    let number = names::padded_number(index, count);
    let name = names::ascii(test.short_name(), "test");
    if name == number || name.starts_with(&format!("{number}-")) {
        name
    } else {
        format!("{number}-{name}")
    }
}

/// One for each of the problem's groups, in the same order.
pub(super) fn all<'a>(export: &Exporter<'a>) -> Vec<ExportedGroup<'a>> {
    let problem = export.problem;
    let mut taken = HashSet::new();
    let mut groups = Vec::new();
    for group in &problem.groups {
        let name = if group.is_samples() && problem.groups.len() == 1 {
            "main".to_owned()
        } else {
            names::ascii(&group.name, "group")
        };
        groups.push(ExportedGroup {
            name: names::unique(&name, &mut taken),
            points: group.points.clone(),
            scoring: group.scoring,
            needs: group.needs.clone(),
            tests: Vec::new(),
        });
    }
    for test in export.tests {
        groups[test.group].tests.push(test);
    }
    groups
}

/// As [`all`], but with `--pass-fail` the secret tests are one group that is won whole.
pub(super) fn scored<'a>(export: &Exporter<'a>) -> Vec<ExportedGroup<'a>> {
    let mut groups = all(export);
    if export.pass_fail {
        let secret = groups.split_off(usize::from(groups[0].is_samples()));
        groups.push(ExportedGroup {
            name: "main".into(),
            points: Score::whole(100),
            scoring: Scoring::All,
            needs: Vec::new(),
            tests: secret.into_iter().flat_map(|group| group.tests).collect(),
        });
    }
    groups
}

/// For formats without dependencies: each group gets copies of the tests that it needs.
pub(super) fn inline_needs(
    export: &mut Exporter<'_>,
    groups: &mut [ExportedGroup<'_>],
) -> Result<(), Diagnostic> {
    for index in 0..groups.len() {
        let needs = std::mem::take(&mut groups[index].needs);
        if needs.is_empty() {
            continue;
        }
        let ExportedGroup { name, scoring, .. } = &groups[index];
        if matches!(scoring, Scoring::Sum | Scoring::Max) {
            let needed = &groups[needs[0]].name;
            let what = format!(
                "that `{name}`, scored `{}`, needs `{needed}`",
                scoring.name()
            );
            return Err(export.refusal(&what, "score it `all`, or add --pass-fail"));
        }
        export.warn(format!(
            "`{name}` contains copies of the tests that it needs, because the format has no \
             dependencies"
        ));
        let mut tests = groups[index].tests.clone();
        for needed in needs {
            tests.extend_from_slice(&groups[needed].tests);
        }
        // The tests all lie in one slice, so their addresses give the problem's order.
        tests.sort_by_key(|test| std::ptr::from_ref(*test));
        tests.dedup_by_key(|test| std::ptr::from_ref(*test));
        groups[index].tests = tests;
    }
    Ok(())
}

/// `points` rounded to whole numbers that keep their rounded total.
pub(super) fn whole_points<'p>(
    export: &mut Exporter<'_>,
    points: impl IntoIterator<Item = &'p Score>,
) -> Vec<usize> {
    let mut whole = Vec::new();
    let mut exact_total = Score::zero();
    let mut rounded_total = 0;
    for points in points {
        if !points.0.is_integer() {
            export.warn(
                "points were rounded to whole numbers, as the format requires, \
                 so partial scores may differ",
            );
        }
        exact_total = &exact_total + points;
        let next_total = exact_total.rounded(0) as usize;
        whole.push(next_total - rounded_total);
        rounded_total = next_total;
    }
    whole
}

/// `points` as a YAML number.
pub(super) fn decimal_points(export: &mut Exporter<'_>, points: &Score) -> serde_json::Value {
    if !is_exact_decimal(points) {
        export.warn("points that are not exact decimals were rounded to six places");
    }
    serde_json::json!(points)
}

pub(super) fn is_exact_decimal(points: &Score) -> bool {
    !points.exact().contains('/')
}
