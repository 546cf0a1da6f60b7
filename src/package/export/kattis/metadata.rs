//! The package's `problem.yaml`: its type, names and limits.

use serde_json::{Value, json};

use super::output_validator::OutputValidator;
use crate::base::units::MIB;
use crate::package::export::domjudge;
use crate::package::export::exporter::Exporter;
use crate::package::export::target::Target;
use crate::problem::{self, Limits};
use crate::yaml;

/// What Kattis gives an output validator by default.
const VALIDATION_SECONDS: u64 = 60;
const VALIDATION_MEBIBYTES: u64 = 1024;

/// `titles` has the title in each language that has a statement.
pub(super) fn add(export: &mut Exporter<'_>, titles: Value, validator: &OutputValidator) {
    let mut metadata = if export.is_legacy_kattis() {
        legacy_metadata(export, validator)
    } else {
        json!({
            "problem_format_version": "2025-09",
            "type": types(export),
            "name": titles,
            "uuid": uuid(&export.problem.name),
        })
    };
    super::credits::add(export, &mut metadata);
    metadata["limits"] = limits(export);
    let mut text = yaml::write(&metadata);
    if export.is_legacy_kattis() {
        // Without quotes, DOMjudge would read a title such as 2024-01-01 as a date.
        text.insert_str(
            0,
            &format!("name: {}\n", yaml::quote(&export.problem.title)),
        );
    }
    export.tree.add(problem::FILE_NAME, text);
}

fn scoring_type(export: &Exporter<'_>) -> &'static str {
    if export.pass_fail {
        "pass-fail"
    } else {
        "scoring"
    }
}

fn legacy_metadata(export: &Exporter<'_>, validator: &OutputValidator) -> Value {
    let problem = export.problem;
    let validation = if problem.task.is_interactive() {
        "custom interactive"
    } else if validator.is_custom {
        "custom"
    } else {
        "default"
    };
    let mut metadata = json!({

        "uuid": uuid(&problem.name),
        "type": scoring_type(export),
        "validation": validation,
    });
    // DOMjudge reads them nowhere else.
    if let Some(args) = validator.common_args()
        && !args.is_empty()
    {
        metadata["validator_flags"] = args.join(" ").into();
    }
    if !export.pass_fail {
        metadata["grading"] = json!({"show_test_data_groups": true});
    }
    metadata
}

fn types(export: &Exporter<'_>) -> Value {
    let task = &export.problem.task;
    let mut types = vec![scoring_type(export)];
    if task.is_interactive() {
        types.push("interactive");
    }
    if task.passes() > 1 {
        types.push("multi-pass");
    }
    if task.is_output_only() {
        types.push("submit-answer");
    }
    match types[..] {
        [only] => json!(only),
        _ => json!(types),
    }
}

/// The legacy time limit goes in a file of its own.
fn limits(export: &mut Exporter<'_>) -> Value {
    let problem = export.problem;
    let Limits {
        time,
        memory,
        output,
    } = problem.limits_of(0);
    if !memory.is_multiple_of(MIB) || !output.is_multiple_of(MIB) {
        export.warn("the limits on memory and output were rounded up to whole MiB");
    }
    let mut limits = json!({"memory": memory.div_ceil(MIB), "output": output.div_ceil(MIB)});
    set_validator_limits(export, &mut limits);
    let seconds = time.as_secs_f64();
    if export.is_legacy_kattis() {
        let ini = format!("timelimit='{seconds}'\n");
        export.tree.add("domjudge-problem.ini", ini);
        export.warn_for_kattis(
            "the legacy format has no time limit: \
             DOMjudge reads it from domjudge-problem.ini, Kattis derives its own",
        );
        return limits;
    }
    limits["time_limit"] = seconds.into();
    if seconds.fract() != 0.0 {
        limits["time_resolution"] = seconds.into();
    }
    if problem.task.passes() > 1 {
        limits["validation_passes"] = problem.task.passes().into();
    }
    limits
}

/// Adds what the checker or the interactor needs beyond the judge's defaults.
fn set_validator_limits(export: &mut Exporter<'_>, limits: &mut Value) {
    let programs = export.problem.checker_programs();
    let time = programs.iter().filter_map(|program| program.time).max();
    let memory = programs.iter().filter_map(|program| program.memory).max();
    let seconds = time.unwrap_or_default().as_millis().div_ceil(1000) as u64;
    let mebibytes = memory.unwrap_or_default().div_ceil(MIB);
    if seconds > VALIDATION_SECONDS {
        limits["validation_time"] = seconds.into();
    }
    if mebibytes > VALIDATION_MEBIBYTES {
        limits["validation_memory"] = mebibytes.into();
    }
    if export.target == Target::Domjudge {
        domjudge::warn_of_script_limits(export, seconds, mebibytes);
    }
}

/// This is made from the name, so that an archive knows a later export as the same problem.
fn uuid(name: &str) -> String {
    let hex = blake3::hash(format!("gridjudge problem {name}").as_bytes()).to_hex();
    format!(
        "{}-{}-8{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..32]
    )
}
