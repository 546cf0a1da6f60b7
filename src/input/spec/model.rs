//! The description of an input, as a tree. Variables live in one list and are named by their index in it.

use std::sync::Arc;

use super::expr::Condition;
use super::syntax::Scope;
use crate::input::bounds::propagate::Rule;
use crate::input::types::{Kind, Rows, Shape};
use crate::solver::Solver;
use crate::yaml::Node;

pub(crate) type VarId = usize;

#[derive(Clone)]
pub(crate) struct Format {
    pub vars: Vec<Var>,
    /// With `cases`, it holds just their number and a `rows` variable whose rows they are.
    pub root: Block,
    /// That `rows` variable.
    pub cases: Option<VarId>,
    pub solver: Arc<Solver>,
    /// The format before any `where`.
    pub(crate) unnarrowed: Option<Arc<Format>>,
    /// Whether a `min` or `max` in a `where` could have another value if the keys were reordered.
    pub depends_on_key_order: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Var {
    pub name: String,
    pub kind: Kind,
    pub shape: Option<Shape>,
    /// The `rows` variable that it is a field of.
    pub parent: Option<VarId>,
    /// Its index in its block's `vars`, and so among the values of a row.
    pub slot: usize,
    pub node: Node,
}

/// The whole input, one case or one row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub vars: Vec<VarId>,
    /// One, unless rows have `forms`. Then each starts with a word of its own.
    pub forms: Vec<Form>,
    /// Each applies to the forms that have its variables.
    pub require: Vec<Requirement>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Form {
    /// A variable that [takes whole lines](Kind::takes_lines) is alone in its entry.
    pub lines: Vec<Vec<Item>>,
    /// Its variables in reading order, measured lengths included.
    pub vars: Vec<VarId>,
    /// The variables whose domain names one that is read later, and so are checked at the end of the block.
    pub late: Vec<VarId>,
    /// Indices into the block's `require`.
    pub require: Vec<usize>,
    /// All that the integers must satisfy, for sampling.
    pub(crate) rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Item {
    /// A fixed word.
    Word(String),
    /// `measures` is an integer that is not written, and is the length of this variable.
    Var { id: VarId, measures: Option<VarId> },
}

#[derive(Debug, Clone)]
pub(crate) struct Requirement {
    pub condition: Condition,
    pub source: Source,
}

/// A constraint as a message should quote it, and where it was written.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub text: Arc<str>,
    pub node: Node,
}

impl Source {
    pub(crate) fn new(text: &str, node: &Node) -> Self {
        Self {
            text: text.into(),
            node: node.clone(),
        }
    }

    pub(crate) fn written(key: &str, value: &str, node: &Node) -> Self {
        Self::new(&format!("`{key}: {value}`"), node)
    }
}

impl Form {
    /// The word that tells this form from the others.
    pub fn tag(&self) -> Option<&str> {
        if let Item::Word(word) = self.lines.first()?.first()? {
            Some(word)
        } else {
            None
        }
    }
}

impl Format {
    pub fn rows(&self, id: VarId) -> Option<&Rows> {
        if let Kind::Rows(rows) = &self.vars[id].kind {
            Some(rows)
        } else {
            None
        }
    }

    /// The block of the rows `parent`, or the root.
    pub fn block(&self, parent: Option<VarId>) -> &Block {
        parent
            .and_then(|id| self.rows(id))
            .map_or(&self.root, |rows| &rows.block)
    }

    pub(crate) fn block_mut(&mut self, parent: Option<VarId>) -> &mut Block {
        match parent.map(|id| &mut self.vars[id].kind) {
            Some(Kind::Rows(rows)) => &mut rows.block,
            _ => &mut self.root,
        }
    }

    /// The `rows` variables round `id`, from the inside out.
    pub fn ancestors(&self, id: VarId) -> impl Iterator<Item = VarId> {
        std::iter::successors(self.vars[id].parent, |&parent| self.vars[parent].parent)
    }

    pub fn is_integer(&self, id: VarId) -> bool {
        matches!(self.vars[id].kind, Kind::Integer(_))
    }

    /// Whether the size of something depends on `id`.
    pub fn is_size(&self, id: VarId) -> bool {
        self.vars
            .iter()
            .flat_map(|var| var.kind.counts())
            .any(|count| count.expr.vars().contains(&id))
    }

    /// Whether `id` is what another board goes `toward`.
    pub fn is_goal(&self, id: VarId) -> bool {
        self.vars.iter().any(|var| var.kind.toward() == Some(id))
    }

    /// What the fields of the rows `parent`, or the root's variables, may name.
    pub(crate) fn scope(&self, parent: Option<VarId>) -> Scope {
        let mut scope = Scope::default();
        for (id, var) in self.vars.iter().enumerate() {
            let outer = |inner| self.ancestors(inner).any(|outer| var.parent == Some(outer));
            if var.parent.is_none() || var.parent == parent || parent.is_some_and(outer) {
                if self.is_integer(id) {
                    &mut scope.integers
                } else {
                    &mut scope.others
                }
                .push((var.name.clone(), id));
            }
        }
        scope
    }
}
