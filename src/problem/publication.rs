//! What a problem says for its readers. None of it changes a test or a verdict.

use std::path::PathBuf;

use crate::base::dialogue::Dialogue;
use crate::base::locale::Translated;

#[derive(Debug, Clone, Default)]
pub(crate) struct Publication {
    /// Its letter, if it was opened as a part of a round.
    pub label: Option<String>,
    /// It is empty unless `title` has a title for each language.
    pub titles: Translated,
    pub author: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    /// Files that contestants get with the statement.
    pub attachments: Vec<PathBuf>,
    pub constraints: ConstraintEdits,
    /// The advice for those who fail a group, each with the name of its group.
    pub hints: Vec<(String, Translated)>,
    /// The typed dialogues, each with its position among the samples, counted from 1.
    pub dialogues: Vec<(usize, Dialogue)>,
}

/// The setter's changes to the constraints that the description gives.
///
/// A line is chosen by its variable's name, or by some of its English words.
#[derive(Debug, Clone, Default)]
pub(crate) struct ConstraintEdits {
    pub names: Vec<(String, Translated)>,
    pub rewordings: Vec<(String, Translated)>,
    pub hidden: Vec<String>,
    pub additions: Vec<AddedConstraint>,
}

#[derive(Debug, Clone)]
pub(crate) struct AddedConstraint {
    /// With `None`, it holds for the whole problem.
    pub group: Option<String>,
    pub text: Translated,
}

impl Publication {
    pub fn hint_of(&self, group: &str, language: &str) -> Option<&str> {
        let (_, hint) = self.hints.iter().find(|(own, _)| own == group)?;
        Some(hint.get(language))
    }

    /// The dialogue that was typed for the sample whose recipe has this name.
    pub fn dialogue_of(&self, recipe: &str) -> Option<&Dialogue> {
        let mut typed = self.dialogues.iter();
        let (_, dialogue) = typed.find(|(position, _)| position.to_string() == recipe)?;
        Some(dialogue)
    }
}
