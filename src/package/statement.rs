//! Finds a problem's statements, wherever its format keeps them.

use std::path::{Path, PathBuf};

use super::folder;
use crate::base::diagnostic::Diagnostic;
use crate::problem::Problem;

pub(super) struct Statement {
    /// Such as `en`, which is also taken where the file's name does not say.
    pub language: String,
    pub path: PathBuf,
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

/// The pictures that `text`, the statement at `path`, shows from its own folder, by the names that it uses.
pub(super) fn pictures(path: &Path, text: &str) -> Vec<(String, PathBuf)> {
    let picture = |event| match event {
        pulldown_cmark::Event::Start(pulldown_cmark::Tag::Image { dest_url, .. }) => {
            let file = folder::find(path.parent()?, &dest_url)
                .ok()
                .filter(|file| file.is_file())?;
            Some((dest_url.trim_start_matches("./").to_owned(), file))
        }
        _ => None,
    };
    pulldown_cmark::Parser::new(text)
        .filter_map(picture)
        .collect()
}
