//! Gathers the rules that a description puts on its integers.

use super::block::Form;
use super::kind::{Class, Kind};
use super::model::{Format, Var};
use super::rows::{Fields, Rows};
use super::{list, summary_rules};
use crate::input::bounds::propagate::{End, Rule};
use crate::input::domain::range::Range;
use crate::input::expr::ast::{Condition, Expr, Op, VarId};
use crate::input::expr::source::Source;

/// The rules of an input in which `id` occurs.
pub(super) fn with_variable(format: &Format, id: VarId) -> Vec<Rule> {
    let var = &format.vars[id];
    let mut rules = Vec::new();
    for inner in std::iter::once(id).chain(format.ancestors(id)) {
        let parent = format.vars[inner].parent;
        let forms = format.block(parent).forms.iter();
        let forms: Vec<_> = forms.filter(|form| form.vars.contains(&inner)).collect();
        rules.splice(..0, shared_by(format, parent, &forms));
        if let Some(rows) = parent.and_then(|parent| format.rows(parent)) {
            let source = Source::new(&format!("a row that holds `{}`", var.name), &var.node);
            rules.push(Rule::new(rows.count.expr.at_least(1), source));
        }
    }
    rules
}

/// The rules that all of `forms` share, including those of the rows in them.
pub(super) fn shared_by(format: &Format, parent: Option<VarId>, forms: &[&Form]) -> Vec<Rule> {
    let block = format.block(parent);
    let mut rules = Vec::new();
    for &id in &block.vars {
        if forms.iter().all(|form| form.vars.contains(&id)) {
            rules.extend(of_variable(format, id));
        }
    }
    for (index, rule) in block.require.iter().enumerate() {
        if forms.iter().all(|form| form.require.contains(&index)) {
            rules.push(Rule::new(rule.condition.clone(), rule.source.clone()));
        }
    }
    rules
}

fn of_variable(format: &Format, id: VarId) -> Vec<Rule> {
    let var = &format.vars[id];
    let mut rules = Vec::new();
    for count in var.kind.counts() {
        rules.push(implied_by(
            var,
            count.expr.at_least(0),
            "a size is at least 0",
        ));
    }
    if let Some(summary) = var.summary {
        let array = &format.vars[summary.array];
        let why = format!("its length and its elements limit `{}`", var.name);
        for condition in summary_rules::implied(format, id, summary) {
            rules.push(implied_by(array, condition, &why));
        }
    }
    match var.kind.class() {
        Class::Integer(range) => rules.extend(within_range(id, range)),
        Class::Rows(rows) => {
            rules.extend(of_rows(format, id, rows));
            if !rows.includes.is_empty() {
                let condition = rows.count.expr.at_least(rows.includes.len() as i128);
                rules.push(implied_by(
                    var,
                    condition,
                    "`includes` needs a row of each of its forms",
                ));
            }
            if rows.block.forms.len() == 1 {
                for unique in &rows.unique {
                    rules.extend(room_for_unique(format, id, rows, unique));
                }
                for key in &rows.keys {
                    let fields = key.slots.iter().map(|&slot| rows.block.vars[slot]);
                    if let Some(most) = count_combinations(format, id, 1, fields) {
                        rules.push(Rule::new(rows.count.expr.at_most(most), key.source.clone()));
                    }
                }
            }
            if rows.distinct
                && let Some(most) = most_distinct_rows(format, id, rows)
            {
                let condition = rows.count.expr.at_most(most);
                rules.push(implied_by(
                    var,
                    condition,
                    "distinct rows need enough values",
                ));
            }
        }
        Class::Leaf(domain) => {
            for (condition, why) in domain.implied(var.shape) {
                rules.push(implied_by(var, condition, why));
            }
            if let Some(range) = var.kind.range() {
                rules.extend(not_empty(range, &domain.volume()));
            }
        }
    }
    rules
}

fn implied_by(var: &Var, condition: Condition, why: &str) -> Rule {
    let source = Source::new(&format!("`{}` ({why})", var.name), &var.node);
    Rule::new(condition, source)
}

/// What `rows` ask of the block that they are in.
fn of_rows(format: &Format, id: VarId, rows: &Rows) -> Vec<Rule> {
    let allowed = rows.allowed_forms().into_iter();
    let forms: Vec<_> = allowed.map(|form| &rows.block.forms[form]).collect();
    let mut rules = shared_by(format, Some(id), &forms);
    for total in &rows.totals {
        if !forms.iter().all(|form| total.counts_in(form, &rows.block)) {
            continue;
        }
        // The smallest row is at most the mean. That bounds the count, but no row in particular.
        let sum = rows.count.expr.with(Op::Multiply, &total.of);
        let mut mean = Rule::new(sum.at_most(&total.most), total.source.clone());
        mean.vars.retain(|var| !rows.block.vars.contains(var));
        rules.push(mean);
        let single_row = total.of.at_most(&total.most);
        rules.push(Rule::new(single_row, total.source.clone()));
    }
    for rule in &mut rules {
        rule.guards.push(rows.count.expr.clone());
    }
    rules
}

/// The bounds of an integer field of the rows `id`, if they come from outside the rows.
fn outer_bounds(format: &Format, id: VarId, field: VarId) -> Option<[Expr; 2]> {
    let Kind::Integer(range) = &format.vars[field].kind else {
        return None;
    };
    let bounds = [range.end(End::Min)?, range.end(End::Max)?];
    let mut named = bounds.iter().flat_map(Expr::vars);
    if named.any(|var| format.vars[var].parent == Some(id)) {
        return None;
    }
    Some(bounds)
}

/// How many different rows there can be, if every field is an integer with outer bounds.
fn most_distinct_rows(format: &Format, id: VarId, rows: &Rows) -> Option<Expr> {
    if rows.list.is_some() {
        return list::count_of_values(format, id);
    }
    let fields = rows.block.vars.iter().copied();
    count_combinations(format, id, rows.block.forms.len(), fields)
}

/// How many ways there are to choose one of so many `forms`, and a value for each of the `fields`
/// of the rows `id`.
fn count_combinations(
    format: &Format,
    id: VarId,
    forms: usize,
    fields: impl Iterator<Item = VarId>,
) -> Option<Expr> {
    let mut product = Expr::Number(forms as i128);
    for field in fields {
        let mut values = values_between(outer_bounds(format, id, field)?).with(Op::Max, 1);
        if let Some(range) = format.vars[field].kind.range()
            && range.has_list()
        {
            values = range.count().with(Op::Max, 1);
        }
        product = product
            .with(Op::Multiply, values)
            .with(Op::Min, i128::from(u32::MAX));
    }
    Some(product)
}

/// The rule that the fields of `unique` have enough values for all the rows.
fn room_for_unique(format: &Format, id: VarId, rows: &Rows, unique: &Fields) -> Option<Rule> {
    let (&first, others) = unique.slots.split_first()?;
    let [mut lo, mut hi] = outer_bounds(format, id, rows.block.vars[first])?;
    for &slot in others {
        let [field_lo, field_hi] = outer_bounds(format, id, rows.block.vars[slot])?;
        lo = lo.with(Op::Min, field_lo);
        hi = hi.with(Op::Max, field_hi);
    }
    let values = values_between([lo, hi]).with(Op::Max, 0);
    let needed = rows
        .count
        .expr
        .with(Op::Multiply, unique.slots.len() as i128);
    Some(Rule::new(needed.at_most(values), unique.source.clone()))
}

fn values_between([lo, hi]: [Expr; 2]) -> Expr {
    hi.with(Op::Subtract, lo).with(Op::Add, 1)
}

fn within_range(id: VarId, range: &Range) -> Vec<Rule> {
    let var = Expr::Var(id);
    let mut rules = Vec::new();
    for limit in &range.limits {
        if let Some(lo) = &limit.lo {
            rules.push(Rule::new(var.at_least(lo), limit.source.clone()));
        }
        if let Some(hi) = &limit.hi {
            rules.push(Rule::new(var.at_most(hi), limit.source.clone()));
        }
        if !limit.listed.is_empty() {
            let condition = var.within_any(limit.listed.clone());
            rules.push(Rule::new(condition, limit.source.clone()));
        }
    }
    rules
}

/// The rules that `range` holds a number, unless `needed` is 0.
fn not_empty(range: &Range, needed: &Expr) -> Vec<Rule> {
    let mut rules = Vec::new();
    if range.has_list()
        && let Some(last) = range.limits.last()
    {
        let condition = range.count().at_least(1).or(needed.at_most(0));
        rules.push(Rule::new(condition, last.source.clone()));
    }
    for (low_index, low) in range.limits.iter().enumerate() {
        for (high_index, high) in range.limits.iter().enumerate() {
            let (Some(lo), Some(hi)) = (&low.lo, &high.hi) else {
                continue;
            };
            let source = if low_index == high_index {
                low.source.clone()
            } else {
                let both = format!("{} with {}", low.source.text, high.source.text);
                let later = &range.limits[low_index.max(high_index)];
                Source::new(&both, &later.source.node)
            };
            rules.push(Rule::new(lo.at_most(hi).or(needed.at_most(0)), source));
        }
    }
    rules
}
