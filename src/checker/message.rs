//! Says in one line what is wrong with an output.

use super::comparison::Comparison;
use super::excerpt::excerpt;
use super::scan::{is_blank, is_in_token, is_space};
use super::window::Window;
use crate::base::printable;

/// How many bytes of a token are shown on each side of the difference.
const TOKEN_REACH: usize = 20;
/// Past this column the difference is hard to find by eye, so the message gives the column too.
const FAR_COLUMN: u64 = 80;

pub(super) fn message(
    comparison: &Comparison,
    expected: &Window,
    actual: &Window,
    only_spacing: bool,
) -> String {
    let [wanted, found] = describe_both(comparison, expected, actual);
    let found = if actual.bytes.is_empty() {
        "no output"
    } else {
        &found
    };
    let hint = if only_spacing {
        " (only the spacing differs)"
    } else if wanted != found && wanted.eq_ignore_ascii_case(found) {
        " (letter case matters)"
    } else {
        ""
    };
    // If the output ends too early, only the answer has the line that is missing.
    let window = if actual.after().is_empty() {
        expected
    } else {
        actual
    };
    let mut location = format!("line {}", window.line);
    if window.column > FAR_COLUMN {
        location += &format!(", byte {}", window.column);
    }
    format!("{location}: expected {wanted}, got {found}{hint}")
}

/// What the answer and the output each have at the difference.
fn describe_both(comparison: &Comparison, expected: &Window, actual: &Window) -> [String; 2] {
    let windows = [expected, actual];
    let token_has_begun = windows
        .iter()
        .all(|window| is_in_token(window.before().last().copied()));
    let token_continues = windows
        .iter()
        .any(|window| is_in_token(window.after().first().copied()));
    if token_has_begun && token_continues {
        return windows.map(|window| token_around(&window.bytes, window.at));
    }
    // Blanks at the end of a line do not count, so the difference is in what follows them.
    if !comparison.checks_line_ends() && windows.into_iter().any(is_at_line_end) {
        return windows.map(|window| describe(&window.bytes, window.at + blanks_ahead(window)));
    }
    windows.map(|window| describe(&window.bytes, window.at))
}

fn blanks_ahead(window: &Window) -> usize {
    window
        .after()
        .iter()
        .take_while(|&&byte| is_blank(byte))
        .count()
}

/// Whether only blanks are left on the line.
fn is_at_line_end(window: &Window) -> bool {
    matches!(window.after().get(blanks_ahead(window)), None | Some(b'\n'))
}

/// The token at `at`, or a name for the white space or the end that is there.
fn describe(bytes: &[u8], at: usize) -> String {
    match bytes.get(at) {
        None => "the end of the output".to_owned(),
        Some(b'\n') => "the end of the line".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(b'\r') => "a carriage return".to_owned(),
        Some(&byte) if is_space(byte) => printable::line(&[byte]),
        Some(_) => token_around(bytes, at),
    }
}

fn token_around(bytes: &[u8], at: usize) -> String {
    let space_before = bytes[..at].iter().rposition(|&byte| is_space(byte));
    let space_after = bytes[at..].iter().position(|&byte| is_space(byte));
    let start = space_before.map_or(0, |index| index + 1);
    let end = space_after.map_or(bytes.len(), |length| at + length);
    excerpt(&bytes[start..end], at - start, TOKEN_REACH)
}
