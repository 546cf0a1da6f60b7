//! Finds the stored tests that the patterns of a `files` recipe match.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::fs::walk::{self, Links};
use crate::problem::{MOST_TESTS, StoredTest};
use crate::yaml::Node;

const ANSWER_EXTENSIONS: [&str; 4] = ["ans", "out", "ANS", "OUT"];
/// `**` reaches this many folders deep.
const DEEPEST_MATCH: usize = 16;
/// With an answer beside each input, this many files show that there are too many tests.
const MOST_MATCHES: usize = 2 * (MOST_TESTS + 1);

/// Returns the inputs that match the patterns, each with the `.ans` or `.out` file beside it.
pub(super) fn stored_tests(patterns: &Node, dir: &Path) -> Result<Vec<StoredTest>, Diagnostic> {
    if patterns.items().is_empty() {
        return Err(patterns
            .error("the pattern is missing")
            .help("write one such as \"data/*.in\""));
    }
    let mut tests = Vec::new();
    for pattern in patterns.items() {
        tests.extend(tests_matching(pattern, dir)?);
    }
    Ok(tests)
}

fn tests_matching(pattern: &Node, dir: &Path) -> Result<Vec<StoredTest>, Diagnostic> {
    let (base, files) = files_matching(pattern, dir)?;
    let mut tests: Vec<StoredTest> = files
        .into_iter()
        .filter(|path| !is_answer(path))
        .map(|input| stored_test(input, &base))
        .collect();
    if tests.is_empty() {
        let message = format!(
            "no input file in {} matches `{}`",
            dir.display(),
            pattern.text()?
        );
        return Err(pattern
            .error(message)
            .help("patterns start at the problem's folder, as in \"data/*.in\""));
    }
    tests.sort_by(|a, b| natural::compare(&a.name, &b.name));
    Ok(tests)
}

fn is_answer(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ANSWER_EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn stored_test(input: PathBuf, base: &Path) -> StoredTest {
    let relative = input.strip_prefix(base).unwrap_or(&input);
    let name = relative.with_extension("").display().to_string();
    let answer = ANSWER_EXTENSIONS
        .iter()
        .map(|extension| input.with_extension(extension))
        .find(|path| path.is_file());
    StoredTest {
        name,
        input,
        answer,
    }
}

/// Returns the folder before the pattern's first wildcard, and the files in it that match.
fn files_matching(pattern: &Node, dir: &Path) -> Result<(PathBuf, Vec<PathBuf>), Diagnostic> {
    let text = pattern.text()?.trim();
    // The name of an existing file is not a pattern, even if it holds a wildcard character.
    let literal = dir.join(text);
    if literal.is_file()
        && let Some(folder) = literal.parent()
    {
        return Ok((folder.to_owned(), vec![literal]));
    }
    let first_wildcard = text.find(['*', '?', '[', '{']).unwrap_or(text.len());
    let folder_length = text[..first_wildcard]
        .rfind('/')
        .map_or(0, |slash| slash + 1);
    let (folder, glob) = text.split_at(folder_length);
    let matcher = compile(glob, pattern)?;
    let base = dir.join(folder);
    let depth = if glob.contains("**") {
        DEEPEST_MATCH
    } else {
        glob.split('/').count()
    };
    let mut files = Vec::new();
    for entry in walk::entries(&base, Links::Keep, depth).flatten() {
        let path = entry.path();
        let is_match = path
            .strip_prefix(&base)
            .is_ok_and(|name| matcher.is_match(name));
        if is_match && path.is_file() {
            files.push(path.to_owned());
        }
        if files.len() == MOST_MATCHES {
            break;
        }
    }
    Ok((base, files))
}

fn compile(glob: &str, pattern: &Node) -> Result<GlobMatcher, Diagnostic> {
    let built = GlobBuilder::new(glob)
        .literal_separator(true)
        .case_insensitive(true)
        .build();
    match built {
        Ok(glob) => Ok(glob.compile_matcher()),
        Err(error) => Err(pattern
            .error(error.to_string())
            .help("use * ? [a-z] {a,b} and **")),
    }
}
