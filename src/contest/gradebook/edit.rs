//! A change to one cell of a sheet.

use std::ops::Range;

pub(super) struct Edit {
    /// The row and the column count from 0.
    pub row: usize,
    pub column: usize,
    pub text: String,
    /// The value, for a sheet whose cells have types.
    pub number: Option<f64>,
}

/// `text` with each of the spans replaced. They must not overlap.
pub(super) fn replaced(text: &str, mut changes: Vec<(Range<usize>, String)>) -> String {
    changes.sort_by_key(|(span, _)| span.start);
    let mut result = String::new();
    let mut copied = 0;
    for (span, new) in changes {
        result += &text[copied..span.start];
        result += &new;
        copied = span.end;
    }
    result + &text[copied..]
}
