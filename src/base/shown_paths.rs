//! Keeps temporary folders out of messages, which name what the user gave instead.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::diagnostic::Diagnostic;
use super::error::{Error, Failure};

/// Folders that are gone are forgotten each time the list has grown by this many.
const PRUNING_STEP: usize = 256;

#[derive(Default)]
pub(crate) struct ShownPaths(Mutex<Vec<Replacement>>);

struct Replacement {
    temporary: String,
    shown: String,
}

impl ShownPaths {
    /// From now on, the folder `temporary` is shown as `given`.
    pub fn add(&self, temporary: &Path, given: &Path) {
        let replacement = Replacement {
            temporary: temporary.to_string_lossy().trim_end_matches('/').to_owned(),
            // An archive may lie in another.
            shown: self.in_text(given.to_string_lossy().trim_end_matches('/')),
        };
        let mut replacements = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if replacements.len().is_multiple_of(PRUNING_STEP) {
            replacements.retain(|earlier| Path::new(&earlier.temporary).exists());
        }
        replacements.push(replacement);
    }

    /// Of a folder and one inside it, the one that was added first is replaced.
    pub fn in_text(&self, text: &str) -> String {
        let replacements = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut text = text.to_owned();
        for Replacement { temporary, shown } in replacements.iter() {
            if text.contains(temporary) {
                text = text.replace(temporary, shown);
            }
        }
        text
    }

    pub fn in_mistake(&self, mut mistake: Diagnostic) -> Diagnostic {
        mistake.message = self.in_text(&mistake.message);
        mistake.help = mistake.help.map(|help| self.in_text(&help));
        if let Some(location) = &mut mistake.location {
            location.file = self.in_text(&location.file);
        }
        mistake
    }

    pub fn in_failure(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Author(mistake) => self.in_mistake(mistake).into(),
            Failure::Judge(error) => Error::new(self.in_text(&error.to_string())).into(),
        }
    }
}
