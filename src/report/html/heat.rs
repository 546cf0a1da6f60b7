//! Contestants by tests, for one problem.

use std::fmt::Write;
use std::ops::Range;

use super::card::short_name;
use super::percent;
use crate::base::verdict::Verdict;
use crate::contest::Standings;
use crate::grader::SubmissionResult;

/// Past this many tests, neighbours in a group share a column.
const MOST_COLUMNS: usize = 60;
/// The miniature shows this many evenly spaced rows at most.
const MINIATURE_ROWS: usize = 48;

pub(super) struct Heat<'a> {
    /// Each group's name and its number of columns.
    pub groups: Vec<(&'a str, usize)>,
    pub columns: Vec<Column>,
    /// Best first.
    pub lines: Vec<Line<'a>>,
}

pub(super) struct Column {
    pub name: String,
    tests: Range<usize>,
}

pub(super) struct Line<'a> {
    /// The place in the standings.
    pub row: usize,
    pub result: &'a SubmissionResult,
    /// For each column, the test that speaks for it, which is the first to fail, and its verdict.
    pub cells: Vec<(usize, Verdict)>,
}

impl<'a> Heat<'a> {
    pub fn new(standings: &'a Standings<'a>, problem: usize) -> Self {
        let results = standings
            .rows
            .iter()
            .enumerate()
            .filter_map(|(at, row)| Some((at, row.entries[problem].result()?)));
        let mut results: Vec<_> = results.collect();
        results.sort_by(|(_, a), (_, b)| b.score.cmp(&a.score));
        let (mut groups, mut columns) = (Vec::new(), Vec::new());
        if let Some((_, any)) = results.first() {
            let width = any.tests.len().div_ceil(MOST_COLUMNS);
            for group in any.groups.iter().filter(|group| !group.tests.is_empty()) {
                groups.push((group.name.as_str(), group.tests.len().div_ceil(width)));
                columns.extend(group.tests.clone().step_by(width).map(|start| {
                    let tests = start..group.tests.end.min(start + width);
                    let more = if tests.len() > 1 {
                        format!(" +{}", tests.len() - 1)
                    } else {
                        String::new()
                    };
                    Column {
                        name: format!("{}{more}", short_name(&any.tests[start])),
                        tests,
                    }
                }));
            }
        }
        let line = |(row, result): (usize, &'a SubmissionResult)| {
            let cell = |column: &Column| {
                let failed = column
                    .tests
                    .clone()
                    .find(|&test| result.tests[test].verdict.is_failure());
                let test = failed.unwrap_or(column.tests.start);
                (test, result.tests[test].verdict)
            };
            Line {
                row,
                result,
                cells: columns.iter().map(cell).collect(),
            }
        };
        Self {
            lines: results.into_iter().map(line).collect(),
            groups,
            columns,
        }
    }

    /// For each column, the percentage that passed among those who reached it.
    pub fn pass_rates(&self) -> Vec<Option<u32>> {
        let rate = |column: usize| {
            let verdicts = || self.lines.iter().map(|line| line.cells[column].1);
            let reached = verdicts()
                .filter(|verdict| ![Verdict::Skip, Verdict::Je].contains(verdict))
                .count();
            (reached > 0).then(|| {
                percent(
                    verdicts().filter(|verdict| *verdict == Verdict::Ac).count() as f64,
                    reached as f64,
                )
            })
        };
        (0..self.columns.len()).map(rate).collect()
    }

    pub fn miniature_rows(&self) -> usize {
        self.lines.len().min(MINIATURE_ROWS)
    }

    /// An SVG path for each verdict, where a cell is a unit square.
    pub fn miniature(&self) -> std::collections::BTreeMap<Verdict, String> {
        let mut paths = std::collections::BTreeMap::<_, String>::new();
        let rows = self.miniature_rows();
        for y in 0..rows {
            let mut x = 0;
            for run in self.lines[y * self.lines.len() / rows]
                .cells
                .chunk_by(|a, b| a.1 == b.1)
            {
                // Writing to a string cannot fail.
                let _ = write!(
                    paths.entry(run[0].1).or_default(),
                    "M{x} {y}h{}v1H{x}z",
                    run.len()
                );
                x += run.len();
            }
        }
        paths
    }
}
