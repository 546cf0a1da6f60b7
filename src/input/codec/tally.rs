//! Checks what rows must satisfy together, one row at a time.

use std::collections::HashSet;

use crate::input::spec::rows::{Fields, Rows};
use crate::input::values::fault::Fault;
use crate::input::values::value::{Env, Value};

/// Finds the row that breaks `total` or `only`.
pub(crate) struct Tally<'a> {
    rows: &'a Rows,
    /// What each total has come to so far.
    pub sums: Vec<i128>,
}

impl<'a> Tally<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self {
            rows,
            sums: vec![0; rows.totals.len()],
        }
    }

    /// Counts the row whose values are in `env`.
    pub fn add(&mut self, form: usize, env: &Env) -> Result<(), Fault> {
        let block = &self.rows.block;
        if let Some((allowed, source)) = &self.rows.only
            && !allowed.contains(&form)
        {
            let tag = block.forms[form].tag().unwrap_or_default();
            return Err(Fault::new(format!(
                "has a row of the form `{tag}`, which breaks {}",
                source.text
            )));
        }
        for (total, sum) in self.rows.totals.iter().zip(&mut self.sums) {
            if total.counts_in(&block.forms[form], block) {
                *sum = sum.saturating_add(total.of.eval(&env.numbers).unwrap_or(i128::MAX));
                if total.most.eval(&env.numbers).is_none_or(|most| *sum > most) {
                    return Err(Fault::new(format!(
                        "reach a sum of {sum} here, which breaks {}",
                        total.source.text
                    )));
                }
            }
        }
        Ok(())
    }
}

/// Finds the row that breaks `distinct` or `unique`.
pub(crate) struct Repeats<'a> {
    rows: &'a Rows,
    /// Each row so far, with its form.
    seen_rows: HashSet<(usize, Vec<Value>)>,
    /// The values so far, for each `unique`.
    seen_values: Vec<HashSet<Value>>,
    /// The combinations so far, for each list of fields in `distinct`.
    seen_keys: Vec<HashSet<Vec<i64>>>,
}

impl<'a> Repeats<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        Self {
            rows,
            seen_rows: HashSet::new(),
            seen_values: vec![HashSet::new(); rows.unique.len()],
            seen_keys: vec![HashSet::new(); rows.keys.len()],
        }
    }

    /// Remembers the row, unless it is refused.
    pub fn add(&mut self, form: usize, row: &[Value]) -> Result<(), Fault> {
        for (unique, seen) in self.rows.unique.iter().zip(&self.seen_values) {
            if repeats_value(unique, seen, row) {
                return Err(Fault::new(format!(
                    "repeats a value, which breaks {}",
                    unique.source.text
                )));
            }
        }
        for (key, seen) in self.rows.keys.iter().zip(&self.seen_keys) {
            if combination(key, row).is_some_and(|numbers| seen.contains(&numbers)) {
                return Err(Fault::new(format!(
                    "repeats the fields of an earlier row, which breaks {}",
                    key.source.text
                )));
            }
        }
        if self.rows.distinct && !self.seen_rows.insert((form, row.to_vec())) {
            let what = if self.rows.list.is_some() {
                "an element"
            } else {
                "a row"
            };
            return Err(Fault::new(format!(
                "repeats {what}, which breaks `distinct: true`"
            )));
        }
        for (unique, seen) in self.rows.unique.iter().zip(&mut self.seen_values) {
            seen.extend(unique.slots.iter().map(|&slot| row[slot].clone()));
        }
        for (key, seen) in self.rows.keys.iter().zip(&mut self.seen_keys) {
            seen.extend(combination(key, row));
        }
        Ok(())
    }
}

/// The values of the fields of `key`, if the row has them all.
fn combination(key: &Fields, row: &[Value]) -> Option<Vec<i64>> {
    let values = key.slots.iter().map(|&slot| &row[slot]);
    values
        .map(|value| (*value != Value::Absent).then(|| *value.int()))
        .collect()
}

/// Whether a field of `unique` holds a value that was `seen`, or that another of its fields holds.
fn repeats_value(unique: &Fields, seen: &HashSet<Value>, row: &[Value]) -> bool {
    for (index, &slot) in unique.slots.iter().enumerate() {
        let value = &row[slot];
        if *value == Value::Absent {
            continue;
        }
        let earlier = &unique.slots[..index];
        if seen.contains(value) || earlier.iter().any(|&other| row[other] == *value) {
            return true;
        }
    }
    false
}
