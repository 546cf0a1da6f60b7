//! The heat map of one problem, with a row for each contestant and a column for each test.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use super::display::{short_name, was_judged};
use crate::base::verdict::Verdict;
use crate::contest::Standings;
use crate::grader::SubmissionResult;

/// If there are more tests than this, neighbouring tests in a group share a column.
const MAX_COLUMNS: usize = 60;
/// The miniature shows at most this many rows, evenly spaced.
const MAX_MINIATURE_ROWS: usize = 48;

#[derive(Default)]
pub(super) struct HeatMap<'a> {
    /// Each group's name and its number of columns.
    pub groups: Vec<(&'a str, usize)>,
    pub columns: Vec<HeatMapColumn>,
    /// The best score comes first.
    pub rows: Vec<HeatMapRow<'a>>,
}

pub(super) struct HeatMapColumn {
    pub name: String,
    tests: Range<usize>,
}

pub(super) struct HeatMapRow<'a> {
    /// The index of the contestant's row in the standings.
    pub contestant: usize,
    pub result: &'a SubmissionResult,
    pub cells: Vec<HeatMapCell>,
}

/// A cell shows the first test of its column that failed, or else the column's first test.
pub(super) struct HeatMapCell {
    pub test: usize,
    pub verdict: Verdict,
}

impl<'a> HeatMap<'a> {
    pub fn new(standings: &'a Standings<'a>, problem: usize) -> Self {
        let mut results = Vec::new();
        for (contestant, row) in standings.rows.iter().enumerate() {
            if let Some(result) = row.entries[problem].result() {
                results.push((contestant, result));
            }
        }
        results.sort_by(|(_, a), (_, b)| b.score.cmp(&a.score));
        let mut map = Self::default();
        // All results list the same tests, so any of them gives the columns.
        if let Some((_, result)) = results.first() {
            map.add_columns(result);
        }
        for (contestant, result) in results {
            let cells = map.columns.iter().map(|column| column.cell(result));
            map.rows.push(HeatMapRow {
                contestant,
                result,
                cells: cells.collect(),
            });
        }
        map
    }

    fn add_columns(&mut self, result: &'a SubmissionResult) {
        let tests_per_column = result.tests.len().div_ceil(MAX_COLUMNS);
        for group in &result.groups {
            if group.tests.is_empty() {
                continue;
            }
            let column_count = group.tests.len().div_ceil(tests_per_column);
            self.groups.push((&group.name, column_count));
            for start in group.tests.clone().step_by(tests_per_column) {
                let end = group.tests.end.min(start + tests_per_column);
                self.columns.push(HeatMapColumn::new(result, start..end));
            }
        }
    }

    /// For each column, how many contestants failed one of its tests.
    pub fn failure_counts(&self) -> Vec<usize> {
        let has_failed = |verdict: Verdict| verdict.is_failure() && was_judged(verdict);
        let count = |column: usize| {
            self.rows
                .iter()
                .filter(|row| has_failed(row.cells[column].verdict))
                .count()
        };
        (0..self.columns.len()).map(count).collect()
    }

    pub fn has_shared_columns(&self) -> bool {
        self.columns.iter().any(|column| column.tests.len() > 1)
    }

    pub fn miniature_height(&self) -> usize {
        self.rows.len().min(MAX_MINIATURE_ROWS)
    }

    /// Returns an SVG path for each verdict, in which each cell is a unit square.
    pub fn miniature_paths(&self) -> BTreeMap<Verdict, String> {
        let mut paths: BTreeMap<Verdict, String> = BTreeMap::new();
        let height = self.miniature_height();
        for y in 0..height {
            let row = &self.rows[y * self.rows.len() / height];
            let mut x = 0;
            for run in row.cells.chunk_by(|a, b| a.verdict == b.verdict) {
                let path = paths.entry(run[0].verdict).or_default();
                // Writing to a string cannot fail.
                let _ = write!(path, "M{x} {y}h{}v1H{x}z", run.len());
                x += run.len();
            }
        }
        paths
    }
}

impl HeatMapColumn {
    fn new(result: &SubmissionResult, tests: Range<usize>) -> Self {
        let mut name = short_name(&result.tests[tests.start]).to_owned();
        if tests.len() > 1 {
            name += &format!(" +{}", tests.len() - 1);
        }
        Self { name, tests }
    }

    fn cell(&self, result: &SubmissionResult) -> HeatMapCell {
        let mut tests = self.tests.clone();
        let failed = tests.find(|&test| result.tests[test].verdict.is_failure());
        let test = failed.unwrap_or(self.tests.start);
        HeatMapCell {
            test,
            verdict: result.tests[test].verdict,
        }
    }
}
