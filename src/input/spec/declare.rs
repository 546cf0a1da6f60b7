//! Adds variables to a description.

use super::kind::Kind;
use super::model::{Format, Var};
use super::summary::{Statistic, Summary};
use crate::base::diagnostic::Diagnostic;
use crate::input::domain::limit::Limit;
use crate::input::domain::range::Range;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::expr::syntax;
use crate::yaml::{Node, Shape};

const MOST_VARIABLES: usize = 200;
/// The keys whose values hold no expression.
const TEXT_KEYS: [&str; 4] = ["lines", "forms", "validator", "repair"];

pub(super) fn declare(
    format: &mut Format,
    name: String,
    kind: Kind,
    node: &Node,
    parent: Option<VarId>,
) -> Result<VarId, Diagnostic> {
    let id = format.vars.len();
    if id == MOST_VARIABLES {
        return Err(node.error(format!(
            "this is over the limit of {MOST_VARIABLES} variables"
        )));
    }
    let slot = format.block(parent).vars.len();
    format.block_mut(parent).vars.push(id);
    format.vars.push(Var {
        name,
        kind,
        shape: None,
        parent,
        slot,
        node: node.clone(),
        summary: None,
        summaries: Vec::new(),
    });
    Ok(id)
}

/// Declares each new `sum`, `min` and `max` of `array` that `node` mentions, and returns them.
pub(super) fn declare_summaries(
    format: &mut Format,
    array: VarId,
    node: &Node,
) -> Result<Vec<VarId>, Diagnostic> {
    let mut declared = Vec::new();
    if !matches!(format.vars[array].kind, Kind::Array(_)) {
        return Ok(declared);
    }
    for statistic in Statistic::ALL {
        let name = format!("{}({})", statistic.name(), format.vars[array].name);
        if format.summary(array, statistic).is_some() {
            continue;
        }
        let Some(mention) = find_mention(node, &name) else {
            continue;
        };
        let any = Limit::between(
            i128::from(i64::MIN).into(),
            i128::from(i64::MAX).into(),
            Source::new(&format!("`{name}` (which has 64 bits)"), mention),
        );
        let kind = Kind::Integer(Range { limits: vec![any] });
        let id = declare(format, name, kind, mention, format.vars[array].parent)?;
        format.vars[id].summary = Some(Summary { statistic, array });
        format.vars[array].summaries.push(id);
        declared.push(id);
    }
    Ok(declared)
}

/// Puts the summaries of `array` right after it, in each form that has it.
pub(super) fn place_summaries(format: &mut Format, array: VarId) {
    let placed = Statistic::ALL.map(|statistic| format.summary(array, statistic));
    for form in &mut format.block_mut(format.vars[array].parent).forms {
        form.vars.retain(|&id| !placed.contains(&Some(id)));
        if let Some(position) = form.vars.iter().position(|&id| id == array) {
            let after = position + 1;
            form.vars.splice(after..after, placed.into_iter().flatten());
        }
    }
}

/// The first key or value in `node` that has the `call`, such as `sum(a)`.
fn find_mention<'a>(node: &'a Node, call: &str) -> Option<&'a Node> {
    match node.shape() {
        Shape::Null => None,
        Shape::Text(text) => has_call(text, call).then_some(node),
        Shape::List(items) => items.iter().find_map(|item| find_mention(item, call)),
        Shape::Map(entries) => entries.iter().find_map(|(key, value)| {
            if key.text().is_ok_and(|key| TEXT_KEYS.contains(&key)) {
                return None;
            }
            find_mention(key, call).or_else(|| find_mention(value, call))
        }),
    }
}

fn has_call(text: &str, call: &str) -> bool {
    let words: Vec<_> = text.split_whitespace().collect();
    let text = words.join(" ");
    let text = text.replace(" (", "(").replace("( ", "(");
    let text = text.replace(" )", ")");
    let mut starts = text.match_indices(call).map(|(start, _)| start);
    starts.any(|start| !text[..start].ends_with(syntax::is_name_letter))
}
