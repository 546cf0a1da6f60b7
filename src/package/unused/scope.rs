//! Says for each format where an unused file is a mistake, and where it is normal.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::base::text;
use crate::base::units::MIB;
use crate::fs::{naming, walk};
use crate::package::folder;
use crate::problem::{MOST_TESTS, Problem, RecipeKind};

const DEEPEST: usize = 32;
const MOST_ENTRIES: usize = 10 * MOST_TESTS;

/// The folders of a Kattis package that hold no tests to judge, and no checker that is overlooked.
const KATTIS_FOLDERS: [&str; 17] = [
    "answer_validators",
    "attachments",
    "generators",
    "graders",
    "include",
    "input_format_validators",
    "input_validators",
    "input_visualizer",
    "output_validator",
    "output_validators",
    "output_visualizer",
    "problem_slide",
    "problem_statement",
    "solution",
    "statement",
    "submissions",
    "visualizers",
];
/// The same for Polygon.
const POLYGON_FOLDERS: [&str; 7] = [
    "documents",
    "files",
    "scripts",
    "solutions",
    "statement-sections",
    "statements",
    "stresses",
];
/// `judge import` keeps a package's other files in the first, and has warned of them then.
const NATIVE_FOLDERS: [&str; 2] = ["original", "solutions"];

pub(crate) enum Scope {
    /// The workspace's folder of `generated` tests may lie in the problem's folder.
    Native {
        generated: Option<PathBuf>,
    },
    Kattis,
    Polygon,
    /// Hydro's and Luogu's data, with the file of settings that was read.
    Flat {
        settings: Option<PathBuf>,
    },
    /// The tasks of a contest share a folder, so a file may belong to another task.
    Lemon {
        contest_file: PathBuf,
    },
    Plain,
}

impl Scope {
    /// The files that the problem could be expected to use.
    pub(super) fn files(&self, problem: &Problem) -> Vec<PathBuf> {
        let dir = &problem.dir;
        match self {
            Self::Native { generated } => native_files(dir, generated.as_deref()),
            Self::Kattis => files_outside(dir, &KATTIS_FOLDERS),
            Self::Polygon => polygon_files(problem),
            Self::Flat { .. } | Self::Plain => files_outside(dir, &[]),
            Self::Lemon { contest_file } => lemon_files(problem, contest_file),
        }
    }

    /// Whether the format's reader takes settings from the file at `relative`.
    pub(super) fn reads_settings(&self, dir: &Path, relative: &Path) -> bool {
        let name = folder::name(relative);
        match self {
            // Its `problem.yaml` was written for this judge, so other settings are for others.
            Self::Native { .. } => true,
            Self::Kattis if relative.starts_with("data") => {
                ["testdata.yaml", "test_group.yaml"].contains(&name.as_str())
            }
            Self::Kattis => ["problem.yaml", "domjudge-problem.ini"]
                .map(Path::new)
                .contains(&relative),
            Self::Polygon => relative == Path::new("problem.xml"),
            Self::Flat { settings } => settings.as_deref() == Some(&dir.join(relative)),
            Self::Lemon { .. } | Self::Plain => false,
        }
    }

    /// Whether the format has a meaning for this unused file, or its reader warns of it.
    pub(super) fn explains_test_file(&self, relative: &Path) -> bool {
        matches!(self, Self::Kattis)
            && relative.starts_with("data")
            && folder::has_extension(relative, &["in", "ans", "out"])
    }

    /// Whether every file in the folder is meant as test data.
    pub(super) fn holds_only_tests(&self) -> bool {
        matches!(self, Self::Flat { .. } | Self::Lemon { .. } | Self::Plain)
    }
}

/// The files at any depth in `dir`, but not in the `skipped` subfolders. What cannot be read is
/// passed over, since the problem does not need it.
fn files_outside(dir: &Path, skipped: &[&str]) -> Vec<PathBuf> {
    let walk = walkdir::WalkDir::new(dir).follow_links(true).min_depth(1);
    let entries = walk.max_depth(DEEPEST).into_iter().filter_entry(|entry| {
        let name = entry.file_name();
        let is_skipped = entry.depth() == 1 && skipped.iter().any(|known| name == *known);
        !is_skipped && !walk::is_ignored(name)
    });
    let mut files = Vec::new();
    for entry in entries.take(MOST_ENTRIES).flatten() {
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    files
}

fn native_files(dir: &Path, generated: Option<&Path>) -> Vec<PathBuf> {
    let mut files = files_outside(dir, &NATIVE_FOLDERS);
    if let Some(Ok(generated)) = generated.map(Path::canonicalize)
        && let Ok(real_dir) = dir.canonicalize()
        && let Ok(inside) = generated.strip_prefix(real_dir)
    {
        let generated = dir.join(inside);
        files.retain(|path| !path.starts_with(&generated));
    }
    files
}

/// The reader warns of each other testset as a whole.
fn polygon_files(problem: &Problem) -> Vec<PathBuf> {
    let descriptor = text::read(&problem.dir.join("problem.xml"), 64 * MIB).unwrap_or_default();
    let in_use = test_folders(problem);
    let mut skipped = POLYGON_FOLDERS.map(str::to_owned).to_vec();
    for path in folder::list(&problem.dir).unwrap_or_default() {
        let name = folder::name(&path);
        if !in_use.contains(&*path) && descriptor.contains(&format!(">{name}/")) {
            skipped.push(name);
        }
    }
    let skipped: Vec<&str> = skipped.iter().map(String::as_str).collect();
    files_outside(&problem.dir, &skipped)
}

/// The files beside the task's tests that the contest names for no task.
fn lemon_files(problem: &Problem, contest_file: &Path) -> Vec<PathBuf> {
    let bytes = text::read_bytes(contest_file, 256 * MIB).unwrap_or_default();
    let document = serde_json::from_slice(&text::normalise(&bytes)).unwrap_or_default();
    let mut named = HashSet::new();
    add_paths(&document, &mut named);
    let mut files = Vec::new();
    for test_folder in test_folders(problem) {
        if test_folder == problem.dir {
            files.extend(folder::files(test_folder).unwrap_or_default());
        } else {
            files.extend(files_outside(test_folder, &[]));
        }
    }
    files.sort();
    files.dedup();
    files.retain(|path| !named.contains(&problem.relative(path).to_lowercase()));
    files
}

/// Adds every text in `value`, as a path in lower case.
fn add_paths(value: &Value, paths: &mut HashSet<String>) {
    match value {
        Value::String(text) => {
            paths.insert(folder::path_parts(text).join("/").to_lowercase());
        }
        Value::Array(items) => {
            for item in items {
                add_paths(item, paths);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                add_paths(field, paths);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

/// The folders that hold the problem's stored tests.
pub(super) fn test_folders(problem: &Problem) -> BTreeSet<&Path> {
    let mut folders = BTreeSet::new();
    for recipe in problem.groups.iter().flat_map(|group| &group.recipes) {
        if let RecipeKind::Files(tests) = &recipe.kind {
            for test in tests {
                folders.insert(naming::folder_of_test(&test.input));
            }
        }
    }
    folders
}
