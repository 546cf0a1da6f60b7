//! Finds the unused files that look like checkers, interactors or graders.

use std::path::{Path, PathBuf};

use super::{Contents, Scope, have_same_bytes};
use crate::checker::Protocol;
use crate::package::{checkers, folder, standalone};
use crate::problem::{Compare, Problem, TaskOverrides};

/// A program has one of these as a word of its name.
const PROGRAM_WORDS: [&str; 9] = [
    "checker",
    "chk",
    "correttore",
    "grader",
    "interactor",
    "scorer",
    "specialjudge",
    "spj",
    "verifier",
];
/// These are common words, so they count only as the whole name.
const PROGRAM_NAMES: [&str; 7] = [
    "check",
    "compare",
    "interact",
    "interactive_lib",
    "manager",
    "output_validator",
    "special_judge",
];
/// Every program in one of these folders counts.
const PROGRAM_FOLDERS: [&str; 7] = [
    "check",
    "checker",
    "cor",
    "interactor",
    "output_validator",
    "output_validators",
    "spj",
];
/// A compiled program has `exe`, or no extension.
const PROGRAM_EXTENSIONS: [&str; 17] = [
    "c", "c++", "cc", "cpp", "cs", "cxx", "dll", "dpr", "exe", "go", "jar", "java", "js", "kt",
    "pas", "py", "rs",
];

pub(super) fn warning(
    contents: &Contents<'_>,
    problem: &Problem,
    overrides: &TaskOverrides,
) -> Option<String> {
    let given = overrides.checker.iter().chain(&overrides.interactor);
    let mut in_use: Vec<&Path> = given.map(|given| &*given.program).collect();
    for program in problem.checker_programs() {
        in_use.push(&program.program);
    }
    // A setter who named a checker in `problem.yaml` has not overlooked the subject.
    if matches!(contents.scope, Scope::Native { .. }) && !in_use.is_empty() {
        return None;
    }
    in_use.extend(problem.extra.iter().map(PathBuf::as_path));
    let mut unused = Vec::new();
    for path in contents.unused() {
        if looks_like_program(contents.relative(path))
            && !in_use.iter().any(|used| is_same_program(used, path))
            && !is_read_as_comparison(path)
        {
            unused.push(path);
        }
    }
    let what = "left out what looks like a checker, an interactor or a grader";
    let warning = contents.warning(what, &unused)?;
    let cure = match contents.scope {
        Scope::Native { .. } => "name it in problem.yaml",
        _ => "pass --checker FILE or --interactor FILE",
    };
    Some(format!("{warning} (to use one, {cure})"))
}

fn looks_like_program(relative: &Path) -> bool {
    let is_code = folder::has_extension(relative, &PROGRAM_EXTENSIONS);
    if !is_code && relative.extension().is_some() {
        return false;
    }
    let stem = folder::stem(relative).to_lowercase();
    let mut words = stem.split(|c: char| !c.is_ascii_alphabetic());
    let is_in_folder = relative.ancestors().skip(1).any(|parent| {
        let name = folder::name(parent).to_lowercase();
        PROGRAM_FOLDERS.contains(&name.as_str())
    });
    PROGRAM_NAMES.contains(&stem.as_str())
        || stem.ends_with("checker")
        || words.any(|word| PROGRAM_WORDS.contains(&word))
        || (is_code && is_in_folder)
}

/// A package often has a compiled or a second copy of its checker.
fn is_same_program(used: &Path, other: &Path) -> bool {
    let is_compiled = other.extension().is_none() || folder::has_extension(other, &["exe", "jar"]);
    let is_inside = match (used.canonicalize(), other.canonicalize()) {
        (Ok(used), Ok(other)) => other.starts_with(used),
        _ => false,
    };
    let stem = folder::stem(other);
    // Polygon calls the compiled checker `check`, whatever its source is called.
    let is_its_build = stem.eq_ignore_ascii_case(&folder::stem(used)) || stem == "check";
    is_inside || (is_compiled && is_its_build) || have_same_bytes(used, other)
}

/// An export writes a checker for a built-in comparison, and the comparison is used in its place.
fn is_read_as_comparison(path: &Path) -> bool {
    let checker = checkers::without_args(path.to_owned(), Protocol::Testlib);
    matches!(standalone::recognise(checker), Compare::Builtin(_))
}
