//! `data/`: the tests, with each group's scoring and arguments.

use serde_json::{Map, Value, json};

use super::input_validators::ArgsByValidator;
use super::output_validator::OutputValidator;
use super::scoring::{self, Scores};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialogue::Speaker;
use crate::base::error::Failure;

use crate::package::export::exporter::{Exporter, USE_KATTIS};
use crate::package::export::groups::{self, ExportedGroup};
use crate::package::export::samples;
use crate::package::names;
use crate::problem::SAMPLES;
use crate::testdata::Test;
use crate::yaml;

const SECRET: &str = "secret";

pub(super) struct Validators {
    /// By the group's index.
    pub input_args: Vec<ArgsByValidator>,
    pub output: OutputValidator,
}

/// Returns each group's folder, from `data/`.
pub(super) fn add(
    export: &mut Exporter<'_>,
    mut groups: Vec<ExportedGroup<'_>>,
    validators: &Validators,
) -> Result<Vec<String>, Failure> {
    refuse_legacy_blanks(export, validators)?;
    let folders = folders(&groups, export.pass_fail);
    let Scores {
        parent_folders,
        by_group,
    } = scoring::settings(
        export,
        &mut groups,
        &folders,
        validators.output.gives_scores,
    )?;
    for (folder, settings) in parent_folders {
        add_settings(export, folder, &settings);
    }
    for (index, mut own_settings) in by_group.into_iter().enumerate() {
        // Tests that were copied from a needed group get a subfolder with that group's arguments.
        for tests in groups[index].tests.chunk_by(|a, b| a.group == b.group) {
            let origin = tests[0].group;
            let is_copied = origin != index;
            let mut folder = format!("data/{}", folders[index]);
            let mut settings = if is_copied {
                folder += &format!("/00-needs-{}", names::padded_number(origin, groups.len()));
                json!({})
            } else {
                own_settings.take()
            };
            add_tests(export, &folder, tests);
            if export.is_legacy_kattis() {
                set_legacy_args(&mut settings, validators, origin, is_copied);
            } else {
                set_args(&mut settings, validators, origin);
            }
            // In 2025-09 it is the file that makes a folder a group, even if it is empty.
            let marks_group = !export.is_legacy_kattis() && folders[index].contains('/');
            if marks_group || settings != json!({}) {
                add_settings(export, &folder, &settings);
            }
        }
    }
    add_dialogues(export, &groups[0].tests)?;
    if !export.is_legacy_kattis() && !export.problem.task.is_interactive() {
        add_valid_output_settings(export, &validators.output);
    }
    Ok(folders)
}

/// The legacy format joins the arguments with blanks.
fn refuse_legacy_blanks(export: &Exporter<'_>, validators: &Validators) -> Result<(), Diagnostic> {
    let input_args = validators.input_args.iter().flat_map(|args| args.values());
    let mut words = input_args.chain(&validators.output.args).flatten();
    if export.is_legacy_kattis()
        && words.any(|word| word.is_empty() || word.contains(char::is_whitespace))
    {
        return Err(export.refusal("a validator's argument that contains a space", USE_KATTIS));
    }
    Ok(())
}

/// Kattis runs the folders in the order of their names, so they are numbered where that differs.
fn folders(groups: &[ExportedGroup<'_>], pass_fail: bool) -> Vec<String> {
    let mut folders = Vec::new();
    if groups[0].is_samples() {
        folders.push(SAMPLES.to_owned());
    }
    let secret = &groups[folders.len()..];
    if pass_fail && secret.len() == 1 {
        folders.push(SECRET.to_owned());
        return folders;
    }
    let are_in_order = secret.is_sorted_by(|a, b| sorts_before(&a.name, &b.name));
    for (index, group) in secret.iter().enumerate() {
        if are_in_order {
            folders.push(format!("{SECRET}/{}", group.name));
        } else {
            let number = names::padded_number(index, secret.len());
            folders.push(format!("{SECRET}/{number}-{}", group.name));
        }
    }
    folders
}

/// DOMjudge sorts whole paths, in which `a-b/` comes before `a/`.
fn sorts_before(a: &str, b: &str) -> bool {
    a < b && format!("{a}/") < format!("{b}/")
}

fn add_tests(export: &mut Exporter<'_>, folder: &str, tests: &[&Test]) {
    for (index, test) in tests.iter().enumerate() {
        let name = groups::test_name(test, index, tests.len());
        export.add_test(&format!("{folder}/{name}"), "ans", test);
    }
}

/// `tests` are those of the first group, which has the samples if there are any.
fn add_dialogues(export: &mut Exporter<'_>, tests: &[&Test]) -> Result<(), Failure> {
    for (index, sample) in samples::dialogues(export)?.iter().enumerate() {
        let original = sample.test.and_then(|test| export.tests.get(test));
        let position =
            original.and_then(|original| tests.iter().position(|test| test.name == original.name));
        let name = match position {
            Some(position) => groups::test_name(tests[position], position, tests.len()),
            None => format!("dialogue-{}", index + 1),
        };
        let stem = format!("data/{SAMPLES}/{name}");
        export.tree.add(
            format!("{stem}.interaction"),
            samples::interaction_file(&sample.dialogue),
        );
        // Without these, contestants could download the interactor's input.
        if !export.is_legacy_kattis() && position.is_some() {
            for (ending, speaker) in [("in", Speaker::Judge), ("ans", Speaker::Solution)] {
                export.tree.add(
                    format!("{stem}.{ending}.download"),
                    sample.dialogue.said_by(speaker),
                );
            }
        }
    }
    Ok(())
}

fn add_settings(export: &mut Exporter<'_>, folder: &str, settings: &Value) {
    let file = if export.is_legacy_kattis() {
        "testdata.yaml"
    } else {
        "test_group.yaml"
    };
    export
        .tree
        .add(format!("{folder}/{file}"), yaml::write(settings));
}

fn set_args(settings: &mut Value, validators: &Validators, group: usize) {
    let mut input_args = Map::new();
    for (name, args) in &validators.input_args[group] {
        if !args.is_empty() {
            input_args.insert(name.clone(), json!(args));
        }
    }
    if !input_args.is_empty() {
        settings["input_validator_args"] = input_args.into();
    }
    let output_args = &validators.output.args[group];
    if !output_args.is_empty() {
        settings["output_validator_args"] = json!(output_args);
    }
}

/// A subfolder states even an empty list of arguments, since it would inherit its parent's.
fn set_legacy_args(
    settings: &mut Value,
    validators: &Validators,
    group: usize,
    is_subfolder: bool,
) {
    // All input validators have the same arguments here.
    let input_args = validators.input_args[group].values().next();
    let input_args = input_args.cloned().unwrap_or_default();
    let mut all_args = vec![("input_validator_flags", &input_args)];
    // Arguments that all groups share are in problem.yaml.
    if validators.output.common_args().is_none() {
        all_args.push(("output_validator_flags", &validators.output.args[group]));
    }
    for (key, args) in all_args {
        if is_subfolder || !args.is_empty() {
            settings[key] = args.join(" ").into();
        }
    }
}

/// BAPCtools checks that an answer with other case and spacing is accepted, unless these arguments
/// say that it need not be.
fn add_valid_output_settings(export: &mut Exporter<'_>, validator: &OutputValidator) {
    let mut args = validator.args[0].clone();
    if validator.is_wrapped || (validator.is_custom && args.is_empty()) {
        args.extend(["case_sensitive".into(), "space_change_sensitive".into()]);
    }
    let settings = json!({"output_validator_args": args});
    add_settings(export, "data/valid_output", &settings);
}
