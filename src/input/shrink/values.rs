//! Steps that bring values nearer to 0, and letters nearer to the start of their alphabet.

use std::collections::{BTreeMap, BTreeSet};

use super::atoms::{self, Atom, Role};
use super::{MANY_ITEMS, MAX_MISSES, Shrinker};

/// Bisection assumes that failure is monotonic, which it often is not. This many of the simplest
/// values are tried first.
const SIMPLEST_TRIED: i128 = 4;
/// Up to this many values, every pair is tried.
const MAX_FOR_PAIRS: usize = 12;

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_values(&mut self) -> Result<(), E> {
        let atoms = self.atoms();
        let mut by_variable: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, atom) in atoms.iter().enumerate() {
            by_variable
                .entry((atom.var, atom.role))
                .or_default()
                .push(index);
        }
        for indexes in by_variable.values() {
            self.try_runs(
                |_| indexes.len(),
                |this, run| this.change(&indexes[run], |atom| atom.simplest.into()),
            )?;
        }
        // A fault may need values of different variables to be equal, or in some order.
        for role in [Role::Number, Role::Letter] {
            let indexes: Vec<_> = (0..atoms.len())
                .filter(|&index| atoms[index].role == role && atoms[index].digits == 0)
                .collect();
            self.lower_together(&indexes)?;
        }
        for indexes in by_variable.values() {
            self.lower_together(indexes)?;
            self.lower_each(indexes)?;
            self.reorder(indexes)?;
        }
        Ok(())
    }

    fn atoms(&self) -> Vec<Atom> {
        atoms::atoms(self.format, &self.input)
    }

    fn atoms_at(&self, indexes: &[usize]) -> Vec<Atom> {
        let atoms = self.atoms();
        indexes
            .iter()
            .filter_map(|&index| atoms.get(index).copied())
            .collect()
    }

    /// Offers the input with `new` applied to the atoms at `indexes`, in order.
    fn change(&mut self, indexes: &[usize], mut new: impl FnMut(&Atom) -> i128) -> Result<bool, E> {
        let atoms = self.atoms();
        let mut values: Vec<_> = atoms.iter().map(|atom| atom.value).collect();
        for &index in indexes.iter().filter(|&&index| index < atoms.len()) {
            values[index] = new(&atoms[index]).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
        let is_changed = values
            .iter()
            .zip(&atoms)
            .any(|(value, atom)| *value != atom.value);
        Ok(is_changed && self.offer(&atoms::with_atoms(self.format, &self.input, &values))?)
    }

    /// The values at `indexes`, ascending and without repeats.
    fn distinct_values(&self, indexes: &[usize]) -> Vec<i64> {
        let values: BTreeSet<_> = self
            .atoms_at(indexes)
            .iter()
            .map(|atom| atom.value)
            .collect();
        values.into_iter().collect()
    }

    /// Replaces values by their ranks, counted from the simplest value or else outward from 0.
    fn replace_by_ranks(&mut self, indexes: &[usize]) -> Result<(), E> {
        let values = self.distinct_values(indexes);
        let atoms = self.atoms_at(indexes);
        let first = atoms.iter().map(|atom| atom.simplest).max().unwrap_or(0);
        let improved = self.change(indexes, |atom| {
            i128::from(first) + rank(&values, atom.value)
        })?;
        if !improved && values.len() <= MANY_ITEMS {
            self.change(indexes, |atom| signed_rank(&values, atom.value))?;
        }
        Ok(())
    }

    /// Lowers values in ways that keep their order or their equalities.
    fn lower_together(&mut self, indexes: &[usize]) -> Result<(), E> {
        if indexes.len() < 2 {
            return Ok(());
        }
        self.replace_by_ranks(indexes)?;
        while self.change(indexes, |atom| i128::from(atom.value) / 2)? {}
        self.lower_by_same_amount(indexes)?;
        let values = self.distinct_values(indexes);
        if values.len() > MANY_ITEMS {
            return Ok(());
        }
        for value in values {
            let atoms = self.atoms();
            let equal: Vec<_> = indexes
                .iter()
                .copied()
                .filter(|&index| atoms.get(index).is_some_and(|atom| atom.value == value))
                .collect();
            if equal.len() > 1 {
                self.lower_by_same_amount(&equal)?;
            }
        }
        Ok(())
    }

    fn lower_each(&mut self, indexes: &[usize]) -> Result<(), E> {
        let atoms = self.atoms_at(indexes);
        let reducible: Vec<_> = indexes
            .iter()
            .zip(&atoms)
            .filter(|(_, atom)| atom.value != atom.simplest)
            .map(|(index, _)| *index)
            .collect();
        let limit = if reducible.len() > MANY_ITEMS {
            MAX_MISSES
        } else {
            MANY_ITEMS
        };
        for &index in reducible.iter().take(limit) {
            self.shorten_real(index)?;
            self.change(&[index], |atom| i128::from(atom.value).abs())?;
            self.lower_by_same_amount(&[index])?;
        }
        if reducible.len() <= MAX_FOR_PAIRS {
            self.lower_pairs(&reducible)?;
        }
        Ok(())
    }

    /// Two values may have to keep their difference, or their sum.
    fn lower_pairs(&mut self, indexes: &[usize]) -> Result<(), E> {
        for (position, &first) in indexes.iter().enumerate() {
            for &second in &indexes[position + 1..] {
                let [from, _] = self.atoms_at(&[first, second])[..] else {
                    continue;
                };
                if from.role == Role::Number {
                    self.lower_by_same_amount(&[first, second])?;
                    self.transfer(first, second)?;
                }
            }
        }
        Ok(())
    }

    /// Moves all of one value into a later one, after which it can usually be dropped.
    fn transfer(&mut self, first: usize, second: usize) -> Result<bool, E> {
        let mut carried = None;
        self.change(&[first, second], |atom| {
            match carried.replace(atom.excess()) {
                None => atom.simplest.into(),
                Some(carried) => i128::from(atom.value) + carried,
            }
        })
    }

    /// Rounds a real either way, to as few digits as keep the failure.
    fn shorten_real(&mut self, index: usize) -> Result<(), E> {
        let [real] = self.atoms_at(&[index])[..] else {
            return Ok(());
        };
        for kept in 0..real.decimals() {
            let value = i128::from(real.value);
            let unit = 10i128.pow(real.digits - kept);
            let cut = value / unit * unit;
            if self.change(&[index], |_| cut)?
                || self.change(&[index], |_| cut + unit * value.signum())?
            {
                break;
            }
        }
        Ok(())
    }

    /// Moves the atoms at `indexes` by one amount, as far as the one that is nearest to its
    /// simplest value can go.
    fn lower_by_same_amount(&mut self, indexes: &[usize]) -> Result<(), E> {
        let atoms = self.atoms_at(indexes);
        let Some(nearest) = atoms.iter().min_by_key(|atom| atom.excess().abs()) else {
            return Ok(());
        };
        let step = nearest.excess().signum() * 10i128.pow(nearest.digits - nearest.decimals());
        let Some(steps) = nearest.excess().checked_div(step) else {
            return Ok(());
        };
        minimise(steps, |remaining| {
            let amount = (steps - remaining) * step;
            let mut originals = atoms.iter();
            self.change(indexes, |atom| {
                let original = originals.next().unwrap_or(atom);
                i128::from(original.value) - amount
            })
        })
    }

    /// Sorts runs, which is the only way to simplify a permutation or a grid with `exactly`.
    fn reorder(&mut self, indexes: &[usize]) -> Result<(), E> {
        if !self.sort(indexes)? && indexes.len() <= MANY_ITEMS {
            for pair in indexes.windows(2).rev() {
                self.sort(pair)?;
            }
        }
        Ok(())
    }

    fn sort(&mut self, indexes: &[usize]) -> Result<bool, E> {
        let atoms = self.atoms_at(indexes);
        let mut values: Vec<_> = atoms.iter().map(|atom| atom.value).collect();
        values.sort_by_key(|value| (value.unsigned_abs(), *value < 0));
        let mut values = values.into_iter();
        self.change(indexes, |atom| values.next().unwrap_or(atom.value).into())
    }
}

/// How many of the `sorted` values are below `value`.
fn rank(sorted: &[i64], value: i64) -> i128 {
    sorted.partition_point(|other| *other < value) as i128
}

/// The rank counted from 0 in both directions, so that it has the sign of `value`.
fn signed_rank(sorted: &[i64], value: i64) -> i128 {
    let skips_zero = value > 0 && !sorted.contains(&0);
    rank(sorted, value) - rank(sorted, 0) + i128::from(skips_zero)
}

/// Searches below `start` for the smallest number that `accept` takes. Each number taken is below
/// the one before.
fn minimise<E>(start: i128, mut accept: impl FnMut(i128) -> Result<bool, E>) -> Result<(), E> {
    for simple in 0..start.min(SIMPLEST_TRIED) {
        if accept(simple)? {
            return Ok(());
        }
    }
    if start <= SIMPLEST_TRIED {
        return Ok(());
    }
    let mut low = SIMPLEST_TRIED;
    let mut high = start;
    for guess in [start / 2, start - 1, start - 2] {
        if guess >= low && accept(guess)? {
            high = guess;
            break;
        }
    }
    // If none of these three is taken, `start` is assumed to be the smallest.
    if high == start {
        return Ok(());
    }
    while low < high {
        // The geometric mean reaches a small threshold in few tests.
        let guess = if high / low > 4 {
            (low * high).isqrt()
        } else {
            low.midpoint(high)
        };
        if accept(guess)? {
            high = guess;
        } else {
            low = guess + 1;
        }
    }
    Ok(())
}
