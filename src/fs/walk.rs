//! Walks a user's folder, and leaves out the files that are no part of the user's work.

use std::ffi::OsStr;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

/// What operating systems and interpreters leave in folders, in any letter case.
const JUNK: [&str; 7] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    "$RECYCLE.BIN",
    "System Volume Information",
    "__pycache__",
];

/// Whether a file or folder of this name was made by a system, and not by the user.
pub(crate) fn is_junk(name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref();
    let is_macos_metadata = name.as_encoded_bytes().starts_with(b"._");
    is_macos_metadata || JUNK.iter().any(|junk| name.eq_ignore_ascii_case(junk))
}

/// Whether a walk leaves this name out. Hidden files, such as `.git`, are left out like junk.
pub(crate) fn is_ignored(name: impl AsRef<OsStr>) -> bool {
    let name = name.as_ref();
    name.as_encoded_bytes().starts_with(b".") || is_junk(name)
}

/// What a walk does at a symbolic link.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    Follow,
    /// The link itself is listed. Use this for contestants' files, where a link could lead to the
    /// answers.
    Keep,
}

/// The depth of a walk that goes all the way down.
pub(crate) const ANY_DEPTH: usize = usize::MAX;

/// `root` itself, and then everything below it that is not ignored, in no fixed order.
pub(crate) fn entries(
    root: &Path,
    links: Links,
    max_depth: usize,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    WalkDir::new(root)
        .follow_links(links == Links::Follow)
        .max_depth(max_depth)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.file_name()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn junk_and_hidden_files_are_left_out_below_the_root() {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join(".root");
        for name in [
            "a/1.in",
            "a/THUMBS.DB",
            "a/._1.in",
            "__MACOSX/a/1.in",
            ".git/HEAD",
        ] {
            let path = root.join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let found: Vec<_> = entries(&root, Links::Keep, ANY_DEPTH)
            .map(|entry| entry.unwrap().into_path())
            .collect();
        assert_eq!(found, [root.clone(), root.join("a"), root.join("a/1.in")]);
    }

    #[test]
    fn a_hidden_file_is_not_junk() {
        assert!(is_ignored(".timelimit"));
        assert!(!is_junk(".timelimit"));
    }
}
