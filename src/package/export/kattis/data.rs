//! `data/`: the tests, with each group's scoring and arguments.

use serde_json::{Map, Value, json};

use super::super::super::{bundle, judges};
use super::super::Export;
use super::super::sets::{self, Set};
use super::validators::Validators;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::checker::Protocol;
use crate::problem::{SAMPLES, Scoring};
use crate::yaml;

const SECRET: &str = "secret";

/// Returns each group's folder, from `data/`.
pub(super) fn add<'a>(
    export: &mut Export<'a>,
    mut sets: Vec<Set<'a>>,
    validators: &Validators,
) -> Result<Vec<String>, Diagnostic> {
    let folders = folders(&sets, export.pass_fail);
    let scoring = match () {
        () if export.pass_fail => vec![json!({}); sets.len()],
        () if export.is_legacy() => legacy_scoring(export, &mut sets)?,
        () => scoring(export, &sets, &folders)?,
    };
    for (place, (set, mut settings)) in sets.iter().zip(scoring).enumerate() {
        let folder = format!("data/{}", folders[place]);
        for tests in set.tests.chunk_by(|a, b| a.group == b.group) {
            // Tests that are copied in from a needed group are still validated as that group's.
            let group = tests[0].group;
            let own = if group == place {
                folder.clone()
            } else {
                format!("{folder}/00-needs-{}", bundle::padded(group, sets.len()))
            };
            for (index, test) in tests.iter().enumerate() {
                export.add_test(
                    &format!("{own}/{}", sets::test_name(test, index, tests.len())),
                    "ans",
                    test,
                );
            }
            let mut settings = if group == place {
                settings.take()
            } else {
                json!({})
            };
            add_args(export, &mut settings, validators, group, group != place);
            // In 2025-09 it is the file that makes a folder a group.
            if settings != json!({}) || !export.is_legacy() && folders[place].contains('/') {
                add_settings(export, &own, &settings);
            }
        }
    }
    if !export.is_legacy() && !export.problem.task.is_interactive() {
        // BAPCtools wants answers in another case and spacing accepted, unless these arguments say otherwise.
        let mut args = validators.output_args[0].clone();
        if validators.is_custom
            && args.is_empty()
            && export
                .problem
                .checker_programs()
                .iter()
                .all(|judge| judge.protocol == Protocol::Kattis)
        {
            args = vec!["case_sensitive".into(), "space_change_sensitive".into()];
        }
        add_settings(
            export,
            "data/valid_output",
            &json!({"output_validator_args": args}),
        );
    }
    Ok(folders)
}

fn folders(sets: &[Set<'_>], pass_fail: bool) -> Vec<String> {
    let first = usize::from(sets[0].is_samples());
    let secret = &sets[first..];
    let in_order = secret.is_sorted_by(|a, b| a.name < b.name);
    let folder = |(place, set): (usize, &Set<'_>)| match () {
        () if place < first => SAMPLES.to_owned(),
        () if pass_fail && secret.len() == 1 => SECRET.to_owned(),
        () if in_order => format!("{SECRET}/{}", set.name),
        () => format!(
            "{SECRET}/{}-{}",
            bundle::padded(place - first, secret.len()),
            set.name
        ),
    };
    sets.iter().enumerate().map(folder).collect()
}

fn add_settings(export: &mut Export<'_>, folder: &str, settings: &Value) {
    let file = if export.is_legacy() {
        "testdata.yaml"
    } else {
        "test_group.yaml"
    };
    export
        .bundle
        .add(format!("{folder}/{file}"), yaml::write(settings));
}

/// With `overrides`, even no arguments are written, since the folder would inherit others.
fn add_args(
    export: &Export<'_>,
    settings: &mut Value,
    validators: &Validators,
    group: usize,
    overrides: bool,
) {
    let (input, output) = (
        &validators.input_args[group],
        &validators.output_args[group],
    );
    if export.is_legacy() {
        let input = input.values().next().cloned().unwrap_or_default();
        for (key, words) in [
            ("input_validator_flags", &input),
            ("output_validator_flags", output),
        ] {
            if overrides || !words.is_empty() {
                settings[key] = words.join(" ").into();
            }
        }
        return;
    }
    let input: Map<_, _> = input
        .iter()
        .filter(|(_, args)| !args.is_empty())
        .map(|(name, args)| (name.clone(), json!(args)))
        .collect();
    if !input.is_empty() {
        settings["input_validator_args"] = input.into();
    }
    if !output.is_empty() {
        settings["output_validator_args"] = json!(output);
    }
}

fn scoring(
    export: &mut Export<'_>,
    sets: &[Set<'_>],
    folders: &[String],
) -> Result<Vec<Value>, Diagnostic> {
    let points = export.whole_points(
        &sets
            .iter()
            .map(|set| set.points.clone())
            .collect::<Vec<_>>(),
    );
    add_settings(
        export,
        "data/secret",
        &json!({"max_score": points.iter().sum::<usize>(), "score_aggregation": "sum"}),
    );
    let gives_parts = judges::may_give_parts(export.problem);
    let aggregation = |set: &Set<'_>| match set.scoring {
        Scoring::Min | Scoring::Sum
            if !gives_parts && (set.scoring == Scoring::Min || set.tests.len() == 1) =>
        {
            "pass-fail"
        }
        Scoring::All => "pass-fail",
        other => other.name(),
    };
    let settings = |(set, points): (&Set<'_>, usize)| {
        if set.is_samples() {
            return Ok(json!({}));
        }
        export.refuse_if(
            set.scoring == Scoring::Max,
            "a group scored `max`",
            "export it as kattis-legacy",
        )?;
        let mut settings = json!({"max_score": points, "score_aggregation": aggregation(set)});
        for needed in set
            .needs
            .iter()
            .map(|&place| &sets[place])
            .filter(|needed| !needed.is_samples())
        {
            let what = format!(
                "that `{}` needs `{}`, which is not won whole",
                set.name, needed.name
            );
            export.refuse_if(
                aggregation(needed) != "pass-fail",
                &what,
                "score it `all`, or add --pass-fail",
            )?;
        }
        if !set.needs.is_empty() {
            settings["require_pass"] = set
                .needs
                .iter()
                .map(|&place| folders[place].as_str())
                .collect();
        }
        Ok(settings)
    };
    sets.iter().zip(points).map(settings).collect()
}

fn legacy_scoring<'a>(
    export: &mut Export<'a>,
    sets: &mut [Set<'a>],
) -> Result<Vec<Value>, Diagnostic> {
    export.inline_needs(sets)?;
    // Each test's worth is rounded, so their sum may pass the exact total by a little.
    let range = |points: &Score, is_exact: bool| {
        format!("0 {}", points.rounded(6) + if is_exact { 0.0 } else { 0.1 })
    };
    let is_exact = |set: &Set<'_>| !set.worth().exact().contains('/');
    let total = range(
        &sets.iter().map(|set| &set.points).sum(),
        sets.iter().all(is_exact),
    );
    let secret_flags = "first_error accept_if_any_accepted";
    add_settings(
        export,
        "data",
        &json!({"on_reject": "continue", "range": total, "grader_flags": "ignore_sample"}),
    );
    add_settings(
        export,
        "data/secret",
        &json!({"on_reject": "continue", "range": total, "grader_flags": secret_flags}),
    );
    let settings = |set: &Set<'_>| {
        let (on_reject, flags) = match set.scoring {
            _ if set.is_samples() => ("continue", "first_error"),
            Scoring::All | Scoring::Min => ("break", "min"),
            Scoring::Sum => ("continue", secret_flags),
            Scoring::Max => ("continue", "first_error accept_if_any_accepted max"),
        };
        let (worth, range) = (
            export.decimal_points(&set.worth()),
            range(&set.points, is_exact(set)),
        );
        json!({"on_reject": on_reject, "accept_score": worth, "range": range, "grader_flags": flags})
    };
    Ok(sets.iter().map(settings).collect())
}
