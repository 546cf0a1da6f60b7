//! Puts the files of a program into a problem that is being written.

use crate::fs::tree::FileTree;
use crate::program::Source;

/// Puts the files of `source` in `folder`.
pub(super) fn add(tree: &mut FileTree, folder: &str, source: Source) {
    for (name, bytes) in source.files {
        tree.add(format!("{folder}/{name}"), bytes);
    }
}

/// Whether [`add`] would replace nothing but identical headers.
pub(super) fn fits(tree: &FileTree, folder: &str, source: &Source) -> bool {
    source.files.iter().all(|(name, bytes)| {
        let path = format!("{folder}/{name}");
        match tree.added_bytes(&path) {
            Some(known) => known == bytes && *name != source.main,
            None => !tree.has(&path),
        }
    })
}
