//! What a contestant gets: the statements, the samples, the limits and the attachments.

use serde_json::json;

use super::exporter::Exporter;
use super::{page, samples};
use crate::base::error::Failure;
use crate::base::locale::DEFAULT_CODE;
use crate::base::units::{show_size, show_time};
use crate::package::statement;
use crate::problem::{self, Compare};
use crate::yaml;

const SAMPLES: &str = "samples";

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Failure> {
    let problem = export.problem;
    let sources = statement::markdown(problem)?;
    if sources.is_empty() {
        export.warn("there is no statement.md, so the kit has no statement");
    }
    for source in sources {
        let html = page::render(export, &source.path, &source.read()?, &source.language)?;
        let name = match source.language.as_str() {
            DEFAULT_CODE => "statement.html".to_owned(),
            language => format!("statement.{language}.html"),
        };
        export.tree.add(name, html);
    }
    export.add_attachments("attachments");
    if problem.task.is_interactive() || problem.task.passes() > 1 {
        for (index, dialogue) in samples::dialogues(export)?.iter().enumerate() {
            let name = format!("{SAMPLES}/{}.interaction", index + 1);
            export
                .tree
                .add(name, samples::interaction_file(&dialogue.dialogue));
        }
        return Ok(());
    }
    let tests = export
        .tests
        .iter()
        .filter(|test| problem.groups[test.group].is_samples());
    for (index, test) in tests.enumerate() {
        export.add_test(&format!("{SAMPLES}/{}", index + 1), "ans", test);
    }
    if export.tree.has(SAMPLES) {
        add_settings(export);
    } else {
        export.warn("the problem has no samples, so the kit has none");
    }
    Ok(())
}

/// With this file, `judge test` runs the samples under the problem's own limits.
fn add_settings(export: &mut Exporter<'_>) {
    let problem = export.problem;
    let limits = problem.limits_of(0);
    let mut settings = json!({
        "format": 1,
        "title": problem.title,
        "limits": {"time": show_time(limits.time), "memory": show_size(limits.memory)},
        "tests": [{"files": format!("{SAMPLES}/*.in")}],
    });
    match problem.compare_of(0) {
        Compare::Builtin(comparison) => settings["compare"] = comparison.to_string().into(),
        Compare::Program(_) => {
            export.warn("the checker stays secret, so the kit compares the samples word by word");
            settings["compare"] = "tokens".into();
        }
    }
    let files = problem.task.submission_files();
    for (key, name) in [("input", &files.input), ("output", &files.output)] {
        if let Some(name) = name {
            settings["files"][key] = name.as_str().into();
        }
    }
    if !problem.extra.is_empty() || !problem.included.is_empty() {
        export.warn(
            "the files that are compiled in stay secret; list any public one under `attachments`",
        );
    }
    export.tree.add(problem::FILE_NAME, yaml::write(&settings));
}
