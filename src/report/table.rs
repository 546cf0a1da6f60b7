//! The standings as rows and columns, for both kinds of spreadsheet.

use crate::base::printable;
use crate::base::score::Score;
use crate::contest::{ProblemEntry, Row, Standings};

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

    /// A word where there is no score, so that no sum or mean counts it as a zero.
    fn score(entry: &ProblemEntry) -> Self {
        entry
            .earned()
            .map_or_else(|| Self::text(entry.verdict_or_status()), Self::points)
    }
}

/// One row for each contestant.
pub(super) fn standings(standings: &Standings<'_>) -> Table {
    let names = || {
        standings
            .problems
            .iter()
            .map(|problem| printable::line(problem.name.as_bytes()))
    };
    let mut header = Vec::from(["Rank", "Contestant", "Total"].map(String::from));
    header.extend(
        names()
            .chain(names().map(|name| name + " verdict"))
            .chain(["Notes".to_owned()]),
    );
    let row = |row: &Row| {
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
        cells.extend(row.entries.iter().map(Cell::score));
        cells.extend(
            row.entries
                .iter()
                .map(|entry| Cell::text(entry.verdict_or_status())),
        );
        cells.push(Cell::text(&standings.notes_on(row).join(" | ")));
        cells
    };
    Table {
        header,
        rows: standings.rows.iter().map(row).collect(),
    }
}

/// One row for each submission.
pub(super) fn submissions(standings: &Standings<'_>) -> Table {
    let header = [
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
    ];
    let mut rows = Vec::new();
    for row in &standings.rows {
        for (entry, result) in row
            .entries
            .iter()
            .filter_map(|entry| Some((entry, entry.result()?)))
        {
            let words = [
                &row.contestant,
                &result.problem,
                &result.submission,
                &result.language,
                entry.verdict_or_status(),
            ];
            let mut cells = Vec::from(words.map(Cell::text));
            cells.extend([
                Cell::score(entry),
                Cell::points(&result.max_score),
                Cell::Number(result.slowest_ms()),
                Cell::Number(
                    result
                        .tests
                        .iter()
                        .map(|test| test.memory_kib)
                        .max()
                        .unwrap_or(0) as f64,
                ),
                Cell::text(result.first_failure().map_or("", |(_, test)| &test.name)),
            ]);
            rows.push(cells);
        }
    }
    Table {
        header: header.map(String::from).into(),
        rows,
    }
}
