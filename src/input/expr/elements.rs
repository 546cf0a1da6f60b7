//! Conditions on the elements of arrays, or on the fields of neighbouring rows.

use std::ops::Range;

use super::ast::{Condition, Expr, Term, VarId};
use super::source::Source;

/// A condition that holds for every `i` for which all the elements that it names exist.
#[derive(Debug, Clone)]
pub(crate) struct ElementRule {
    pub condition: Condition,
    /// The only value of `i` that it applies to, as in `a[1] == 0`.
    pub at: Option<Expr>,
    pub source: Source,
    /// Each variable that it indexes, with the index's distance from `i`.
    pub elements: Vec<(VarId, i32)>,
}

impl ElementRule {
    pub fn new(condition: Condition, at: Option<Expr>, source: Source) -> Self {
        let mut elements = Vec::new();
        for term in condition.terms() {
            if let Term::Element { var, offset } = term
                && !elements.contains(&(var, offset))
            {
                elements.push((var, offset));
            }
        }
        Self {
            condition,
            at,
            source,
            elements,
        }
    }

    /// The integers that it names, other than through an index.
    pub fn integers(&self) -> Vec<VarId> {
        let mut integers = self.condition.vars();
        integers.extend(self.at.iter().flat_map(Expr::vars));
        integers
    }

    /// The variables that it indexes. One may occur several times.
    pub fn sequences(&self) -> impl Iterator<Item = VarId> {
        self.elements.iter().map(|&(var, _)| var)
    }

    /// The offset of the last element that it names.
    pub fn last_offset(&self) -> i32 {
        let offsets = self.elements.iter().map(|&(_, offset)| offset);
        offsets.max().unwrap_or(0)
    }

    /// How many places the element at `offset` comes before the last one.
    pub fn lag(&self, offset: i32) -> usize {
        (self.last_offset() - offset) as usize
    }

    /// The largest lag.
    pub fn depth(&self) -> usize {
        let lags = self.elements.iter().map(|&(_, offset)| self.lag(offset));
        lags.max().unwrap_or(0)
    }

    /// The value of `i` when the last element is at `position`, which counts from 0.
    pub fn index_at(&self, position: usize) -> i64 {
        position as i64 + 1 - i64::from(self.last_offset())
    }

    /// The positions of the last element at which it applies, given each sequence's `length`.
    pub fn positions(&self, numbers: &[i64], length: impl Fn(VarId) -> usize) -> Range<usize> {
        let ends = self
            .elements
            .iter()
            .map(|&(var, offset)| length(var) + self.lag(offset));
        let all = self.depth()..ends.min().unwrap_or(0);
        let Some(at) = &self.at else {
            return all;
        };
        match at.eval(numbers).map(usize::try_from) {
            Some(Ok(index @ 1..)) if all.contains(&(index - 1)) => index - 1..index,
            _ => 0..0,
        }
    }

    /// Whether it holds with its last element at `position`. `element` gives a sequence's value at
    /// a position.
    pub fn holds_at(
        &self,
        position: usize,
        numbers: &[i64],
        element: impl Fn(VarId, usize) -> i64,
    ) -> bool {
        self.condition.holds_with(numbers, &|term| {
            Some(match term {
                Term::Index => self.index_at(position),
                Term::Element { var, offset } => element(var, position - self.lag(offset)),
            })
        })
    }
}
