//! The statement in each language, with the constraints that the input's description gives.

use serde_json::{Value, json};

use super::super::super::{bundle, pictures, statement};
use super::super::{Export, folder};
use super::latex;
use crate::base::diagnostic::Diagnostic;

/// Returns the title in each language.
pub(super) fn add(export: &mut Export<'_>) -> Result<Value, Diagnostic> {
    let problem = export.problem;
    let folder = if export.is_legacy() {
        "problem_statement"
    } else {
        "statement"
    };
    let found = statement::markdown(problem)?;
    if found.is_empty() {
        return add_other(export, folder);
    }
    let mut names = json!({});
    for (index, statement) in found.iter().enumerate() {
        let statement::Statement { language, path } = statement;
        let written = statement.read()?;
        let heading = written
            .trim_start()
            .strip_prefix("# ")
            .map(|rest| rest.split_once('\n').unwrap_or((rest, "")));
        let title = heading
            .filter(|_| index > 0)
            .map_or(problem.title.as_str(), |(title, _)| title.trim());
        let body = heading.map_or(written.as_str(), |(_, body)| body).trim();
        let pictures = pictures::find(problem, path, body, &mut export.warnings)?;
        let body = pictures::point_at_copies(body, &pictures)?;
        for picture in pictures {
            export
                .bundle
                .copy(format!("{folder}/{}", picture.name), &picture.path);
        }
        // BAPCtools and the legacy format take only LaTeX. The Markdown goes along, for an import to find.
        let markdown = format!("{body}\n{}", constraints(export, language));
        export.bundle.add(
            format!("{folder}/problem.{language}.tex"),
            latex::statement(title, &markdown),
        );
        export.bundle.add(
            format!("{folder}/statement.{language}.md"),
            format!("# {title}\n\n{markdown}"),
        );
        names[language] = title.into();
    }
    Ok(names)
}

/// With no Markdown: the statement folder of the Kattis package that the problem came from, or else the constraints.
fn add_other(export: &mut Export<'_>, folder: &str) -> Result<Value, Diagnostic> {
    let problem = export.problem;
    let mut names = json!({});
    let places = [
        "statement",
        "problem_statement",
        "original/statement",
        "original/problem_statement",
    ];
    if let Some(dir) = places
        .map(|place| problem.dir.join(place))
        .into_iter()
        .find(|dir| dir.is_dir())
    {
        for (name, path) in bundle::tree(&dir)? {
            if let Some(rest) = folder::stem(&path)
                .strip_prefix("problem")
                .filter(|_| folder::has_ending(&path, &["tex", "pdf"]))
            {
                names[rest.strip_prefix('.').unwrap_or("en")] = problem.title.as_str().into();
            }
            crate::package::bundle::copy(
                &mut export.bundle,
                format!("{folder}/{name}"),
                &path,
                false,
            );
        }
    }
    if names == json!({}) {
        export.warn("there is no statement.md, so the package's statement has only the title and the constraints");
        let latex = latex::statement(&problem.title, &constraints(export, "en"));
        export.bundle.add(format!("{folder}/problem.en.tex"), latex);
        names["en"] = problem.title.as_str().into();
    }
    Ok(names)
}

fn constraints(export: &Export<'_>, language: &str) -> String {
    let problem = export.problem;
    let Some(format) = &problem.format else {
        return String::new();
    };
    let [constraints, scoring, points] = if language.starts_with("zh") {
        ["数据范围", "子任务", "分"]
    } else {
        ["Constraints", "Groups", "points"]
    };
    let mut text = format!("\n## {constraints}\n\n");
    format
        .constraints()
        .iter()
        .for_each(|line| text += &format!("- {line}\n"));
    let groups: Vec<_> = problem
        .groups
        .iter()
        .filter(|group| !group.is_samples())
        .collect();
    if groups.len() > 1 && !export.pass_fail {
        text += &format!("\n## {scoring}\n\n");
        for group in groups {
            let narrowing = group
                .format
                .as_ref()
                .map(|format| format.narrowing().join("; "))
                .unwrap_or_default();
            let colon = if narrowing.is_empty() { "" } else { ": " };
            text += &format!(
                "- `{}` ({} {points}){colon}{narrowing}\n",
                group.name, group.points
            );
        }
    }
    text
}
