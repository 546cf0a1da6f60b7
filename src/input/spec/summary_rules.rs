//! What an array's options imply for its `sum`, `min` and `max`.

use super::kind::Kind;
use super::model::Format;
use super::summary::{Statistic, Summary};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::{Condition, Expr, Op, VarId};
use crate::input::types::Array;

/// The rules for the variable `id`, which is `summary`.
pub(super) fn implied(format: &Format, id: VarId, summary: Summary) -> Vec<Condition> {
    let var = &format.vars[summary.array];
    let Kind::Array(array) = &var.kind else {
        return Vec::new();
    };
    let own = Expr::Var(id);
    let length = &array.length.expr;
    let [min, max] = [Statistic::Min, Statistic::Max]
        .map(|statistic| format.summary(summary.array, statistic).map(Expr::Var));
    let is_equal = var.shape == Some(Shape::Equal);
    if summary.statistic == Statistic::Sum {
        let mut rules = sum_rules(&own, array, min.as_ref(), max.as_ref());
        if is_equal {
            let divides = own.with(Op::Remainder, length).equals(0);
            rules.push(divides.or(length.at_most(0)));
            for end in min.iter().chain(&max) {
                rules.push(own.equals(length.with(Op::Multiply, end)));
            }
        }
        return rules;
    }
    let [lo, hi] = array.of.ends();
    let mut rules = vec![own.at_least(&lo), own.at_most(&hi)];
    rules.extend(array.of.list_conditions(&own));
    let lowest = min.clone().unwrap_or(lo);
    let highest = max.clone().unwrap_or(hi);
    if array.distinct {
        let last_index = length.with(Op::Subtract, 1);
        rules.push(lowest.with(Op::Add, last_index).at_most(&highest));
    }
    if min.is_some() && max.is_some() {
        rules.push(lowest.at_most(&highest));
        let same = lowest.equals(&highest);
        if is_equal {
            rules.push(same);
        } else {
            rules.push(same.or(length.at_least(2)));
        }
    }
    rules
}

/// The sum is smallest when one element is `max` and the others are as small as they can be, and
/// the other way round.
fn sum_rules(sum: &Expr, array: &Array, min: Option<&Expr>, max: Option<&Expr>) -> Vec<Condition> {
    let [lo, hi] = array.of.ends();
    let least = extreme_sum(array, min.unwrap_or(&lo), Op::Add, max);
    let most = extreme_sum(array, max.unwrap_or(&hi), Op::Subtract, min);
    vec![sum.at_least(least), sum.at_most(most)]
}

/// The sum when every element is at `end`, but for one that is `fixed`. Distinct elements move
/// away from `end` one by one, in the direction of `inward`.
fn extreme_sum(array: &Array, end: &Expr, inward: Op, fixed: Option<&Expr>) -> Expr {
    let others = array
        .length
        .expr
        .with(Op::Subtract, i128::from(fixed.is_some()));
    let mut sum = others.with(Op::Multiply, end);
    if array.distinct {
        let steps = others.with(Op::Multiply, others.with(Op::Subtract, 1));
        sum = sum.with(inward, steps.with(Op::Divide, 2));
    }
    match fixed {
        Some(fixed) => sum.with(Op::Add, fixed),
        None => sum,
    }
}
