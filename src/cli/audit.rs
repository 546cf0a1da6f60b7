//! What `validate` found in one problem, as the terminal shows it.

use super::style::{self, Table, paint};
use super::terminal;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::problem::Problem;
use crate::validate::{Audit, Finding, Level, SolutionCheck};

const BAR_WIDTH: u64 = 30;

pub(super) fn show(problem: &Problem, audit: &Audit) -> String {
    let name = paint(style::BOLD, &problem.name);
    let mut parts = vec![format!(
        "{name}: {} in {}",
        counted(audit.tests, "test"),
        counted(problem.groups.len(), "group")
    )];
    if !audit.solutions.is_empty() {
        let mut table = Table::new("");
        let groups = problem.groups.iter().map(|group| group.name.as_str());
        table.header(
            ["", "solution"]
                .into_iter()
                .chain(groups)
                .chain(["score", "declared"]),
        );
        audit
            .solutions
            .iter()
            .for_each(|solution| table.row(solution_row(solution)));
        parts.push(table.to_string());
    }
    if let Some(most) = audit.answers.iter().map(|bar| bar.count).max() {
        let mut table = Table::new("<>>");
        table.header(["  ", "answer", "lines"]);
        for bar in &audit.answers {
            let drawn = "#".repeat((bar.count * BAR_WIDTH).div_ceil(most) as usize);
            table.row([
                String::new(),
                paint(style::PLAIN, &bar.answer),
                bar.count.to_string(),
                paint(style::DIM, drawn),
            ]);
        }
        parts.push(table.to_string());
    }
    parts.extend(audit.findings.iter().map(finding));
    let count = |level| {
        audit
            .findings
            .iter()
            .filter(|finding| finding.level == level)
            .count()
    };
    let outcome = if audit.ok {
        paint(style::GOOD, "passed")
    } else {
        paint(style::BAD, "failed")
    };
    parts.push(format!(
        "{outcome} {name}: {}, {}",
        counted(count(Level::Error), "error"),
        counted(count(Level::Warning), "warning")
    ));
    parts.join("\n")
}

fn solution_row(solution: &SolutionCheck) -> Vec<String> {
    let result = &solution.result;
    let mark = match solution.ok {
        _ if result.not_run => paint(style::DIM, "--"),
        true => paint(style::GOOD, "ok"),
        false => paint(style::BAD, "NO"),
    };
    let mut row = vec![mark, paint(style::PLAIN, &solution.submission)];
    row.extend(result.groups.iter().map(|group| {
        let slowest = result.tests[group.tests.clone()]
            .iter()
            .map(|test| test.cpu_ms)
            .fold(0.0, f64::max);
        match group.verdict {
            Verdict::Skip => style::verdict(if result.verdict == Verdict::Ce {
                Verdict::Ce
            } else {
                Verdict::Skip
            }),
            verdict => format!(
                "{} {}",
                paint(style::of_verdict(verdict), format_args!("{verdict:<3}")),
                style::seconds(slowest)
            ),
        }
    }));
    row.push(
        result
            .score
            .as_ref()
            .map_or("?".to_owned(), ToString::to_string),
    );
    row.push(paint(style::PLAIN, &solution.expected));
    row
}

fn finding(finding: &Finding) -> String {
    let label = match (finding.level, &finding.mistake) {
        (_, Some(mistake)) => return terminal::render(mistake),
        (Level::Error, _) => paint(style::BAD, "error"),
        (Level::Warning, _) => paint(style::WARNING, "warning"),
        (Level::Note, _) => paint(style::DIM, "note"),
    };
    format!(
        "{label}: {}",
        style::indent(&finding.message, 2).trim_start()
    )
}
