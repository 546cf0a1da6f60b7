//! Decides whether an output is right, by comparing it with the answer or by reading what a
//! checker program reported.

mod comparison;
mod decimal;
mod diff;
mod excerpt;
mod message;
mod protocol;
mod scan;
mod spacing;
mod stream;
#[cfg(test)]
mod tests;
mod tolerance;
mod window;

use std::io::{self, Read};

use serde::{Deserialize, Serialize};

pub(crate) use comparison::{Comparison, KattisFlags};
pub(crate) use diff::{DiffLine, Side};
pub(crate) use protocol::{
    Call, CheckerOutput, CheckerResult, CheckerVerdict, NEXT_PASS_FILE, Protocol, STATE_FILE,
};
pub(crate) use spacing::Spacing;
use stream::Stream;
use window::Window;

/// What is wrong with an output, in one line and as a short diff.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mismatch {
    pub message: String,
    pub diff: Vec<DiffLine>,
}

/// Returns `None` if the output is right. Memory use is bounded, whatever the streams hold.
///
/// A right output is read once. For a wrong one, the streams are opened again to explain it.
pub(crate) fn compare<A: Read, O: Read>(
    comparison: &Comparison,
    answer: impl Fn() -> io::Result<A>,
    output: impl Fn() -> io::Result<O>,
) -> io::Result<Option<Mismatch>> {
    let stream = answer_stream(comparison, answer()?)?;
    let Some(at) = scan::first_difference(comparison, stream, Stream::bytes(output()?))? else {
        return Ok(None);
    };
    let only_spacing = match comparison.without_spacing() {
        Some(looser) => {
            let stream = answer_stream(comparison, answer()?)?;
            scan::first_difference(&looser, stream, Stream::bytes(output()?))?.is_none()
        }
        None => false,
    };
    let expected = Window::read(answer_stream(comparison, answer()?)?, at.answer)?;
    let actual = Window::read(Stream::bytes(output()?), at.output)?;
    Ok(Some(Mismatch {
        message: message::message(comparison, &expected, &actual, only_spacing),
        diff: diff::diff(comparison, &expected, &actual, only_spacing),
    }))
}

/// An editor may have saved the answer with a BOM or as UTF-16, which only `exact` counts.
fn answer_stream<'a>(comparison: &Comparison, answer: impl Read + 'a) -> io::Result<Stream<'a>> {
    if *comparison == Comparison::Exact {
        Ok(Stream::bytes(answer))
    } else {
        Stream::text(answer)
    }
}
