//! Gathers the files of a problem that is being written, and names them.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::fs::tree::FileTree;
use crate::fs::walk::{self, ANY_DEPTH, Links};
use crate::program::Source;

/// With `normalise`, the copy has no BOM and no CRLF.
pub(super) fn copy(tree: &mut FileTree, name: impl Into<String>, path: &Path, normalise: bool) {
    if normalise {
        tree.copy_normalised(name, path);
    } else {
        tree.copy(name, path);
    }
}

/// Puts the files of `source` in `folder`.
pub(super) fn add_source(tree: &mut FileTree, folder: &str, source: Source) {
    for (name, bytes) in source.files {
        tree.add(format!("{folder}/{name}"), bytes);
    }
}

/// Whether [`add_source`] would replace nothing but headers that are the same.
pub(super) fn has_room(tree: &FileTree, folder: &str, source: &Source) -> bool {
    source.files.iter().all(|(name, bytes)| {
        let path = format!("{folder}/{name}");
        match tree.added_bytes(&path) {
            Some(known) => known == bytes && *name != source.main,
            None => !tree.has(&path),
        }
    })
}

/// Every file under `dir` that is not hidden, with its name from there.
pub(super) fn tree(dir: &Path) -> Result<Vec<(String, PathBuf)>, Diagnostic> {
    let mut files = Vec::new();
    for entry in walk::entries(dir, Links::Follow, ANY_DEPTH) {
        let entry = entry.map_err(|error| Diagnostic::io("read", dir, &error.into()))?;
        if entry.depth() > 0 && entry.file_type().is_file() {
            let name = entry
                .path()
                .strip_prefix(dir)
                .unwrap_or(entry.path())
                .to_string_lossy()
                .into_owned();
            files.push((name, entry.path().to_owned()));
        }
    }
    Ok(files)
}

/// `name` with each run of characters that `keep` refuses, and any in front that are no letter or digit, dropped.
pub(super) fn tidy_name(name: &str, keep: fn(char) -> bool) -> String {
    let words: Vec<&str> = name
        .split(|c| !keep(c) && !"-_.".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut tidy = words.join("-").trim_matches(['-', '_', '.']).to_owned();
    while tidy.len() > 80 {
        tidy.pop();
    }
    tidy
}

/// `index`, counted from 1, with as many digits as `count` has and at least two.
pub(super) fn padded(index: usize, count: usize) -> String {
    format!(
        "{:0width$}",
        index + 1,
        width = count.to_string().len().max(2)
    )
}
