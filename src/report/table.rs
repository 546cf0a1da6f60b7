//! The standings as rows and columns, for both kinds of spreadsheet.

use crate::base::printable;
use crate::base::score::Score;
use crate::contest::{ProblemEntry, Row, Standings};
use crate::grader::SubmissionResult;

const SUBMISSION_COLUMNS: [&str; 11] = [
    "Contestant",
    "Problem",
    "File",
    "Language",
    "Verdict",
    "Score",
    "Out of",
    "CPU ms",
    "Memory KiB",
    "First failure",
    "Compiler flags",
];

pub(super) enum Cell {
    Text(String),
    Number(f64),
}

pub(super) struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Cell {
    fn text(text: &str) -> Self {
        Self::Text(printable::line(text.as_bytes()))
    }

    fn points(score: &Score) -> Self {
        Self::Number(score.rounded(2))
    }

    /// An entry without a score is shown as text, so that no sum or mean counts it as a zero.
    fn score(entry: &ProblemEntry) -> Self {
        match entry.earned() {
            Some(score) => Self::points(score),
            None => Self::text(entry.verdict_or_status()),
        }
    }
}

/// One row for each contestant.
pub(super) fn standings(standings: &Standings<'_>) -> Table {
    let mut names = Vec::new();
    for problem in standings.problems {
        names.push(printable::line(problem.name.as_bytes()));
    }
    let mut header = Vec::from(["Rank", "Contestant", "Total"].map(String::from));
    header.extend_from_slice(&names);
    header.extend(names.iter().map(|name| format!("{name} verdict")));
    header.push("Notes".to_owned());
    let mut rows = Vec::new();
    for row in &standings.rows {
        rows.push(contestant_cells(standings, row));
    }
    Table { header, rows }
}

fn contestant_cells(standings: &Standings<'_>, row: &Row) -> Vec<Cell> {
    let total = if row.is_complete() {
        Cell::points(&row.points)
    } else {
        Cell::text(&row.total())
    };
    let mut cells = vec![
        Cell::Number(row.rank as f64),
        Cell::text(&row.contestant),
        total,
    ];
    for entry in &row.entries {
        cells.push(Cell::score(entry));
    }
    for entry in &row.entries {
        cells.push(Cell::text(entry.verdict_or_status()));
    }
    cells.push(Cell::text(&standings.notes_on(row).join(" | ")));
    cells
}

/// One row for each submission.
pub(super) fn submissions(standings: &Standings<'_>) -> Table {
    let mut rows = Vec::new();
    for row in &standings.rows {
        for entry in &row.entries {
            if let Some(result) = entry.result() {
                rows.push(submission_cells(&row.contestant, entry, result));
            }
        }
    }
    Table {
        header: SUBMISSION_COLUMNS.map(String::from).into(),
        rows,
    }
}

fn submission_cells(
    contestant: &str,
    entry: &ProblemEntry,
    result: &SubmissionResult,
) -> Vec<Cell> {
    let peak_memory_kib = result.tests.iter().map(|test| test.memory_kib).max();
    let first_failure = result.first_failure().map_or("", |(_, test)| &test.name);
    vec![
        Cell::text(contestant),
        Cell::text(&result.problem),
        Cell::text(&result.submission),
        Cell::text(&result.language),
        Cell::text(entry.verdict_or_status()),
        Cell::score(entry),
        Cell::points(&result.max_score),
        Cell::Number(result.slowest_ms()),
        Cell::Number(peak_memory_kib.unwrap_or(0) as f64),
        Cell::text(first_failure),
        Cell::text(&result.flags),
    ]
}
