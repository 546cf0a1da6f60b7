//! The edge cases: everything smallest, everything largest, then one factor at a time.

use std::collections::HashSet;
use std::hash::BuildHasher;

use super::plan::{Plan, Split};
use super::sample;
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::domain::draw::{Pick, SampleError, TargetSize};
use crate::input::domain::factor::Factor;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::spec::derive;
use crate::input::spec::kind::{Class, Kind};
use crate::input::spec::model::Format;
use crate::input::values::value::Input;

pub(crate) const MOST_EDGES: usize = 64;
/// Failures after which an edge case is taken not to exist.
const BUDGET: u64 = 200;

struct Case {
    label: String,
    plan: Plan,
    shape: Option<(VarId, Shape)>,
}

/// Each with a label that is unique and fit for a file name.
pub(crate) fn edges(format: &Format, rng: &mut Rng) -> Result<Vec<(String, Input)>, Diagnostic> {
    let (mut edges, mut obstacle) = (Vec::<(String, Input)>::new(), None);
    let (mut seen, seed) = (HashSet::new(), rng.below(u64::MAX));
    for Case {
        mut label,
        plan,
        shape,
    } in edge_cases(format)
    {
        let mut shaped = None;
        if let Some((id, shape)) = shape {
            let format = shaped.insert(format.clone());
            format.vars[id].shape = Some(shape);
            if derive::derive(format).is_err() {
                continue;
            }
        }
        match sample::sample_as(
            shaped.as_ref().unwrap_or(format),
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
            Err(SampleError::Fatal(refusal)) => return Err(refusal),
            Err(error) => obstacle = Some(error),
        }
        if edges.len() == MOST_EDGES {
            break;
        }
    }
    match obstacle {
        Some(error) if edges.is_empty() => Err(error.explain()),
        _ => Ok(edges),
    }
}

/// The variables take turns, so that the cap cuts only the least telling cases of each.
fn edge_cases(format: &Format) -> Vec<Case> {
    let mut ranked = Vec::new();
    for id in 0..format.vars.len() {
        ranked.extend(
            factors(format, id)
                .into_iter()
                .enumerate()
                .map(|(rank, factor)| (rank, case(format, id, factor))),
        );
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    whole_cases(format)
        .into_iter()
        .chain(ranked.into_iter().map(|(_, case)| case))
        .collect()
}

fn whole_cases(format: &Format) -> Vec<Case> {
    let whole = |label: &str, size, split, pick: &dyn Fn(VarId) -> Pick| {
        let own = |id: VarId| match format.vars[id].kind.class() {
            _ if format.is_goal(id) => Pick::Min,
            Class::Integer(_) if format.is_size(id) => Pick::Free,
            Class::Rows(_) => Pick::Free,
            Class::Integer(_) | Class::Leaf(_) => pick(id),
        };
        let plan = Plan {
            split,
            picks: (0..format.vars.len()).map(own).collect(),
            ..Plan::new(format, size)
        };
        Case {
            label: label.to_owned(),
            plan,
            shape: None,
        }
    };
    let mut cases = vec![
        whole("min", TargetSize::Min, Split::Equal, &|_| Pick::Min),
        whole("max", TargetSize::Max, Split::Fewest, &|_| Pick::Max),
    ];
    if (0..format.vars.len())
        .filter_map(|id| format.rows(id))
        .any(|rows| !rows.totals.is_empty())
    {
        let splits = [
            ("most-cases", Split::Most),
            ("equal-parts", Split::Equal),
            ("large-then-small", Split::LargeThenSmall),
        ];
        cases.extend(
            splits.map(|(label, split)| whole(label, TargetSize::Max, split, &|_| Pick::Free)),
        );
    }
    // In `l: 1..n, r: l..n`, neither extreme has the whole span.
    let starts_span = |id: VarId| {
        let mut fields = format
            .block(format.vars[id].parent)
            .vars
            .iter()
            .filter(|&&field| format.is_integer(field));
        fields.any(|&field| {
            format.vars[field]
                .kind
                .range()
                .is_some_and(|range| range.starts_at(id))
        })
    };
    if (0..format.vars.len()).any(|id| starts_span(id) && !format.is_size(id)) {
        let pick = |id| match format.is_integer(id) {
            true if starts_span(id) => Pick::Min,
            true => Pick::Max,
            false => Pick::Free,
        };
        cases.push(whole("widest", TargetSize::Max, Split::Fewest, &pick));
    }
    cases
}

fn factors(format: &Format, id: VarId) -> Vec<Factor> {
    let Ok(known) = derive::intervals_with(format, id) else {
        return Vec::new();
    };
    let var = &format.vars[id];
    match var.kind.class() {
        Class::Integer(_) => {
            let is_side = |side: usize| {
                format.vars
                    .iter()
                    .any(|it| matches!(&it.kind, Kind::Grid(grid) if grid.sides[side].expr.as_var() == Some(id)))
            };
            let thin = ["one-row", "one-column"]
                .into_iter()
                .enumerate()
                .filter(|&(side, _)| is_side(side) && !is_side(1 - side) && known[id].contains(1));
            let thin = thin.map(|(_, label)| Factor::pick(label, Pick::Exactly(1)).large());
            thin.chain(Factor::of_number(known[id], 1)).collect()
        }
        Class::Rows(rows) if rows.block.forms.len() > 1 => {
            let only = |form: usize| {
                Factor::pick(format!("form-{}", form + 1), Pick::Exactly(form as i128)).large()
            };
            rows.allowed_forms().into_iter().map(only).collect()
        }
        Class::Rows(_) => Vec::new(),
        Class::Leaf(domain) => {
            let fits = |factor: &Factor| {
                (factor.shape.is_none() || var.shape.is_none())
                    && (!format.is_goal(id) || matches!(factor.pick, Pick::BlankAt(_)))
            };
            domain.factors(&known).into_iter().filter(fits).collect()
        }
    }
}

fn case(format: &Format, id: VarId, factor: Factor) -> Case {
    let mut plan = Plan::new(format, factor.size);
    (plan.picks[id], plan.first) = (factor.pick, Some(id));
    let is_large_size = format.is_size(id) && matches!(factor.pick, Pick::Max | Pick::BelowMax);
    if factor.size == TargetSize::Max || (is_large_size && format.vars[id].parent.is_some()) {
        plan.split = Split::One;
    }
    if let Some(goal) = format.vars[id]
        .kind
        .toward()
        .filter(|_| factor.pick == Pick::Max)
    {
        plan.picks[goal] = Pick::Min;
    }
    let name = format.vars[id].name.trim_end_matches(')').replace('(', "-");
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
