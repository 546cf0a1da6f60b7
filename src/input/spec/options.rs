//! Applies one option to a variable, from `vars` or from `where`.

use super::block::Requirement;
use super::kind::Kind;
use super::list;
use super::model::Format;
use super::require::add_requirements;
use super::rows::Total;
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::limit::Limit;
use crate::input::domain::options::{Handler, Setting};
use crate::input::domain::shape::Shape;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::types::Array;
use crate::yaml::Node;

pub(super) fn apply(
    format: &mut Format,
    id: VarId,
    handler: Handler,
    setting: &Setting,
) -> Result<(), Diagnostic> {
    match handler {
        Handler::Setter => format.vars[id].kind.set(setting),
        Handler::SetterInRows => {
            let scope = format.scope(Some(id));
            format.vars[id].kind.set(&Setting {
                scope: &scope,
                ..*setting
            })
        }
        // These reach other variables, so the parser and `where` read them themselves.
        Handler::Layout | Handler::Element => Ok(()),
        Handler::Require => add_requirements(format, Some(id), setting.value),
        Handler::Total if format.block(Some(id)).shares_line => {
            list::add_total(format, id, setting.value)
        }
        Handler::Total => add_totals(format, id, setting.value),
        Handler::Shape => set_shape(format, id, setting.value),
    }
}

pub(super) fn add_totals(format: &mut Format, id: VarId, totals: &Node) -> Result<(), Diagnostic> {
    let inner = format.scope(Some(id));
    let outer = format.scope(format.vars[id].parent);
    for (key, most) in totals.entries()? {
        let text = key.text()?.trim();
        // The name of a string or an array stands for its length.
        let length = format!("len({text})");
        let has_length = inner.integers.iter().any(|(name, _)| *name == length);
        let of = inner.expr(if has_length { &length } else { text }, key)?;
        let most_text = most.text()?.trim();
        let total = Total {
            of,
            most: outer.expr(most_text.trim_start_matches(".."), most)?,
            source: Source::written("total", &format!("{{{text}: {most_text}}}"), most),
        };
        if let Kind::Rows(rows) = &mut format.vars[id].kind {
            rows.totals.push(total);
        }
    }
    Ok(())
}

fn set_shape(format: &mut Format, id: VarId, value: &Node) -> Result<(), Diagnostic> {
    let name = value.text()?.trim().to_lowercase().replace([' ', '_'], "-");
    let source = Source::written("shape", &name, value);
    let var = &mut format.vars[id];
    if let Kind::Array(array) = &mut var.kind
        && let Some(end) = Array::shorthand_end(&name)
    {
        let bound = array.of.end(end).unwrap_or_default();
        return array.of.add(Limit::between(bound.clone(), bound, source));
    }
    if let Kind::Grid(grid) = &var.kind
        && let Some(condition) = grid.shorthand_rule(&name)
    {
        let parent = var.parent;
        format
            .block_mut(parent)
            .require
            .push(Requirement { condition, source });
        return Ok(());
    }
    let Some(info) = var.kind.info() else {
        return Ok(());
    };
    let Some(&shape) = info.shapes.iter().find(|shape| shape.name() == name) else {
        let refusal = value.error(format!("`{}` has no shape `{name}`", var.name));
        return Err(refusal.suggest(&name, &info.shape_names()));
    };
    // Every tree is `uniform`, so any other shape narrows that one.
    if let Some(earlier) = var.shape
        && earlier != shape
        && earlier != Shape::Uniform
    {
        return Err(value.error(format!(
            "`{}` already has `shape: {}`",
            var.name,
            earlier.name()
        )));
    }
    var.shape = Some(shape);
    Ok(())
}
