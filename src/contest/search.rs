//! The settings with which a class's folder is searched for contestants.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::fs::temporary::TemporaryFolder;
use crate::program::Languages;

pub(crate) struct Search<'a> {
    /// The names of the problems.
    pub problems: &'a [String],
    /// Those of `problems` that may be answered with files of output.
    pub output_only: &'a [String],
    pub languages: &'a Languages,
    /// Canonical paths of folders that are the teacher's own.
    pub excluded: &'a [PathBuf],
    /// Opens a contestant's own zip.
    pub unpack: fn(&Path) -> Result<UnpackedZip, Diagnostic>,
}

pub(crate) struct UnpackedZip {
    pub dir: TemporaryFolder,
    /// The folder in which the zip's paths start.
    pub top: PathBuf,
    /// The folder inside any folders that only wrap the rest.
    pub root: PathBuf,
}

impl Search<'_> {
    /// Only the extension counts, because an IDE leaves a built program beside every source.
    pub(super) fn is_source(&self, path: &Path) -> bool {
        self.languages.by_path(path).is_some()
    }

    pub(super) fn is_teachers_folder(&self, path: &Path) -> bool {
        let holds_reports = path.join(crate::reuse::FOLDER).is_dir();
        holds_reports
            || path
                .canonicalize()
                .is_ok_and(|real| self.excluded.contains(&real))
    }

    pub(super) fn is_problem_name(&self, name: &str) -> bool {
        self.problems
            .iter()
            .any(|problem| problem.eq_ignore_ascii_case(name))
    }
}
