//! Cuts a long token or line down to the part around a difference.

use crate::base::printable;

/// About `2 * reach` bytes around `at`, made printable, with `…` where the rest was cut.
pub(super) fn excerpt(bytes: &[u8], at: usize, reach: usize) -> String {
    let from = if at <= reach || bytes.len() <= 2 * reach {
        0
    } else {
        next_boundary(bytes, at - reach)
    };
    let to = next_boundary(bytes, from + 2 * reach);
    let mut text = printable::line(&bytes[from..to]);
    if from > 0 {
        text.insert(0, '…');
    }
    if to < bytes.len() {
        text.push('…');
    }
    text
}

/// The first character boundary from `at` on. In invalid UTF-8 with none nearby, it is `at`.
fn next_boundary(bytes: &[u8], at: usize) -> usize {
    let at = at.min(bytes.len());
    for index in at..at + 4 {
        if index == bytes.len() || printable::starts_character(bytes[index]) {
            return index;
        }
    }
    at
}
