//! The short diff that shows the lines around the first difference.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

use super::comparison::Comparison;
use super::excerpt::excerpt;
use super::scan::{self, is_blank};
use super::stream::Stream;
use super::window::Window;

/// How many bytes of a line are shown on each side of the difference.
const LINE_REACH: usize = 40;
const LINES_BEFORE: usize = 2;
const LINES_SHOWN: usize = 4;
/// More lines are aligned than shown, because the last ones may differ only in where they were cut.
const LINES_ALIGNED: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DiffLine {
    pub side: Side,
    /// The line number in the answer for `Expected`, and otherwise in the output.
    pub line: u64,
    /// Printable and short. Where they matter, `·` is a space and `↵` a line feed.
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Side {
    Same,
    Expected,
    Actual,
}

pub(super) fn diff(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    only_spacing: bool,
) -> Vec<DiffLine> {
    let mut shown = Vec::new();
    for (bytes, back) in actual.earlier_lines().take(LINES_BEFORE).zip(1..) {
        shown.push(DiffLine {
            side: Side::Same,
            line: actual.line - back,
            text: line_text(bytes, 0, Marks::NONE),
        });
    }
    shown.reverse();

    let marks = Marks {
        line_end: comparison.checks_line_ends(),
        every_space: only_spacing,
    };
    let answer_lines: Vec<_> = expected.lines().take(LINES_ALIGNED).collect();
    let output_lines: Vec<_> = actual.lines().take(LINES_ALIGNED).collect();
    for (side, index) in align(comparison, &answer_lines, &output_lines) {
        if index >= LINES_SHOWN {
            continue;
        }
        let (window, bytes) = match side {
            Side::Expected => (expected, answer_lines[index]),
            Side::Actual | Side::Same => (actual, output_lines[index]),
        };
        let at = if index == 0 {
            window.at - window.line_start()
        } else {
            0
        };
        let marks = if side == Side::Same {
            Marks::NONE
        } else {
            marks
        };
        shown.push(DiffLine {
            side,
            line: window.line + index as u64,
            text: line_text(bytes, at, marks),
        });
    }
    shown
}

/// Which white space is made visible in a line.
#[derive(Clone, Copy)]
struct Marks {
    /// The blanks at the end of the line, and its line feed.
    line_end: bool,
    every_space: bool,
}

impl Marks {
    const NONE: Self = Self {
        line_end: false,
        every_space: false,
    };
}

/// The part of `line` around the byte `at`.
fn line_text(line: &[u8], at: usize, marks: Marks) -> String {
    let mut body = line.strip_suffix(b"\n").unwrap_or(line);
    if !marks.line_end {
        let last = body.iter().rposition(|&byte| !is_blank(byte));
        body = &body[..last.map_or(0, |index| index + 1)];
    }
    let mut text = excerpt(body, at, LINE_REACH);
    let marked_from = if marks.every_space {
        0
    } else {
        text.trim_end_matches(' ').len()
    };
    let marked = text.split_off(marked_from).replace(' ', "·");
    text += &marked;
    if marks.line_end && line.ends_with(b"\n") {
        text.push('↵');
    }
    text
}

/// The lines in the order to show them. An index is into `answer` for [`Side::Expected`], and
/// otherwise into `output`.
fn align(comparison: &Comparison, answer: &[&[u8]], output: &[&[u8]]) -> Vec<(Side, usize)> {
    let old = line_ids(comparison, answer, answer);
    let new = line_ids(comparison, answer, output);
    let mut order = Vec::new();
    let mut skip = 0;
    if first_lines_correspond(&old, &new) {
        order.push((Side::Expected, 0));
        order.push((Side::Actual, 0));
        skip = 1;
    }
    for edit in edits(&old[skip..], &new[skip..]) {
        if edit.tag() == DiffTag::Equal {
            order.extend(edit.new_range().map(|index| (Side::Same, index + skip)));
        } else {
            order.extend(edit.old_range().map(|index| (Side::Expected, index + skip)));
            order.extend(edit.new_range().map(|index| (Side::Actual, index + skip)));
        }
    }
    order
}

/// The index of the first answer line that accepts a line. Diffing these, and not the text, keeps
/// the differences that the comparison allows from being marked.
type LineId = Option<usize>;

fn line_ids(comparison: &Comparison, answer: &[&[u8]], lines: &[&[u8]]) -> Vec<LineId> {
    let mut ids = Vec::new();
    for line in lines {
        ids.push(
            answer
                .iter()
                .position(|expected| accepts(comparison, expected, line)),
        );
    }
    ids
}

fn accepts(comparison: &Comparison, answer: &[u8], output: &[u8]) -> bool {
    let found = scan::first_difference(comparison, Stream::bytes(answer), Stream::bytes(output));
    matches!(found, Ok(None))
}

/// The message is about the two first lines, so they are shown as a pair unless a line was clearly
/// added or left out.
fn first_lines_correspond(old: &[LineId], new: &[LineId]) -> bool {
    if old.is_empty() || new.is_empty() {
        return false;
    }
    old[0] == new[0] || count_equal(&old[1..], &new[1..]) >= count_equal(old, new)
}

fn count_equal(old: &[LineId], new: &[LineId]) -> usize {
    let edits = edits(old, new);
    let equal = edits.iter().filter(|edit| edit.tag() == DiffTag::Equal);
    equal.map(|edit| edit.old_range().len()).sum()
}

fn edits(old: &[LineId], new: &[LineId]) -> Vec<DiffOp> {
    similar::capture_diff_slices(Algorithm::Myers, old, new)
}
