//! Makes an input smaller, step by step, for as long as it keeps failing.
//!
//! A step may propose anything. Its proposal is repaired, read back strictly and weighed before anyone is asked
//! whether it fails, so only valid inputs are tried and shrinking always ends.

mod atoms;
mod boards;
mod cut;
mod encoding;
mod graphs;
pub(crate) mod listing;
mod sizes;
#[cfg(test)]
mod tests;
mod values;
mod visit;
pub(crate) mod weight;

use std::ops::Range;

use self::weight::Weight;
use crate::input::codec::{read, write};
use crate::input::spec::model::Format;
use crate::input::values::cursor::Reading;
use crate::input::values::value::Input;

/// Of more items than this only a sample is tried at each step, since one run may then take long.
const MANY: usize = 256;
/// How many runs of one length may be tried in vain among [`MANY`] items.
const PATIENCE: usize = 16;

struct Shrinker<'a, E> {
    format: &'a Format,
    input: Input,
    weight: Weight,
    fails: &'a mut dyn FnMut(&[u8]) -> Result<bool, E>,
}

/// Offers `fails` smaller and smaller valid inputs. The last for which it said yes is the result.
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
    /// Goes on from `candidate` if it is valid, is smaller and still fails.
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
            (self.input, self.weight) = (input, weight);
        }
        Ok(is_better)
    }

    /// Tries `step` on ever shorter runs of the items that `count` counts, from the end. A step may remove its run.
    fn in_runs(
        &mut self,
        count: impl Fn(&Self) -> usize,
        mut step: impl FnMut(&mut Self, Range<usize>) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut length = count(self);
        while length > 0 {
            let (mut end, mut misses) = (count(self), 0);
            while end > 0 && (misses < PATIENCE || count(self) <= MANY) {
                let start = end.saturating_sub(length);
                misses += usize::from(!step(self, start..end)?);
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
