//! Finds the tests that a Kattis package's `generators.yaml` lists and its `data/` lacks.
//!
//! The rules are those of BAPCtools. It puts a number in front of the names in a list, and behind
//! a name that has a `count`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::base::units::counted;
use crate::package::folder;
use crate::yaml::{Node, Shape};

const FILE: &str = "generators/generators.yaml";
/// A map with any of these keys is a test, and any other map is a folder.
const TEST_KEYS: [&str; 9] = [
    "copy",
    "generate",
    "count",
    "match",
    "in",
    "ans",
    "out",
    "in.statement",
    "interaction",
];
/// A sample may have only a file that the statement shows.
const INPUT_ENDINGS: [&str; 4] = [".in", ".in.statement", ".in.download", ".interaction"];

pub(super) fn warning(dir: &Path) -> Option<String> {
    let path = dir.join(FILE);
    if !path.is_file() {
        return None;
    }
    let root = match Node::read(&path) {
        Ok(root) => root,
        Err(mistake) => {
            return Some(format!(
                "cannot tell whether data/ has all its tests: {mistake}"
            ));
        }
    };
    let mut missing_count = 0;
    let mut missing_names = Vec::new();
    for part in ["sample", "secret"] {
        let mut listed = BTreeMap::new();
        if let Some(node) = root.get("data").and_then(|data| data.get(part)) {
            count_tests(node, &mut listed);
        }
        let stored = stored_names(&dir.join("data").join(part));
        for (name, count) in listed {
            let missing = count.saturating_sub(stored.get(name).copied().unwrap_or(0));
            if missing > 0 {
                missing_count += missing;
                missing_names.push(format!(
                    "{part}/{}",
                    if name.is_empty() { "''" } else { name }
                ));
            }
        }
    }
    if missing_count == 0 {
        return None;
    }
    Some(format!(
        "{} lists {} that data/ does not have: {} \
         (run `bt generate` first)",
        path.display(),
        counted(missing_count, "test"),
        super::listed(missing_names)
    ))
}

/// Adds up how many tests have each name, in and below the folder that `node` describes.
fn count_tests<'a>(node: &'a Node, counts: &mut BTreeMap<&'a str, usize>) {
    let Some(data) = node.get("data") else {
        return;
    };
    for item in data.items() {
        for (key, value) in item.entries().unwrap_or_default() {
            let is_map = matches!(value.shape(), Shape::Map(_));
            if is_map && !TEST_KEYS.iter().any(|key| value.get(key).is_some()) {
                count_tests(value, counts);
            } else {
                let total = counts.entry(key.text().unwrap_or("")).or_default();
                *total += value.get("count").and_then(copies).unwrap_or(1);
            }
        }
    }
}

/// `count` is a number, a list of numbers, or a range such as `1..=5`.
fn copies(count: &Node) -> Option<usize> {
    if let Shape::List(items) = count.shape() {
        return Some(items.len());
    }
    let text = count.text().ok()?;
    let Some((first, last)) = text.split_once("..=") else {
        return text.parse::<u16>().ok().map(usize::from);
    };
    let first: i32 = first.parse().ok()?;
    let last: i32 = last.parse().ok()?;
    Some(last.abs_diff(first) as usize + 1)
}

/// For each name, how many of the tests in `dir` could have been generated from it.
fn stored_names(dir: &Path) -> BTreeMap<String, usize> {
    let mut stems = BTreeSet::new();
    for (name, _) in folder::all_files(dir).unwrap_or_default() {
        if let Some(stem) = INPUT_ENDINGS.iter().find_map(|end| name.strip_suffix(end)) {
            stems.insert(stem.to_owned());
        }
    }
    let mut counts = BTreeMap::new();
    for stem in &stems {
        let name = stem.rsplit('/').next().unwrap_or_default();
        let mut possible = BTreeSet::new();
        for name in [name, without_number_behind(name)] {
            possible.extend([name, without_number_in_front(name)]);
        }
        for name in possible {
            *counts.entry(name.to_owned()).or_default() += 1;
        }
    }
    counts
}

fn without_number_in_front(name: &str) -> &str {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix('-').unwrap_or(rest)
}

fn without_number_behind(name: &str) -> &str {
    let rest = name.trim_end_matches(|c: char| c.is_ascii_digit());
    rest.trim_end_matches('-')
}
