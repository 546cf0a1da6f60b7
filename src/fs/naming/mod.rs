//! Pairs inputs with their answers by the names of the files. Letter case never matters.

mod markers;
mod rules;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

pub(crate) use markers::Role;

use markers::Place;
use rules::{FileName, RULES, Reading};

/// The files of one test.
pub(crate) struct Pair {
    /// It starts with the test's folders, and differs from the name of every other pair.
    pub name: String,
    /// Whether the files are called only `input.txt` and `output.txt`, or the like.
    pub is_unnamed: bool,
    /// Every file that could be the input, the likeliest first. There is at least one.
    pub inputs: Vec<PathBuf>,
    /// The same for the answer.
    pub answers: Vec<PathBuf>,
}

pub(crate) struct Pairing {
    pub pairs: Vec<Pair>,
    /// The files that are in no pair.
    pub unpaired: Vec<PathBuf>,
}

/// Pairs the `files`, which lie in or below `root`. Their order does not matter.
pub(crate) fn pair(root: &Path, mut files: Vec<PathBuf>) -> Pairing {
    files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    let mut pairs = Vec::new();
    let mut taken_names = HashSet::new();
    for (index, rule) in RULES.iter().enumerate() {
        let mut by_key: BTreeMap<String, Vec<(Reading, PathBuf)>> = BTreeMap::new();
        for path in std::mem::take(&mut files) {
            match rule(&file_name(root, &path)) {
                // Under the later rules, a compiled `sol1` would pass for a test's file.
                Some(reading) if index == 0 || !is_compiled_program(&path) => {
                    let key = reading.key.to_lowercase();
                    by_key.entry(key).or_default().push((reading, path));
                }
                _ => files.push(path),
            }
        }
        for candidates in by_key.into_values() {
            if has_both_roles(&candidates) {
                pairs.push(make_pair(candidates, &mut taken_names));
            } else {
                files.extend(candidates.into_iter().map(|(_, path)| path));
            }
        }
    }
    Pairing {
        pairs,
        unpaired: files,
    }
}

fn file_name(root: &Path, path: &Path) -> FileName {
    FileName::new(path.strip_prefix(root).unwrap_or(path))
}

fn has_both_roles(candidates: &[(Reading, PathBuf)]) -> bool {
    let first_role = candidates[0].0.role;
    candidates.iter().any(|(other, _)| other.role != first_role)
}

fn make_pair(mut candidates: Vec<(Reading, PathBuf)>, taken_names: &mut HashSet<String>) -> Pair {
    candidates.sort_by_key(|(reading, _)| (reading.role == Role::Answer, reading.rank));
    let (reading, input) = &candidates[0];
    let mut pair = Pair {
        name: unique_name(reading, input, taken_names),
        is_unnamed: reading.name.is_empty(),
        inputs: Vec::new(),
        answers: Vec::new(),
    };
    for (reading, path) in candidates {
        match reading.role {
            Role::Input => pair.inputs.push(path),
            Role::Answer => pair.answers.push(path),
        }
    }
    pair
}

/// Two layouts in one folder can both have a test 1. The later one is named after its file.
fn unique_name(reading: &Reading, input: &Path, taken_names: &mut HashSet<String>) -> String {
    let Reading { name, folders, .. } = reading;
    let stem = input.file_stem().unwrap_or_default().to_string_lossy();
    let whole = input.file_name().unwrap_or_default().to_string_lossy();
    let mut candidate = format!("{folders}{}", if name.is_empty() { &*stem } else { name });
    let mut attempt = 0;
    while !taken_names.insert(candidate.to_lowercase()) {
        attempt += 1;
        candidate = match attempt {
            1 => format!("{folders}{whole}"),
            _ => format!("{folders}{whole}-{attempt}"),
        };
    }
    candidate
}

pub(crate) fn is_compiled_program(path: &Path) -> bool {
    let mut magic = [0; 4];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut magic));
    read.is_ok() && magic == *b"\x7fELF"
}

/// The role that the file's path below `root` suggests.
pub(crate) fn role(root: &Path, path: &Path) -> Option<Role> {
    file_name(root, path).role()
}

/// Whether a person would take the file for an input or an answer. A compiler's `a.out` is neither.
pub(crate) fn looks_like_test(root: &Path, path: &Path) -> bool {
    file_name(root, path).looks_like_test() && !is_compiled_program(path)
}

/// The name of a test that has only this input.
pub(crate) fn name_without_answer(root: &Path, input: &Path) -> String {
    file_name(root, input).name_without_partner()
}

/// The innermost folder that can hold both `input` and its answer: for `a/in/1.txt` it is `a`.
pub(crate) fn folder_of_test(input: &Path) -> &Path {
    let own_folder = input.parent().unwrap_or(input);
    for folder in own_folder.ancestors().take(2) {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if markers::find(&name, Place::Folder).is_some() {
            return folder.parent().unwrap_or(folder);
        }
    }
    own_folder
}
