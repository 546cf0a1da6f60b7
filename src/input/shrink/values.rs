//! Steps that bring values nearer to 0, and letters nearer to the start of their alphabet.

use std::collections::{BTreeMap, BTreeSet};

use super::atoms::{self, Atom, Role};
use super::{MANY, PATIENCE, Shrinker};

/// Bisecting takes failure to be monotonic, which it often is not. This many of the simplest values are tried first.
const SIMPLEST_TRIED: i128 = 4;
/// Up to this many values, every pair is tried.
const FEW: usize = 12;

impl<E> Shrinker<'_, E> {
    pub(super) fn shrink_values(&mut self) -> Result<(), E> {
        let atoms = self.atoms();
        let mut by_variable: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        atoms.iter().enumerate().for_each(|(at, atom)| {
            by_variable
                .entry((atom.var, atom.role))
                .or_default()
                .push(at)
        });
        for places in by_variable.values() {
            self.in_runs(
                |_| places.len(),
                |this, run| this.change(&places[run], |atom| atom.simplest.into()),
            )?;
        }
        // A fault may need values of different variables to be equal, or in some order.
        for role in [Role::Number, Role::Letter] {
            let places: Vec<_> = (0..atoms.len())
                .filter(|&at| atoms[at].role == role && atoms[at].digits == 0)
                .collect();
            self.lower_together(&places)?;
        }
        for places in by_variable.values() {
            self.lower_together(places)?;
            self.lower_each(places)?;
            self.reorder(places)?;
        }
        Ok(())
    }

    fn atoms(&self) -> Vec<Atom> {
        atoms::atoms(self.format, &self.input)
    }

    fn atoms_at(&self, places: &[usize]) -> Vec<Atom> {
        let atoms = self.atoms();
        places
            .iter()
            .filter_map(|&at| atoms.get(at).copied())
            .collect()
    }

    /// Offers the input with `new` applied to the atoms at `places`, in order.
    fn change(&mut self, places: &[usize], mut new: impl FnMut(&Atom) -> i128) -> Result<bool, E> {
        let atoms = self.atoms();
        let mut values: Vec<_> = atoms.iter().map(|atom| atom.value).collect();
        for &at in places.iter().filter(|&&at| at < atoms.len()) {
            values[at] = new(&atoms[at]).clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        }
        let is_changed = values
            .iter()
            .zip(&atoms)
            .any(|(value, atom)| *value != atom.value);
        Ok(is_changed && self.offer(&atoms::with_atoms(self.format, &self.input, &values))?)
    }

    /// Lowers values in ways that keep their order or their equalities.
    fn lower_together(&mut self, places: &[usize]) -> Result<(), E> {
        if places.len() < 2 {
            return Ok(());
        }
        let distinct = |this: &Self| {
            Vec::from_iter(BTreeSet::from_iter(
                this.atoms_at(places).iter().map(|atom| atom.value),
            ))
        };
        let values = distinct(self);
        let rank = |value: i64| values.partition_point(|other| *other < value) as i128;
        let floor = self
            .atoms_at(places)
            .iter()
            .map(|atom| i128::from(atom.simplest))
            .max()
            .unwrap_or(0);
        let signed_rank =
            |value: i64| rank(value) - rank(0) + i128::from(value > 0 && !values.contains(&0));
        let _ = self.change(places, |atom| floor + rank(atom.value))?
            || (values.len() <= MANY && self.change(places, |atom| signed_rank(atom.value))?);
        while self.change(places, |atom| i128::from(atom.value) / 2)? {}
        self.slide(places)?;
        let values = distinct(self);
        for &value in values
            .iter()
            .take(if values.len() > MANY { 0 } else { MANY })
        {
            let atoms = self.atoms();
            let equal: Vec<_> = places
                .iter()
                .copied()
                .filter(|&at| atoms.get(at).is_some_and(|atom| atom.value == value))
                .collect();
            if equal.len() > 1 {
                self.slide(&equal)?;
            }
        }
        Ok(())
    }

    fn lower_each(&mut self, places: &[usize]) -> Result<(), E> {
        let atoms = self.atoms_at(places);
        let unsettled: Vec<_> = places
            .iter()
            .zip(&atoms)
            .filter(|(_, atom)| atom.value != atom.simplest)
            .map(|(at, _)| *at)
            .collect();
        for &at in unsettled.iter().take(if unsettled.len() > MANY {
            PATIENCE
        } else {
            MANY
        }) {
            self.shorten_real(at)?;
            self.change(&[at], |atom| i128::from(atom.value).abs())?;
            self.slide(&[at])?;
        }
        // Two values may have to keep their difference, or their sum.
        for (index, &first) in unsettled
            .iter()
            .enumerate()
            .filter(|_| unsettled.len() <= FEW)
        {
            for &second in &unsettled[index + 1..] {
                let [from, _] = self.atoms_at(&[first, second])[..] else {
                    continue;
                };
                if from.role == Role::Number {
                    self.slide(&[first, second])?;
                    self.pour(first, second)?;
                }
            }
        }
        Ok(())
    }

    /// Moves all of one value into a later one, after which it can usually be dropped.
    fn pour(&mut self, first: usize, second: usize) -> Result<bool, E> {
        let mut carried = None;
        self.change(&[first, second], |atom| {
            match carried.replace(i128::from(atom.value) - i128::from(atom.simplest)) {
                None => atom.simplest.into(),
                Some(carried) => i128::from(atom.value) + carried,
            }
        })
    }

    /// Rounds a real either way, to as few digits as will do.
    fn shorten_real(&mut self, at: usize) -> Result<(), E> {
        let [real] = self.atoms_at(&[at])[..] else {
            return Ok(());
        };
        for kept in 0..real.decimals() {
            let (value, unit) = (i128::from(real.value), 10i128.pow(real.digits - kept));
            let cut = value / unit * unit;
            if self.change(&[at], |_| cut)?
                || self.change(&[at], |_| cut + unit * value.signum())?
            {
                break;
            }
        }
        Ok(())
    }

    /// Moves the atoms at `places` by one amount, as far as the one that is nearest to its simplest value can go.
    fn slide(&mut self, places: &[usize]) -> Result<(), E> {
        let atoms = self.atoms_at(places);
        let excess = |atom: &Atom| i128::from(atom.value) - i128::from(atom.simplest);
        let Some(lead) = atoms.iter().min_by_key(|atom| excess(atom).abs()) else {
            return Ok(());
        };
        let step = excess(lead).signum() * 10i128.pow(lead.digits - lead.decimals());
        let Some(steps) = excess(lead).checked_div(step) else {
            return Ok(());
        };
        let mut leave = |left: i128| {
            let mut original = atoms.iter();
            self.change(places, |atom| {
                i128::from(original.next().unwrap_or(atom).value) - (steps - left) * step
            })
        };
        let (mut low, mut high) = (0, steps);
        while low < high.min(SIMPLEST_TRIED) {
            (low, high) = if leave(low)? {
                (low, low)
            } else {
                (low + 1, high)
            };
        }
        // If neither half nor one or two steps less will do, it is taken to be as low as it goes.
        if low < high {
            let mut nearer = [high / 2, high - 1, high - 2]
                .into_iter()
                .filter(|left| *left >= low);
            high = loop {
                let Some(left) = nearer.next() else {
                    return Ok(());
                };
                if leave(left)? {
                    break left;
                }
            };
        }
        while low < high {
            // Halving the digits first reaches a small threshold in few runs.
            let guess = if high / low > 4 {
                (low * high).isqrt()
            } else {
                low.midpoint(high)
            };
            (low, high) = if leave(guess)? {
                (low, guess)
            } else {
                (guess + 1, high)
            };
        }
        Ok(())
    }

    /// Sorts runs, which is the only way to simplify a permutation or a grid with `exactly`.
    fn reorder(&mut self, places: &[usize]) -> Result<(), E> {
        let sort = |this: &mut Self, places: &[usize]| {
            let mut values: Vec<_> = this
                .atoms_at(places)
                .iter()
                .map(|atom| atom.value)
                .collect();
            values.sort_by_key(|value| (value.unsigned_abs(), *value < 0));
            let mut values = values.into_iter();
            this.change(places, |atom| values.next().unwrap_or(atom.value).into())
        };
        if !sort(self, places)? && places.len() <= MANY {
            places
                .windows(2)
                .rev()
                .try_for_each(|pair| sort(self, pair).map(drop))?;
        }
        Ok(())
    }
}
