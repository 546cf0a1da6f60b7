//! The edge cases: everything smallest, everything largest, then one factor at a time.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::BuildHasher;

use super::plan::{Plan, Split};
use super::sample;
use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::domain::draw::{Pick, SampleError, TargetSize};
use crate::input::domain::factor::Factor;
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::spec::derive;
use crate::input::spec::kind::{Class, Kind};
use crate::input::spec::model::Format;
use crate::input::values::value::Input;

pub(crate) const MAX_EDGE_CASES: usize = 64;
/// After this many failures an edge case is assumed not to exist.
const MAX_FAILURES: u64 = 200;

/// How many gaps in a list of values get edge cases.
const MOST_GAPS: usize = 8;

struct EdgeCase {
    label: String,
    plan: Plan,
    shape: Option<(VarId, Shape)>,
}

/// The edge cases, each with a label that is unique and fit for a file name.
pub(crate) fn edges(format: &Format, rng: &mut Rng) -> Result<Vec<(String, Input)>, Diagnostic> {
    let seed = rng.below(u64::MAX);
    let mut edges = Vec::<(String, Input)>::new();
    let mut hashes = HashSet::new();
    let mut obstacle = None;
    for EdgeCase { label, plan, shape } in edge_cases(format) {
        let Some(format) = with_shape(format, shape) else {
            continue;
        };
        let mut case_rng = Rng::new(seed, &[&label]);
        let input = match sample::sample_as(&format, plan, MAX_FAILURES, &mut case_rng) {
            Ok(input) => input,
            Err(SampleError::Fatal(diagnostic)) => return Err(diagnostic),
            Err(error) => {
                // A shape that was only tried is not the user's to mend.
                if shape.is_none() {
                    obstacle = Some(error);
                }
                continue;
            }
        };
        // Inputs can be large, so they are compared only when their hashes are equal.
        let is_new_hash = hashes.insert(hashes.hasher().hash_one(&input));
        if !is_new_hash && edges.iter().any(|(_, earlier)| *earlier == input) {
            continue;
        }
        edges.push((unique_label(label, &edges), input));
        if edges.len() == MAX_EDGE_CASES {
            break;
        }
    }
    match obstacle {
        Some(error) if edges.is_empty() => Err(error.explain()),
        _ => Ok(edges),
    }
}

/// The format with a shape set on one variable. It is `None` if the shape is impossible.
fn with_shape(format: &Format, shape: Option<(VarId, Shape)>) -> Option<Cow<'_, Format>> {
    let Some((id, shape)) = shape else {
        return Some(Cow::Borrowed(format));
    };
    let mut format = format.clone();
    format.vars[id].shape = Some(shape);
    derive::derive(&mut format).ok()?;
    Some(Cow::Owned(format))
}

/// The variables take turns, so that the limit drops only the least useful cases of each.
fn edge_cases(format: &Format) -> Vec<EdgeCase> {
    let mut ranked = Vec::new();
    for id in 0..format.vars.len() {
        for (rank, factor) in factors(format, id).into_iter().enumerate() {
            ranked.push((rank, factor_case(format, id, factor)));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let mut cases = whole_cases(format);
    cases.extend(ranked.into_iter().map(|(_, case)| case));
    cases
}

/// The cases that set every variable at once.
fn whole_cases(format: &Format) -> Vec<EdgeCase> {
    let mut cases = vec![
        whole_case(format, "min", TargetSize::Min, Split::Equal, |_| Pick::Min),
        whole_case(format, "max", TargetSize::Max, Split::Fewest, |_| Pick::Max),
    ];
    let mut all_rows = (0..format.vars.len()).filter_map(|id| format.rows(id));
    if all_rows.any(|rows| !rows.totals.is_empty()) {
        for (label, split) in [
            ("most-cases", Split::Most),
            ("equal-parts", Split::Equal),
            ("large-then-small", Split::LargeThenSmall),
        ] {
            cases.push(whole_case(format, label, TargetSize::Max, split, |_| {
                Pick::Free
            }));
        }
    }
    // In `l: 1..n, r: l..n`, neither `min` nor `max` covers the whole span.
    if (0..format.vars.len()).any(|id| starts_span(format, id) && !format.is_size(id)) {
        cases.push(whole_case(
            format,
            "widest",
            TargetSize::Max,
            Split::Fewest,
            |id| widest_pick(format, id),
        ));
    }
    cases
}

/// `pick` is asked about each variable that is not a goal, a size or rows.
fn whole_case(
    format: &Format,
    label: &str,
    size: TargetSize,
    split: Split,
    pick: impl Fn(VarId) -> Pick,
) -> EdgeCase {
    let mut plan = Plan::new(format, size);
    plan.split = split;
    for id in 0..format.vars.len() {
        plan.picks[id] = if format.is_goal(id) {
            Pick::Min
        } else if format.is_size(id) || format.rows(id).is_some() {
            Pick::Free
        } else {
            pick(id)
        };
    }
    EdgeCase {
        label: label.to_owned(),
        plan,
        shape: None,
    }
}

/// Whether the range of another integer of the same block starts at `id`.
fn starts_span(format: &Format, id: VarId) -> bool {
    let fields = &format.block(format.vars[id].parent).vars;
    fields.iter().any(
        |&field| matches!(&format.vars[field].kind, Kind::Integer(range) if range.starts_at(id)),
    )
}

fn widest_pick(format: &Format, id: VarId) -> Pick {
    if !format.is_integer(id) {
        Pick::Free
    } else if starts_span(format, id) {
        Pick::Min
    } else {
        Pick::Max
    }
}

/// Whether `id` is the height (side 0) or the width (side 1) of a grid.
fn is_grid_side(format: &Format, id: VarId, side: usize) -> bool {
    format.vars.iter().any(|var| {
        let Kind::Grid(grid) = &var.kind else {
            return false;
        };
        grid.sides[side].expr.as_var() == Some(id)
    })
}

fn integer_factors(format: &Format, id: VarId, known: &[Interval]) -> Vec<Factor> {
    let allowed = known[id];
    let mut factors = Vec::new();
    for (side, label) in ["one-row", "one-column"].into_iter().enumerate() {
        if is_grid_side(format, id, side)
            && !is_grid_side(format, id, 1 - side)
            && allowed.contains(1)
        {
            factors.push(Factor::pick(label, Pick::Exactly(1)).large());
        }
    }
    factors.extend(Factor::of_number(allowed, 1));
    if let Some(range) = format.vars[id].kind.range() {
        let listed = range.listed_within(allowed, known);
        // The numbers on both sides of each gap.
        for (index, pair) in listed.parts().windows(2).take(MOST_GAPS).enumerate() {
            for (side, number) in [("below", pair[0].hi), ("above", pair[1].lo)] {
                let label = format!("{side}-gap-{}", index + 1);
                factors.push(Factor::pick(label, Pick::Exactly(number)));
            }
        }
    }
    factors
}

fn factors(format: &Format, id: VarId) -> Vec<Factor> {
    let Ok(known) = derive::intervals_with(format, id) else {
        return Vec::new();
    };
    let var = &format.vars[id];
    match var.kind.class() {
        Class::Integer(_) => integer_factors(format, id, &known),
        Class::Rows(rows) if rows.block.forms.len() > 1 => {
            rows.allowed_forms().into_iter().map(only_form).collect()
        }
        Class::Rows(_) => Vec::new(),
        Class::Leaf(domain) => {
            let mut factors = domain.factors(&known);
            if var.shape.is_some() {
                factors.retain(|factor| factor.shape.is_none());
            }
            if format.is_goal(id) {
                factors.retain(|factor| matches!(factor.pick, Pick::BlankAt(_)));
            }
            factors
        }
    }
}

fn factor_case(format: &Format, id: VarId, factor: Factor) -> EdgeCase {
    let mut plan = Plan::new(format, factor.size);
    plan.picks[id] = factor.pick;
    plan.first = Some(id);
    let is_large_size = format.is_size(id) && matches!(factor.pick, Pick::Max | Pick::BelowMax);
    if factor.size == TargetSize::Max || (is_large_size && format.vars[id].parent.is_some()) {
        plan.split = Split::One;
    }
    if factor.pick == Pick::Max
        && let Some(goal) = format.vars[id].kind.toward()
    {
        plan.picks[goal] = Pick::Min;
    }
    let name = format.file_label(id);
    EdgeCase {
        label: format!("{name}-{}", factor.label),
        plan,
        shape: factor.shape.map(|shape| (id, shape)),
    }
}

/// The factor for rows that all have one form.
fn only_form(form: usize) -> Factor {
    Factor::pick(format!("form-{}", form + 1), Pick::Exactly(form as i128)).large()
}

/// Labels become file names, and some file systems ignore case.
fn unique_label(mut label: String, edges: &[(String, Input)]) -> String {
    while edges
        .iter()
        .any(|(taken, _)| taken.eq_ignore_ascii_case(&label))
    {
        label += "-2";
    }
    label
}
