//! Luogu's test data: a flat folder of numbered tests, with `config.yml`.

use serde_json::{Map, Value, json};

use super::adapter::{self, Role};
use super::exporter::{Exporter, USE_KATTIS};
use super::groups::{self, ExportedGroup};
use super::programs;
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{KIB, MIB};
use crate::checker::{Comparison, Protocol};
use crate::package::read::luogu::{CHECKER, CONFIG, LIBRARY, scoring_comment};
use crate::package::{folder, names, standalone};
use crate::problem::{CheckerProgram, Compare, Limits, Scoring};
use crate::testdata::Test;
use crate::yaml;

/// The most test data that Luogu takes, unpacked.
const LARGEST_DATA: u64 = 100 * MIB;

pub(super) fn write(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let task = &export.problem.task;
    if task.is_output_only() || task.passes() > 1 {
        return Err(export.refusal("an output-only or multi-pass task", USE_KATTIS));
    }
    export.refuse_named_files()?;
    add_library(export)?;
    add_checker_or_interactor(export)?;
    let mut groups = groups::scored(export);
    groups::inline_needs(export, &mut groups)?;
    groups::warn_if_all_becomes_min(export, &groups);
    let config = add_tests(export, &groups);
    let mut comments = String::new();
    let mut to_set_on_site = Vec::new();
    for (id, group) in groups.iter().enumerate() {
        let scoring = group.scoring_without_all();
        comments += &scoring_comment(id, &group.name, scoring);
        if scoring != Scoring::Sum {
            to_set_on_site.push(format!("{id} to {}", scoring.name()));
        }
    }
    export.tree.add(CONFIG, comments + &yaml::write(&config));
    if !to_set_on_site.is_empty() {
        export.warn(format!(
            "on Luogu's page for the problem, set the scoring of subtask {}",
            to_set_on_site.join(", ")
        ));
    }
    let tests = groups.iter().flat_map(|group| &group.tests);
    if tests.map(|test| size_of_test(test)).sum::<u64>() > LARGEST_DATA {
        export.warn("the tests are larger than 100 MiB, which is Luogu's limit");
    }
    export.warn_about_left_out()
}

/// Returns the settings of the tests.
fn add_tests(export: &mut Exporter<'_>, groups: &[ExportedGroup<'_>]) -> Value {
    let count = groups.iter().map(|group| group.tests.len()).sum();
    let totals = groups::whole_points(export, groups.iter().map(|group| &group.points));
    let mut config = Map::new();
    for (id, (group, total)) in groups.iter().zip(totals).enumerate() {
        let scores = test_scores(export, group, total);
        for (test, score) in group.tests.iter().zip(scores) {
            // Luogu allows only one run of digits in a name.
            let stem = names::padded_number(config.len(), count);
            export.add_test(&stem, "out", test);
            let limits = export.problem.limits_of(test.group);
            config.insert(format!("{stem}.in"), test_settings(limits, score, id));
        }
    }
    config.into()
}

/// Tests that are scored together each have the whole score.
fn test_scores(export: &mut Exporter<'_>, group: &ExportedGroup<'_>, total: usize) -> Vec<usize> {
    let count = group.tests.len();
    if group.scoring != Scoring::Sum {
        return vec![total; count];
    }
    let share = &Score::whole(total) / count.max(1);
    groups::whole_points(export, std::iter::repeat_n(&share, count))
}

fn test_settings(limits: Limits, score: usize, subtask_id: usize) -> Value {
    json!({
        "timeLimit": limits.time.as_micros().div_ceil(1000) as u64,
        "memoryLimit": limits.memory.div_ceil(KIB),
        "score": score,
        "subtaskId": subtask_id,
    })
}

fn size_of_test(test: &Test) -> u64 {
    let paths = test.answer.iter().chain([&test.input]);
    paths
        .flat_map(|path| path.metadata())
        .map(|file| file.len())
        .sum()
}

fn add_library(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    match &problem.extra[..] {
        // Even an empty library makes Luogu run the checker as an interactor.
        [] if problem.task.is_interactive() => export.tree.add(LIBRARY, ""),
        [] => {}
        [library] if adapter::is_cpp(&folder::name(library)) => export.tree.copy(LIBRARY, library),
        _ => return Err(export.refusal("these compiled-in files", "merge them into one C++ file")),
    }
    Ok(())
}

fn add_checker_or_interactor(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let has_library = !export.problem.extra.is_empty();
    let interactor = export.interactor()?;
    let compare = export.single_compare()?;
    if let Some(interactor) = interactor {
        add_program(export, interactor, Role::Interactor)?;
        ask_for_tags(export, "tags 交互题 and Special Judge");
        return Ok(());
    }
    match compare {
        Compare::Builtin(Comparison::Lines) => {
            if has_library {
                ask_for_tags(export, "tag 交互题");
            }
            return Ok(());
        }
        // Beside the library, Luogu would take the checker for an interactor.
        _ if has_library => {
            return Err(export.refusal("compiled-in files together with a checker", USE_KATTIS));
        }
        Compare::Builtin(comparison) => {
            let code = standalone::checker(comparison, Protocol::Testlib);
            export.tree.add(CHECKER, code);
        }
        Compare::Program(checker) => add_program(export, checker, Role::Checker)?,
    }
    ask_for_tags(export, "tag Special Judge");
    Ok(())
}

fn add_program(
    export: &mut Exporter<'_>,
    checker: &CheckerProgram,
    role: Role,
) -> Result<(), Diagnostic> {
    let mut source = programs::for_testlib(export, checker, role, false)?;
    // Luogu has its own.
    source.files.remove("testlib.h");
    if source.files.len() != 1 || !adapter::is_cpp(&source.main) || !checker.args.is_empty() {
        return Err(export.refusal(
            &export.problem.relative(&checker.program),
            "make it one C++ file that takes no arguments of its own",
        ));
    }
    for code in source.files.into_values() {
        export.tree.add(CHECKER, code);
    }
    Ok(())
}

fn ask_for_tags(export: &mut Exporter<'_>, tags: &str) {
    export.warn(format!("on Luogu's page for the problem, add the {tags}"));
}
