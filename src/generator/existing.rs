//! The data that an earlier run left, and which of it can be reused.

use std::collections::HashMap;
use std::path::Path;

use super::plan::Step;
use crate::base::diagnostic::Diagnostic;
use crate::base::{parallel, text};
use crate::context::{Context, LARGEST_TEST};
use crate::input::Reading;
use crate::problem::RecipeKind;
use crate::testdata::{FileState, Manifest, ManifestEntry, TestState};

pub(super) struct ExistingData<'a> {
    dir: &'a Path,
    seed: Option<u64>,
    by_name: HashMap<&'a str, (&'a ManifestEntry, TestState)>,
    by_input_key: HashMap<&'a str, Vec<&'a ManifestEntry>>,
}

/// A test's entry in the manifest, with the index of its group.
pub(super) struct GroupedEntry {
    pub group: usize,
    pub entry: ManifestEntry,
}

/// Why a stored file cannot be reused. Only the log shows it.
#[derive(Debug, thiserror::Error)]
pub(super) enum CacheMiss {
    #[error("the manifest has no entry for it")]
    NoEntry,
    #[error("the seed has changed")]
    SeedChanged,
    #[error("the input's description, a `where`, a validator or the recipe has changed")]
    InputKeyChanged,
    #[error("it is no longer valid: {0}")]
    Invalid(Diagnostic),
    #[error("its input has changed")]
    InputChanged,
    #[error("the reference, the given answer or the comparison has changed")]
    AnswerKeyChanged,
    #[error("its file is missing")]
    FileMissing,
    #[error("its file was edited")]
    FileEdited,
}

impl<'a> ExistingData<'a> {
    /// Hashes every file that the manifest lists.
    pub fn scan(context: &Context, dir: &'a Path, manifest: Option<&'a Manifest>) -> Self {
        let entries = manifest.map_or(&[][..], |manifest| &manifest.tests);
        let states = parallel::map(entries, context.jobs, |entry| entry.state(dir));
        let mut by_name = HashMap::new();
        let mut by_input_key: HashMap<_, Vec<_>> = HashMap::new();
        for (entry, state) in entries.iter().zip(states) {
            by_name.insert(entry.name.as_str(), (entry, state));
            by_input_key
                .entry(entry.input_key.as_str())
                .or_default()
                .push(entry);
        }
        Self {
            dir,
            seed: manifest.map(|manifest| manifest.seed),
            by_name,
            by_input_key,
        }
    }

    pub fn test_named(&self, name: &str) -> Option<(&'a ManifestEntry, TestState)> {
        self.by_name.get(name).copied()
    }

    pub fn has_no_files(&self) -> bool {
        self.by_name.values().all(|(_, state)| {
            state.input == FileState::Missing && state.answer == FileState::Missing
        })
    }

    /// Returns the tests that `step` made earlier, if their inputs can be reused.
    pub fn inputs_of(&self, step: &Step<'_>) -> Result<&[&'a ManifestEntry], CacheMiss> {
        let Some(entries) = self.by_input_key.get(step.keys.input.as_str()) else {
            return Err(self.explain_unknown_key(step));
        };
        for entry in entries {
            let (_, state) = self.by_name[entry.name.as_str()];
            require_intact(state.input)?;
            self.revalidate(step, entry).map_err(CacheMiss::Invalid)?;
        }
        Ok(entries)
    }

    fn explain_unknown_key(&self, step: &Step<'_>) -> CacheMiss {
        let has_entry = match step.recipe.kind {
            RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Tricky(_) => {
                let prefix = format!("{}-", step.name);
                self.by_name.keys().any(|name| name.starts_with(&prefix))
            }
            _ => self.by_name.contains_key(step.name.as_str()),
        };
        if !has_entry {
            CacheMiss::NoEntry
        } else if self.seed != Some(step.seed) {
            CacheMiss::SeedChanged
        } else {
            CacheMiss::InputKeyChanged
        }
    }

    /// A key hashes `where` with its entries sorted, but `min` and `max` apply in the order
    /// written. Where that order matters, only the input itself shows which order it was made for.
    fn revalidate(&self, step: &Step<'_>, entry: &ManifestEntry) -> Result<(), Diagnostic> {
        let Some(format) = step.format else {
            return Ok(());
        };
        if !format.depends_on_key_order {
            return Ok(());
        }
        let file = entry.input_file();
        log::debug!("validating {file} again, because the order of its `where` matters");
        let bytes = text::read_bytes(&self.dir.join(&file), LARGEST_TEST)?;
        format.read(&bytes, &file, Reading::Strict)?;
        Ok(())
    }

    /// Returns the hash of the stored answer, if it is still the answer to this input.
    pub fn answer_of(
        &self,
        step: &Step<'_>,
        name: &str,
        input_hash: &str,
    ) -> Result<&'a str, CacheMiss> {
        let (entry, state) = self.test_named(name).ok_or(CacheMiss::NoEntry)?;
        if entry.input != input_hash {
            return Err(CacheMiss::InputChanged);
        }
        if entry.answer_key != step.keys.answer {
            return Err(CacheMiss::AnswerKeyChanged);
        }
        require_intact(state.answer)?;
        Ok(&entry.answer)
    }

    /// Returns every test in order, if the data is exactly what `steps` would make.
    pub fn all_fresh(&self, steps: &[Step<'_>]) -> Option<Vec<GroupedEntry>> {
        let dir = self.dir.display();
        match self.check_fresh(steps) {
            Ok(entries) => {
                log::debug!("{dir} is fresh: every input, validation and answer is reused");
                Some(entries)
            }
            Err(reason) => {
                log::debug!("{dir} is not fresh: {reason}");
                None
            }
        }
    }

    /// An error is the first reason why the data is not fresh.
    fn check_fresh(&self, steps: &[Step<'_>]) -> Result<Vec<GroupedEntry>, String> {
        let mut entries = Vec::new();
        for step in steps {
            let inputs = self
                .inputs_of(step)
                .map_err(|miss| format!("the input of {}: {miss}", step.name))?;
            for &entry in inputs {
                self.answer_of(step, &entry.name, &entry.input)
                    .map_err(|miss| format!("the answer of {}: {miss}", entry.name))?;
                entries.push(GroupedEntry {
                    group: step.group,
                    entry: entry.clone(),
                });
            }
        }
        if entries.len() != self.by_name.len() {
            return Err("it contains tests that no recipe makes".to_owned());
        }
        Ok(entries)
    }
}

fn require_intact(state: FileState) -> Result<(), CacheMiss> {
    match state {
        FileState::Intact => Ok(()),
        FileState::Missing => Err(CacheMiss::FileMissing),
        FileState::Edited => Err(CacheMiss::FileEdited),
    }
}
