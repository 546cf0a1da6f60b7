//! Works out where the values of sequences can lie under conditions on neighbouring elements.
//!
//! The sequences are the columns of a table, which is filled from the first position to the last.
//! A pass from the last position to the first finds bounds that leave room for what follows.

use std::ops::Range;

use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{End, Rule, propagate};
use crate::input::expr::ast::{Expr, Op, Term, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::expr::source::Source;

/// An array, or a field of rows.
pub(super) struct Column {
    pub var: VarId,
    pub length: usize,
    pub allowed: Interval,
}

/// Its rules have variables of their own: the columns at the current position, then at the one
/// before and so on, and last the current position counted from 1.
pub(super) struct Chain {
    pub columns: Vec<Column>,
    /// The length of the longest column.
    pub length: usize,
    /// How many earlier positions a rule can name.
    depth: usize,
    rules: Vec<Rule>,
    /// The positions at which each rule applies.
    positions: Vec<Range<usize>>,
    uses_index: bool,
    /// For each position, an interval for each column.
    bounds: Vec<Interval>,
}

/// The conditions could not be met at this length.
pub(super) struct Stuck {
    pub source: Source,
    /// A length at which they probably can.
    pub fits: Option<usize>,
}

impl Chain {
    /// `rules` name only `columns`. Each of `own_rules` holds within one position, whatever the
    /// earlier ones are.
    pub fn new(
        columns: Vec<Column>,
        rules: &[ElementRule],
        own_rules: &[ElementRule],
        numbers: &[i64],
    ) -> Result<Self, Stuck> {
        let lengths = columns.iter().map(|column| column.length);
        let mut chain = Self {
            length: lengths.max().unwrap_or(0),
            depth: rules.iter().map(ElementRule::depth).max().unwrap_or(0),
            columns,
            rules: Vec::new(),
            positions: Vec::new(),
            uses_index: false,
            bounds: Vec::new(),
        };
        for rule in rules {
            chain.add_rule(rule, 0, numbers);
        }
        for rule in own_rules {
            for lag in 0..=chain.depth {
                chain.add_rule(rule, lag, numbers);
            }
        }
        chain.find_bounds()?;
        Ok(chain)
    }

    fn width(&self) -> usize {
        self.columns.len()
    }

    fn column_of(&self, var: VarId) -> usize {
        let column = self.columns.iter().position(|column| column.var == var);
        column.expect("a rule names only the columns")
    }

    /// Adds `rule`, moved `lag` positions back.
    fn add_rule(&mut self, rule: &ElementRule, lag: usize, numbers: &[i64]) {
        let position = Expr::Var((self.depth + 1) * self.width());
        let condition = rule.condition.replaced(&|leaf| {
            if let Expr::Term(Term::Element { var, offset }) = *leaf {
                let back = rule.lag(offset) + lag;
                Some(Expr::Var(back * self.width() + self.column_of(var)))
            } else if *leaf == Expr::Term(Term::Index) {
                let ahead = i128::from(rule.last_offset()) + lag as i128;
                Some(position.with(Op::Subtract, ahead))
            } else {
                Some(Expr::Number(numbers[leaf.as_var()?].into()))
            }
        });
        let own = rule.positions(numbers, |var| self.columns[self.column_of(var)].length);
        let positions = own.start + lag..own.end + lag;
        let mut local = Rule::new(condition, rule.source.clone());
        local.guards = vec![
            position.with(Op::Subtract, positions.start as i128),
            Expr::Number(positions.end as i128 + 1).with(Op::Subtract, &position),
        ];
        self.uses_index |= rule.condition.terms().contains(&Term::Index);
        self.rules.push(local);
        self.positions.push(positions);
    }

    /// The variables of the rules at `position`, when nothing but the columns' ranges is known.
    fn unknown(&self, position: usize) -> Vec<Interval> {
        let allowed = self.columns.iter().map(|column| column.allowed);
        let mut known = allowed.collect::<Vec<_>>().repeat(self.depth + 1);
        known.push(Interval::point(position as i128 + 1));
        known
    }

    fn find_bounds(&mut self) -> Result<(), Stuck> {
        let width = self.width();
        let mut bounds = self.unknown(0)[..width].repeat(self.length);
        let index = (self.depth + 1) * width;
        let mut known = self.unknown(0);
        // The intervals before and after the last propagation. Most positions repeat it.
        let mut before = Vec::new();
        let mut after = Vec::new();
        for position in (0..self.length).rev() {
            let lags = 0..=self.depth.min(position);
            for lag in lags.clone() {
                let stored = &bounds[(position - lag) * width..][..width];
                known[lag * width..][..width].copy_from_slice(stored);
            }
            if before != known[..index] || !self.has_same_rules_as_next(position) {
                before = known[..index].to_vec();
                known[index] = Interval::point(position as i128 + 1);
                propagate(&self.rules, &mut known).map_err(|rule| Stuck {
                    source: rule.source.clone(),
                    fits: self.longest_if_stuck_at(position),
                })?;
                after.clone_from(&known);
            }
            for lag in lags {
                let found = &after[lag * width..][..width];
                bounds[(position - lag) * width..][..width].copy_from_slice(found);
            }
        }
        self.bounds = bounds;
        Ok(())
    }

    /// The positions from `position` on have bounds. That tells nothing if a rule depends on where
    /// they are.
    fn longest_if_stuck_at(&self, position: usize) -> Option<usize> {
        if self.uses_index || position == 0 {
            return None;
        }
        Some(self.length - position + self.depth.saturating_sub(1))
    }

    fn has_same_rules_as_next(&self, position: usize) -> bool {
        let mut all = self.positions.iter();
        !self.uses_index && all.all(|own| own.contains(&position) == own.contains(&(position + 1)))
    }

    pub fn bound(&self, position: usize, column: usize) -> Interval {
        self.bounds[position * self.width() + column]
    }

    /// Fills `known` with the variables of the rules at `position`. The first ones are its columns,
    /// at their bounds. `earlier` gives a column's value at a position, if it has one.
    pub fn load(
        &self,
        position: usize,
        earlier: impl Fn(usize, usize) -> Option<i64>,
        known: &mut Vec<Interval>,
    ) {
        known.clear();
        known.extend((0..self.width()).map(|column| self.bound(position, column)));
        for lag in 1..=self.depth {
            for column in 0..self.width() {
                let value = position.checked_sub(lag).and_then(|at| earlier(column, at));
                known.push(Interval::point(value.unwrap_or(0).into()));
            }
        }
        known.push(Interval::point(position as i128 + 1));
    }

    /// Narrows `known`, or gives the rule that cannot hold.
    pub fn narrow(&self, known: &mut [Interval]) -> Result<(), &Source> {
        propagate(&self.rules, known).map_err(|rule| &rule.source)
    }

    /// A rule that no values in `known` meet at `position`. This is quicker than [`Self::narrow`].
    pub fn broken_rule(&self, position: usize, known: &[Interval]) -> Option<&Source> {
        let mut rules = self.rules.iter().zip(&self.positions);
        let (rule, _) = rules.find(|(rule, positions)| {
            positions.contains(&position) && rule.condition.never_holds(known)
        })?;
        Some(&rule.source)
    }

    /// The end at which a column should start, if its values can only move away from that end.
    /// Values that are drawn freely would then use up the whole range within a few steps.
    pub fn trend(&self, column: usize) -> Option<End> {
        let rises = self.pushes(column, column, End::Min);
        let falls = self.pushes(column, column, End::Max);
        match (rises, falls) {
            (true, false) => Some(End::Min),
            (false, true) => Some(End::Max),
            _ => None,
        }
    }

    /// Whether an earlier value of `cause` that is far from `start` keeps `column` away from it.
    pub fn pushes(&self, cause: usize, column: usize, start: End) -> bool {
        let middle = self.length / 2;
        // Two positions are tried, since a rule may hold at every other one.
        let positions = [middle, middle + 1].map(|at| at.min(self.length.saturating_sub(1)));
        positions.into_iter().all(|position| {
            let mut causes = (1..=self.depth).map(|lag| lag * self.width() + cause);
            causes.any(|earlier| self.pushes_at(position, earlier, column, start))
        })
    }

    fn pushes_at(&self, position: usize, earlier: usize, column: usize, start: End) -> bool {
        let mut known = self.unknown(position);
        if self.narrow(&mut known).is_err() {
            return false;
        }
        let count = known[earlier].count();
        let is_pushed_by = |part: Interval| {
            let mut trial = known.clone();
            trial[earlier] = part;
            let distance = (start.of(part) - start.of(known[earlier])).abs();
            let moved = self
                .narrow(&mut trial)
                .map(|()| start.of(trial[column]) - start.of(known[column]));
            distance > 0 && moved.is_ok_and(|moved| moved.abs() >= distance - distance / 8)
        };
        let [half, quarter] = [2, 4].map(|parts| {
            start
                .opposite()
                .part(known[earlier], (count / parts).max(1))
        });
        // Only single values show that a multiple of the previous element cannot be smaller.
        let points = [half, quarter].map(|part| Interval::point(start.of(part)));
        is_pushed_by(half) || points.into_iter().all(is_pushed_by)
    }
}
