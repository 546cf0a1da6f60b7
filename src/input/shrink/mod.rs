//! Makes an input smaller, step by step, for as long as it keeps failing.
//!
//! A step may propose anything. Each candidate is repaired, read back strictly and compared in size
//! before it is tested for failure, so only valid inputs are tried and shrinking always ends.

mod atoms;
mod boards;
mod clamp;
mod cut;
mod encoding;
mod graphs;
pub(crate) mod listing;
mod sizes;
mod summaries;
#[cfg(test)]
mod tests;
mod values;
pub(crate) mod visit;
pub(crate) mod weight;

use std::ops::Range;

use self::weight::Weight;
use crate::input::codec::{read, write};
use crate::input::spec::model::Format;
use crate::input::values::cursor::Reading;
use crate::input::values::value::Input;

/// With more items than this a step tries only some of them, since each test may then take long.
const MANY_ITEMS: usize = 256;
/// How many runs of one length may be tried without success when there are more than [`MANY_ITEMS`]
/// items.
const MAX_MISSES: usize = 16;

struct Shrinker<'a, E> {
    format: &'a Format,
    input: Input,
    weight: Weight,
    fails: &'a mut dyn FnMut(&[u8]) -> Result<bool, E>,
}

/// Offers `fails` smaller and smaller valid inputs. The last for which it returned true is the
/// result.
pub(crate) fn shrink<E>(
    format: &Format,
    input: Input,
    fails: &mut dyn FnMut(&[u8]) -> Result<bool, E>,
) -> Result<(), E> {
    let mut shrinker = Shrinker {
        format,
        weight: weight::weight(format, &input),
        input,
        fails,
    };
    loop {
        let before = shrinker.weight.clone();
        shrinker.shrink_sizes()?;
        shrinker.shrink_boards()?;
        shrinker.shrink_values()?;
        if shrinker.weight == before {
            return Ok(());
        }
    }
}

impl<E> Shrinker<'_, E> {
    /// Takes `candidate` as the input if it is valid, is smaller and still fails.
    fn offer(&mut self, candidate: &Input) -> Result<bool, E> {
        if *candidate == self.input {
            return Ok(false);
        }
        let text = write::write(self.format, candidate);
        let Ok(input) = read::read(self.format, &text, "", Reading::Strict) else {
            return Ok(false);
        };
        let weight = weight::weight(self.format, &input);
        let is_better = weight < self.weight && (self.fails)(&text)?;
        if is_better {
            self.input = input;
            self.weight = weight;
        }
        Ok(is_better)
    }

    /// Tries `step` on ever shorter runs of the items that `count` counts, from the end. A step may
    /// remove its run.
    fn try_runs(
        &mut self,
        count: impl Fn(&Self) -> usize,
        mut step: impl FnMut(&mut Self, Range<usize>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut length = count(self);
        while length > 0 {
            let mut end = count(self);
            let mut misses = 0;
            while end > 0 && (misses < MAX_MISSES || count(self) <= MANY_ITEMS) {
                let start = end.saturating_sub(length);
                if !step(self, start..end)? {
                    misses += 1;
                }
                end = start.min(count(self));
            }
            length = if length == 1 {
                0
            } else {
                length.min(count(self)).div_ceil(2)
            };
        }
        Ok(())
    }
}
