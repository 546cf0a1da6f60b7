//! Reads `require`, and tells conditions on integers from those on elements and on rows.

use super::block::Requirement;
use super::difference::Difference;
use super::kind::Kind;
use super::model::Format;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::{Condition, Expr, Term, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::expr::source::Source;
use crate::yaml::Node;

pub(super) fn add_requirements(
    format: &mut Format,
    parent: Option<VarId>,
    rules: &Node,
) -> Result<(), Diagnostic> {
    let scope = format.scope(parent);
    for node in rules.items() {
        if let Some(difference) = Difference::parse(format, parent, node)? {
            format.block_mut(parent).differences.push(difference);
            continue;
        }
        let source = Source::require(node.text()?.trim(), node);
        let (condition, at) = scope.condition(node)?;
        check_letters(format, &condition, node)?;
        if condition.terms().is_empty() {
            let rule = Requirement { condition, source };
            format.block_mut(parent).require.push(rule);
            continue;
        }
        let rule = ElementRule::new(condition, at, source);
        for id in rule.sequences() {
            check_can_index(format, id, parent, node)?;
        }
        if rule.sequences().all(|id| format.is_integer(id)) {
            let rule = row_rule(format, rule, parent)?;
            format.block_mut(parent).row_rules.push(rule);
        } else if rule.sequences().any(|id| format.is_integer(id)) {
            let message = "one condition cannot index both an array and a field of the rows";
            return Err(node.error(message).help("split it into two conditions"));
        } else {
            format.block_mut(parent).element_rules.push(rule);
        }
    }
    Ok(())
}

fn check_can_index(
    format: &Format,
    id: VarId,
    parent: Option<VarId>,
    node: &Node,
) -> Result<(), Diagnostic> {
    let var = &format.vars[id];
    let name = &var.name;
    let is_sequence = matches!(
        var.kind,
        Kind::Array(_) | Kind::Permutation(_) | Kind::String(_)
    );
    let is_field = format.is_integer(id) && var.parent.is_some();
    if !is_sequence && !is_field {
        let help = "an index works on an array of integers, a permutation, a string, \
                    and an integer field of rows";
        let message = format!("`{name}` cannot have an index");
        return Err(node.error(message).help(help));
    }
    if var.parent != parent {
        let message = format!("`{name}` is outside these rows, so it cannot have an index here");
        let help = "put the condition in the `require` next to its `vars`";
        return Err(node.error(message).help(help));
    }
    Ok(())
}

/// Gives each field that has no index the index `i`.
fn row_rule(
    format: &Format,
    rule: ElementRule,
    parent: Option<VarId>,
) -> Result<ElementRule, Diagnostic> {
    let node = &rule.source.node;
    let fields = if parent.is_some() {
        &format.block(parent).vars[..]
    } else {
        &[]
    };
    if rule.at.is_some() && rule.integers().iter().any(|id| fields.contains(id)) {
        let help = "give every field the same index, as in `l[1] < r[1]`, \
                    and use no field as an index";
        let message = "a condition on one row cannot use a field with no index";
        return Err(node.error(message).help(help));
    }
    let condition = rule.condition.with_index(fields);
    if condition.terms().iter().all(|term| *term == Term::Index) {
        let help = "`i` is an index only together with an element, as in `a[i] <= i`, \
                    or with a field of rows";
        return Err(node.error("unknown variable `i`").help(help));
    }
    Ok(ElementRule::new(condition, rule.at, rule.source))
}

/// Refuses arithmetic on characters, and `s[1] != 0` where `s[1] != '0'` is meant.
fn check_letters(format: &Format, condition: &Condition, node: &Node) -> Result<(), Diagnostic> {
    for comparison in condition.alternatives.iter().flatten() {
        let sides = [&comparison.left, &comparison.right];
        let mut leaves = sides.iter().flat_map(|side| side.leaves());
        let has_letter = leaves.any(|leaf| is_letter(format, leaf));
        let has_element = sides.iter().any(|side| matches!(side, Expr::Term(_)));
        let is_sound = has_element && sides.iter().all(|side| is_letter(format, side));
        if has_letter && !is_sound {
            let message = "a character can only be compared with a character of a string";
            let help = "write `s[i] != s[i+1]`, or put a character in quotes: `s[1] != '0'`";
            return Err(node.error(message).help(help));
        }
    }
    Ok(())
}

fn is_letter(format: &Format, expr: &Expr) -> bool {
    if let Expr::Term(Term::Element { var, .. }) = expr {
        return matches!(format.vars[*var].kind, Kind::String(_));
    }
    matches!(expr, Expr::Letter(_))
}
