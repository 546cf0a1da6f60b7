//! Finds files in a package that may have been made on another system.

use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::fs::walk;

/// What `dir` holds, in byte order, without hidden files. A missing folder holds nothing.
pub(super) fn list(dir: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let entries =
        std::fs::read_dir(dir).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| Diagnostic::io("read", dir, &error))?;
    paths.retain(|path| !walk::is_ignored(name(path)));
    paths.sort();
    Ok(paths)
}

/// The files in `dir`, in natural order.
pub(super) fn files(dir: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = list(dir)?;
    files.retain(|path| path.is_file());
    files.sort_by(|a, b| natural::compare(&name(a), &name(b)));
    Ok(files)
}

pub(super) fn name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(super) fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

pub(super) fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| {
        endings
            .iter()
            .any(|known| ending.eq_ignore_ascii_case(known))
    })
}

/// The file that a package's settings call `written`. As on Windows, `\` separates and letter case may differ.
pub(super) fn find(dir: &Path, written: &str) -> Result<PathBuf, String> {
    let parts: Vec<&str> = written
        .trim()
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
        .collect();
    if written.trim().starts_with(['/', '\\']) || parts.contains(&"..") {
        return Err(format!(
            "`{written}` lies outside {}; move the file into it",
            dir.display()
        ));
    }
    let step = |at: PathBuf, part: &&str| {
        let other_case = || {
            list(&at)
                .ok()?
                .into_iter()
                .find(|path| name(path).eq_ignore_ascii_case(part))
        };
        Some(at.join(part))
            .filter(|path| path.exists())
            .or_else(other_case)
    };
    let found = parts
        .iter()
        .try_fold(dir.to_owned(), step)
        .filter(|_| !parts.is_empty());
    found.ok_or_else(|| format!("there is no file `{written}` in {}", dir.display()))
}

/// `path` with each `.` and `..` worked out, or `None` if it leaves the folder that it starts in.
pub(super) fn resolve_dots(path: &Path) -> Option<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => resolved.push(name),
            Component::CurDir => {}
            Component::ParentDir => resolved = resolved.parent()?.to_owned(),
            Component::RootDir | Component::Prefix(_) => return None,
        }
    }
    Some(resolved)
}

/// Whether the program's own files hold any of `words`. `testlib.h` holds them all, so it is passed over.
pub(super) fn mentions(program: &Path, words: &[&str]) -> bool {
    let files = walkdir::WalkDir::new(program).into_iter().flatten();
    files
        .filter(|file| file.file_name() != "testlib.h")
        .filter_map(|file| std::fs::read(file.path()).ok())
        .any(|text| {
            words
                .iter()
                .any(|word| memchr::memmem::find(&text, word.as_bytes()).is_some())
        })
}
