//! Finds the contestants in a class's folder, and lists what each handed in.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::journal;
use crate::base::diagnostic::Diagnostic;
use crate::base::{natural, printable};
use crate::fs::walk::{self, Links};
use crate::program::Languages;

const MOST_CONTESTANTS: usize = 100_000;
/// How far down contestants are looked for: under a wrapping folder, a school and a class.
const DEEPEST_CONTESTANT: usize = 4;
/// How far down a contestant's folder is read, and how many of its entries.
const DEEPEST_FILE: usize = 4;
const MOST_FILES: usize = 20_000;

pub(crate) struct Roster {
    /// In natural order.
    pub(super) folders: Vec<Folder>,
    /// What lies among the contestants and may be someone's work.
    pub(super) strays: Vec<String>,
    /// Keeps the contestants' own zips unpacked.
    unpacked: Vec<tempfile::TempDir>,
}

pub(super) struct Folder {
    pub name: String,
    pub path: PathBuf,
    /// In natural order.
    pub files: Vec<File>,
    /// Why `files` may not be all there is.
    pub trouble: Option<String>,
}

pub(super) struct File {
    pub path: PathBuf,
    /// The printable path from the contestant's folder.
    pub name: String,
    pub is_link: bool,
    pub is_source: bool,
}

/// What tells a contestant's folder from any other.
pub(crate) struct Search<'a> {
    pub problems: &'a [String],
    /// Those of `problems` that may be answered with files of output.
    pub output_only: &'a [String],
    pub languages: &'a Languages,
    /// Real paths of folders that are the teacher's own.
    pub excluded: &'a [PathBuf],
    /// Opens a contestant's own zip.
    pub unpack: &'a dyn Fn(&Path) -> Result<Unpacked, Diagnostic>,
}

pub(crate) struct Unpacked {
    pub dir: tempfile::TempDir,
    /// Where the zip's paths start.
    pub top: PathBuf,
    /// Inside any folders that only wrap the rest.
    pub root: PathBuf,
}

impl Roster {
    /// The contestants are the folders at the first depth where any holds a file named for a problem.
    pub fn read(root: &Path, search: &Search<'_>) -> Result<Self, Diagnostic> {
        let mut roster = Self {
            folders: Vec::new(),
            strays: Vec::new(),
            unpacked: Vec::new(),
        };
        roster.descend("", root, search)?;
        let mut first_level = None;
        for _ in 1..DEEPEST_CONTESTANT {
            if roster.has_work(search) {
                break;
            }
            let mut deeper = Self {
                folders: Vec::new(),
                strays: roster.strays.clone(),
                unpacked: Vec::new(),
            };
            let wraps_all = roster.folders.len() == 1 && !roster.folders[0].name.contains('/');
            for folder in &roster.folders {
                let (before, prefix) = (deeper.folders.len(), format!("{}/", folder.name));
                let read =
                    deeper.descend(if wraps_all { "" } else { &prefix }, &folder.path, search);
                if read.is_err() || deeper.folders.len() == before {
                    deeper.folders.push(Folder::read(
                        folder.name.clone(),
                        folder.path.clone(),
                        search,
                    ));
                }
            }
            deeper.unpacked.append(&mut roster.unpacked);
            let is_problem = |folder: &Folder| {
                search
                    .problems
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&folder.name))
            };
            let only_wraps =
                wraps_all && deeper.folders.len() > 1 && !deeper.folders.iter().any(is_problem);
            let level = std::mem::replace(&mut roster, deeper);
            first_level = first_level.or((!only_wraps).then_some(level));
        }
        if let Some(first_level) = first_level.filter(|_| !roster.has_work(search)) {
            roster = first_level;
        }
        if roster.folders.is_empty() {
            return Err(Diagnostic::new("there are no contestants here")
                .help("give a folder that holds one folder for each: CONTESTANT/PROBLEM.cpp"));
        }
        roster
            .folders
            .sort_by(|a, b| natural::compare(&a.name, &b.name));
        Ok(roster)
    }

    /// Whether anyone has a file or a folder named for `problem`.
    pub fn mentions(&self, problem: &str) -> bool {
        let problem = problem.to_lowercase();
        let names = self
            .folders
            .iter()
            .flat_map(|folder| &folder.files)
            .flat_map(|file| file.name.split('/'));
        names
            .map(str::to_lowercase)
            .any(|name| name == problem || stem(&name) == problem)
    }

    fn has_work(&self, search: &Search<'_>) -> bool {
        self.folders.iter().any(|folder| folder.has_work(search))
    }

    /// Takes each folder in `parent` as a contestant, and each zip that holds someone's work.
    fn descend(
        &mut self,
        prefix: &str,
        parent: &Path,
        search: &Search<'_>,
    ) -> Result<(), Diagnostic> {
        let unreadable = |error| Diagnostic::io("read", parent, &error);
        let entries = std::fs::read_dir(parent)
            .map_err(unreadable)?
            .take(2 * MOST_CONTESTANTS + 1);
        let mut paths = entries
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>, _>>()
            .map_err(unreadable)?;
        paths.sort();
        for path in paths {
            let own_name = path.file_name().unwrap_or_default();
            if walk::is_ignored(own_name) || search.is_teachers(&path) {
                continue;
            }
            let name = format!("{prefix}{}", printable::line(own_name.as_bytes()));
            let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
            if path.is_dir() {
                self.folders.push(Folder::read(name, path, search));
            } else if ending == "zip" && path.is_file() {
                self.add_zip(&name, &path, search);
            } else if ["rar", "7z", "tar", "gz", "tgz"]
                .iter()
                .any(|packed| ending == *packed)
            {
                self.strays
                    .push(format!("{name} was not read: unpack it first"));
            } else if search.is_source(&path) {
                self.strays.push(format!(
                    "{name} was not judged: it is in no contestant's folder"
                ));
            }
            if self.folders.len() > MOST_CONTESTANTS {
                return Err(Diagnostic::new(format!(
                    "there are more than {MOST_CONTESTANTS} contestants, the limit"
                ))
                .help("grade them in parts"));
            }
        }
        Ok(())
    }

    fn add_zip(&mut self, name: &str, path: &Path, search: &Search<'_>) {
        let owner = stem(name).to_owned();
        if path.with_extension("").is_dir()
            || self.folders.last().is_some_and(|last| last.name == owner)
        {
            return self
                .strays
                .push(format!("{name} was not read: {owner} is judged instead"));
        }
        match (search.unpack)(path) {
            Ok(unpacked) => {
                let whole = Folder::read(owner.clone(), unpacked.top, search);
                let folder = if whole.has_work(search) {
                    whole
                } else {
                    Folder::read(owner, unpacked.root, search)
                };
                if folder.has_work(search) || folder.files.iter().any(|file| file.is_source) {
                    self.folders.push(folder);
                    self.unpacked.push(unpacked.dir);
                } else {
                    self.strays
                        .push(format!("{name} was not judged: it holds no source file"));
                }
            }
            Err(why) => {
                let trouble = Some(format!(
                    "{name} cannot be unpacked: {}",
                    printable::line(why.message.as_bytes())
                ));
                self.folders.push(Folder {
                    name: owner,
                    path: path.to_owned(),
                    files: Vec::new(),
                    trouble,
                });
            }
        }
    }
}

impl Search<'_> {
    /// By its ending alone: an IDE leaves a built program beside every source.
    fn is_source(&self, path: &Path) -> bool {
        self.languages.by_path(path).is_some()
    }

    fn is_teachers(&self, path: &Path) -> bool {
        path.join(journal::FOLDER).is_dir()
            || path
                .canonicalize()
                .is_ok_and(|real| self.excluded.contains(&real))
    }
}

impl Folder {
    fn read(name: String, path: PathBuf, search: &Search<'_>) -> Self {
        let (mut files, mut trouble) = (Vec::new(), None);
        let entries = walk::entries(&path, Links::Keep, DEEPEST_FILE);
        let below = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.depth() == 0));
        for (count, entry) in below.enumerate() {
            let inside = |file: &Path| {
                printable::line(
                    file.strip_prefix(&path)
                        .unwrap_or(file)
                        .as_os_str()
                        .as_bytes(),
                )
            };
            match entry {
                _ if count == MOST_FILES => {
                    trouble = Some(format!(
                        "{name} holds more than {MOST_FILES} files, the limit"
                    ));
                    break;
                }
                Ok(entry) if entry.file_type().is_file() || entry.file_type().is_symlink() => files
                    .push(File {
                        name: inside(entry.path()),
                        is_link: entry.file_type().is_symlink(),
                        is_source: search.is_source(entry.path()),
                        path: entry.into_path(),
                    }),
                Ok(_) => {}
                Err(error) => {
                    let cause = error
                        .io_error()
                        .map(ToString::to_string)
                        .unwrap_or_default();
                    trouble = Some(format!(
                        "cannot read {name}/{}: {cause}",
                        inside(error.path().unwrap_or(&path))
                    ));
                }
            }
        }
        files.sort_by(|a, b| natural::compare(&a.name, &b.name));
        Self {
            name,
            path,
            files,
            trouble,
        }
    }

    fn has_work(&self, search: &Search<'_>) -> bool {
        self.files.iter().any(|file| {
            search
                .problems
                .iter()
                .any(|problem| file.is_source_for(problem))
                || search
                    .output_only
                    .iter()
                    .any(|problem| file.is_output_for(problem))
        })
    }
}

impl File {
    /// `PROBLEM.ext` or `PROBLEM/PROBLEM.ext`, in any letter case.
    pub fn is_source_for(&self, problem: &str) -> bool {
        let (name, problem) = (stem(&self.name).to_lowercase(), problem.to_lowercase());
        self.is_source && (name == problem || name.split_once('/') == Some((&problem, &problem)))
    }

    /// `PROBLEM/ANY.out`, or `PROBLEM7.out` as Lemon has it.
    pub fn is_output_for(&self, problem: &str) -> bool {
        let name = self.name.to_lowercase();
        let is_output = [".out", ".ans", ".txt"]
            .iter()
            .any(|ending| name.ends_with(ending));
        let rest = stem(&name)
            .strip_prefix(&problem.to_lowercase())
            .filter(|_| is_output);
        rest.is_some_and(|rest| {
            rest.starts_with('/') || rest.trim_start_matches(['_', '-']).parse::<u32>().is_ok()
        })
    }
}

/// `name` without its last ending.
pub(super) fn stem(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, ending)| !ending.contains('/'))
        .map_or(name, |(stem, _)| stem)
}
