//! One submission's result, as the terminal shows it.

use std::path::Path;

use super::style::{self, Table, paint};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::base::{printable, text, units};
use crate::checker::{DiffLine, Side};
use crate::grader::{GroupResult, SubmissionResult, TestResult};
use crate::sandbox::Data;
use crate::testdata::{self, Test};

const LINES_SHOWN: usize = 8;
const MOST_LINES_SHOWN: usize = 200;
const LINE_WIDTH: usize = 100;
const HEAD: u64 = 64 * units::KIB;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub every_test: bool,
    /// Only some tests were asked for, so there is no score to show.
    pub partial: bool,
    pub flags: bool,
}

/// `output` is shown with the first failure. `rerun` gives the command that runs one test again.
pub(super) fn show(
    result: &SubmissionResult,
    tests: &[Test],
    view: View,
    output: &[u8],
    rerun: impl Fn(&str) -> String,
) -> String {
    let about = format!("({}, isolation: {})", result.language, result.isolation);
    let mut parts = vec![format!(
        "{} on {} {}",
        paint(style::BOLD, &result.submission),
        paint(style::PLAIN, &result.problem),
        paint(style::DIM, about)
    )];
    if let Some(note) = &result.note {
        parts.push(format!(
            "  {}",
            paint(style::PLAIN, format_args!("note: {note}"))
        ));
    }
    if view.flags && !result.flags.is_empty() {
        let flags = format!("  compiler flags: {}", result.flags);
        parts.push(paint(style::DIM, flags));
    }
    if view.every_test && !result.warnings.is_empty() {
        parts.push(style::indent(&result.warnings, 2));
    }
    match result.first_failure() {
        None if !result.message.is_empty() => parts.push(style::indent(&result.message, 2)),
        None => parts.push(table(result, view).to_string()),
        Some((index, failed)) => {
            parts.push(table(result, view).to_string());
            parts.push(explain(failed, &tests[index], output, rerun(&failed.name)));
        }
    }
    let meaning = if result.not_run {
        Verdict::Skip.meaning()
    } else {
        result.verdict.meaning()
    };
    let points = match &result.score {
        Some(score) if !view.partial => format!(", {score}/{} points", result.max_score),
        _ => String::new(),
    };
    parts.push(format!(
        "{} {meaning}{points}",
        style::verdict(result.verdict)
    ));
    parts.join("\n")
}

fn table(result: &SubmissionResult, view: View) -> Table {
    let mut table = Table::new("><>>>>");
    for group in &result.groups {
        let tests = &result.tests[group.tests.clone()];
        if !view.partial {
            table.row(group_row(group, tests));
        }
        for test in tests {
            if view.every_test && test.verdict != Verdict::Skip {
                table.row(test_row(test, view));
            }
        }
    }
    table
}

fn test_row(test: &TestResult, view: View) -> Vec<String> {
    let is_all_or_nothing = test.share.is_zero() || test.share == Score::one();
    let share = if is_all_or_nothing {
        String::new()
    } else {
        test.share.to_string()
    };
    // A test is indented when it stands under the row of its group.
    let indent = if view.partial { "" } else { "  " };
    let name = paint(style::PLAIN, format_args!("{indent}{}", test.name));
    let mut row = vec![style::verdict(test.verdict), name, share, String::new()];
    row.extend(peak_time_and_memory(std::slice::from_ref(test)));
    row
}

fn group_row(group: &GroupResult, tests: &[TestResult]) -> Vec<String> {
    let points = match &group.score {
        _ if group.max_score.is_zero() => String::new(),
        Some(score) => format!("{score}/{}", group.max_score),
        None => format!("?/{}", group.max_score),
    };
    let mut row = vec![
        style::verdict(group.verdict),
        paint(style::PLAIN, &group.name),
        points,
    ];
    if group.verdict == Verdict::Skip {
        row.extend(tests.first().map(|test| paint(style::DIM, test.message())));
    } else {
        let passed = tests
            .iter()
            .filter(|test| test.verdict == Verdict::Ac)
            .count();
        row.push(format!("{passed} of {} passed", tests.len()));
        row.extend(peak_time_and_memory(tests));
    }
    row
}

fn peak_time_and_memory(tests: &[TestResult]) -> [String; 2] {
    let millis = tests.iter().map(|test| test.cpu_ms).fold(0.0, f64::max);
    let kib = tests.iter().map(|test| test.memory_kib).max().unwrap_or(0);
    [
        style::seconds(millis),
        units::show_rounded_size(kib * units::KIB),
    ]
}

fn explain(result: &TestResult, test: &Test, output: &[u8], rerun: String) -> String {
    let message = result.message();
    let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
    let first = if first.is_empty() {
        result.verdict.meaning()
    } else {
        first
    };
    let mut parts = vec![
        format!(
            "\n  {}: {}",
            paint(style::BOLD, &result.name),
            paint(style::PLAIN, first)
        ),
        style::indent(rest, 4),
    ];
    parts.push(titled_file(
        &format!("input, from {}", test.input.display()),
        &test.input,
    ));
    if !output.is_empty() {
        parts.push(titled_excerpt("printed", output));
    }
    parts.push(diff(&result.diff));
    parts.push(format!(
        "  {} {}\n",
        paint(style::DIM, "to run it again:"),
        paint(style::PLAIN, rerun)
    ));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(super) fn titled_excerpt(title: &str, bytes: &[u8]) -> String {
    titled(title, bytes, LINES_SHOWN)
}

/// This is for what the user ran the program to see.
pub(super) fn titled_whole(title: &str, bytes: &[u8]) -> String {
    titled(title, bytes, MOST_LINES_SHOWN)
}

/// It is empty if the file cannot be read.
pub(super) fn titled_file(title: &str, path: &Path) -> String {
    let start = testdata::head(Data::File(path), HEAD);
    start
        .map(|start| titled_excerpt(title, &text::normalise(&start)))
        .unwrap_or_default()
}

fn titled(title: &str, bytes: &[u8], most_lines: usize) -> String {
    let lines = if bytes.is_empty() {
        format!("    {}", paint(style::DIM, "(nothing)"))
    } else {
        first_lines(bytes, most_lines)
    };
    format!("  {}\n{lines}", paint(style::DIM, format_args!("{title}:")))
}

/// The start of some data, indented.
pub(super) fn excerpt(bytes: &[u8]) -> String {
    first_lines(bytes, LINES_SHOWN)
}

fn first_lines(bytes: &[u8], most_lines: usize) -> String {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let lines = printable::first_lines(bytes, most_lines, LINE_WIDTH);
    format!("    {}", lines.join("\n    "))
}

/// Whether [`excerpt`] leaves out any of `bytes`.
pub(super) fn excerpt_is_cut(bytes: &[u8]) -> bool {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut lines = bytes.split(|&byte| byte == b'\n').enumerate();
    lines.any(|(index, line)| index == LINES_SHOWN || line.len() > LINE_WIDTH)
}

/// The lines around the first difference, under a heading. It is empty if there are none.
pub(super) fn diff(lines: &[DiffLine]) -> String {
    let Some(widest) = lines.iter().map(|line| line.line.to_string().len()).max() else {
        return String::new();
    };
    let mut shown = format!("  {}", paint(style::DIM, "expected (-) and printed (+):"));
    for DiffLine { side, line, text } in lines {
        let (sign, colour) = match side {
            Side::Same => (' ', style::PLAIN),
            Side::Expected => ('-', style::GOOD),
            Side::Actual => ('+', style::BAD),
        };
        let number = paint(style::DIM, format_args!("{line:>widest$}"));
        let text = paint(colour, format_args!("{sign} {text}"));
        shown += &format!("\n    {number} {text}");
    }
    shown
}
