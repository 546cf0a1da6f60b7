//! Files that a release wrote still mean the same to this build. `ae17b6c/README.md` says what they
//! are.

mod contest;
mod service;
mod testdata;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::harness::{Folder, REPOSITORY, items};

fn fixture(name: &str) -> PathBuf {
    Path::new(REPOSITORY)
        .join("tests/cli/released/ae17b6c")
        .join(name)
}

fn fixture_json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

/// Each file's bytes, by its path below `root`.
fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in walkdir::WalkDir::new(root) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root).unwrap();
            files.insert(name.to_owned(), std::fs::read(entry.path()).unwrap());
        }
    }
    files
}

fn copy_folder(from: &Path, to: &Folder, place: &str) {
    for (name, bytes) in files_under(from) {
        to.write(Path::new(place).join(name), bytes);
    }
}

/// A scratch copy of the workspace, with its tests unpacked beside their manifests.
fn workspace() -> Folder {
    let folder = Folder::empty();
    copy_folder(&fixture("workspace"), &folder, "");
    for (name, text) in fixture_json("tests.json").as_object().unwrap() {
        folder.write(Path::new("data").join(name), text.as_str().unwrap());
    }
    folder
}

/// Objects may have gained fields since the release, but nothing else may differ.
#[track_caller]
fn assert_keeps(today: &Value, released: &Value, place: &str) {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => {
            for (key, value) in released {
                assert!(today.contains_key(key), "{place}.{key} is gone");
                assert_keeps(&today[key], value, &format!("{place}.{key}"));
            }
        }
        (Value::Array(today), Value::Array(released)) => {
            assert_eq!(today.len(), released.len(), "the length of {place}");
            for (index, value) in released.iter().enumerate() {
                assert_keeps(&today[index], value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(today, released, "{place}"),
    }
}
