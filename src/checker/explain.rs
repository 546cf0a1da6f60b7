//! Says what is wrong with an output, in one line and in a short diff.

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffTag};

use super::comparison::Comparison;
use super::scan::{self, is_blank, is_space};
use super::stream::Stream;
use super::window::Window;
use crate::base::printable;

/// Bytes shown of a token or a line before the difference, and from it on.
const TOKEN_REACH: usize = 20;
const LINE_REACH: usize = 40;
const LINES_BEFORE: usize = 2;
const LINES_SHOWN: usize = 4;
/// More lines are aligned than shown, because the last ones of a window differ only by where it was cut.
const LINES_ALIGNED: usize = 10;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pub message: String,
    pub diff: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DiffLine {
    pub side: Side,
    /// In the answer for `Expected`, otherwise in the output.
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

pub(super) fn mismatch(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    only_spacing: bool,
) -> Mismatch {
    Mismatch {
        message: message(comparison, expected, actual, only_spacing),
        diff: diff(comparison, expected, actual, only_spacing),
    }
}

fn message(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    only_spacing: bool,
) -> String {
    let solid = |byte: Option<&u8>| byte.is_some_and(|&byte| !is_space(byte));
    let within_token = solid(expected.before().last())
        && solid(actual.before().last())
        && (solid(expected.after().first()) || solid(actual.after().first()));
    let line_is_over = |window: &Window| {
        matches!(
            window.after().iter().find(|&&b| !is_blank(b)),
            None | Some(b'\n')
        )
    };
    let skip_blanks =
        !comparison.minds_line_ends() && (line_is_over(expected) || line_is_over(actual));
    let describe = |window: &Window| {
        let blanks = window
            .after()
            .iter()
            .take_while(|&&byte| skip_blanks && !within_token && is_blank(byte))
            .count();
        describe(&window.bytes, window.at + blanks, within_token)
    };
    let (wanted, found) = (describe(expected), describe(actual));
    let found = if actual.bytes.is_empty() {
        "no output"
    } else {
        &found
    };
    let hint = match () {
        () if only_spacing => " (only the spacing differs)",
        () if wanted != found && wanted.eq_ignore_ascii_case(found) => " (letter case matters)",
        () => "",
    };
    let place = if actual.after().is_empty() {
        expected
    } else {
        actual
    };
    let column = if place.column > 2 * LINE_REACH as u64 {
        format!(", byte {}", place.column)
    } else {
        String::new()
    };
    format!(
        "line {}{column}: expected {wanted}, got {found}{hint}",
        place.line
    )
}

/// The token round `at`, or else the name of what stands there.
fn describe(bytes: &[u8], at: usize, within_token: bool) -> String {
    let name = match bytes.get(at) {
        _ if within_token => None,
        None => Some("the end of the output"),
        Some(b'\n') => Some("the end of the line"),
        Some(b' ') => Some("a space"),
        Some(b'\t') => Some("a tab"),
        Some(b'\r') => Some("a carriage return"),
        Some(&byte) if is_space(byte) => return printable::line(&[byte]),
        Some(_) => None,
    };
    name.map(str::to_owned).unwrap_or_else(|| {
        let start = bytes[..at]
            .iter()
            .rposition(|&byte| is_space(byte))
            .map_or(0, |space| space + 1);
        let end = bytes[at..]
            .iter()
            .position(|&byte| is_space(byte))
            .map_or(bytes.len(), |length| at + length);
        excerpt(&bytes[start..end], at - start, TOKEN_REACH)
    })
}

/// About twice `reach` bytes round `at`, cut between characters, with `…` for the rest.
fn excerpt(bytes: &[u8], at: usize, reach: usize) -> String {
    let boundary = |at: usize| {
        let starts = |at: &usize| {
            bytes
                .get(*at)
                .is_none_or(|&byte| printable::starts_character(byte))
        };
        (at..at + 4).find(starts).unwrap_or(at)
    };
    let from = if at <= reach || bytes.len() <= 2 * reach {
        0
    } else {
        boundary((at - reach).min(bytes.len()))
    };
    let to = boundary((from + 2 * reach).min(bytes.len()));
    let dots = |cut: bool| if cut { "…" } else { "" };
    format!(
        "{}{}{}",
        dots(from > 0),
        printable::line(&bytes[from..to]),
        dots(to < bytes.len())
    )
}

fn diff(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    only_spacing: bool,
) -> Vec<DiffLine> {
    let draw = |side: Side, line: u64, bytes: &[u8], at: usize| {
        let strict = comparison.minds_line_ends() && side != Side::Same;
        let body = bytes.strip_suffix(b"\n").unwrap_or(bytes);
        let solid = body
            .iter()
            .rposition(|&byte| !is_blank(byte))
            .map_or(0, |last| last + 1);
        let mut text = excerpt(if strict { body } else { &body[..solid] }, at, LINE_REACH);
        let plain = if only_spacing && side != Side::Same {
            0
        } else {
            text.trim_end_matches(' ').len()
        };
        let drawn = text.split_off(plain).replace(' ', "·");
        DiffLine {
            side,
            line,
            text: text
                + &drawn
                + if strict && body.len() < bytes.len() {
                    "↵"
                } else {
                    ""
                },
        }
    };
    let earlier = actual.earlier_lines().take(LINES_BEFORE).zip(1..);
    let mut shown: Vec<_> = earlier
        .map(|(bytes, back)| draw(Side::Same, actual.line - back, bytes, 0))
        .collect();
    shown.reverse();

    let old: Vec<_> = expected.lines().take(LINES_ALIGNED).collect();
    let new: Vec<_> = actual.lines().take(LINES_ALIGNED).collect();
    for (side, index) in align(comparison, &old, &new)
        .into_iter()
        .filter(|&(_, index)| index < LINES_SHOWN)
    {
        let (window, lines) = if side == Side::Expected {
            (expected, &old)
        } else {
            (actual, &new)
        };
        let at = if index == 0 {
            window.at - window.line_start()
        } else {
            0
        };
        shown.push(draw(side, window.line + index as u64, lines[index], at));
    }
    shown
}

/// The lines in the order to show them: an index into `old` for `Expected`, and otherwise into `new`.
fn align(comparison: &Comparison, old: &[&[u8]], new: &[&[u8]]) -> Vec<(Side, usize)> {
    // An output line takes the number of an answer line that accepts it, so that allowed differences are not marked.
    let accepts = |answer: &[u8], output: &[u8]| {
        matches!(
            scan::first_difference(comparison, Stream::bytes(answer), Stream::bytes(output)),
            Ok(None)
        )
    };
    let number = |line: &&[u8]| old.iter().position(|answer| accepts(answer, line));
    let (old, new): (Vec<_>, Vec<_>) = (
        old.iter().map(number).collect(),
        new.iter().map(number).collect(),
    );
    let steps =
        |skip: usize| similar::capture_diff_slices(Algorithm::Myers, &old[skip..], &new[skip..]);
    let kept = |steps: &[DiffOp]| -> usize {
        steps
            .iter()
            .filter(|step| step.tag() == DiffTag::Equal)
            .map(|step| step.old_range().len())
            .sum()
    };
    // The two lines that the message speaks of stay a pair, unless a line was plainly added or left out.
    let paired = !old.is_empty()
        && !new.is_empty()
        && (old[0] == new[0] || kept(&steps(1)) >= kept(&steps(0)));
    let skip = usize::from(paired);
    let mut order = if paired {
        vec![(Side::Expected, 0), (Side::Actual, 0)]
    } else {
        Vec::new()
    };
    for step in steps(skip) {
        if step.tag() == DiffTag::Equal {
            order.extend(step.new_range().map(|index| (Side::Same, index + skip)));
        } else {
            order.extend(step.old_range().map(|index| (Side::Expected, index + skip)));
            order.extend(step.new_range().map(|index| (Side::Actual, index + skip)));
        }
    }
    order
}
