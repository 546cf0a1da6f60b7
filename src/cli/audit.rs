//! What `validate` found in one problem, as the terminal shows it.

use super::style::{self, Table, paint};
use super::terminal;
use crate::base::units::counted;
use crate::base::verdict::Verdict;
use crate::grader::{GroupResult, SubmissionResult};
use crate::problem::Problem;
use crate::validate::{Audit, Bar, Finding, Level, SolutionCheck};

const BAR_WIDTH: u64 = 30;

pub(super) fn show(problem: &Problem, audit: &Audit) -> String {
    let name = paint(style::BOLD, &problem.name);
    let tests = counted(audit.tests, "test");
    let groups = counted(problem.groups.len(), "group");
    let mut parts = vec![format!("{name}: {tests} in {groups}")];
    if !audit.solutions.is_empty() {
        parts.push(solutions_table(problem, &audit.solutions));
    }
    if audit.answers_repeat {
        parts.push(histogram(&audit.answers));
    }
    parts.extend(audit.findings.iter().map(finding));
    if audit.data_reused {
        parts.push(paint(
            style::DIM,
            "the checks of the unchanged data are reused; --rejudge runs everything again",
        ));
    }
    let outcome = if audit.ok {
        paint(style::GOOD, "passed")
    } else {
        paint(style::BAD, "failed")
    };
    let errors = counted(count_of(audit, Level::Error), "error");
    let warnings = counted(count_of(audit, Level::Warning), "warning");
    parts.push(format!("{outcome} {name}: {errors}, {warnings}"));
    parts.join("\n")
}

fn count_of(audit: &Audit, level: Level) -> usize {
    let findings = audit.findings.iter();
    findings.filter(|finding| finding.level == level).count()
}

fn histogram(bars: &[Bar]) -> String {
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(1);
    let mut table = Table::new("<>>");
    table.header(["  ", "answer", "lines"]);
    for bar in bars {
        let drawn = "#".repeat((bar.count * BAR_WIDTH).div_ceil(most) as usize);
        table.row([
            String::new(),
            paint(style::PLAIN, &bar.answer),
            bar.count.to_string(),
            paint(style::DIM, drawn),
        ]);
    }
    table.to_string()
}

fn solutions_table(problem: &Problem, solutions: &[SolutionCheck]) -> String {
    let mut header = vec!["", "solution"];
    header.extend(problem.groups.iter().map(|group| group.name.as_str()));
    header.extend(["score", "declared"]);
    let mut table = Table::new("");
    table.header(header);
    for solution in solutions {
        table.row(solution_row(solution));
    }
    table.to_string()
}

fn solution_row(solution: &SolutionCheck) -> Vec<String> {
    let result = &solution.result;
    let mark = if result.not_run {
        paint(style::DIM, "--")
    } else if solution.ok {
        paint(style::GOOD, "ok")
    } else {
        paint(style::BAD, "NO")
    };
    let score = match &result.score {
        Some(score) => score.to_string(),
        None => "?".to_owned(),
    };
    let mut row = vec![mark, paint(style::PLAIN, &solution.submission)];
    row.extend(result.groups.iter().map(|group| group_cell(result, group)));
    row.extend([score, paint(style::PLAIN, &solution.expected)]);
    if solution.reused {
        row.push(paint(style::DIM, "(reused)"));
    }
    row
}

fn group_cell(result: &SubmissionResult, group: &GroupResult) -> String {
    match group.verdict {
        Verdict::Skip if result.verdict == Verdict::Ce => style::verdict(Verdict::Ce),
        Verdict::Skip => style::verdict(Verdict::Skip),
        verdict => {
            let tests = &result.tests[group.tests.clone()];
            let slowest = tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
            let code = paint(style::of_verdict(verdict), format_args!("{verdict:<3}"));
            format!("{code} {}", style::seconds(slowest))
        }
    }
}

fn finding(finding: &Finding) -> String {
    if let Some(mistake) = &finding.mistake {
        return terminal::render(mistake);
    }
    let label = match finding.level {
        Level::Error => paint(style::BAD, "error"),
        Level::Warning => paint(style::WARNING, "warning"),
        Level::Note => paint(style::DIM, "note"),
    };
    let message = style::indent(&finding.message, 2);
    format!("{label}: {}", message.trim_start())
}
