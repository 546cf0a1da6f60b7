//! The statement in each language, with the constraints that the input's description gives.

use std::path::Path;

use serde_json::{Value, json};

use super::latex;
use crate::base::diagnostic::Diagnostic;
use crate::package::export::exporter::Exporter;
use crate::package::statement::{self, Statement};
use crate::package::{folder, pictures};
use crate::problem::Group;

/// Where a Kattis package has its statements, before and after an import.
const KATTIS_FOLDERS: [&str; 4] = [
    "statement",
    "problem_statement",
    "original/statement",
    "original/problem_statement",
];

/// Returns the title in each language.
pub(super) fn add(export: &mut Exporter<'_>) -> Result<Value, Diagnostic> {
    let statements = statement::markdown(export.problem)?;
    if statements.is_empty() {
        return add_without_markdown(export);
    }
    let mut titles = json!({});
    for (index, statement) in statements.iter().enumerate() {
        let text = statement.read()?;
        let (heading, body) = split_heading(&text);
        // Only a translation takes its title from its heading.
        let title = match heading {
            Some(heading) if index > 0 => heading,
            _ => &export.problem.title,
        };
        add_markdown(export, statement, title, body)?;
        titles[&statement.language] = title.into();
    }
    Ok(titles)
}

fn folder_name(export: &Exporter<'_>) -> &'static str {
    if export.is_legacy_kattis() {
        "problem_statement"
    } else {
        "statement"
    }
}

/// The first-level heading that `text` starts with, if any, and the rest.
fn split_heading(text: &str) -> (Option<&str>, &str) {
    let Some(rest) = text.trim_start().strip_prefix("# ") else {
        return (None, text.trim());
    };
    let (heading, body) = rest.split_once('\n').unwrap_or((rest, ""));
    (Some(heading.trim()), body.trim())
}

fn add_markdown(
    export: &mut Exporter<'_>,
    statement: &Statement,
    title: &str,
    body: &str,
) -> Result<(), Diagnostic> {
    let Statement { language, path } = statement;
    let folder = folder_name(export);
    let pictures = pictures::find(export.problem, path, body, &mut export.warnings)?;
    let body = pictures::point_at_copies(body, &pictures)?;
    for picture in pictures {
        let name = format!("{folder}/{}", picture.name);
        export.tree.copy(name, &picture.path);
    }
    let markdown = format!("{body}\n{}", constraints(export, language));
    // BAPCtools and the legacy format take only LaTeX. The Markdown is for a later import.
    export.tree.add(
        format!("{folder}/problem.{language}.tex"),
        latex::statement(title, &markdown),
    );
    export.tree.add(
        format!("{folder}/statement.{language}.md"),
        format!("# {title}\n\n{markdown}"),
    );
    Ok(())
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
        export.warn(
            "there is no statement.md, \
             so the package's statement has only the title and the constraints",
        );
        let latex = latex::statement(&problem.title, &constraints(export, "en"));
        export.tree.add(format!("{folder}/problem.en.tex"), latex);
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

struct Wording {
    constraints: &'static str,
    groups: &'static str,
    points: &'static str,
}

const ENGLISH: Wording = Wording {
    constraints: "Constraints",
    groups: "Groups",
    points: "points",
};
const CHINESE: Wording = Wording {
    constraints: "数据范围",
    groups: "子任务",
    points: "分",
};

/// In Markdown.
fn constraints(export: &Exporter<'_>, language: &str) -> String {
    let problem = export.problem;
    let Some(format) = &problem.format else {
        return String::new();
    };
    let wording = if language.starts_with("zh") {
        CHINESE
    } else {
        ENGLISH
    };
    let mut text = format!("\n## {}\n\n", wording.constraints);
    for line in format.constraints() {
        text += &format!("- {line}\n");
    }
    let secret: Vec<&Group> = problem
        .groups
        .iter()
        .filter(|group| !group.is_samples())
        .collect();
    if secret.len() > 1 && !export.pass_fail {
        text += &format!("\n## {}\n\n", wording.groups);
        for group in secret {
            text += &group_line(group, &wording);
        }
    }
    text
}

fn group_line(group: &Group, wording: &Wording) -> String {
    let mut line = format!("- `{}` ({} {})", group.name, group.points, wording.points);
    if let Some(format) = &group.format {
        let narrowing = format.narrowing().join("; ");
        if !narrowing.is_empty() {
            line += &format!(": {narrowing}");
        }
    }
    line + "\n"
}
