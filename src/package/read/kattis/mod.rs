//! The Kattis problem package format, which DOMjudge and the ICPC use. The versions `legacy`,
//! `2023-07-draft` and `2025-09` are read.

mod constants;
mod data;
mod flatten;
mod legacy_rules;
mod legacy_scores;
mod metadata;
mod programs;
mod scores;
mod submissions;
mod timing;
mod values;

use std::path::Path;

use super::subtask;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::context::Context;
use crate::package::folder;
use crate::problem::{Problem, TaskOverrides};
use crate::yaml::Node;
use metadata::Metadata;
use programs::Programs;
use values::value;

/// The format's "typical system defaults", which packages are tested against.
const DEFAULT_MEMORY_MIB: u64 = 2048;
const DEFAULT_OUTPUT_MIB: u64 = 8;

/// Kattis and this judge both have a `problem.yaml`, so its keys must tell them apart.
const KATTIS_KEYS: [&str; 11] = [
    "problem_format_version",
    "name",
    "uuid",
    "type",
    "author",
    "credits",
    "source",
    "license",
    "rights_owner",
    "validation",
    "validator_flags",
];
const NATIVE_KEYS: [&str; 5] = ["format", "title", "input", "groups", "tests"];

/// `metadata` is the folder's `problem.yaml`, if it has one.
pub(crate) fn is_package(dir: &Path, metadata: Option<&Node>) -> bool {
    if has_any_key(metadata, &NATIVE_KEYS) {
        return false;
    }
    dir.join("data/secret").is_dir() || has_any_key(metadata, &KATTIS_KEYS)
}

fn has_any_key(map: Option<&Node>, keys: &[&str]) -> bool {
    map.is_some_and(|map| keys.iter().any(|key| map.get(key).is_some()))
}

pub(crate) fn load(
    context: &Context,
    mut problem: Problem,
    overrides: &TaskOverrides,
) -> Result<Problem, Failure> {
    let metadata = Metadata::read(&problem.dir)?;
    let given_dir = problem.dir.clone();
    metadata.constants.apply(&mut problem)?;
    if problem.dir != given_dir {
        context.shown_paths.add(&problem.dir, &given_dir);
    }
    if let Some(title) = metadata.title() {
        problem.title = title.trim().to_owned();
    }
    problem.limits.memory = metadata.size_limit("memory", DEFAULT_MEMORY_MIB)?;
    problem.limits.output = metadata.size_limit("output", DEFAULT_OUTPUT_MIB)?;
    let stated_time = timing::stated(&metadata, &problem.dir)?;
    problem.limits.time = stated_time.unwrap_or(problem.limits.time);
    problem.task = metadata.task()?;
    let programs = Programs::find(&metadata, &mut problem)?;
    let data = data::read(&metadata, &programs, &mut problem)?;
    if !metadata.has_type("scoring") {
        subtask::install(&mut problem, scores::pass_fail(&data))?;
    } else if metadata.is_legacy || data.has_legacy_scores() {
        legacy_scores::install(&data, &metadata, &mut problem)?;
    } else {
        scores::install(&data, &mut problem)?;
    }
    let timed = submissions::read(&metadata, &mut problem)?;
    warn_about_ignored(&metadata, &mut problem.warnings);
    refuse_static_validator(&problem.dir)?;
    if stated_time.is_none() && !overrides.has_time_limit && !problem.task.is_output_only() {
        timing::derive(context, &metadata, &timed, &mut problem)?;
    }
    Ok(problem)
}

fn warn_about_ignored(metadata: &Metadata, warnings: &mut Vec<String>) {
    if let Some(languages) = value(&metadata.root, "languages")
        && !languages.text().is_ok_and(|text| text == "all")
    {
        warnings.push("`languages` is ignored: a submission may be in any language".into());
    }
    if metadata.limit("code").is_some() {
        warnings.push("the limit on the size of the code is ignored".into());
    }
}

fn refuse_static_validator(dir: &Path) -> Result<(), Diagnostic> {
    if folder::list(&dir.join("static_validator"))?.is_empty() {
        return Ok(());
    }
    let message = format!(
        "{} has a static validator, which cannot be run",
        dir.display()
    );
    Err(Diagnostic::new(message).help("remove static_validator/ to judge by the tests alone"))
}
