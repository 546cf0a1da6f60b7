//! Changes drawn arrays, one position after another, until their elements meet the conditions.

use std::collections::HashMap;

use super::chain::{Chain, Stuck};
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::source::Source;

/// How many values on each side of the wanted one are tried.
const NEIGHBOURS: i128 = 32;
/// How many random values are tried for one element.
const RANDOM_TRIES: usize = 32;
/// How many positions may be filled again after dead ends, besides one for every four positions.
const STEPS_BACK: usize = 200;

/// The values of one column, with what must stay true as they change.
pub(super) struct Draft {
    pub values: Vec<i64>,
    /// The position of each value, if they must be distinct.
    positions: Option<HashMap<i64, usize>>,
    /// Whether its values may only be exchanged with each other.
    pub is_counted: bool,
    /// Whether a value that is out of reach gives way to the nearest one, and not to any.
    pub stays_near: bool,
    /// How much the sum has fallen, if it should stay the same.
    pub shortfall: Option<i128>,
}

impl Draft {
    pub fn new(values: Vec<i64>, distinct: bool) -> Self {
        let positions = distinct.then(|| values.iter().copied().zip(0..).collect());
        Self {
            values,
            positions,
            is_counted: false,
            stays_near: false,
            shortfall: None,
        }
    }

    fn is_used_before(&self, position: usize, value: i64) -> bool {
        let found = self.positions.as_ref().and_then(|all| all.get(&value));
        found.is_some_and(|&other| other < position)
    }

    fn exchange(&mut self, first: usize, second: usize) {
        self.values.swap(first, second);
        if let Some(positions) = &mut self.positions {
            positions.insert(self.values[first], first);
            positions.insert(self.values[second], second);
        }
    }

    fn set(&mut self, position: usize, value: i64) {
        let old = self.values[position];
        if let Some(positions) = &mut self.positions {
            if let Some(&other) = positions.get(&value) {
                return self.exchange(position, other);
            }
            positions.remove(&old);
            positions.insert(value, position);
        }
        self.values[position] = value;
        if let Some(shortfall) = &mut self.shortfall {
            *shortfall += i128::from(old) - i128::from(value);
        }
    }

    fn wanted(&self, position: usize) -> i128 {
        i128::from(self.values[position]) + self.shortfall.unwrap_or(0)
    }
}

struct Mender<'a> {
    chain: &'a Chain,
    drafts: &'a mut [Draft],
    rng: &'a mut Rng,
    position: usize,
    known: Vec<Interval>,
    /// The rule that refused the latest value.
    obstacle: &'a Source,
}

/// There is a draft for each column. `source` is blamed if no other rule is.
pub(super) fn mend(
    chain: &Chain,
    drafts: &mut [Draft],
    source: &Source,
    rng: &mut Rng,
) -> Result<(), Stuck> {
    let mut mender = Mender {
        chain,
        drafts,
        rng,
        position: 0,
        known: Vec::new(),
        obstacle: source,
    };
    let mut steps_left = STEPS_BACK + chain.length / 4;
    // The positions before `tried` have led to a dead end, so they get other values.
    let mut tried = 0;
    let mut dead_ends = 0;
    while mender.position < chain.length {
        if mender.position >= tried {
            dead_ends = 0;
        }
        if mender.fill(mender.position < tried) {
            mender.position += 1;
            continue;
        }
        tried = tried.max(mender.position + 1);
        dead_ends += 1;
        let back = 1 + mender.rng.index(dead_ends);
        let Some(left) = steps_left.checked_sub(back) else {
            return Err(Stuck {
                source: mender.obstacle.clone(),
                fits: (tried < chain.length / 2).then_some(tried - 1),
            });
        };
        steps_left = left;
        mender.position = mender.position.saturating_sub(back);
    }
    Ok(())
}

impl Mender<'_> {
    fn load(&mut self) {
        let drafts = &*self.drafts;
        let earlier = |column: usize, position| drafts[column].values.get(position).copied();
        self.chain.load(self.position, earlier, &mut self.known);
    }

    /// Gives every column a value at this position. One that is filled `again` ignores its draft.
    fn fill(&mut self, again: bool) -> bool {
        if !again && self.drafts_fit() {
            return true;
        }
        self.load();
        for column in 0..self.drafts.len() {
            if self.position >= self.drafts[column].values.len() {
                continue;
            }
            if let Err(source) = self.chain.narrow(&mut self.known) {
                self.obstacle = source;
                return false;
            }
            if !self.choose(column, again) {
                return false;
            }
        }
        true
    }

    fn drafts_fit(&mut self) -> bool {
        self.load();
        for (draft, known) in self.drafts.iter().zip(&mut self.known) {
            let Some(&value) = draft.values.get(self.position) else {
                continue;
            };
            if !known.contains(value.into()) || draft.shortfall.unwrap_or(0) != 0 {
                return false;
            }
            *known = Interval::point(value.into());
        }
        self.chain.broken_rule(self.position, &self.known).is_none()
    }

    fn choose(&mut self, column: usize, again: bool) -> bool {
        let allowed = self.known[column];
        let draft = &self.drafts[column];
        if draft.is_counted {
            let own = draft.values[self.position];
            return (!again && self.accepts(column, allowed, own.into()))
                || self.take_later_value(column, allowed);
        }
        let drawn = draft.wanted(self.position);
        let wanted = if !again && (draft.stays_near || allowed.contains(drawn)) {
            allowed.nearest(drawn)
        } else {
            self.rng.between(allowed.lo, allowed.hi)
        };
        // Among distinct values, the neighbours of one are often used already.
        let prefers_later = draft.positions.is_some() && !draft.stays_near;
        self.take(column, allowed, wanted)
            || (prefers_later && self.take_later_value(column, allowed))
            || self.take_neighbour(column, allowed, wanted)
            || self.take_any(column, allowed)
    }

    /// Whether `value` can stand here. If it can, `known` has it.
    fn accepts(&mut self, column: usize, allowed: Interval, value: i128) -> bool {
        if !allowed.contains(value) {
            return false;
        }
        self.known[column] = Interval::point(value);
        let Some(source) = self.chain.broken_rule(self.position, &self.known) else {
            return true;
        };
        self.obstacle = source;
        false
    }

    fn take(&mut self, column: usize, allowed: Interval, value: i128) -> bool {
        let is_free = !self.drafts[column].is_used_before(self.position, value as i64);
        if !is_free || !self.accepts(column, allowed, value) {
            return false;
        }
        self.drafts[column].set(self.position, value as i64);
        true
    }

    fn take_later_value(&mut self, column: usize, allowed: Interval) -> bool {
        let left = self.drafts[column].values.len() - self.position;
        for _ in 0..RANDOM_TRIES {
            let other = self.position + self.rng.index(left);
            if self.accepts(column, allowed, self.drafts[column].values[other].into()) {
                self.drafts[column].exchange(self.position, other);
                return true;
            }
        }
        false
    }

    /// Tries the values next to `wanted`, and then the nearest ones that the rules do not refute.
    fn take_neighbour(&mut self, column: usize, allowed: Interval, wanted: i128) -> bool {
        let direction = if self.rng.one_in(2) { 1 } else { -1 };
        for distance in 1..=NEIGHBOURS.min(allowed.count()) {
            if self.take(column, allowed, wanted + direction * distance)
                || self.take(column, allowed, wanted - direction * distance)
            {
                return true;
            }
        }
        let above = Interval::new(wanted, allowed.hi);
        let below = Interval::new(allowed.lo, wanted);
        for part in [above, below] {
            let mut trial = self.known.clone();
            trial[column] = part;
            if self.chain.narrow(&mut trial).is_ok()
                && self.take(column, allowed, trial[column].nearest(wanted))
            {
                return true;
            }
        }
        false
    }

    /// The previous value is tried last. It meets conditions such as a common divisor.
    fn take_any(&mut self, column: usize, allowed: Interval) -> bool {
        for _ in 0..RANDOM_TRIES {
            let value = self.rng.between(allowed.lo, allowed.hi);
            if self.take(column, allowed, value) {
                return true;
            }
        }
        let previous = self.drafts[column].values[self.position.saturating_sub(1)];
        self.take(column, allowed, previous.into())
    }
}
