//! Works out what the integers can be, and refuses a description that no input fits.

use super::block::{Block, Form};
use super::kind::Kind;
use super::model::{Format, Var};
use super::summary::Statistic;
use super::{list, rules, schedule, separators};
use crate::base::diagnostic::Diagnostic;
use crate::input::bounds::interval::Interval;
use crate::input::bounds::propagate::{self, End};
use crate::input::domain::range::Range;
use crate::input::expr::ast::VarId;

/// Brings every form up to date with the variables' domains.
pub(crate) fn derive(format: &mut Format) -> Result<(), Diagnostic> {
    // Inner rows are declared later. They go first, since the outer rules include theirs.
    for id in (0..format.vars.len()).rev() {
        if format.rows(id).is_some() {
            derive_block(format, Some(id))?;
        }
    }
    derive_block(format, None)?;
    for var in &format.vars {
        if let Some(clash) = clash(format, var) {
            return Err(var.error(&format!("is impossible: {clash}")));
        }
    }
    intervals(format)?;
    Ok(())
}

fn derive_block(format: &mut Format, parent: Option<VarId>) -> Result<(), Diagnostic> {
    let block = format.block(parent);
    let mut forms = block.forms.clone();
    for form in &mut forms {
        schedule::schedule(format, form, parent)?;
        form.rules = rules::shared_by(format, parent, &[form]);
    }
    for (index, rule) in block.require.iter().enumerate() {
        if forms.iter().all(|form| !form.require.contains(&index)) {
            return Err(rule
                .source
                .node
                .error("no form has all of this rule's variables"));
        }
    }
    for rule in &block.differences {
        if !forms.iter().any(|form| form.has_all(rule.vars.into_iter())) {
            return Err(rule
                .source
                .node
                .error("no form has all of this rule's variables"));
        }
    }
    check_indexed_rules(format, block, &forms)?;
    format.block_mut(parent).forms = forms;
    Ok(())
}

/// Refuses a condition with indices that would never apply, or that would skip some rows.
fn check_indexed_rules(format: &Format, block: &Block, forms: &[Form]) -> Result<(), Diagnostic> {
    for rule in block.element_rules.iter().chain(&block.row_rules) {
        let mut named: Vec<_> = rule.sequences().chain(rule.integers()).collect();
        named.retain(|id| block.vars.contains(id));
        if !forms.iter().any(|form| form.has_all(named.iter().copied())) {
            return Err(rule
                .source
                .node
                .error("no form has all of this rule's variables"));
        }
    }
    for rule in &block.row_rules {
        for &(id, offset) in &rule.elements {
            if rule.lag(offset) > 0 && forms.iter().any(|form| !form.vars.contains(&id)) {
                let name = &format.vars[id].name;
                let message = format!("an earlier row may not have `{name}`");
                let help = "a field of an earlier row must be in every form";
                return Err(rule.source.node.error(message).help(help));
            }
        }
    }
    Ok(())
}

/// Why the options of `var` contradict each other, whatever the integers are.
fn clash(format: &Format, var: &Var) -> Option<String> {
    if let Kind::Rows(rows) = &var.kind {
        return rows.clash();
    }
    if let Some(clash) = var.kind.leaf()?.clash(var.shape) {
        return Some(clash);
    }
    let goal = &format.vars[var.kind.toward()?];
    var.kind.board()?.goal_clash(goal.kind.board())
}

/// What the root's integers can be.
pub(crate) fn intervals(format: &Format) -> Result<Vec<Interval>, Diagnostic> {
    propagate::solve(&format.root.forms[0].rules, format.vars.len())
}

/// What the integers can be in an input in which `id` occurs.
pub(crate) fn intervals_with(format: &Format, id: VarId) -> Result<Vec<Interval>, Diagnostic> {
    propagate::solve(&rules::with_variable(format, id), format.vars.len())
}

/// The furthest feasible value of the integer `id`, if it were the same in every row.
pub(crate) fn extreme(format: &Format, id: VarId, end: End) -> Result<i128, Diagnostic> {
    let rules = rules::with_variable(format, id);
    let known = propagate::solve(&rules, format.vars.len())?;
    Ok(propagate::extreme(&rules, &known, id, end))
}

/// Refuses a variable that can have no value, or whose bounds can overflow.
pub(super) fn check_feasible(format: &Format, id: VarId) -> Result<(), Diagnostic> {
    let var = &format.vars[id];
    let known = intervals_with(format, id)?;
    if var
        .kind
        .range()
        .is_some_and(|range| can_overflow(range, &known))
    {
        let message = format!(
            "the bounds of `{}` can overflow 64 bits, or depend on each other in a circle",
            var.name
        );
        let help = "cap the bound, as in `1..min(n*n, 10^18)`, in quotes";
        return Err(var.node.error(message).help(help));
    }
    if let Some(rows) = var.parent.and_then(|parent| format.rows(parent)) {
        for total in &rows.totals {
            if total.of.vars().contains(&id) && total.of.span(&known).lo < 0 {
                let message = format!("{} adds up values that can be negative", total.source.text);
                return Err(total.source.node.error(message));
            }
        }
    }
    if let Some(domain) = var.kind.leaf()
        && let Some(why) = domain.unsupported(&known)
    {
        return Err(var.error(&why));
    }
    check_summary(format, var, known[id], &known)?;
    list::check_element(format, id, &known)?;
    separators::check_joined(format, id, &known)
}

/// Refuses a sum that can overflow, and the `min` or `max` of an array that can be empty.
fn check_summary(
    format: &Format,
    var: &Var,
    allowed: Interval,
    known: &[Interval],
) -> Result<(), Diagnostic> {
    let Some(summary) = var.summary else {
        return Ok(());
    };
    if summary.statistic == Statistic::Sum {
        if allowed.lo == Interval::WORD.lo || allowed.hi == Interval::WORD.hi {
            let help = format!("bound it, as in `require: [abs({}) <= 10^18]`", var.name);
            return Err(var.error("can overflow 64 bits").help(help));
        }
        return Ok(());
    }
    let length = format.vars[summary.array].kind.length();
    if length.is_some_and(|length| length.expr.span(known).lo < 1) {
        let help = "give the array a length of at least 1, or bound its elements with `of`";
        return Err(var.error("has no value when the array is empty").help(help));
    }
    Ok(())
}

/// Whether a bound that depends on variables reaches the end of the 64-bit integers.
fn can_overflow(range: &Range, known: &[Interval]) -> bool {
    if range.exprs().all(|bound| bound.vars().is_empty()) {
        return false;
    }
    let hull = range.hull(known);
    [End::Min, End::Max].into_iter().any(|end| {
        let varies = range.bounds(end).any(|bound| bound.constant().is_none());
        varies && end.of(hull) == end.of(Interval::WORD)
    })
}
