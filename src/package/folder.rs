//! Finds files in a package that may have been made on another system.

use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::fs::walk::{self, ANY_DEPTH, Links};

/// What `dir` holds, in byte order, without hidden files. A missing folder holds nothing.
pub(super) fn list(dir: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    if !dir.is_dir() {
        return Ok(Vec::new());
    }
    let entries = std::fs::read_dir(dir).map_err(|error| Diagnostic::io("read", dir, &error))?;
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry.map_err(|error| Diagnostic::io("read", dir, &error))?;
        if !walk::is_ignored(entry.file_name()) {
            paths.push(entry.path());
        }
    }
    // All the paths have one parent, so this is their usual order, and it is much quicker.
    paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    Ok(paths)
}

/// The files in `dir`, in natural order.
pub(super) fn files(dir: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files = list(dir)?;
    files.retain(|path| path.is_file());
    files.sort_by(|a, b| natural::compare(&name(a), &name(b)));
    Ok(files)
}

/// Every file at any depth below `dir` that is not hidden, with its name from there.
pub(super) fn all_files(dir: &Path) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let mut files = Vec::new();
    for entry in walk::entries(dir, Links::Follow, ANY_DEPTH) {
        let entry = entry.map_err(|error| Diagnostic::io("read", dir, &error.into()))?;
        if entry.depth() > 0 && entry.file_type().is_file() {
            let path = entry.into_path();
            let relative = path.strip_prefix(dir).unwrap_or(&path);
            files.push((relative.to_string_lossy().into_owned(), path));
        }
    }
    Ok(files)
}

/// The absolute path, with its links resolved.
pub(super) fn real_path(path: &Path) -> Result<PathBuf, Diagnostic> {
    path.canonicalize()
        .map_err(|error| Diagnostic::io("read", path, &error))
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

/// In any letter case.
pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(extension) = path.extension() else {
        return false;
    };
    extensions
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// The file that a package's settings call `written`. As on Windows, `\` separates names and
/// letter case may differ.
pub(super) fn find(dir: &Path, written: &str) -> Result<PathBuf, String> {
    let parts = path_parts(written.trim());
    if written.trim().starts_with(['/', '\\']) || parts.contains(&"..") {
        return Err(format!(
            "`{written}` is outside {}; move the file into it",
            dir.display()
        ));
    }
    find_parts(dir, &parts)
        .ok_or_else(|| format!("there is no file `{written}` in {}", dir.display()))
}

/// The names in a path that may have been written on Windows.
pub(super) fn path_parts(written: &str) -> Vec<&str> {
    written
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part))
        .collect()
}

fn find_parts(dir: &Path, parts: &[&str]) -> Option<PathBuf> {
    if parts.is_empty() {
        return None;
    }
    let mut path = dir.to_owned();
    for part in parts {
        path = find_in_any_case(&path, part)?;
    }
    Some(path)
}

fn find_in_any_case(dir: &Path, wanted: &str) -> Option<PathBuf> {
    let exact = dir.join(wanted);
    if exact.exists() {
        return Some(exact);
    }
    let paths = list(dir).ok()?;
    paths
        .into_iter()
        .find(|path| name(path).eq_ignore_ascii_case(wanted))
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

/// The folder that holds the folder `dir`, written as simply as `dir` allows.
pub(super) fn parent(dir: &Path) -> PathBuf {
    let ends_in_name = matches!(dir.components().next_back(), Some(Component::Normal(_)));
    match dir.parent() {
        Some(parent) if ends_in_name && parent.as_os_str().is_empty() => PathBuf::from("."),
        Some(parent) if ends_in_name => parent.to_owned(),
        _ => dir.join(".."),
    }
}
