//! `submissions/`: each solution in the folder of its verdict.

use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::super::{Export, folder, sets};
use crate::base::error::Failure;
use crate::base::verdict::Verdict::{self, Ac, Ce, Mle, Ole, Re, Tle, Wa};
use crate::grader::{Grader, Options, Submission};
use crate::package::read::subtask;
use crate::problem::{Answer, Expectation, Solution};
use crate::yaml;

const ACCEPTED: &str = "accepted";

/// `folders` has each group's folder under `data/`.
pub(super) fn add(export: &mut Export<'_>, folders: &[String]) -> Result<(), Failure> {
    let problem = export.problem;
    let mut solutions = problem.solutions.clone();
    if let Some(Answer::Program(path)) = &problem.answer
        && !solutions.iter().any(|solution| solution.path == *path)
    {
        solutions.push(Solution {
            path: path.clone(),
            expected: Expectation::Overall(vec![Ac]),
        });
    }
    if problem.task.named_files().input.is_some() || problem.task.named_files().output.is_some() {
        export
            .warn("the solutions are left out, since they use the named files; Kattis's tools demand an accepted one");
        return Ok(());
    }
    let (mut rules, mut names) = (Map::new(), HashSet::new());
    for solution in &solutions {
        let class = if export.is_legacy() {
            legacy_class(export, solution)?
        } else {
            class(export, &solution.expected)
        };
        let Some(class) = class else {
            export.warn(format!(
                "{} is left out: no folder stands for its verdict",
                problem.relative(&solution.path)
            ));
            continue;
        };
        let source = export.context.setter_source(&solution.path)?;
        let is_file = source.files.len() == 1 && !solution.path.is_dir();
        // Kattis knows a program by its name without the ending.
        let stem = subtask::unique(
            &format!(
                "{class}/{}",
                sets::ascii_name(&folder::stem(&solution.path), "solution")
            ),
            &mut names,
        );
        let name = match source.main.rsplit_once('.').filter(|_| is_file) {
            Some((_, ending)) => {
                let name = format!("{stem}.{}", ending.to_lowercase());
                source.files.values().for_each(|code| {
                    export
                        .bundle
                        .add(format!("submissions/{name}"), code.clone())
                });
                name
            }
            None => {
                crate::package::bundle::add_source(
                    &mut export.bundle,
                    &format!("submissions/{stem}"),
                    source,
                );
                stem
            }
        };
        rules.extend(rule(export, &solution.expected, class, folders).map(|rule| (name, rule)));
    }
    if !export.bundle.has(&format!("submissions/{ACCEPTED}")) {
        export.warn("the package has no accepted solution, which Kattis's tools demand");
    }
    if !rules.is_empty() && !export.is_legacy() {
        export
            .bundle
            .add("submissions/submissions.yaml", yaml::write(&rules.into()));
    }
    Ok(())
}

/// The verdicts that the whole submission may get.
fn overall(export: &Export<'_>, expected: &Expectation) -> Vec<Verdict> {
    match expected {
        Expectation::Overall(verdicts) => verdicts.clone(),
        Expectation::PerGroup(groups) => {
            let mut verdicts: Vec<Verdict> = groups
                .iter()
                .flat_map(|(_, verdicts)| verdicts)
                .copied()
                .collect();
            if groups.iter().any(|(_, verdicts)| !verdicts.contains(&Ac)) {
                verdicts.retain(|verdict| *verdict != Ac);
            }
            // A group of which nothing is declared may fail in any way.
            let is_open = |group: &crate::problem::Group| {
                !group.is_samples() && expected.of_group(&group.name).is_none()
            };
            if export.problem.groups.iter().any(is_open) {
                verdicts.extend([Wa, Tle, Re]);
            }
            verdicts
        }
    }
}

fn kattis_names(verdicts: &[Verdict]) -> Vec<&'static str> {
    let classes: [(_, &[Verdict]); 4] = [
        ("AC", &[Ac]),
        ("WA", &[Wa]),
        ("TLE", &[Tle]),
        ("RTE", &[Re, Mle, Ole]),
    ];
    classes
        .into_iter()
        .filter(|(_, own)| own.iter().any(|verdict| verdicts.contains(verdict)))
        .map(|(name, _)| name)
        .collect()
}

fn class_of(verdicts: &[Verdict]) -> Option<&'static str> {
    Some(match kattis_names(verdicts)[..] {
        _ if verdicts.contains(&Ce) => return None,
        [] => return None,
        ["AC"] => ACCEPTED,
        ["WA"] => "wrong_answer",
        ["TLE"] => "time_limit_exceeded",
        ["RTE"] => "run_time_error",
        ["AC", ..] => "mixed",
        _ => "rejected",
    })
}

fn class(export: &Export<'_>, expected: &Expectation) -> Option<&'static str> {
    class_of(&overall(export, expected))
}

/// The legacy folders must tell one verdict, and whether any points are won. Where the declaration does not, a run does.
fn legacy_class(export: &Export<'_>, solution: &Solution) -> Result<Option<&'static str>, Failure> {
    let Export {
        context, problem, ..
    } = *export;
    let declared = class(export, &solution.expected);
    let is_plain = !matches!(declared, Some("mixed" | "rejected"));
    if matches!(declared, None | Some(ACCEPTED)) || export.pass_fail && is_plain {
        return Ok(declared);
    }
    let wins_a_group = |group: &crate::problem::Group| {
        !group.points.is_zero()
            && group.needs.is_empty()
            && solution.expected.of_group(&group.name) == Some(&[Ac])
    };
    if !export.pass_fail && declared != Some("mixed") && problem.groups.iter().any(wins_a_group) {
        return Ok(Some("partially_accepted"));
    }
    let submission = Submission::of_setter(context, problem, &solution.path)?;
    let result = Grader::new(context, problem, export.tests).grade(&submission, Options::default());
    Ok(match result.score {
        Some(score) if !export.pass_fail && result.verdict != Ac && !score.is_zero() => {
            Some("partially_accepted")
        }
        _ => class_of(&[result.verdict]),
    })
}

/// What `submissions.yaml` can say beyond the folder.
fn rule(
    export: &Export<'_>,
    expected: &Expectation,
    class: &str,
    folders: &[String],
) -> Option<Value> {
    let demand = |verdicts: &[Verdict]| {
        let mut demand = json!({"permitted": kattis_names(&[&[Ac], verdicts].concat())});
        if !verdicts.contains(&Ac) {
            demand["required"] = json!(kattis_names(verdicts));
        }
        demand
    };
    match expected {
        Expectation::PerGroup(_) if !export.pass_fail => {
            let groups = export.problem.groups.iter().zip(folders);
            Some(
                groups
                    .filter_map(|(group, folder)| {
                        Some((folder.clone(), demand(expected.of_group(&group.name)?)))
                    })
                    .collect(),
            )
        }
        _ => ["mixed", "rejected"]
            .contains(&class)
            .then(|| demand(&overall(export, expected))),
    }
}
