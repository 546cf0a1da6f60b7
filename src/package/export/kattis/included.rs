//! `include/`: the files that Kattis adds to each submission.

use std::path::Path;

use super::entry_point::PYTHON_MAIN;
use crate::base::diagnostic::Diagnostic;
use crate::package::export::exporter::Exporter;
use crate::package::folder;
use crate::program::{Languages, Source};

const PYTHON: &str = "python3";
/// The compiler gets every file and finds `main`, so the names of the files do not matter.
const LINKED_LANGUAGES: [&str; 3] = ["c", "cpp", "go"];
/// The entry point in the specification of `2025-09`.
const PACKAGE_MAIN: &str = "__main__.py";
/// The grader's name, if its own is needed for the file that starts it.
const RENAMED_GRADER: &str = "gridjudge_grader.py";

pub(super) fn add(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    for file in &problem.included {
        let language = kattis_name(&file.language);
        let name = format!("include/{language}/{}", file.name);
        export.tree.copy(name, &file.path);
    }
    add_extras(export)?;
    if export.tree.has("include") {
        export.warn("DOMjudge and BAPCtools ignore include/, which has the compiled-in files");
    }
    Ok(())
}

fn add_extras(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let extra = &export.problem.extra;
    let known = &export.context.languages;
    let mut all_languages: Vec<&str> = extra
        .iter()
        .filter_map(|path| kattis_language(known, path))
        .collect();
    if all_languages.is_empty() {
        all_languages = if export.is_legacy_kattis() {
            vec!["c", "cpp"]
        } else {
            vec!["default"]
        };
    }
    for path in extra {
        let language = kattis_language(known, path);
        for language in language.map_or(all_languages.clone(), |language| vec![language]) {
            let name = format!("include/{language}/{}", folder::name(path));
            export.tree.copy(name, path);
        }
    }
    for path in extra {
        if let Some(language) = kattis_language(known, path)
            && !LINKED_LANGUAGES.contains(&language)
            && is_grader(export, path)?
        {
            start_from_grader(export, path, language)?;
        }
    }
    Ok(())
}

/// Whether a submission in the language of `path` is started from that file.
fn is_grader(export: &Exporter<'_>, path: &Path) -> Result<bool, Diagnostic> {
    let Some(language) = export.context.languages.by_path(path) else {
        return Ok(false);
    };
    let extension = path.extension().unwrap_or_default().display();
    let mut submission = Source::from_bytes(&format!("solution.{extension}"), Vec::new());
    for extra in &export.problem.extra {
        for (name, code) in Source::submission(extra)?.files {
            submission.add_extra(&name, code);
        }
    }
    Ok(submission.entry_file(language) == folder::name(path))
}

/// Kattis starts from an included file only if it is called `main`, and never renames a submission.
fn start_from_grader(
    export: &mut Exporter<'_>,
    grader: &Path,
    language: &str,
) -> Result<(), Diagnostic> {
    if language == "java" && folder::name(grader) == "Main.java" {
        return Ok(());
    }
    if language != PYTHON {
        return Err(export.refusal(
            &format!("the grader {}", export.problem.relative(grader)),
            "keep only graders in C, C++, Go and Python in `extra`, and one in Java as Main.java",
        ));
    }
    let mut name = folder::name(grader);
    if name == PYTHON_MAIN || name == PACKAGE_MAIN {
        name = RENAMED_GRADER.to_owned();
        export.tree.copy(format!("include/{PYTHON}/{name}"), grader);
    }
    let mut included: Vec<String> = export
        .problem
        .extra
        .iter()
        .map(|path| folder::name(path))
        .collect();
    included.extend([RENAMED_GRADER, PYTHON_MAIN, PACKAGE_MAIN].map(str::to_owned));
    let arguments = format!(
        "{}, {}",
        serde_json::json!(name),
        serde_json::json!(included)
    );
    let code = format!(
        "{}\n\nstart({arguments})\n",
        include_str!("start_grader.py")
    );
    if !export.is_legacy_kattis() {
        let name = format!("include/{PYTHON}/{PACKAGE_MAIN}");
        export.tree.add(name, code.clone());
    }
    export
        .tree
        .add(format!("include/{PYTHON}/{PYTHON_MAIN}"), code);
    export.warn(format!(
        "Kattis replaces a submitted {PYTHON_MAIN} with the included one, \
         so tell contestants to use another name"
    ));
    Ok(())
}

/// Kattis's name for the language of `path`. A header or a data file has none, and goes with every
/// language.
fn kattis_language<'a>(languages: &'a Languages, path: &Path) -> Option<&'a str> {
    if folder::has_extension(path, &["h", "hpp"]) {
        return None;
    }
    Some(kattis_name(&languages.by_path(path)?.name))
}

fn kattis_name(language: &str) -> &str {
    match language {
        "python" | "pypy" => PYTHON,
        "node" => "javascript",
        other => other,
    }
}
