//! The lines of the whole input, of one case or of one row.

use super::difference::Difference;
use crate::input::bounds::propagate::Rule;
use crate::input::expr::ast::{Condition, VarId};
use crate::input::expr::elements::ElementRule;
use crate::input::expr::source::Source;

/// The whole input, one case or one row.
#[derive(Debug, Clone, Default)]
pub(crate) struct Block {
    pub vars: Vec<VarId>,
    /// There is one, unless rows have `forms`. Then each starts with a word of its own.
    pub forms: Vec<Form>,
    /// Each applies to the forms that have its variables.
    pub require: Vec<Requirement>,
    /// The conditions on the elements of its arrays and strings.
    pub element_rules: Vec<ElementRule>,
    /// The conditions between a row and the rows before it.
    pub row_rules: Vec<ElementRule>,
    /// The pairs of its strings, words or arrays that must differ.
    pub differences: Vec<Difference>,
    /// Whether its rows follow each other on one line.
    pub shares_line: bool,
}

impl Block {
    /// The integers that its conditions name.
    pub fn required_integers(&self) -> Vec<VarId> {
        let mut named = Vec::new();
        for rule in &self.require {
            named.extend(rule.condition.vars());
        }
        for rule in self.element_rules.iter().chain(&self.row_rules) {
            named.extend(rule.integers());
        }
        named
    }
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
    /// Those of the block's `element_rules` that apply to it.
    pub element_rules: Vec<ElementRule>,
    /// Those of the block's `differences` that apply to it.
    pub differences: Vec<Difference>,
    /// All that the integers must satisfy, for sampling.
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Item {
    /// A fixed word.
    Word(String),
    /// `measures` is an integer that is not written, and is the length of this variable.
    Var {
        id: VarId,
        measures: Option<VarId>,
    },
    Separator(Separator),
}

/// Fixed text that shares a word with variables, such as the `/` of `a/b`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Separator {
    pub text: String,
    pub joins_previous: bool,
    pub joins_next: bool,
}

impl Item {
    /// The first byte of the separator that ends the item at `index` of `line`, if one does.
    pub fn stop_after(line: &[Self], index: usize) -> Option<u8> {
        match line.get(index + 1) {
            Some(Self::Separator(next)) if next.joins_previous => next.text.bytes().next(),
            _ => None,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Requirement {
    pub condition: Condition,
    pub source: Source,
}

impl Form {
    pub fn has_all(&self, mut vars: impl Iterator<Item = VarId>) -> bool {
        vars.all(|id| self.vars.contains(&id))
    }

    /// The word that tells this form from the others.
    pub fn tag(&self) -> Option<&str> {
        if let Item::Word(word) = self.lines.first()?.first()? {
            Some(word)
        } else {
            None
        }
    }
}
