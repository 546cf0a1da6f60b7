//! Decides whether a folder is one contestant's, or holds contestants.
//!
//! It looks only inside that folder, so the answer never depends on anyone else's files.

use std::path::{Path, PathBuf};

use super::folder::stem;
use super::search::Search;
use crate::fs::archive_name;
use crate::fs::walk::{self, Links};

/// People call the folders of their own work by these words, often with a number.
const WORK_NAMES: &str = "answer app assignment backup bin build c code com cpp day doc docs edu ex \
    exercise final homework hw include java lab lib main mywork net new old org out part problem \
    program project py python rust sol solution source src submission submit task test tests v \
    version week work 代码 作业 实验 源代码 源程序";
const PROJECT_FILES: [&str; 6] = [
    ".git",
    "pom.xml",
    "build.gradle",
    "Makefile",
    "CMakeLists.txt",
    "Cargo.toml",
];
const DEEPEST_WORK: usize = 4;

/// `children` are the files and folders in `folder`.
pub(super) fn is_contestants(folder: &Path, children: &[PathBuf], search: &Search<'_>) -> bool {
    if PROJECT_FILES.iter().any(|name| folder.join(name).exists()) {
        return true;
    }
    let (inner, files): (Vec<&PathBuf>, Vec<&PathBuf>) = children
        .iter()
        .partition(|path| path.is_dir() || archive_name::has_ending(path));
    let is_for_problem = |path: &&PathBuf| search.is_problem_name(&name_of(path));
    if files
        .iter()
        .any(|path| is_for_problem(path) && search.is_source(path))
        || inner.iter().any(is_for_problem)
    {
        return true;
    }
    let own_name = name_of(folder);
    let is_work = |path: &&PathBuf| is_work_name(&name_of(path)) || name_of(path) == own_name;
    if inner.iter().all(is_work) || inner.iter().any(|path| name_of(path) == "src") {
        return true;
    }
    let others = inner.iter().filter(|path| !is_work(path));
    if files.iter().any(|path| search.is_source(path)) {
        // This source may be the teacher's starter code, among the contestants' folders.
        return others.filter(|path| has_named_source(path, search)).count() < 2;
    }
    inner.len() == 1 && !files.is_empty()
}

/// A folder's whole name, or a file's without its extension, in lower case.
fn name_of(path: &Path) -> String {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if path.is_dir() {
        return name;
    }
    archive_name::without_ending(&name)
        .unwrap_or(stem(&name))
        .to_owned()
}

fn is_work_name(name: &str) -> bool {
    let mut letters = name.to_owned();
    letters.retain(char::is_alphabetic);
    WORK_NAMES.split(' ').any(|word| word == letters)
        && !(letters.len() == 1 && letters != "v" && name != "c")
}

fn has_named_source(folder: &Path, search: &Search<'_>) -> bool {
    let mut entries = walk::entries(folder, Links::Keep, DEEPEST_WORK).flatten();
    entries.any(|entry| {
        search.is_source(entry.path()) && search.is_problem_name(&name_of(entry.path()))
    })
}
