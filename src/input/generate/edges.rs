//! The edge cases: everything smallest, everything largest, then one factor at a time.

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::draw::{Pick, Plan, Size, Split, Stuck};
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::codec::value::Input;
use crate::input::spec::model::{Format, VarId};
use crate::input::types::{Kind, Shape};

pub(crate) const MOST_EDGES: usize = 64;
/// Failures after which an edge case is taken not to exist.
const BUDGET: u64 = 200;

/// One way to push a variable to an edge.
#[derive(Clone)]
pub(crate) struct Factor {
    label: String,
    pick: Pick,
    shape: Option<Shape>,
    size: Size,
}

impl Factor {
    pub fn pick(label: impl Into<String>, pick: Pick) -> Self {
        Self {
            label: label.into(),
            pick,
            shape: None,
            size: Size::Modest,
        }
    }

    pub fn shape(shape: Shape) -> Self {
        Self {
            shape: Some(shape),
            ..Self::pick(shape.name(), Pick::Free)
        }
    }

    pub fn with(self, label: &str, pick: Pick) -> Self {
        Self {
            label: label.to_owned(),
            pick,
            ..self
        }
    }

    /// For what only hurts when it is large: depth, overflow, a quadratic sort.
    pub fn large(self) -> Self {
        Self {
            size: Size::Max,
            ..self
        }
    }

    /// For numbers in a container that can be anywhere in `allowed`.
    pub fn of_values(allowed: Interval) -> Vec<Self> {
        let mut factors = vec![Self::pick("all-max", Pick::Max)];
        if allowed.lo < 0 {
            factors.extend([
                Self::pick("all-min", Pick::Min).large(),
                Self::pick("all-negative", Pick::Negative),
            ]);
            factors.extend(
                allowed
                    .contains(0)
                    .then(|| Self::pick("all-zero", Pick::Exactly(0))),
            );
        } else {
            factors.push(Self::pick("all-min", Pick::Min));
        }
        factors
    }

    /// For one number that can be anywhere in `allowed`.
    pub fn of_number(allowed: Interval, one: i128) -> Vec<Self> {
        let mut factors = vec![Self::pick("min", Pick::Min), Self::pick("max", Pick::Max)];
        let inner = Interval::new(allowed.lo + 2, allowed.hi - 2);
        for (label, number) in [("zero", 0), ("minus-one", -one), ("one", one)] {
            factors.extend(
                inner
                    .contains(number)
                    .then(|| Self::pick(label, Pick::Exactly(number))),
            );
        }
        factors.extend((allowed.count() > 2).then(|| Self::pick("above-min", Pick::AboveMin)));
        factors.extend((allowed.count() > 3).then(|| Self::pick("below-max", Pick::BelowMax)));
        if allowed.is_point() {
            Vec::new()
        } else {
            factors
        }
    }
}

struct Case {
    label: String,
    plan: Plan,
    shape: Option<(VarId, Shape)>,
}

impl Format {
    /// Each with a label that is unique and fit for a file name.
    pub fn edges(&self, rng: &mut Rng) -> Result<Vec<(String, Input)>, Diagnostic> {
        let (mut edges, mut obstacle) = (Vec::<(String, Input)>::new(), None);
        let (mut seen, seed) = (HashSet::new(), rng.below(u64::MAX));
        for Case {
            mut label,
            plan,
            shape,
        } in self.edge_cases()
        {
            let mut shaped = None;
            if let Some((id, shape)) = shape {
                let format = shaped.insert(self.clone());
                format.vars[id].shape = Some(shape);
                if format.derive().is_err() {
                    continue;
                }
            }
            match shaped.as_ref().unwrap_or(self).sample_as(
                plan,
                BUDGET,
                &mut Rng::new(seed, &[&label]),
            ) {
                Ok(input)
                    if !seen.insert(seen.hasher().hash_one(&input))
                        && edges.iter().any(|(_, it)| *it == input) => {}
                Ok(input) => {
                    while edges
                        .iter()
                        .any(|(taken, _)| taken.eq_ignore_ascii_case(&label))
                    {
                        label += "-2";
                    }
                    edges.push((label, input));
                }
                Err(Stuck::ForGood(refusal)) => return Err(refusal),
                Err(stuck) => obstacle = Some(stuck),
            }
            if edges.len() == MOST_EDGES {
                break;
            }
        }
        match obstacle {
            Some(stuck) if edges.is_empty() => Err(stuck.explain()),
            _ => Ok(edges),
        }
    }

    /// The variables take turns, so that the cap cuts only the least telling cases of each.
    fn edge_cases(&self) -> Vec<Case> {
        let mut factors = Vec::new();
        for id in 0..self.vars.len() {
            factors.extend(
                self.factors(id)
                    .into_iter()
                    .enumerate()
                    .map(|(rank, factor)| (rank, self.case(id, factor))),
            );
        }
        factors.sort_by_key(|(rank, _)| *rank);
        self.whole_cases()
            .into_iter()
            .chain(factors.into_iter().map(|(_, case)| case))
            .collect()
    }

    fn whole_cases(&self) -> Vec<Case> {
        let whole = |label: &str, size, split, pick: &dyn Fn(VarId) -> Pick| {
            let own = |id: VarId| match &self.vars[id].kind {
                _ if self.is_goal(id) => Pick::Min,
                Kind::Integer(_) if self.is_size(id) => Pick::Free,
                Kind::Rows(_) => Pick::Free,
                _ => pick(id),
            };
            let plan = Plan {
                split,
                picks: (0..self.vars.len()).map(own).collect(),
                ..Plan::new(self, size)
            };
            Case {
                label: label.to_owned(),
                plan,
                shape: None,
            }
        };
        let mut cases = vec![
            whole("min", Size::Min, Split::Equal, &|_| Pick::Min),
            whole("max", Size::Max, Split::Fewest, &|_| Pick::Max),
        ];
        if (0..self.vars.len())
            .filter_map(|id| self.rows(id))
            .any(|rows| !rows.totals.is_empty())
        {
            let splits = [
                ("most-cases", Split::Most),
                ("equal-parts", Split::Equal),
                ("large-then-small", Split::LargeThenSmall),
            ];
            cases.extend(
                splits.map(|(label, split)| whole(label, Size::Max, split, &|_| Pick::Free)),
            );
        }
        // In `l: 1..n, r: l..n`, neither extreme has the whole span.
        let starts_span = |id: VarId| {
            let mut fields = self
                .block(self.vars[id].parent)
                .vars
                .iter()
                .filter(|&&field| self.is_integer(field));
            fields.any(|&field| {
                self.vars[field]
                    .kind
                    .range()
                    .is_some_and(|range| range.starts_at(id))
            })
        };
        if (0..self.vars.len()).any(|id| starts_span(id) && !self.is_size(id)) {
            let pick = |id| match self.is_integer(id) {
                true if starts_span(id) => Pick::Min,
                true => Pick::Max,
                false => Pick::Free,
            };
            cases.push(whole("widest", Size::Max, Split::Fewest, &pick));
        }
        cases
    }

    fn factors(&self, id: VarId) -> Vec<Factor> {
        let Ok(known) = self.intervals_round(id) else {
            return Vec::new();
        };
        let var = &self.vars[id];
        match &var.kind {
            Kind::Integer(_) => {
                let is_side = |side: usize| {
                    self.vars
                        .iter()
                        .any(|it| matches!(&it.kind, Kind::Grid(grid) if grid.sides[side].expr.as_var() == Some(id)))
                };
                let thin =
                    ["one-row", "one-column"]
                        .into_iter()
                        .enumerate()
                        .filter(|&(side, _)| {
                            is_side(side) && !is_side(1 - side) && known[id].contains(1)
                        });
                let thin = thin.map(|(_, label)| Factor::pick(label, Pick::Exactly(1)).large());
                thin.chain(Factor::of_number(known[id], 1)).collect()
            }
            Kind::Rows(rows) if rows.block.forms.len() > 1 => {
                let only = |form: usize| {
                    Factor::pick(format!("form-{}", form + 1), Pick::Exactly(form as i128)).large()
                };
                rows.allowed_forms().into_iter().map(only).collect()
            }
            Kind::Rows(_) => Vec::new(),
            kind => {
                let fits = |factor: &Factor| {
                    (factor.shape.is_none() || var.shape.is_none())
                        && (!self.is_goal(id) || matches!(factor.pick, Pick::BlankAt(_)))
                };
                kind.domain()
                    .factors(&known)
                    .into_iter()
                    .filter(fits)
                    .collect()
            }
        }
    }

    fn case(&self, id: VarId, factor: Factor) -> Case {
        let mut plan = Plan::new(self, factor.size);
        (plan.picks[id], plan.first) = (factor.pick, Some(id));
        let is_large_size = self.is_size(id) && matches!(factor.pick, Pick::Max | Pick::BelowMax);
        if factor.size == Size::Max || (is_large_size && self.vars[id].parent.is_some()) {
            plan.split = Split::One;
        }
        if let Some(goal) = self.vars[id]
            .kind
            .toward()
            .filter(|_| factor.pick == Pick::Max)
        {
            plan.picks[goal] = Pick::Min;
        }
        let name = self.vars[id].name.trim_end_matches(')').replace('(', "-");
        let name = if name.is_ascii() {
            name
        } else {
            format!("v{}", id + 1)
        };
        Case {
            label: format!("{name}-{}", factor.label),
            plan,
            shape: factor.shape.map(|shape| (id, shape)),
        }
    }
}
