//! A Kattis package, in the version `2025-09` or `legacy`.

mod data;
mod input_validators;
mod latex;
mod metadata;
mod output_validator;
mod scoring;
mod statements;
mod submissions;

use std::collections::HashMap;
use std::path::Path;

use super::exporter::{Exporter, USE_KATTIS};
use super::groups::{self, ExportedGroup};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::score::Score;
use crate::base::units::counted;
use crate::package::folder;
use crate::problem::Scoring;
use crate::program::Languages;
use crate::testdata;
use data::Validators;

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Failure> {
    refuse_unsupported(export)?;
    let mut groups = groups::all(export);
    if export.pass_fail {
        drop_repeated_tests(export, &mut groups)?;
    }
    export.pass_fail |= is_won_whole(&groups);
    let validators = Validators {
        input_args: input_validators::add(export)?,
        output: output_validator::add(export)?,
    };
    let folders = data::add(export, groups, &validators)?;
    let titles = statements::add(export)?;
    submissions::add(export, &folders)?;
    add_included_files(export);
    metadata::add(export, titles, validators.output.is_custom);
    Ok(())
}

fn refuse_unsupported(export: &Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    export.refuse_named_files()?;
    let limits = problem.limits_of(0);
    if (1..problem.groups.len()).any(|group| problem.limits_of(group) != limits) {
        return Err(export.refusal(
            "groups with limits of their own",
            "set one with --time-limit and --memory-limit",
        ));
    }
    if export.is_legacy_kattis() && (problem.task.is_output_only() || problem.task.passes() > 1) {
        return Err(export.refusal("an output-only or multi-pass task", USE_KATTIS));
    }
    Ok(())
}

/// Kattis calls it pass-fail if one group has all 100 points, is won whole, and needs the others.
fn is_won_whole(groups: &[ExportedGroup<'_>]) -> bool {
    let Some((last, others)) = groups.split_last() else {
        return false;
    };
    let others_are_only_needed = others.iter().enumerate().all(|(index, group)| {
        group.points.is_zero() && (group.is_samples() || last.needs.contains(&index))
    });
    last.scoring == Scoring::All && last.points == Score::whole(100) && others_are_only_needed
}

/// Without points a repeated test decides nothing, and BAPCtools objects to it. A group that would
/// be left empty keeps its tests.
fn drop_repeated_tests(
    export: &mut Exporter<'_>,
    groups: &mut [ExportedGroup<'_>],
) -> Result<(), Error> {
    let mut compare_by_content = HashMap::new();
    let mut dropped = 0;
    for (index, group) in groups.iter_mut().enumerate() {
        let compare = export.problem.compare_of(index);
        let mut kept = Vec::new();
        for &test in &group.tests {
            let input_hash = testdata::hash_test_file(&test.input)?;
            let answer_hash = test
                .answer
                .as_deref()
                .map(testdata::hash_test_file)
                .transpose()?;
            let earlier_compare = compare_by_content.insert((input_hash, answer_hash), compare);
            if earlier_compare != Some(compare) {
                kept.push(test);
            }
        }
        if !kept.is_empty() {
            dropped += group.tests.len() - kept.len();
            group.tests = kept;
        }
    }
    if dropped > 0 {
        let tests = counted(dropped, "test");
        export.warn(format!(
            "left out {tests} with the same input as an earlier test"
        ));
    }
    Ok(())
}

fn add_included_files(export: &mut Exporter<'_>) {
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
        let languages = match kattis_language(known, path) {
            Some(language) => vec![language],
            None => all_languages.clone(),
        };
        for language in languages {
            let name = format!("include/{language}/{}", folder::name(path));
            export.tree.copy(name, path);
        }
    }
}

/// Kattis's name for the language of `path`. A header or a data file has none, and goes with every
/// language.
fn kattis_language<'a>(languages: &'a Languages, path: &Path) -> Option<&'a str> {
    match languages.by_path(path)?.name.as_str() {
        "python" => Some("python3"),
        "node" | "javascript" => Some("javascript"),
        _ if folder::has_extension(path, &["h", "hpp"]) => None,
        other => Some(other),
    }
}
