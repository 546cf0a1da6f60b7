//! Hydro's test data: a flat folder with `config.yaml`.

mod programs;
mod subtasks;

use std::path::Path;

use serde_json::{Value, json};

use super::exporter::{Exporter, USE_KATTIS};
use crate::base::diagnostic::Diagnostic;
use crate::package::folder;
use crate::package::read::hydro::CONFIG;
use crate::problem::Files;
use crate::yaml;

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    if problem.task.is_output_only() {
        return Err(export.refusal("an output-only task with its inputs", USE_KATTIS));
    }
    let task_type = if problem.task.is_interactive() {
        "interactive"
    } else {
        "default"
    };
    let mut config = json!({"type": task_type});
    subtasks::set_limits(&mut config, problem.limits);
    match common_stem(problem.task.submission_files()) {
        Some(stem) => config["filename"] = stem.into(),
        None => export.refuse_named_files()?,
    }
    let may_give_scores = programs::add(export, &mut config)?;
    add_extra_files(export, &mut config)?;
    config["subtasks"] = subtasks::add(export, may_give_scores)?;
    export.tree.add(CONFIG, yaml::write(&config));
    export.warn_about_left_out()
}

/// Hydro can name only the pair `STEM.in` and `STEM.out`.
fn common_stem(files: &Files) -> Option<&str> {
    let input = files.input.as_ref()?.strip_suffix(".in")?;
    let output = files.output.as_ref()?.strip_suffix(".out")?;
    if input == output { Some(input) } else { None }
}

fn add_extra_files(export: &mut Exporter<'_>, config: &mut Value) -> Result<(), Diagnostic> {
    let extra = &export.problem.extra;
    if extra.is_empty() {
        return Ok(());
    }
    for path in extra {
        add_extra_file(export, path)?;
    }
    config["user_extra_files"] = extra.iter().map(|path| folder::name(path)).collect();
    export.warn(
        "Hydro puts the extra files beside a submission, \
         but compiles them in only if you add a compile.sh",
    );
    Ok(())
}

/// Hydro keeps all files in one folder, so an extra file could replace a file of the checker.
fn add_extra_file(export: &mut Exporter<'_>, path: &Path) -> Result<(), Diagnostic> {
    let name = folder::name(path);
    let replaces_another = export
        .tree
        .added_bytes(&name)
        .is_some_and(|other| !std::fs::read(path).is_ok_and(|own| own == other));
    if replaces_another || name == CONFIG {
        let what = format!("two different files named `{name}`");
        return Err(export.refusal(&what, "rename the extra file"));
    }
    export.tree.copy(name, path);
    Ok(())
}
