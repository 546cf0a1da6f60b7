//! Finds a problem's statements, wherever its format keeps them.

use std::path::{Path, PathBuf};

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::problem::Problem;

const LARGEST_STATEMENT: u64 = 16 * MIB;

pub(super) struct Statement {
    /// A code such as `zh`. It is `en` if the file's name does not give one.
    pub language: String,
    pub path: PathBuf,
}

impl Statement {
    /// The text in any encoding, as far as it is needed to find the pictures.
    pub fn read_lossy(&self) -> Result<String, Diagnostic> {
        let bytes = text::read_bytes(&self.path, LARGEST_STATEMENT)?;
        Ok(String::from_utf8_lossy(&text::normalise(&bytes)).into_owned())
    }

    pub fn read(&self) -> Result<String, Diagnostic> {
        text::read(&self.path, LARGEST_STATEMENT)
    }
}

/// The statements in Markdown, one for each language, with English first.
pub(super) fn markdown(problem: &Problem) -> Result<Vec<Statement>, Diagnostic> {
    let mut statements = Vec::new();
    for (dir, stem) in folders_and_stems(&problem.dir) {
        for path in folder::files(&dir)? {
            if folder::has_extension(&path, &["md"])
                && let Some(language) = language_of(&path, stem)
            {
                statements.push(Statement { language, path });
            }
        }
    }
    statements.sort_by_key(|statement| (statement.language != "en", statement.language.clone()));
    statements.dedup_by(|a, b| a.language == b.language);
    Ok(statements)
}

/// Each folder in which some format keeps statements, with how their names start there.
fn folders_and_stems(dir: &Path) -> Vec<(PathBuf, &'static str)> {
    let mut found = vec![(dir.to_owned(), "statement")];
    for kattis_folder in ["statement", "problem_statement"] {
        found.push((dir.join(kattis_folder), "problem"));
        found.push((dir.join(kattis_folder), "statement"));
    }
    if dir.ends_with("testdata")
        && let Some(hydro_package) = dir.parent()
    {
        found.push((hydro_package.to_owned(), "problem"));
    }
    found
}

/// `None` if the file's name does not start with `stem` as a word.
fn language_of(path: &Path, stem: &str) -> Option<String> {
    let name = folder::stem(path);
    let rest = name.strip_prefix(stem)?;
    if rest.is_empty() {
        return Some("en".to_owned());
    }
    let language = rest.strip_prefix(['.', '_'])?;
    Some(language.replace('_', "-"))
}
