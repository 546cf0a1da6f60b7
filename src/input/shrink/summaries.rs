//! Repairs an array whose `sum`, `min` or `max` no longer meets its conditions.

use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::propagate;
use crate::input::expr::ast::VarId;
use crate::input::spec::block::Form;
use crate::input::spec::model::Format;
use crate::input::spec::summary::{Statistic, Summary};
use crate::input::values::value::{Env, Value};

/// Changes the array as little as the summary `id` needs. Under `sum(a) == m`, the last elements
/// then take up what is removed from the others, and follow `m` when that is lowered.
pub(super) fn repair(
    format: &Format,
    form: &Form,
    (id, summary): (VarId, Summary),
    values: &mut [Value],
    env: &Env,
) {
    let array = &format.vars[summary.array];
    let Value::Numbers(numbers) = &mut values[array.slot] else {
        return;
    };
    let Some(allowed) = allowed_summary(form, id, &array.summaries, env) else {
        return;
    };
    let actual = i128::from(summary.statistic.of(numbers));
    let wanted = allowed.nearest(actual);
    let each = array
        .kind
        .range()
        .map_or(Interval::WORD, |range| range.interval(&env.numbers));
    let mut change = wanted - actual;
    for number in numbers.iter_mut().rev() {
        let old = i128::from(*number);
        let new = match summary.statistic {
            Statistic::Min => old.max(wanted),
            Statistic::Max => old.min(wanted),
            Statistic::Sum => each.nearest(old + change),
        };
        change -= new - old;
        *number = new as i64;
    }
}

/// What the rules leave for `id`, if the integers other than `unknown` stay as they are.
fn allowed_summary(form: &Form, id: VarId, unknown: &[VarId], env: &Env) -> Option<Interval> {
    let numbers = env.numbers.iter();
    let mut known: Vec<_> = numbers.map(|&own| Interval::point(own.into())).collect();
    for &other in unknown {
        known[other] = Interval::WORD;
    }
    let mut rules = form.rules.clone();
    rules.retain(|rule| rule.guards.is_empty() && rule.vars.iter().any(|id| unknown.contains(id)));
    propagate(&rules, &mut known).ok()?;
    Some(known[id])
}
