//! Shrinks an input while its answer stays unusual. What is left is the bare pattern that the task
//! is about, which touches both ends of the input.

use super::candidates::{Candidate, Request, Source, Trials};
use crate::base::error::Failure;
use crate::input::Reading;

/// Why shrinking stopped early.
enum Stop {
    OutOfRuns,
    Failed(Failure),
}

/// It runs the reference at most `runs` times, and is `None` if it found nothing smaller.
pub(super) fn smallest(
    trials: &Trials<'_>,
    start: &Candidate,
    mut runs: usize,
    is_unusual: impl Fn(&Candidate) -> bool,
) -> Result<Option<Candidate>, Failure> {
    let mut smallest = None;
    let shrunk = trials.format.shrink(start.input.clone(), &mut |bytes| {
        runs = runs.checked_sub(1).ok_or(Stop::OutOfRuns)?;
        let candidate = try_smaller(trials, start, bytes).map_err(Stop::Failed)?;
        let Some(candidate) = candidate.filter(&is_unusual) else {
            return Ok(false);
        };
        smallest = Some(candidate);
        Ok(true)
    });
    match shrunk {
        Ok(()) | Err(Stop::OutOfRuns) => Ok(smallest),
        Err(Stop::Failed(failure)) => Err(failure),
    }
}

fn try_smaller(
    trials: &Trials<'_>,
    start: &Candidate,
    bytes: &[u8],
) -> Result<Option<Candidate>, Failure> {
    let input = trials
        .format
        .read(bytes, &trials.step.name, Reading::Strict)?;
    trials.run_one(&Request {
        source: Source::Shrunk(start, &input),
        seed: 0,
    })
}
