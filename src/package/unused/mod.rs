//! Names the files that look like tests, checkers or settings, and that a problem does not use.

mod generators;
mod programs;
mod scope;
mod settings;
mod test_files;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) use scope::Scope;
pub(super) use settings::{enclosing_package, other_judge};

use crate::base::natural;
use crate::problem::{Problem, TaskOverrides};
use crate::testdata;

/// The most files that one warning lists.
const MOST_LISTED: usize = 50;

/// A problem's folder, and what the problem takes from it.
struct Contents<'a> {
    dir: &'a Path,
    scope: &'a Scope,
    files: &'a [PathBuf],
    unused: HashSet<&'a PathBuf>,
}

/// The warnings about a problem that has been loaded.
pub(super) fn warnings(problem: &Problem, scope: &Scope, overrides: &TaskOverrides) -> Vec<String> {
    let files = scope.files(problem);
    let used: HashSet<&Path> = problem.files().into_iter().collect();
    let mut unused = HashSet::new();
    for path in &files {
        // A program may be a folder, and then all the files in it are used.
        if !path.ancestors().any(|part| used.contains(part)) {
            unused.insert(path);
        }
    }
    let contents = Contents {
        dir: &problem.dir,
        scope,
        files: &files,
        unused,
    };
    let mut warnings = settings::warnings(&contents);
    warnings.extend(programs::warning(&contents, problem, overrides));
    warnings.extend(test_files::warnings(&contents, problem));
    if matches!(scope, Scope::Kattis) {
        warnings.extend(generators::warning(&problem.dir));
    }
    warnings
}

impl Contents<'_> {
    fn is_used(&self, path: &PathBuf) -> bool {
        !self.unused.contains(path)
    }

    /// In no fixed order.
    fn unused(&self) -> impl Iterator<Item = &PathBuf> {
        self.unused.iter().copied()
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.dir).unwrap_or(path)
    }

    /// A warning that says `what` of the `paths`, if there are any.
    fn warning(&self, what: &str, paths: &[&PathBuf]) -> Option<String> {
        if paths.is_empty() {
            return None;
        }
        let mut names = Vec::new();
        for path in paths {
            names.push(self.relative(path).display().to_string());
        }
        Some(format!("{}: {what}: {}", self.dir.display(), listed(names)))
    }
}

fn listed(mut names: Vec<String>) -> String {
    names.sort_by(|a, b| natural::compare(a, b));
    if names.len() <= MOST_LISTED {
        return names.join(", ");
    }
    let more = names.len() - MOST_LISTED;
    format!("{} and {more} more", names[..MOST_LISTED].join(", "))
}

/// Nothing is lost if a file that is left out is a copy of one that is used.
fn have_same_bytes(a: &Path, b: &Path) -> bool {
    let (Ok(first), Ok(second)) = (a.metadata(), b.metadata()) else {
        return false;
    };
    if first.len() != second.len() {
        return false;
    }
    match (testdata::hash_file(a), testdata::hash_file(b)) {
        (Ok(first), Ok(second)) => first == second,
        _ => false,
    }
}
