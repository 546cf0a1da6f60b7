//! `submissions/`: each solution in the folder of its verdict.

use std::collections::HashSet;
use std::path::Path;

use serde_json::{Map, Value, json};

use super::entry_point;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::grader::{Grader, Options, Submission};
use crate::package::export::exporter::Exporter;
use crate::package::export::solutions::{self, overall_verdicts};
use crate::package::export::target::Target;
use crate::package::{folder, names};
use crate::problem::{Expectation, Problem, Solution};
use crate::yaml;

const ACCEPTED: &str = "accepted";
const PARTIALLY_ACCEPTED: &str = "partially_accepted";
/// The folder of solutions that may pass or fail.
const MIXED: &str = "mixed";
/// The folder of solutions that fail in one of several ways.
const REJECTED: &str = "rejected";

/// Kattis's verdicts, each with those that it stands for.
const KATTIS_VERDICTS: [(&str, &[Verdict]); 4] = [
    ("AC", &[Ac]),
    ("WA", &[Wa]),
    ("TLE", &[Tle]),
    ("RTE", &[Re, Mle, Ole]),
];

/// `data_folders` has each group's folder under `data/`.
pub(super) fn add(export: &mut Exporter<'_>, data_folders: &[String]) -> Result<(), Failure> {
    let problem = export.problem;

    let mut rules = Map::new();
    let mut taken_names = HashSet::new();
    for solution in solutions::all(export) {
        let folder = if export.is_legacy_kattis() {
            legacy_folder(export, &solution)?
        } else {
            folder_for(&overall_verdicts(problem, &solution.expected))
        };
        let Some(folder) = folder else {
            let name = problem.relative(&solution.path);
            export.warn(format!(
                "{name} is left out: the format has no folder for its verdict"
            ));
            continue;
        };
        let name = add_solution(export, &solution.path, folder, &mut taken_names)?;
        if let Some(rule) = rule(export, &solution.expected, folder, data_folders) {
            rules.insert(name, rule);
        }
    }
    if !export.tree.has(&format!("submissions/{ACCEPTED}")) {
        export
            .warn_for_kattis("the package has no accepted solution, which Kattis's tools require");
    }
    if !rules.is_empty() && !export.is_legacy_kattis() {
        let rules = yaml::write(&rules.into());
        export.tree.add("submissions/submissions.yaml", rules);
    }
    Ok(())
}

/// Returns the solution's name from `submissions/`. A solution with headers becomes a folder.
fn add_solution(
    export: &mut Exporter<'_>,
    path: &Path,
    verdict_folder: &str,
    taken_names: &mut HashSet<String>,
) -> Result<String, Diagnostic> {
    let mut source = export.context.setter_source(path)?;
    solutions::remove_extras(export.problem, &mut source);
    // Kattis knows a program by its name without the extension.
    let stem = names::ascii(&folder::stem(path), "solution");
    let stem = names::unique(&format!("{verdict_folder}/{stem}"), taken_names);
    let is_one_file = source.files.len() == 1 && !path.is_dir();
    if is_one_file && let Some((_, extension)) = source.main.rsplit_once('.') {
        let name = format!("{stem}.{}", extension.to_lowercase());
        let code = source.files[&source.main].clone();
        export.tree.add(format!("submissions/{name}"), code);
        return Ok(name);
    }
    if export.target == Target::Domjudge {
        let name = export.problem.relative(path);
        export.warn(format!(
            "DOMjudge will not submit {name}, which has several files"
        ));
    }
    entry_point::add(export, &format!("submissions/{stem}"), source);
    Ok(stem)
}

fn kattis_names(verdicts: &[Verdict]) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, meanings) in KATTIS_VERDICTS {
        if meanings.iter().any(|verdict| verdicts.contains(verdict)) {
            names.push(name);
        }
    }
    names
}

fn folder_for(verdicts: &[Verdict]) -> Option<&'static str> {
    if verdicts.contains(&Ce) {
        return None;
    }
    match kattis_names(verdicts)[..] {
        [] => None,
        ["AC"] => Some(ACCEPTED),
        ["WA"] => Some("wrong_answer"),
        ["TLE"] => Some("time_limit_exceeded"),
        ["RTE"] => Some("run_time_error"),
        ["AC", ..] => Some(MIXED),
        _ => Some(REJECTED),
    }
}

/// A legacy folder stands for one verdict, and says whether any points are won. Where the declared
/// verdicts do not decide that, the solution is graded.
fn legacy_folder(
    export: &Exporter<'_>,
    solution: &Solution,
) -> Result<Option<&'static str>, Failure> {
    let problem = export.problem;
    let Some(declared) = folder_for(&overall_verdicts(problem, &solution.expected)) else {
        return Ok(None);
    };
    let is_one_verdict = declared != MIXED && declared != REJECTED;
    if declared == ACCEPTED || (export.pass_fail && is_one_verdict) {
        return Ok(Some(declared));
    }
    if !export.pass_fail && declared != MIXED && surely_wins_points(problem, &solution.expected) {
        return Ok(Some(PARTIALLY_ACCEPTED));
    }
    let submission = Submission::of_setter(export.context, problem, &solution.path)?;
    let grader = Grader::new(export.context, problem, export.tests);
    let result = grader.grade(&submission, Options::default());
    let wins_points = result.score.is_some_and(|score| !score.is_zero());
    if !export.pass_fail && result.verdict != Ac && wins_points {
        return Ok(Some(PARTIALLY_ACCEPTED));
    }
    Ok(folder_for(&[result.verdict]))
}

fn surely_wins_points(problem: &Problem, expected: &Expectation) -> bool {
    problem.groups.iter().any(|group| {
        let must_pass = expected.of_group(&group.name) == Some(&[Ac]);
        must_pass && !group.points.is_zero() && group.needs.is_empty()
    })
}

/// What `submissions.yaml` must say beyond the solution's folder.
fn rule(
    export: &Exporter<'_>,
    expected: &Expectation,
    verdict_folder: &str,
    data_folders: &[String],
) -> Option<Value> {
    let problem = export.problem;
    if matches!(expected, Expectation::PerGroup(_)) && !export.pass_fail {
        let mut by_group = Map::new();
        for (group, data_folder) in problem.groups.iter().zip(data_folders) {
            if let Some(verdicts) = expected.of_group(&group.name) {
                by_group.insert(data_folder.clone(), requirements(verdicts));
            }
        }
        return Some(by_group.into());
    }
    if verdict_folder == MIXED || verdict_folder == REJECTED {
        return Some(requirements(&overall_verdicts(problem, expected)));
    }
    None
}

fn requirements(verdicts: &[Verdict]) -> Value {
    let permitted = [&[Ac], verdicts].concat();
    let mut requirements = json!({"permitted": kattis_names(&permitted)});
    if !verdicts.contains(&Ac) {
        requirements["required"] = json!(kattis_names(verdicts));
    }
    requirements
}
