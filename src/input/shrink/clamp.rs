//! Brings the numbers of one value back among those that its variable allows.

use super::cut::{Cut, CutMode};
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::End;
use crate::input::domain::set::NumberSet;
use crate::input::expr::ast::VarId;
use crate::input::expr::primes;
use crate::input::spec::model::Format;
use crate::input::values::value::{Env, Value};

/// A number that the size of one of `cuts` bounds is renumbered first.
pub(super) fn clamp_numbers(
    format: &Format,
    id: VarId,
    value: &mut Value,
    env: &Env,
    cuts: &[Cut],
) {
    let numbers = match value {
        Value::Int(_) if cuts.iter().any(|cut| cut.size == id) => return,
        Value::Int(number) => std::slice::from_mut(number),
        Value::Numbers(numbers) => numbers,
        Value::Grid(grid) => &mut grid.cells,
        Value::Graph(graph) => &mut graph.weights,
        Value::Absent | Value::Text(_) | Value::Board(_) | Value::Rows(_) => return,
    };
    let allowed = allowed(format, id, env);
    let cut = cuts.iter().find(|cut| {
        cut.mode != CutMode::KeepNumbers
            && is_bounded_by(format, id, cut.size, 2)
            && !format.is_size(id)
    });
    let range = format.vars[id].kind.range();
    let listed = range
        .filter(|range| range.has_list())
        .map(|range| range.set(&env.numbers));
    let is_prime = must_be_prime(format, id);
    let base = i64::from(allowed.lo > 0);
    for number in numbers {
        if let Some(cut) = cut
            && *number >= base
        {
            *number = cut.renumber((*number - base) as usize) as i64 + base;
        }
        *number = allowed.nearest((*number).into()) as i64;
        if let Some(listed) = &listed {
            *number = toward_zero(listed, (*number).into()) as i64;
        }
        if is_prime {
            let below = primes::last_prime(allowed.lo, (*number).into());
            let prime = below.or_else(|| primes::first_prime(allowed.lo, allowed.hi));
            *number = prime.map_or(*number, |prime| prime as i64);
        }
    }
}

fn must_be_prime(format: &Format, id: VarId) -> bool {
    let block = format.block(format.vars[id].parent);
    let on_integers = block.require.iter().map(|rule| &rule.condition);
    let on_elements = block.element_rules.iter().filter(|rule| rule.at.is_none());
    let mut conditions = on_integers.chain(on_elements.map(|rule| &rule.condition));
    conditions.any(|condition| condition.needs_prime(id))
}

/// The first member of `listed` on the way from `number` to 0, or else the nearest one.
fn toward_zero(listed: &NumberSet, number: i128) -> i128 {
    if listed.contains(number) {
        return number;
    }
    let on_the_way = listed.meet(&Interval::new(number.min(0), number.max(0)).into());
    if on_the_way.count() > 0 {
        on_the_way.nearest(number)
    } else {
        listed.nearest(number)
    }
}

/// Whether the upper bound of `id` names `size`, or within `depth` steps a variable whose bound
/// does.
fn is_bounded_by(format: &Format, id: VarId, size: VarId, depth: u32) -> bool {
    let Some(range) = format.vars[id].kind.range() else {
        return false;
    };
    let bounds = range.bounds(End::Max);
    bounds.flat_map(|bound| bound.vars()).any(|other| {
        other == size
            || (depth > 0
                && !format.is_size(other)
                && is_bounded_by(format, other, size, depth - 1))
    })
}

/// The numbers that the variable `id` may hold.
pub(super) fn allowed(format: &Format, id: VarId, env: &Env) -> Interval {
    let Some(range) = format.vars[id].kind.range() else {
        return Interval::WORD;
    };
    let allowed = range.interval(&env.numbers);
    if allowed.is_empty() {
        Interval::WORD
    } else {
        allowed
    }
}
