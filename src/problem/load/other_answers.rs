//! Finds the answers of stored tests that have no `.ans` or `.out` file beside them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::natural;
use crate::fs::naming;
use crate::fs::walk::{self, Links};
use crate::problem::{MOST_TESTS, Problem, RecipeKind, StoredTest};

/// An answer lies at most this far below the folder of its test, as in `out/GROUP/1.txt`.
const DEEPEST: usize = 3;
const MOST_ENTRIES: usize = 5 * MOST_TESTS;

/// A problem with a reference is left alone. Its answers for such tests have always come from the
/// reference, and a released `problem.yaml` must keep giving the same bytes.
pub(super) fn add(problem: &mut Problem) {
    if problem.answer.is_some() {
        return;
    }
    for recipe in problem
        .groups
        .iter_mut()
        .flat_map(|group| &mut group.recipes)
    {
        if let RecipeKind::Files(tests) = &mut recipe.kind {
            add_to_tests(tests);
        }
    }
}

fn add_to_tests(tests: &mut Vec<StoredTest>) {
    let answers = answers_by_input(tests);
    if answers.is_empty() {
        return;
    }
    let mut found = HashSet::new();
    for test in tests.iter_mut() {
        if test.answer.is_none() {
            test.answer = answers.get(&test.input).cloned();
            found.extend(test.answer.clone());
        }
    }
    // A pattern such as `tests/*` matches the answers too.
    tests.retain(|test| !found.contains(&test.input));
    keep_names_apart(tests);
}

fn answers_by_input(tests: &[StoredTest]) -> HashMap<PathBuf, PathBuf> {
    let unanswered = tests.iter().filter(|test| test.answer.is_none());
    let roots: BTreeSet<&Path> = unanswered
        .map(|test| naming::folder_of_test(&test.input))
        .collect();
    let mut answers = HashMap::new();
    for root in roots {
        let entries = walk::entries(root, Links::Follow, DEEPEST).take(MOST_ENTRIES);
        let files = entries
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        for pair in naming::pair(root, files.map(|entry| entry.into_path()).collect()).pairs {
            for input in pair.inputs {
                answers.insert(input, pair.answers[0].clone());
            }
        }
    }
    answers
}

/// `sum.in.1` and `sum.in.2` differ only in what is usually an extension.
fn keep_names_apart(tests: &mut [StoredTest]) {
    let names: HashSet<&str> = tests.iter().map(|test| test.name.as_str()).collect();
    if names.len() == tests.len() {
        return;
    }
    for test in tests.iter_mut() {
        if let Some(extension) = test.input.extension() {
            test.name = format!("{}.{}", test.name, extension.to_string_lossy());
        }
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
}
