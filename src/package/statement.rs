//! Finds a problem's statements, wherever its format keeps them.

use std::path::PathBuf;

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::problem::Problem;

const LARGEST_STATEMENT: u64 = 16 * MIB;

pub(super) struct Statement {
    /// Such as `en`, which is also taken where the file's name does not say.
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

/// Those in Markdown, one to a language, English first.
pub(super) fn markdown(problem: &Problem) -> Result<Vec<Statement>, Diagnostic> {
    let dir = &problem.dir;
    let hydro = dir
        .parent()
        .filter(|_| dir.ends_with("testdata"))
        .map(|package| (package.to_owned(), "problem"));
    let kattis = ["statement", "problem_statement"].map(|folder| {
        [
            (dir.join(folder), "problem"),
            (dir.join(folder), "statement"),
        ]
    });
    let places = [(dir.clone(), "statement")]
        .into_iter()
        .chain(kattis.into_iter().flatten());
    let mut statements = Vec::new();
    for (place, stem) in places.chain(hydro) {
        for path in folder::files(&place)?
            .into_iter()
            .filter(|path| folder::has_ending(path, &["md"]))
        {
            let language = match folder::stem(&path).strip_prefix(stem) {
                Some("") => "en".to_owned(),
                Some(rest) if rest.starts_with(['.', '_']) => rest[1..].replace('_', "-"),
                _ => continue,
            };
            statements.push(Statement { language, path });
        }
    }
    statements.sort_by_key(|statement| (statement.language != "en", statement.language.clone()));
    statements.dedup_by(|a, b| a.language == b.language);
    Ok(statements)
}
