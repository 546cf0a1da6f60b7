//! The random choices that make one value.

use super::set::NumberSet;
use super::shape::Shape;
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::source::Source;
use crate::input::values::fault::Fault;
use crate::input::values::seen::Seen;
use crate::input::values::value::Env;
use crate::solver::Solver;

/// How large the sizes in a test should be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TargetSize {
    Min,
    Upto(u64),
    /// Enough to show a pattern, and few enough to read.
    Modest,
    LogUniform,
    NearMax,
    Max,
}

/// How much of a range the values use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Spread {
    Wide,
    /// A few neighbouring values anywhere, so that ties occur.
    Narrow,
    /// The values nearest 0.
    Small(u64),
}

/// What is asked of an integer, of the numbers or letters in a container, or of a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pick {
    Free,
    Min,
    AboveMin,
    BelowMax,
    Max,
    Exactly(i128),
    Negative,
    Unsolvable,
    BlankAt(usize),
}

/// Why an attempt made nothing.
#[derive(Debug)]
pub(crate) enum SampleError {
    /// A rule was broken. Other choices may do better.
    Rule(Source),
    /// A type found no value. Other choices may do better.
    /// The text follows the variable's name.
    Value(String),
    /// As `Value`, after a search that is too long to repeat more than a few times.
    Search(String),
    /// No other choice can do better.
    Fatal(Diagnostic),
}

impl From<Fault> for SampleError {
    fn from(fault: Fault) -> Self {
        Self::Value(fault.complaint)
    }
}

/// What a type needs to make one value.
pub(crate) struct Draw<'a> {
    pub rng: &'a mut Rng,
    pub env: &'a Env,
    pub solver: &'a Solver,
    pub pick: Pick,
    pub spread: Spread,
    pub shape: Option<Shape>,
}

impl TargetSize {
    pub fn choose(self, allowed: Interval, rng: &mut Rng) -> i128 {
        let Interval { lo, hi } = allowed;
        match self {
            Self::Min => lo,
            // A size that cannot be small still varies a little.
            Self::Upto(most) => {
                let highest = i128::from(most).max(lo + i128::from(most / 4));
                rng.between(lo, allowed.nearest(highest))
            }
            Self::Modest => allowed.nearest(rng.between(8, 12)),
            Self::LogUniform => log_uniform(allowed, rng),
            Self::NearMax => hi - rng.between(0, (hi - lo) / 50),
            Self::Max => hi,
        }
    }
}

/// Draws a number whose distance from the value nearest 0 is equally likely to have any bit length.
pub(crate) fn log_uniform(allowed: Interval, rng: &mut Rng) -> i128 {
    let origin = allowed.nearest(0);
    let downward = origin == allowed.hi || (origin > allowed.lo && rng.one_in(2));
    let room = if downward {
        origin - allowed.lo
    } else {
        allowed.hi - origin
    };
    let least = 1 << rng.below(u64::from((room + 1).ilog2()) + 1);
    let away = rng.between(least, (2 * least - 1).min(room + 1)) - 1;
    if downward {
        origin - away
    } else {
        origin + away
    }
}

/// The part of `allowed` that values come from. It has at least `needed` numbers, if it can.
pub(crate) fn window(
    allowed: Interval,
    needed: i128,
    pick: Pick,
    spread: Spread,
    rng: &mut Rng,
) -> Interval {
    if allowed.is_empty() {
        return allowed;
    }
    let (centre, width) = match (pick, spread) {
        (Pick::Min, _) => (allowed.lo, 1),
        (Pick::AboveMin, _) => (allowed.lo + 1, 1),
        (Pick::BelowMax, _) => (allowed.hi - 1, 1),
        (Pick::Max, _) => (allowed.hi, 1),
        (Pick::Exactly(number), _) => (number, 1),
        (Pick::Negative, _) => {
            let negatives = allowed.meet(Interval::new(allowed.lo, -1));
            (allowed.lo, negatives.count().max(1))
        }
        (_, Spread::Wide) => return allowed,
        (_, Spread::Small(most)) => {
            let signs = if allowed.lo < 0 { 2 } else { 1 };
            (0, i128::from(most.max(2)) * signs)
        }
        (_, Spread::Narrow) => {
            let centres = [0, 0, allowed.hi, rng.between(allowed.lo, allowed.hi)];
            let centre = centres[rng.index(centres.len())];
            (centre, 2 + log_uniform(Interval::new(0, 30), rng))
        }
    };
    let width = width.max(needed).min(allowed.count());
    let lo = (centre - width / 2)
        .min(allowed.hi - width + 1)
        .max(allowed.lo);
    Interval::new(lo, lo + width - 1)
}

impl Draw<'_> {
    /// Where `count` values come from, or why there is nowhere.
    pub fn window(
        &mut self,
        allowed: Interval,
        count: usize,
        distinct: bool,
    ) -> Result<Interval, SampleError> {
        let needed = if distinct { count } else { count.min(1) } as i128;
        if allowed.count() < needed {
            return Err(SampleError::Value(
                "has too few values in its range".to_owned(),
            ));
        }
        Ok(window(allowed, needed, self.pick, self.spread, self.rng))
    }

    pub fn numbers(&mut self, allowed: Interval, count: usize) -> Result<Vec<i64>, SampleError> {
        let Interval { lo, hi } = self.window(allowed, count, false)?;
        Ok((0..count)
            .map(|_| self.rng.between(lo, hi) as i64)
            .collect())
    }

    /// As [`Self::numbers`], for a set that may have gaps.
    pub fn members(&mut self, allowed: &NumberSet, count: usize) -> Result<Vec<i64>, SampleError> {
        let mut numbers = self.numbers(allowed.ranks(), count)?;
        allowed.unrank(&mut numbers);
        if allowed.has_gaps() && self.pick == Pick::Free && self.spread == Spread::Wide {
            for number in &mut numbers {
                if self.rng.one_in(4) {
                    *number = allowed.random_by_part(self.rng) as i64;
                }
            }
        }
        Ok(numbers)
    }
}

/// `count` different numbers of `from` in random order, each such list as likely as any other.
pub(crate) fn distinct_numbers(from: Interval, count: usize, rng: &mut Rng) -> Vec<i64> {
    if from.count() <= 2 * count as i128 {
        let mut all: Vec<_> = (from.lo as i64..=from.hi as i64).collect();
        rng.shuffle(&mut all);
        all.truncate(count);
        return all;
    }
    let mut seen = Seen::with_room(count);
    let fresh = std::iter::repeat_with(|| rng.between(from.lo, from.hi) as i64)
        .filter(|&number| seen.insert(number as u64));
    fresh.take(count).collect()
}

/// Moves equal numbers apart within `allowed`, if it has room. Numbers that differ keep their
/// order.
pub(crate) fn spread_apart(numbers: &mut [i64], allowed: Interval) {
    if allowed.count() < numbers.len() as i128 {
        return;
    }
    let mut order: Vec<_> = (0..numbers.len()).collect();
    order.sort_by_key(|&index| numbers[index]);
    let mut free = Interval::new(allowed.lo, allowed.hi + 1 - numbers.len() as i128);
    for index in order {
        let number = free.nearest(numbers[index].into());
        numbers[index] = number as i64;
        free = Interval::new(number + 1, free.hi + 1);
    }
}
