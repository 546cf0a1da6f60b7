//! Finds the contestants in a class's folder.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::download::{self, Platform};
use super::folder::{ContestantFolder, is_other_archive, stem};
use super::nesting;
use super::search::Search;
use crate::base::diagnostic::Diagnostic;
use crate::base::{natural, printable};
use crate::config;
use crate::fs::temporary::TemporaryFolder;
use crate::fs::{archive_name, walk};

const MOST_CONTESTANTS: usize = 100_000;
/// How far down contestants are looked for: under a wrapping folder, a school and a class.
const DEEPEST_CONTESTANT: usize = 4;

#[derive(Default)]
pub(crate) struct Roster {
    /// In natural order.
    pub(super) folders: Vec<ContestantFolder>,
    /// Notes on files that lie among the contestants and may be someone's work.
    pub(super) notes: Vec<String>,
    /// Keeps the unpacked and the gathered files on disk.
    kept: Vec<TemporaryFolder>,
}

/// A folder that holds contestants.
#[derive(Clone, Copy)]
struct Group<'a> {
    path: &'a Path,
    name: &'a str,
    /// It starts the name of each contestant in the folder.
    prefix: &'a str,
    depth: usize,
}

impl Roster {
    /// `name` is what the teacher calls `root`, which may be an unpacked archive.
    pub fn read(root: &Path, name: &str, search: &Search<'_>) -> Result<Self, Diagnostic> {
        let mut roster = Self::default();
        let group = Group {
            path: root,
            name,
            prefix: "",
            depth: 1,
        };
        roster.add_group(group, search)?;
        if roster.folders.is_empty() {
            return Err(Diagnostic::new("there are no contestants here").help(
                "give a course platform's download, \
                 or a folder with one folder for each contestant: CONTESTANT/PROBLEM.cpp",
            ));
        }
        for folder in &mut roster.folders {
            roster.kept.append(&mut folder.unpack_archives(search));
        }
        roster.sort_and_tell_apart();
        Ok(roster)
    }

    /// Orders the contestants, and adds their ids to those who have the same name.
    pub(super) fn sort_and_tell_apart(&mut self) {
        let mut counts: HashMap<String, usize> = HashMap::new();
        for folder in &self.folders {
            *counts.entry(folder.name.clone()).or_default() += 1;
        }
        for (index, folder) in self.folders.iter_mut().enumerate() {
            if counts[&folder.name] > 1 {
                let id = folder
                    .identity
                    .id
                    .clone()
                    .unwrap_or_else(|| (index + 1).to_string());
                folder.name = format!("{} ({id})", folder.name);
            }
        }
        self.folders
            .sort_by(|a, b| natural::compare(&a.name, &b.name));
    }

    /// Whether anyone has no row in the teacher's sheet.
    pub fn has_unlisted(&self) -> bool {
        self.folders
            .iter()
            .any(|folder| folder.gradebook_rows.is_empty())
    }

    pub fn platforms(&self) -> BTreeSet<Platform> {
        self.folders
            .iter()
            .filter_map(|folder| folder.identity.platform)
            .collect()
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

    fn add_group(&mut self, group: Group<'_>, search: &Search<'_>) -> Result<(), Diagnostic> {
        let mut paths = children(group.path, search)?;
        for student in download::take_students(&mut paths, group.name, search) {
            let mut folder = ContestantFolder::read(student.name, student.folder, search);
            folder.identity = student.identity;
            folder.notes = student.notes;
            folder.read_error = folder.read_error.or(student.read_error);
            self.folders.push(folder);
            self.kept.extend(student.gathered);
        }
        let mut inner = paths
            .iter()
            .filter(|path| path.is_dir() || archive_name::has_ending(path));
        // A folder that holds everyone is no part of a contestant's name.
        let is_wrapper =
            group.prefix.is_empty() && self.folders.is_empty() && inner.nth(1).is_none();
        for path in &paths {
            self.add_child(path, group, is_wrapper, search)?;
            if self.folders.len() > MOST_CONTESTANTS {
                let message = format!(
                    "there are more than {MOST_CONTESTANTS} contestants, which is the limit"
                );
                return Err(Diagnostic::new(message).help("grade them in parts"));
            }
        }
        Ok(())
    }

    fn add_child(
        &mut self,
        path: &Path,
        group: Group<'_>,
        is_wrapper: bool,
        search: &Search<'_>,
    ) -> Result<(), Diagnostic> {
        let own_name = printable::line(path.file_name().unwrap_or_default().as_bytes());
        let name = format!("{}{own_name}", group.prefix);

        if path.is_dir() {
            let contestant = ContestantFolder::read(name, path.to_owned(), search);
            self.add_contestant_or_group(contestant, &own_name, group.depth, is_wrapper, search)?;
        } else if archive_name::has_ending(path) && path.is_file() {
            self.add_archive(path, &name, group.depth, is_wrapper, search)?;
        } else if is_other_archive(path) {
            let why = format!("{name} was not read: unpack it first");
            self.folders
                .push(ContestantFolder::unreadable(stem(&name), why));
        } else if search.is_source(path) {
            self.notes.push(format!(
                "{name} was not judged: it is not in a contestant's folder"
            ));
        } else if own_name == config::FILE_NAME && !search.is_applied_settings(path) {
            self.notes.push(format!(
                "{name} in the class's folder is not applied, since it can name any command; \
                 if it is yours, read it, and run judge from a folder that holds it"
            ));
        }
        Ok(())
    }

    fn add_contestant_or_group(
        &mut self,
        contestant: ContestantFolder,
        own_name: &str,
        depth: usize,
        is_wrapper: bool,
        search: &Search<'_>,
    ) -> Result<(), Diagnostic> {
        let mut inside = children(&contestant.path, search).unwrap_or_default();
        let is_download = download::has_students(&inside, own_name);
        inside.retain(|path| !path.is_symlink());
        if !is_download
            && (depth == DEEPEST_CONTESTANT
                || nesting::is_contestants(&contestant.path, &inside, search))
        {
            self.folders.push(contestant);
            return Ok(());
        }
        let holds_several = is_download
            || own_name == "source"
            || inside.len() > 1
            || contestant
                .files
                .iter()
                .any(|file| file.name.matches('/').count() > 1);
        let prefix = if is_wrapper && holds_several {
            String::new()
        } else {
            format!("{}/", contestant.name)
        };
        let group = Group {
            path: &contestant.path,
            name: own_name,
            prefix: &prefix,
            depth: DEEPEST_CONTESTANT.min(depth + 1),
        };
        self.add_group(group, search)
    }

    fn add_archive(
        &mut self,
        path: &Path,
        name: &str,
        depth: usize,
        is_wrapper: bool,
        search: &Search<'_>,
    ) -> Result<(), Diagnostic> {
        let owner = archive_name::without_ending(name)
            .unwrap_or(name)
            .to_owned();
        let own_name = archive_name::stem(path);
        if path.with_file_name(&own_name).is_dir()
            || self.folders.last().is_some_and(|last| last.name == owner)
        {
            self.notes
                .push(format!("{name} was not read: {owner} is judged instead"));
            return Ok(());
        }
        let unpacked = match search.unpacked(path) {
            Ok(unpacked) => unpacked,
            Err(cause) => {
                let why = format!("{name} cannot be unpacked: {cause}");
                self.folders.push(ContestantFolder::unreadable(&owner, why));
                return Ok(());
            }
        };
        self.kept.push(unpacked.dir);
        let mut contestant = ContestantFolder::read(owner.clone(), unpacked.top, search);
        if !contestant
            .files
            .iter()
            .any(|file| search.is_problem_name(file.top_folder()))
        {
            contestant = ContestantFolder::read(owner, unpacked.root, search);
        }
        self.add_contestant_or_group(contestant, &own_name, depth, is_wrapper, search)
    }
}

/// The files and folders in `parent` that may be contestants' work, sorted.
fn children(parent: &Path, search: &Search<'_>) -> Result<Vec<PathBuf>, Diagnostic> {
    let unreadable = |error| Diagnostic::io("read", parent, &error);
    let mut paths = Vec::new();
    // A flat download has several files for each contestant.
    for entry in std::fs::read_dir(parent)
        .map_err(unreadable)?
        .take(10 * MOST_CONTESTANTS)
    {
        let entry = entry.map_err(unreadable)?;
        if !walk::is_ignored(entry.file_name()) && !search.is_teachers(&entry.path()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
