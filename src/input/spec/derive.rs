//! Works out what the integers can be, and refuses a description that no input fits.

use super::model::{Format, Var};
use super::{rules, schedule};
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
    format.block_mut(parent).forms = forms;
    Ok(())
}

/// Why the options of `var` contradict each other, whatever the integers are.
fn clash(format: &Format, var: &Var) -> Option<String> {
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
