//! Decides whether an output is right: by comparing it with the answer, or by reading a checker's ruling.

mod comparison;
mod decimal;
mod explain;
mod protocol;
mod scan;
mod stream;
#[cfg(test)]
mod tests;
mod tolerance;
mod window;

use std::io::{self, Read};

pub(crate) use comparison::{Comparison, KattisFlags};
pub(crate) use explain::{DiffLine, Mismatch, Side};
pub(crate) use protocol::{Call, Ended, Outcome, Protocol, Ruling};
use stream::Stream;
use window::Window;

/// `None` if the output is right. Memory is bounded whatever the streams hold.
///
/// A right output costs one pass; a wrong one opens the streams again to be explained.
pub(crate) fn compare<A: Read, O: Read>(
    comparison: &Comparison,
    answer: impl Fn() -> io::Result<A>,
    output: impl Fn() -> io::Result<O>,
) -> io::Result<Option<Mismatch>> {
    let answer = || match comparison {
        Comparison::Exact => answer().map(Stream::bytes),
        _ => Stream::text(answer()?),
    };
    let output = || output().map(Stream::bytes);
    let Some(at) = scan::first_difference(comparison, answer()?, output()?)? else {
        return Ok(None);
    };
    let only_spacing = match comparison.without_spacing() {
        Some(looser) => scan::first_difference(&looser, answer()?, output()?)?.is_none(),
        None => false,
    };
    let (expected, actual) = (
        Window::read(answer()?, at.answer)?,
        Window::read(output()?, at.output)?,
    );
    Ok(Some(explain::mismatch(
        comparison,
        &expected,
        &actual,
        only_spacing,
    )))
}
