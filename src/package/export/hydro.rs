//! Hydro's test data: a flat folder with `config.yaml`.

use std::path::Path;

use serde_json::{Value, json};

use super::adapter::Role;
use super::exporter::{Exporter, USE_KATTIS};
use super::groups::{self, ExportedGroup};
use super::programs;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{KIB, MIB};
use crate::checker::{Comparison, Protocol};
use crate::package::read::hydro::CONFIG;
use crate::package::{checkers, folder, names, standalone};
use crate::problem::{Compare, Files, Limits, Scoring};
use crate::program::Source;
use crate::yaml;

/// What Hydro allows by default.
const MOST_TESTS: usize = 100;
const MOST_PASSES: u32 = 20;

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
    set_limits(&mut config, problem.limits);
    match common_stem(problem.task.submission_files()) {
        Some(stem) => config["filename"] = stem.into(),
        None => export.refuse_named_files()?,
    }
    let programs = problem.checker_programs();
    if programs.iter().any(|program| !program.args.is_empty()) {
        return Err(export.refusal(
            "arguments for a checker or an interactor",
            "build them into the program",
        ));
    }
    set_passes(export, &mut config)?;
    add_checker_or_interactor(export, &mut config)?;
    add_extra_files(export, &mut config)?;
    config["subtasks"] = add_subtasks(export)?;
    export.tree.add(CONFIG, yaml::write(&config));
    if export.tests.len() > MOST_TESTS {
        export.warn(format!(
            "there are {} tests; Hydro judges {MOST_TESTS} unless `testcases_max` is raised",
            export.tests.len()
        ));
    }
    export.warn_about_left_out()
}

/// Hydro can name only the pair `STEM.in` and `STEM.out`.
fn common_stem(files: &Files) -> Option<&str> {
    let input = files.input.as_ref()?.strip_suffix(".in")?;
    let output = files.output.as_ref()?.strip_suffix(".out")?;
    if input == output { Some(input) } else { None }
}

fn set_limits(settings: &mut Value, limits: Limits) {
    let memory = if limits.memory.is_multiple_of(MIB) {
        format!("{}m", limits.memory / MIB)
    } else {
        format!("{}k", limits.memory.div_ceil(KIB))
    };
    settings["time"] = format!("{}ms", limits.time.as_micros().div_ceil(1000)).into();
    settings["memory"] = memory.into();
}

fn set_passes(export: &mut Exporter<'_>, config: &mut Value) -> Result<(), Diagnostic> {
    let task = &export.problem.task;
    if task.passes() == 1 {
        return Ok(());
    }
    if task.is_interactive() || task.passes() > MOST_PASSES {
        return Err(export.refusal("these passes", USE_KATTIS));
    }
    config["multi_pass"] = task.passes().into();
    export.warn("between passes Hydro keeps only state.txt of the checker's feedback folder");
    Ok(())
}

fn add_checker_or_interactor(
    export: &mut Exporter<'_>,
    config: &mut Value,
) -> Result<(), Diagnostic> {
    let interactor = export.interactor()?;
    let compare = export.single_compare()?;
    if let Some(interactor) = interactor {
        let source = programs::for_testlib(export, interactor, Role::Interactor, false)?;
        return add_program(export, config, "interactor", source);
    }
    let source = match compare {
        Compare::Builtin(Comparison::Lines) => return Ok(()),
        Compare::Builtin(comparison) => {
            config["checker_type"] = "testlib".into();
            let code = standalone::checker(comparison, Protocol::Testlib);
            Source::from_bytes("checker.cpp", code.into())
        }
        Compare::Program(checker) => {
            if checker.protocol == Protocol::Kattis
                && checkers::may_give_partial_scores(export.problem)
            {
                return Err(export.refusal(
                    "scores from a Kattis checker",
                    "rewrite it for the testlib protocol",
                ));
            }
            config["checker_type"] = checker.protocol.to_string().into();
            if checker.protocol == Protocol::Testlib {
                programs::for_testlib(export, checker, Role::Checker, false)?
            } else {
                export.context.setter_source(&checker.program)?
            }
        }
    };
    add_program(export, config, "checker", source)
}

fn add_program(
    export: &mut Exporter<'_>,
    config: &mut Value,
    key: &str,
    source: Source,
) -> Result<(), Diagnostic> {
    if source.files.keys().any(|name| name.contains('/')) {
        return Err(export.refusal("a program with folders in it", "keep its files together"));
    }
    config[key] = source.main.as_str().into();
    let headers: Vec<&String> = source
        .files
        .keys()
        .filter(|name| **name != source.main)
        .collect();
    if !headers.is_empty() {
        config["judge_extra_files"] = json!(headers);
    }
    for (name, bytes) in source.files {
        export.tree.add(name, bytes);
    }
    Ok(())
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

/// Adds the tests, and returns the value of `subtasks`.
fn add_subtasks(export: &mut Exporter<'_>) -> Result<Value, Diagnostic> {
    let groups = groups::scored(export);
    groups::warn_if_all_becomes_min(export, &groups);
    let total: Score = groups.iter().map(|group| &group.points).sum();
    // Hydro takes a score of 0 as unset, and gives that subtask what is left of 100.
    if total < Score::whole(100) && groups.iter().any(|group| group.points.is_zero()) {
        return Err(export.refusal(
            "samples or groups worth 0 when the total is below 100",
            "make the points total 100",
        ));
    }
    let mut subtasks = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        subtasks.push(add_subtask(export, index, group));
    }
    Ok(subtasks.into())
}

fn add_subtask(export: &mut Exporter<'_>, index: usize, group: &ExportedGroup<'_>) -> Value {
    let problem = export.problem;
    let mut subtask = json!({
        "id": index + 1,
        "type": group.scoring_without_all().name(),
        "score": groups::decimal_points(export, &group.points),
    });
    if !group.needs.is_empty() {
        subtask["if"] = group.needs.iter().map(|needed| needed + 1).collect();
    }
    let number = names::padded_number(index, problem.groups.len());
    let mut cases = Vec::new();
    for (index, test) in group.tests.iter().enumerate() {
        let test_name = groups::test_name(test, index, group.tests.len());
        let stem = format!("{number}-{}-{test_name}", group.name);
        export.add_test(&stem, "out", test);
        let mut case = json!({"input": format!("{stem}.in"), "output": format!("{stem}.out")});
        if group.scoring == Scoring::Sum && !group.points.is_zero() {
            case["score"] = groups::decimal_points(export, &group.test_worth());
        }
        if let Some(limits) = problem.groups[test.group].limits {
            set_limits(&mut case, limits);
        }
        cases.push(case);
    }
    subtask["cases"] = cases.into();
    subtask
}
