//! Reads the indices in a condition, as in `a[i] < a[i+1]`.

use super::Parser;
use crate::base::diagnostic::Diagnostic;
use crate::input::expr::ast::{Condition, Expr, Op, Term};

/// The most that an index may differ from `i`.
const LARGEST_OFFSET: i128 = 8;

/// What the parser is inside. That decides what `i` means, and whether elements may stand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Bound,
    Condition,
    Index,
}

impl Parser<'_> {
    pub(super) fn indexed_condition(&mut self) -> Result<(Condition, Option<Expr>), Diagnostic> {
        self.context = Context::Condition;
        let condition = self.condition()?;
        if condition.terms().contains(&Term::Index) {
            self.indices.push(None);
        }
        let at = self.indices.first().cloned().flatten();
        if self.indices.iter().any(|index| *index != at) {
            let message = "the indices of one condition must all use `i`, or all be the same";
            let help = "write `a[i] < a[i+1]` or `a[1] == b[1]`; \
                        `min(a)` and `max(a)` compare with all elements";
            return Err(self.node.error(message).help(help));
        }
        Ok((condition, at))
    }

    /// Outside an index, a variable that is called `i` keeps its name.
    pub(super) fn means_index(&self) -> bool {
        match self.context {
            Context::Bound => false,
            Context::Condition => self.scope.find("i").is_none(),
            Context::Index => true,
        }
    }

    /// Reads the rest of `name[i+1]`.
    pub(super) fn element(&mut self, name: &str) -> Result<Expr, Diagnostic> {
        if self.context != Context::Condition {
            let refusal = self
                .node
                .error(format!("`{name}` cannot have an index here"));
            return Err(refusal.help("an index works in `require`, but not in a bound or an index"));
        }
        let Some(var) = self.scope.find(name) else {
            return Err(self.unknown(name));
        };
        self.context = Context::Index;
        let index = self.sum()?;
        self.context = Context::Condition;
        if !self.take("]") {
            return Err(self.expected("`]`"));
        }
        let offset = self.offset_of(index)?;
        Ok(Expr::Term(Term::Element { var, offset }))
    }

    /// Records `index`, and returns its distance from `i`.
    fn offset_of(&mut self, index: Expr) -> Result<i32, Diagnostic> {
        let i = Expr::Term(Term::Index);
        if !index.leaves().contains(&&i) {
            if index.constant().is_some_and(|number| number < 1) {
                return Err(self.node.error("the first element has the index 1"));
            }
            self.indices.push(Some(index));
            return Ok(0);
        }
        self.indices.push(None);
        let mut offset = (index == i).then_some(0);
        if let Expr::Binary(op @ (Op::Add | Op::Subtract), left, right) = &index
            && **left == i
        {
            offset = right.constant().and_then(|number| op.apply(0, number));
        }
        match offset {
            Some(offset) if offset.abs() <= LARGEST_OFFSET => Ok(offset as i32),
            _ => Err(self.node.error(format!(
                "an index with `i` must be from `i-{LARGEST_OFFSET}` to `i+{LARGEST_OFFSET}`"
            ))),
        }
    }
}
