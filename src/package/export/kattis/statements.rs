//! The statements of a Kattis package, which its tools take only in LaTeX.

use std::path::Path;

use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::package::export::exporter::Exporter;
use crate::package::export::latex;
use crate::package::export::statements::{self, Translation};
use crate::package::folder;

/// Where a Kattis package has its statements, before and after an import.
const KATTIS_FOLDERS: [&str; 4] = [
    "statement",
    "problem_statement",
    "original/statement",
    "original/problem_statement",
];

/// Returns the title in each language.
pub(super) fn add(export: &mut Exporter<'_>) -> Result<Value, Diagnostic> {
    let translations = statements::translations(export)?;
    if translations.is_empty() {
        return add_without_markdown(export);
    }
    let mut titles = json!({});
    for translation in translations {
        translation.add_markdown(export, folder_name(export));
        add_latex(export, &translation);
        titles[&translation.language] = translation.title.into();
    }
    Ok(titles)
}

fn add_latex(export: &mut Exporter<'_>, translation: &Translation) {
    let markdown = translation.with_constraints(export);
    let body = translation.latex(export, &markdown);
    let latex = latex::statement(&translation.title, &body);
    let name = format!(
        "{}/problem.{}.tex",
        folder_name(export),
        translation.language
    );
    export.tree.add(name, latex);
}

fn folder_name(export: &Exporter<'_>) -> &'static str {
    if export.is_legacy_kattis() {
        "problem_statement"
    } else {
        "statement"
    }
}

/// Copies the statements of the Kattis package that the problem came from. If there are none, the
/// statement has only the constraints.
fn add_without_markdown(export: &mut Exporter<'_>) -> Result<Value, Diagnostic> {
    let problem = export.problem;
    let folder = folder_name(export);
    let mut titles = json!({});
    let candidates = KATTIS_FOLDERS.map(|name| problem.dir.join(name));
    if let Some(dir) = candidates.iter().find(|dir| dir.is_dir()) {
        for (name, path) in folder::all_files(dir)? {
            if let Some(language) = language_of(&path) {
                titles[language] = json!(problem.title);
            }
            export.tree.copy(format!("{folder}/{name}"), &path);
        }
    }
    if titles == json!({}) {
        let empty = Translation::empty(export);
        add_latex(export, &empty);
        titles["en"] = json!(problem.title);
    }
    Ok(titles)
}

/// `None` unless `path` is a statement in LaTeX or PDF, such as `problem.sv.tex`.
fn language_of(path: &Path) -> Option<String> {
    if !folder::has_extension(path, &["tex", "pdf"]) {
        return None;
    }
    let stem = folder::stem(path);
    let rest = stem.strip_prefix("problem")?;
    Some(rest.strip_prefix('.').unwrap_or("en").to_owned())
}
