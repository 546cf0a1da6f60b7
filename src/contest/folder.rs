//! Lists the files in one contestant's folder.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::download::Identity;
use super::search::Search;
use crate::base::{locale, natural, printable};
use crate::fs::archive_name;
use crate::fs::temporary::TemporaryFolder;
use crate::fs::walk::{self, Links};
use crate::program;

/// A Java project has its sources this far down, under a wrapping folder or two.
const DEEPEST_FILE: usize = 16;
const MOST_ARCHIVES: usize = 20;
const MOST_FILES: usize = 20_000;
const OUTPUT_EXTENSIONS: [&str; 3] = [".out", ".ans", ".txt"];

#[derive(Default)]
pub(super) struct ContestantFolder {
    pub name: String,
    /// The name in the download, if the teacher's sheet has given another.
    pub former_name: Option<String>,
    pub identity: Identity,
    /// The rows of the teacher's sheet that get this score.
    pub gradebook_rows: Vec<usize>,
    pub notes: Vec<String>,
    pub path: PathBuf,
    /// In natural order.
    pub files: Vec<ContestantFile>,
    /// Why `files` may be incomplete.
    pub read_error: Option<String>,
}

pub(super) struct ContestantFile {
    pub path: PathBuf,
    /// The printable path from the contestant's folder.
    pub name: String,
    /// The contestant's folder, or the unpacked archive that holds the file.
    pub root: PathBuf,
    pub is_link: bool,
    pub is_source: bool,
    pub is_for_other_problem: bool,
}

impl ContestantFolder {
    pub fn read(name: String, path: PathBuf, search: &Search<'_>) -> Self {
        let mut files = Vec::new();
        let mut read_error = None;
        let entries = walk::entries(&path, Links::Keep, DEEPEST_FILE);
        let below = entries.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.depth() == 0));
        for (count, entry) in below.enumerate() {
            if count == MOST_FILES {
                read_error = Some(format!(
                    "{name} contains more than {MOST_FILES} files, which is the limit"
                ));
                break;
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let file = relative_name(&path, error.path().unwrap_or(&path));
                    let cause = error
                        .io_error()
                        .map(ToString::to_string)
                        .unwrap_or_default();
                    read_error = Some(format!("cannot read {name}/{file}: {cause}"));
                    continue;
                }
            };
            let is_link = entry.file_type().is_symlink();
            let name = relative_name(&path, entry.path());
            if (is_link || entry.file_type().is_file())
                && !program::is_beside_program(Path::new(&name))
            {
                files.push(ContestantFile {
                    is_for_other_problem: search.is_for_other_problem(&name),
                    name,
                    root: path.clone(),
                    is_link,
                    is_source: search.is_source(entry.path()),
                    path: entry.into_path(),
                });
            }
        }
        files.sort_by(|a, b| natural::compare(&a.name, &b.name));
        Self {
            name,
            path,
            files,
            read_error,
            ..Self::default()
        }
    }

    pub fn unreadable(name: &str, why: String) -> Self {
        Self {
            name: name.to_owned(),
            read_error: Some(why),
            ..Self::default()
        }
    }

    /// A student from the teacher's sheet who handed in nothing.
    pub fn absent(name: String, row: usize, id: &str) -> Self {
        let id = (!id.is_empty()).then(|| printable::line(id.as_bytes()));
        Self {
            name,
            identity: Identity {
                id,
                ..Identity::default()
            },
            gradebook_rows: vec![row],
            ..Self::default()
        }
    }

    /// Puts each archive's files in its place, and returns the folders that hold them.
    pub fn unpack_archives(&mut self, search: &Search<'_>) -> Vec<TemporaryFolder> {
        let mut kept = Vec::new();
        for _ in 0..MOST_ARCHIVES {
            let is_archive =
                |file: &ContestantFile| !file.is_link && archive_name::has_ending(&file.path);
            let Some(index) = self.files.iter().position(is_archive) else {
                break;
            };
            let ContestantFile { path, name, .. } = self.files.remove(index);
            match search.unpacked(&path) {
                Ok(unpacked) => {
                    let inner = Self::read(name.clone(), unpacked.top, search);
                    for mut file in inner.files {
                        file.name = format!("{name}/{}", file.name);
                        self.files.push(file);
                    }
                    self.read_error = self.read_error.take().or(inner.read_error);
                    kept.push(unpacked.dir);
                }
                Err(cause) => self.read_error = Some(format!("{name} cannot be unpacked: {cause}")),
            }
        }
        kept
    }

    /// The texts by which a teacher may know this contestant, the surest first.
    pub fn keys(&self) -> Vec<String> {
        let mut keys: Vec<String> = self.identity.id.iter().cloned().collect();
        for name in [&self.name].into_iter().chain(&self.former_name) {
            keys.push(name.clone());
            keys.extend(name.rsplit('/').map(str::to_owned));
            // A folder is often called `ID_NAME`.
            for word in name.split(['/', '_', '-', ' ', '(', ')']) {
                if word.contains(locale::is_unspaced)
                    || word.bytes().filter(u8::is_ascii_digit).count() >= 3
                {
                    keys.push(word.to_owned());
                }
            }
        }
        keys
    }
}

impl ContestantFile {
    /// `PROBLEM.ext` or `PROBLEM/PROBLEM.ext`, in any letter case.
    pub fn is_source_for(&self, problem: &str) -> bool {
        let name = stem(&self.name).to_lowercase();
        let problem = problem.to_lowercase();
        self.is_source && (name == problem || name.split_once('/') == Some((&problem, &problem)))
    }

    /// The names, in lower case, of all the problems that this file could be a source or an output
    /// for. Each is a beginning of the file's own name.
    pub fn possible_problems(&self) -> Vec<String> {
        let name = self.name.to_lowercase();
        let ends = name.char_indices().map(|(end, _)| end).chain([name.len()]);
        ends.map(|end| name[..end].to_owned()).collect()
    }

    /// `PROBLEM/ANY.out`, or `PROBLEM7.out` as in Lemon.
    pub fn is_output_for(&self, problem: &str) -> bool {
        let name = self.name.to_lowercase();
        if !OUTPUT_EXTENSIONS
            .iter()
            .any(|ending| name.ends_with(ending))
        {
            return false;
        }
        let Some(rest) = stem(&name).strip_prefix(&problem.to_lowercase()) else {
            return false;
        };
        rest.starts_with('/') || rest.trim_start_matches(['_', '-']).parse::<u32>().is_ok()
    }

    /// Whether it is an archive of a kind that cannot be unpacked.
    pub fn is_other_archive(&self) -> bool {
        is_other_archive(&self.path)
    }

    /// The first folder of the file's name, which is empty for a file at the top.
    pub fn top_folder(&self) -> &str {
        self.name.split_once('/').map_or("", |(top, _)| top)
    }
}

pub(super) fn is_other_archive(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["rar", "7z", "gz"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn relative_name(folder: &Path, file: &Path) -> String {
    let relative = file.strip_prefix(folder).unwrap_or(file);
    printable::line(relative.as_os_str().as_bytes())
}

/// `name` without its last extension.
pub(super) fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains('/') => stem,
        _ => name,
    }
}
