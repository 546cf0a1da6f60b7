//! Works out when each variable and each `require` rule can be checked.

use super::block::Form;
use super::model::{Format, Var};
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::{Expr, VarId};

/// Fills in the `late` and `require` of `form`, a form of the block of `parent`.
pub(super) fn schedule(
    format: &Format,
    form: &mut Form,
    parent: Option<VarId>,
) -> Result<(), Diagnostic> {
    form.late.clear();
    for (index, &id) in form.vars.iter().enumerate() {
        let var = &format.vars[id];
        let earlier = &form.vars[..index];
        let dependencies = in_block(format, parent, needed_to_check(format, id));
        if dependencies.contains(&id) {
            let refusal = bad_dependency(var, var, "which is itself");
            return Err(refusal.help("bound it by numbers and other variables"));
        }
        if let Some(&other) = dependencies.iter().find(|other| !form.vars.contains(other)) {
            let refusal = bad_dependency(
                var,
                &format.vars[other],
                "which is missing from one of its forms",
            );
            return Err(refusal.help("use another name for it in that form"));
        }
        let mut needed = in_block(format, parent, needed_to_read(format, id));
        // An array is listed and generated before the values that depend on its summaries.
        if !format.is_integer(id) {
            let summaries = dependencies
                .iter()
                .filter(|&&other| format.vars[other].summary.is_some());
            needed.extend(summaries);
        }
        if let Some(&other) = needed.iter().find(|other| !earlier.contains(other)) {
            let refusal = bad_dependency(var, &format.vars[other], "which comes after it");
            return Err(refusal
                .help("sizes, and the variables that rows use, must come earlier in the input"));
        }
        if dependencies.iter().any(|other| !earlier.contains(other)) {
            form.late.push(id);
        }
    }
    form.require.clear();
    for (index, rule) in format.block(parent).require.iter().enumerate() {
        let named = in_block(format, parent, rule.condition.vars());
        if named.iter().all(|id| form.vars.contains(id)) {
            form.require.push(index);
        }
    }
    form.element_rules.clear();
    for rule in &format.block(parent).element_rules {
        let named = in_block(format, parent, rule.integers());
        if form.has_all(rule.sequences().chain(named)) {
            form.element_rules.push(rule.clone());
        }
    }
    form.differences.clear();
    for rule in &format.block(parent).differences {
        if form.has_all(rule.vars.into_iter()) {
            form.differences.push(rule.clone());
        }
    }
    Ok(())
}

/// Those of `vars` that belong to the block of `parent` itself.
fn in_block(format: &Format, parent: Option<VarId>, mut vars: Vec<VarId>) -> Vec<VarId> {
    vars.retain(|&id| format.vars[id].parent == parent);
    vars
}

fn bad_dependency(var: &Var, other: &Var, why: &str) -> Diagnostic {
    var.error(&format!("depends on `{}`, {why}", other.name))
}

/// The variables that must be known before `id` can be checked.
fn needed_to_check(format: &Format, id: VarId) -> Vec<VarId> {
    let kind = &format.vars[id].kind;
    let mut needed: Vec<_> = kind.exprs().into_iter().flat_map(Expr::vars).collect();
    needed.extend(kind.toward());
    needed
}

/// The variables that must be known before `id` can be read. Rows check their fields as they go.
fn needed_to_read(format: &Format, id: VarId) -> Vec<VarId> {
    let mut needed = Vec::new();
    for count in format.vars[id].kind.counts() {
        needed.extend(count.expr.vars());
    }
    if let Some(rows) = format.rows(id) {
        needed.extend(needed_to_check(format, id));
        needed.extend(rows.block.required_integers());
        for &field in &rows.block.vars {
            needed.extend(needed_to_check(format, field));
            needed.extend(needed_to_read(format, field));
        }
    }
    needed
}
