//! Hydro's test data: a flat folder with `config.yaml`.

use std::path::Path;

use serde_json::{Value, json};

use super::super::{bundle, standalone};
use super::adapter::Role;
use super::sets::{self, Set};
use super::{Export, folder};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{KIB, MIB};
use crate::checker::{Comparison, Protocol};
use crate::problem::{Compare, Limits, Scoring};
use crate::program::Source;
use crate::yaml;

/// What Hydro allows by default.
const MOST_TESTS: usize = 100;
const MOST_PASSES: u32 = 20;

pub(super) fn write(export: &mut Export<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    export.refuse_if(
        problem.task.is_output_only(),
        "an output-only task with its inputs",
        "export it as kattis",
    )?;
    let mut config =
        json!({"type": if problem.task.is_interactive() { "interactive" } else { "default" }});
    set_limits(&mut config, problem.limits);
    let stems = [
        (&problem.task.named_files().input, ".in"),
        (&problem.task.named_files().output, ".out"),
    ];
    match stems.map(|(name, ending)| name.as_ref()?.strip_suffix(ending)) {
        [Some(input), Some(output)] if input == output && !problem.task.named_files().stdio => {
            config["filename"] = input.into()
        }
        _ => export.refuse_named_files()?,
    }
    add_judge(export, &mut config)?;
    if !problem.extra.is_empty() {
        for path in &problem.extra {
            add_extra_file(export, path)?;
        }
        config["user_extra_files"] = problem
            .extra
            .iter()
            .map(|path| folder::name(path))
            .collect();
        export
            .warn("Hydro puts the extra files beside a submission, but compiles them in only if you add a compile.sh");
    }
    let sets = export.scored_sets();
    export.warn_of_min_for_all(&sets);
    let total: Score = sets.iter().map(|set| &set.points).sum();
    // A score of 0 counts as unset, and gets what is left of 100.
    let is_misread = total < Score::whole(100) && sets.iter().any(|set| set.points.is_zero());
    export.refuse_if(
        is_misread,
        "samples or groups worth 0 when the total is below 100",
        "make the points total 100",
    )?;
    config["subtasks"] = sets
        .iter()
        .enumerate()
        .map(|(place, set)| subtask(export, place, set))
        .collect();
    export.bundle.add("config.yaml", yaml::write(&config));
    if export.tests.len() > MOST_TESTS {
        export.warn(format!(
            "there are {} tests; Hydro judges {MOST_TESTS} unless `testcases_max` is raised",
            export.tests.len()
        ));
    }
    export.warn_of_the_rest()
}

/// Hydro keeps all files in one folder, so an extra file could replace a file of the checker.
fn add_extra_file(export: &mut Export<'_>, path: &Path) -> Result<(), Diagnostic> {
    let name = folder::name(path);
    let replaces_another = export
        .bundle
        .added_bytes(&name)
        .is_some_and(|other| !std::fs::read(path).is_ok_and(|own| own == other));
    if replaces_another || name == "config.yaml" {
        let what = format!("two different files named `{name}`");
        return Err(export.refusal(&what).help("rename the extra file"));
    }
    export.bundle.copy(name, path);
    Ok(())
}

fn set_limits(owner: &mut Value, limits: Limits) {
    owner["time"] = format!("{}ms", limits.time.as_micros().div_ceil(1000)).into();
    owner["memory"] = match limits.memory {
        bytes if bytes.is_multiple_of(MIB) => format!("{}m", bytes / MIB),
        bytes => format!("{}k", bytes.div_ceil(KIB)),
    }
    .into();
}

fn add_judge(export: &mut Export<'_>, config: &mut Value) -> Result<(), Diagnostic> {
    let problem = export.problem;
    let has_args = problem
        .checker_programs()
        .iter()
        .any(|judge| !judge.args.is_empty());
    export.refuse_if(
        has_args,
        "arguments for a checker or an interactor",
        "build them into the program",
    )?;
    if problem.task.passes() > 1 {
        let is_beyond = problem.task.is_interactive() || problem.task.passes() > MOST_PASSES;
        export.refuse_if(is_beyond, "these passes", "export it as kattis")?;
        config["multi_pass"] = problem.task.passes().into();
        export.warn("between passes Hydro keeps only state.txt of the checker's feedback folder");
    }
    let (key, source) = match (export.lone_interactor()?, export.one_compare()?) {
        (Some(interactor), _) => (
            "interactor",
            export.speaking(interactor, Role::Interactor, Protocol::Testlib)?,
        ),
        (None, Compare::Builtin(Comparison::Lines)) => return Ok(()),
        (None, Compare::Builtin(comparison)) => {
            config["checker_type"] = "testlib".into();
            (
                "checker",
                Source::from_bytes(
                    "checker.cpp",
                    standalone::checker(comparison, Protocol::Testlib).into(),
                ),
            )
        }
        (None, Compare::Program(checker)) => {
            let is_misread =
                checker.protocol == Protocol::Kattis && super::judges::may_give_parts(problem);
            export.refuse_if(
                is_misread,
                "scores from a Kattis checker",
                "rewrite it for the testlib protocol",
            )?;
            config["checker_type"] = checker.protocol.to_string().into();
            ("checker", export.context.setter_source(&checker.program)?)
        }
    };
    export.refuse_if(
        source.files.keys().any(|name| name.contains('/')),
        "a program with folders in it",
        "keep its files together",
    )?;
    config[key] = source.main.as_str().into();
    let headers: Vec<&String> = source
        .files
        .keys()
        .filter(|name| **name != source.main)
        .collect();
    if !headers.is_empty() {
        config["judge_extra_files"] = json!(headers);
    }
    source
        .files
        .into_iter()
        .for_each(|(name, bytes)| export.bundle.add(name, bytes));
    Ok(())
}

fn subtask(export: &mut Export<'_>, place: usize, set: &Set<'_>) -> Value {
    let scoring = if set.scoring == Scoring::All {
        Scoring::Min
    } else {
        set.scoring
    };
    let mut subtask = json!({"id": place + 1, "type": scoring.name(), "score": export.decimal_points(&set.points)});
    if !set.needs.is_empty() {
        subtask["if"] = set.needs.iter().map(|place| place + 1).collect();
    }
    let groups = export.problem.groups.len();
    let case = |(index, test): (usize, &&crate::testdata::Test)| {
        let stem = format!(
            "{}-{}-{}",
            bundle::padded(place, groups),
            set.name,
            sets::test_name(test, index, set.tests.len())
        );
        export.add_test(&stem, "out", test);
        let mut case = json!({"input": format!("{stem}.in"), "output": format!("{stem}.out")});
        if scoring == Scoring::Sum && !set.points.is_zero() {
            case["score"] = export.decimal_points(&set.worth());
        }
        export.problem.groups[test.group]
            .limits
            .into_iter()
            .for_each(|limits| set_limits(&mut case, limits));
        case
    };
    subtask["cases"] = set.tests.iter().enumerate().map(case).collect();
    subtask
}
