//! The condition that two strings, words or arrays differ as a whole, as in `s != t`.

use super::kind::Kind;
use super::model::Format;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::VarId;
use crate::input::expr::source::Source;
use crate::input::values::value::Value;
use crate::yaml::Node;

#[derive(Debug, Clone)]
pub(crate) struct Difference {
    /// Both belong to one block, and have one type.
    pub vars: [VarId; 2],
    pub source: Source,
}

impl Difference {
    /// It is `None` unless `node` compares two variables that are not integers with `!=`.
    pub(super) fn parse(
        format: &Format,
        parent: Option<VarId>,
        node: &Node,
    ) -> Result<Option<Self>, Diagnostic> {
        let text = node.text()?.trim();
        let Some((left, right)) = text.split_once("!=").or_else(|| text.split_once('≠')) else {
            return Ok(None);
        };
        let others = format.scope(parent).others;
        let find = |name: &str| others.iter().find(|(known, _)| known == name.trim());
        let (Some(&(_, first)), Some(&(_, second))) = (find(left), find(right)) else {
            return Ok(None);
        };
        let [a, b] = [first, second].map(|id| &format.vars[id]);
        let are_alike = matches!(
            (&a.kind, &b.kind),
            (Kind::String(_), Kind::String(_))
                | (Kind::Word(_), Kind::Word(_))
                | (
                    Kind::Array(_) | Kind::Permutation(_),
                    Kind::Array(_) | Kind::Permutation(_)
                )
        );
        if !are_alike || first == second {
            let message = format!("`{}` and `{}` cannot be compared", a.name, b.name);
            let help = "`!=` compares two integers, strings, words or arrays of integers";
            return Err(node.error(message).help(help));
        }
        if let Some(outer) = [a, b].iter().find(|var| var.parent != parent) {
            let name = &outer.name;
            let message = format!("`{name}` is outside these rows, so it cannot be compared here");
            return Err(node.error(message).help("check this with a `validator`"));
        }
        Ok(Some(Self {
            vars: [first, second],
            source: Source::require(text, node),
        }))
    }

    /// `values` are those of its block.
    pub fn holds(&self, format: &Format, values: &[Value]) -> bool {
        let [first, second] = self.vars.map(|id| &values[format.vars[id].slot]);
        first != second
    }
}
