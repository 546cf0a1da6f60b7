//! The settings with which a class's folder is searched for contestants.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::printable;
use crate::fs::temporary::TemporaryFolder;
use crate::program::Languages;

pub(crate) struct Search<'a> {
    /// The names and the labels of the problems.
    pub problems: &'a [String],
    /// The names of the teacher's problems that are not graded this time.
    pub other_problems: &'a [String],

    pub languages: &'a Languages,
    /// Canonical paths of folders that are the teacher's own.
    pub excluded: &'a [PathBuf],
    /// The folder of the `judge.toml` that is in use.
    pub workspace: Option<&'a Path>,
    /// Opens a contestant's own archive.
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

    pub(super) fn is_applied_settings(&self, path: &Path) -> bool {
        let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        self.workspace.and_then(real) == path.parent().and_then(real)
    }

    /// An error is its cause, without the archive's path, which may be a temporary one.
    pub(super) fn unpacked(&self, path: &Path) -> Result<UnpackedZip, String> {
        (self.unpack)(path).map_err(|mistake| {
            let cause = mistake
                .message
                .replace(&format!("{}: ", path.display()), "");
            printable::line(cause.as_bytes())
        })
    }

    pub(super) fn is_teachers(&self, path: &Path) -> bool {
        let holds_reports = path.join(crate::reuse::FOLDER).is_dir();
        holds_reports
            || path
                .canonicalize()
                .is_ok_and(|real| self.excluded.contains(&real))
    }

    /// Whether the file with this path from a contestant's folder is for one of the other problems.
    pub(super) fn is_for_other_problem(&self, name: &str) -> bool {
        let has_part = |problem: &String| {
            let path = Path::new(name).with_extension("");
            path.iter().any(|part| part.eq_ignore_ascii_case(problem))
        };
        self.other_problems.iter().any(has_part) && !self.problems.iter().any(has_part)
    }

    pub(super) fn is_problem_name(&self, name: &str) -> bool {
        self.problems
            .iter()
            .chain(self.other_problems)
            .any(|problem| problem.eq_ignore_ascii_case(name))
    }
}
