//! Makes an input smaller, step by step, for as long as it keeps failing.
//!
//! A step may propose anything. Its proposal is repaired, read back strictly and weighed before anyone is asked
//! whether it fails, so only valid inputs are tried and shrinking always ends.

mod atoms;
mod boards;
mod cut;
mod graphs;
mod listing;
mod sizes;
#[cfg(test)]
mod tests;
mod values;
mod weight;

use std::ops::Range;

use weight::Weight;

use super::Reading;
use super::codec::value::{Env, Input, Value};
use super::spec::model::{Block, Format, VarId};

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

impl Format {
    /// Offers `fails` smaller and smaller valid inputs. The last for which it said yes is the result.
    pub fn shrink<E>(
        &self,
        input: Input,
        fails: &mut dyn FnMut(&[u8]) -> Result<bool, E>,
    ) -> Result<(), E> {
        let mut shrinker = Shrinker {
            format: self,
            weight: self.weight(&input),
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

    /// As [`Self::visit`], for changing the values.
    fn visit_mut(&self, input: &mut Input, visit: &mut dyn FnMut(VarId, &mut Value, &Env)) {
        self.visit_block_mut(&self.root, 0, &mut input.values, &mut Env::new(self), visit);
    }

    fn visit_block_mut(
        &self,
        block: &Block,
        form: usize,
        values: &mut [Value],
        env: &mut Env,
        visit: &mut dyn FnMut(VarId, &mut Value, &Env),
    ) {
        env.enter(block, values);
        for &id in &block.forms[form].vars {
            let value = &mut values[self.vars[id].slot];
            visit(id, value, env);
            env.set(id, value);
            if let Some(rows) = self.rows(id) {
                rows_mut(value).for_each(|(form, row)| {
                    self.visit_block_mut(&rows.block, form, row, env, visit)
                });
            }
        }
    }
}

/// Each row's form and values; nothing if `value` is not rows.
fn rows_mut(value: &mut Value) -> impl Iterator<Item = (usize, &mut [Value])> {
    let table = if let Value::Rows(table) = value {
        Some(&mut **table)
    } else {
        None
    };
    table.into_iter().flat_map(|table| {
        table
            .forms
            .iter()
            .map(|&form| form.into())
            .zip(table.cells.chunks_mut(table.width.max(1)))
    })
}

impl<E> Shrinker<'_, E> {
    /// Goes on from `candidate` if it is valid, is smaller and still fails.
    fn offer(&mut self, candidate: &Input) -> Result<bool, E> {
        if *candidate == self.input {
            return Ok(false);
        }
        let text = self.format.write(candidate);
        let Ok(input) = self.format.read(&text, "", Reading::Strict) else {
            return Ok(false);
        };
        let weight = self.format.weight(&input);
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
