//! Finds the contestants in a class's folder.

use std::collections::HashSet;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::folder::{ContestantFolder, stem};
use super::search::Search;
use crate::base::diagnostic::Diagnostic;
use crate::base::{natural, printable};
use crate::fs::temporary::TemporaryFolder;
use crate::fs::walk;

const MOST_CONTESTANTS: usize = 100_000;
/// How far down contestants are looked for: under a wrapping folder, a school and a class.
const DEEPEST_CONTESTANT: usize = 4;
/// The extensions of archives that are not read.
const OTHER_ARCHIVES: [&str; 5] = ["rar", "7z", "tar", "gz", "tgz"];

#[derive(Default)]
pub(crate) struct Roster {
    /// In natural order.
    pub(super) folders: Vec<ContestantFolder>,
    /// Notes on files that lie among the contestants and may be someone's work.
    pub(super) notes: Vec<String>,
    /// Keeps the contestants' own zips unpacked.
    unpacked: Vec<TemporaryFolder>,
}

impl Roster {
    /// The contestants are the folders at the first depth where any holds a file that is named for
    /// a problem.
    pub fn read(root: &Path, search: &Search<'_>) -> Result<Self, Diagnostic> {
        let mut roster = Self::default();
        roster.add_children("", root, search)?;
        // If no depth holds a submission, the first that is more than a wrapper is used.
        let mut fallback = None;
        for _ in 1..DEEPEST_CONTESTANT {
            if roster.has_submission(search) {
                break;
            }
            let deeper = roster.one_level_down(search);
            let is_wrapper = roster.is_single_top_folder()
                && deeper.folders.len() > 1
                && !deeper
                    .folders
                    .iter()
                    .any(|folder| search.is_problem_name(&folder.name));
            if fallback.is_none() && !is_wrapper {
                fallback = Some(roster);
            }
            roster = deeper;
        }
        if let Some(fallback) = fallback
            && !roster.has_submission(search)
        {
            roster = fallback;
        }
        if roster.folders.is_empty() {
            return Err(Diagnostic::new("there are no contestants here").help(
                "give a folder with one folder for each contestant: CONTESTANT/PROBLEM.cpp",
            ));
        }
        roster
            .folders
            .sort_by(|a, b| natural::compare(&a.name, &b.name));
        Ok(roster)
    }

    /// The name of each file and folder that anyone has, in lower case, with and without its
    /// extension.
    pub fn mentioned_names(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for file in self.folders.iter().flat_map(|folder| &folder.files) {
            for name in file.name.to_lowercase().split('/') {
                names.insert(stem(name).to_owned());
                names.insert(name.to_owned());
            }
        }
        names
    }

    fn has_submission(&self, search: &Search<'_>) -> bool {
        self.folders
            .iter()
            .any(|folder| folder.has_submission(search))
    }

    fn is_single_top_folder(&self) -> bool {
        matches!(&self.folders[..], [only] if !only.name.contains('/'))
    }

    /// The roster of the folders inside these. It takes over the unpacked zips.
    fn one_level_down(&mut self, search: &Search<'_>) -> Self {
        let mut deeper = Self {
            folders: Vec::new(),
            notes: self.notes.clone(),
            unpacked: std::mem::take(&mut self.unpacked),
        };
        for folder in &self.folders {
            // A folder that holds everyone is no part of a contestant's name.
            let prefix = if self.is_single_top_folder() {
                String::new()
            } else {
                format!("{}/", folder.name)
            };
            let count_before = deeper.folders.len();
            let added = deeper.add_children(&prefix, &folder.path, search);
            if added.is_err() || deeper.folders.len() == count_before {
                let same = ContestantFolder::read(folder.name.clone(), folder.path.clone(), search);
                deeper.folders.push(same);
            }
        }
        deeper
    }

    /// Adds as a contestant each folder in `parent`, and each zip that holds someone's work.
    fn add_children(
        &mut self,
        prefix: &str,
        parent: &Path,
        search: &Search<'_>,
    ) -> Result<(), Diagnostic> {
        let children =
            sorted_children(parent).map_err(|error| Diagnostic::io("read", parent, &error))?;
        for path in children {
            let own_name = path.file_name().unwrap_or_default();
            if walk::is_ignored(own_name) || search.is_teachers_folder(&path) {
                continue;
            }
            let name = format!("{prefix}{}", printable::line(own_name.as_bytes()));
            let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
            if path.is_dir() {
                self.folders
                    .push(ContestantFolder::read(name, path, search));
            } else if extension == "zip" && path.is_file() {
                self.add_zip(&name, &path, search);
            } else if OTHER_ARCHIVES.iter().any(|archive| extension == *archive) {
                self.notes
                    .push(format!("{name} was not read: unpack it first"));
            } else if search.is_source(&path) {
                self.notes.push(format!(
                    "{name} was not judged: it is not in a contestant's folder"
                ));
            }
            if self.folders.len() > MOST_CONTESTANTS {
                let message = format!(
                    "there are more than {MOST_CONTESTANTS} contestants, which is the limit"
                );
                return Err(Diagnostic::new(message).help("grade them in parts"));
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, name: &str, path: &Path, search: &Search<'_>) {
        let owner = stem(name).to_owned();
        let is_listed = self.folders.last().is_some_and(|last| last.name == owner);
        if is_listed || path.with_extension("").is_dir() {
            self.notes
                .push(format!("{name} was not read: {owner} is judged instead"));
            return;
        }
        let unpacked = match (search.unpack)(path) {
            Ok(unpacked) => unpacked,
            Err(error) => {
                // The path may lie in a temporary folder, which means nothing to the teacher.
                let path_prefix = format!("{}: ", path.display());
                let cause = error.message.trim_start_matches(&path_prefix);
                let cause = printable::line(cause.as_bytes());
                self.folders.push(ContestantFolder {
                    name: owner,
                    path: path.to_owned(),
                    files: Vec::new(),
                    read_error: Some(format!("{name} cannot be unpacked: {cause}")),
                });
                return;
            }
        };
        let mut folder = ContestantFolder::read(owner.clone(), unpacked.top, search);
        if !folder.has_submission(search) {
            folder = ContestantFolder::read(owner, unpacked.root, search);
        }
        if folder.has_submission(search) || folder.files.iter().any(|file| file.is_source) {
            self.folders.push(folder);
            self.unpacked.push(unpacked.dir);
        } else {
            self.notes
                .push(format!("{name} was not judged: it contains no source file"));
        }
    }
}

fn sorted_children(parent: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    // Each contestant may have both a folder and a zip.
    for entry in std::fs::read_dir(parent)?.take(2 * MOST_CONTESTANTS + 1) {
        paths.push(entry?.path());
    }
    paths.sort();
    Ok(paths)
}
