//! The lines of the whole input, of one case or of one row.

use crate::input::bounds::propagate::Rule;
use crate::input::expr::ast::{Condition, VarId};
use crate::input::expr::source::Source;

/// The whole input, one case or one row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub vars: Vec<VarId>,
    /// There is one, unless rows have `forms`. Then each starts with a word of its own.
    pub forms: Vec<Form>,
    /// Each applies to the forms that have its variables.
    pub require: Vec<Requirement>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Form {
    /// A variable that takes whole lines is alone in its entry.
    pub lines: Vec<Vec<Item>>,
    /// Its variables in reading order, measured lengths included.
    pub vars: Vec<VarId>,
    /// The variables that are checked at the end of the block, since they depend on a later one.
    pub late: Vec<VarId>,
    /// Indices into the block's `require`.
    pub require: Vec<usize>,
    /// All that the integers must satisfy, for sampling.
    pub rules: Vec<Rule>,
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
