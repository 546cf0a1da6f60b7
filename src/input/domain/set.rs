//! The numbers that a range allows once its bounds are known. A list of values leaves gaps.

use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::{Condition, Expr};

/// The numbers also have ranks, which are consecutive, so that what is drawn from an interval can
/// be drawn from a set. With no gaps, a number is its own rank.
#[derive(Debug, Clone)]
pub(crate) struct NumberSet {
    /// They are in order and do not touch. An empty set has one empty part.
    parts: Vec<Interval>,
}

impl NumberSet {
    /// The numbers that are in any of `parts`.
    pub fn union(mut parts: Vec<Interval>) -> Self {
        parts.retain(|part| !part.is_empty());
        parts.sort_unstable_by_key(|part| part.lo);
        let mut merged: Vec<Interval> = Vec::new();
        for part in parts {
            match merged.last_mut() {
                Some(last) if part.lo <= last.hi + 1 => last.hi = last.hi.max(part.hi),
                _ => merged.push(part),
            }
        }
        if merged.is_empty() {
            merged.push(Interval::new(1, 0));
        }
        Self { parts: merged }
    }

    pub fn meet(&self, other: &Self) -> Self {
        let mut parts = Vec::new();
        for part in &self.parts {
            parts.extend(other.parts.iter().map(|other| part.meet(*other)));
        }
        Self::union(parts)
    }

    pub fn parts(&self) -> &[Interval] {
        &self.parts
    }

    pub fn has_gaps(&self) -> bool {
        self.parts.len() > 1
    }

    /// From the smallest number to the largest.
    pub fn hull(&self) -> Interval {
        Interval::new(self.parts[0].lo, self.parts[self.parts.len() - 1].hi)
    }

    pub fn count(&self) -> i128 {
        self.parts.iter().map(|part| part.count()).sum()
    }

    pub fn contains(&self, number: i128) -> bool {
        self.parts.iter().any(|part| part.contains(number))
    }

    /// Of two that are equally near, it is the larger.
    pub fn nearest(&self, number: i128) -> i128 {
        let nearest = self.parts.iter().rev().map(|part| part.nearest(number));
        let closest = nearest.min_by_key(|member| member.abs_diff(number));
        closest.unwrap_or(number)
    }

    /// With gaps, the negative numbers have the negative ranks.
    pub fn ranks(&self) -> Interval {
        if !self.has_gaps() {
            return self.parts[0];
        }
        let negative = Interval::new(Interval::WORD.lo, -1);
        let negatives = self.parts.iter().map(|part| part.meet(negative).count());
        let first = -negatives.sum::<i128>();
        Interval::new(first, first + self.count() - 1)
    }

    /// Replaces each of `ranks` by the number that has it.
    pub fn unrank(&self, ranks: &mut [i64]) {
        if !self.has_gaps() {
            return;
        }
        let mut first_ranks = Vec::new();
        let mut next = self.ranks().lo;
        for part in &self.parts {
            first_ranks.push(next);
            next += part.count();
        }
        for number in ranks {
            let rank = i128::from(*number);
            let part = first_ranks.partition_point(|&first| first <= rank) - 1;
            *number = (self.parts[part].lo + rank - first_ranks[part]) as i64;
        }
    }

    /// A number of a random part, so that the -1 of `[-1, 1..10^9]` is not rare. The set must not
    /// be empty.
    pub fn random_by_part(&self, rng: &mut Rng) -> i128 {
        let part = self.parts[rng.index(self.parts.len())];
        rng.between(part.lo, part.hi)
    }

    /// The condition that `number` is in the set.
    pub fn condition(&self, number: &Expr) -> Condition {
        let ends = self.parts.iter().map(|part| [part.lo, part.hi]);
        number.within_any(ends.map(|ends| ends.map(Expr::Number)))
    }
}

impl From<Interval> for NumberSet {
    fn from(interval: Interval) -> Self {
        Self {
            parts: vec![interval],
        }
    }
}
