//! Files that are added to a submission by its language.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::fs::walk::{self, ANY_DEPTH, Links};

/// A file that is added only to the submissions in one language.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IncludedFile {
    /// The name of a language, or [`Self::EVERY_LANGUAGE`].
    pub language: String,
    /// Its name among the submission's files, which may hold `/`.
    pub name: String,
    pub path: PathBuf,
}

impl IncludedFile {
    pub const EVERY_LANGUAGE: &str = "default";

    /// Whether it is listed for `language` itself. PyPy runs the same files as Python.
    pub fn is_for(&self, language: &str) -> bool {
        self.language == language || (self.language == "python" && language == "pypy")
    }

    /// Lists the files in `dir` and in its subfolders.
    pub fn all_in(dir: &Path, language: &str) -> Result<Vec<Self>, Diagnostic> {
        let mut files = Vec::new();
        for entry in walk::entries(dir, Links::Follow, ANY_DEPTH) {
            let entry = entry.map_err(|error| Diagnostic::io("read", dir, &error.into()))?;
            if entry.depth() == 0 || !entry.file_type().is_file() {
                continue;
            }
            let name = entry.path().strip_prefix(dir).unwrap_or(entry.path());
            files.push(Self {
                language: language.to_owned(),
                name: name.to_string_lossy().into_owned(),
                path: entry.into_path(),
            });
        }
        files.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(files)
    }
}
