//! The standings as rows and columns, for both kinds of spreadsheet.

use super::Style;
use crate::base::printable;
use crate::base::score::Score;
use crate::contest::{ProblemEntry, Row, Standings};
use crate::grader::SubmissionResult;

const SUBMISSION_COLUMNS: [(&str, &str); 11] = [
    ("Contestant", "选手"),
    ("Problem", "题目"),
    ("File", "文件"),
    ("Language", "语言"),
    ("Verdict", "结果"),
    ("Score", "得分"),
    ("Out of", "满分"),
    ("CPU ms", "CPU 毫秒"),
    ("Memory KiB", "内存 KiB"),
    ("First failure", "第一个未通过的测试点"),
    ("Compiler flags", "编译选项"),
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
    fn score(entry: &ProblemEntry, style: Style) -> Self {
        match entry.earned() {
            Some(score) => Self::points(score),
            None => Self::text(style.status(entry.verdict_or_status())),
        }
    }
}

/// One row for each contestant.
pub(super) fn standings(standings: &Standings<'_>, style: Style) -> Table {
    let mut names = Vec::new();
    for problem in standings.problems {
        names.push(printable::line(problem.name.as_bytes()));
    }
    let mut header = Vec::from(
        style
            .locale
            .pick(["Rank", "Contestant", "Total"], ["名次", "选手", "总分"])
            .map(String::from),
    );
    header.extend_from_slice(&names);
    header.extend(
        names
            .iter()
            .map(|name| format!("{name} {}", style.say("verdict", "结果"))),
    );
    header.push(style.say("Notes", "备注").to_owned());
    let has_ids = standings.rows.iter().any(|row| row.identity.id.is_some());
    if has_ids {
        header.push(style.say("ID", "学号").to_owned());
    }
    let mut rows = Vec::new();
    for row in &standings.rows {
        let mut cells = contestant_cells(standings, row, style);
        if has_ids {
            cells.push(Cell::text(row.identity.id.as_deref().unwrap_or_default()));
        }
        rows.push(cells);
    }
    Table { header, rows }
}

fn contestant_cells(standings: &Standings<'_>, row: &Row, style: Style) -> Vec<Cell> {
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
        cells.push(Cell::score(entry, style));
    }
    for entry in &row.entries {
        cells.push(Cell::text(style.status(entry.verdict_or_status())));
    }
    let notes = [
        standings.remarks_on(row, style.locale),
        standings.notes_on(row),
    ]
    .concat();
    cells.push(Cell::text(&notes.join(" | ")));
    cells
}

/// One row for each submission.
pub(super) fn submissions(standings: &Standings<'_>, style: Style) -> Table {
    let mut rows = Vec::new();
    for row in &standings.rows {
        for entry in &row.entries {
            if let Some(result) = entry.result() {
                rows.push(submission_cells(&row.contestant, entry, result, style));
            }
        }
    }
    Table {
        header: SUBMISSION_COLUMNS
            .map(|(english, chinese)| style.say(english, chinese).to_owned())
            .into(),
        rows,
    }
}

fn submission_cells(
    contestant: &str,
    entry: &ProblemEntry,
    result: &SubmissionResult,
    style: Style,
) -> Vec<Cell> {
    let peak_memory_kib = result.tests.iter().map(|test| test.memory_kib).max();
    let first_failure = result.first_failure().map_or("", |(_, test)| &test.name);
    vec![
        Cell::text(contestant),
        Cell::text(&result.problem),
        Cell::text(&result.submission),
        Cell::text(&result.language),
        Cell::text(entry.verdict_or_status()),
        Cell::score(entry, style),
        Cell::points(&result.max_score),
        Cell::Number(result.slowest_ms()),
        Cell::Number(peak_memory_kib.unwrap_or(0) as f64),
        Cell::text(first_failure),
        Cell::text(&result.flags),
    ]
}
