//! Lists the files in one contestant's folder.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::search::Search;
use crate::base::{natural, printable};
use crate::fs::walk::{self, Links};

const DEEPEST_FILE: usize = 4;
const MOST_FILES: usize = 20_000;
const OUTPUT_EXTENSIONS: [&str; 3] = [".out", ".ans", ".txt"];

pub(super) struct ContestantFolder {
    pub name: String,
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
    pub is_link: bool,
    pub is_source: bool,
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
            if is_link || entry.file_type().is_file() {
                files.push(ContestantFile {
                    name: relative_name(&path, entry.path()),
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
        }
    }

    /// Whether any file is named as a submission to one of the problems.
    pub fn has_submission(&self, search: &Search<'_>) -> bool {
        self.files.iter().any(|file| file.is_submission(search))
    }
}

impl ContestantFile {
    fn is_submission(&self, search: &Search<'_>) -> bool {
        search.problems.iter().any(|name| self.is_source_for(name))
            || search
                .output_only
                .iter()
                .any(|name| self.is_output_for(name))
    }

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

    /// The first folder of the file's name, which is empty for a file at the top.
    pub fn top_folder(&self) -> &str {
        self.name.split_once('/').map_or("", |(top, _)| top)
    }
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
