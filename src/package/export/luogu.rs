//! Luogu's test data: a flat folder of numbered tests, with `config.yml`.

use serde_json::{Map, Value, json};

use super::adapter::{self, Convention, Role};
use super::exporter::{Exporter, USE_KATTIS};
use super::groups::{self, ExportedGroup};
use super::programs::{self, Call};
use super::{scores, standard};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::score::Score;
use crate::base::units::{self, KIB, MIB};
use crate::checker::{Comparison, Protocol};
use crate::fs::tree::Compression;
use crate::package::read::luogu::{CHECKER, CONFIG, LIBRARY, scoring_comment};
use crate::package::{folder, names, standalone};
use crate::problem::{CheckerProgram, Compare, Limits, Scores, Scoring};
use crate::program::Source;
use crate::testdata::Test;
use crate::yaml;

/// The most test data that Luogu takes, unpacked.
const LARGEST_DATA: u64 = 100 * MIB;
const LARGEST_ZIP: u64 = 50 * MIB;

pub(super) fn write(export: &mut Exporter<'_>, is_zip: bool) -> Result<(), Failure> {
    let data_size = add_files(export)?;
    let Some(excess) = excess(export, data_size)? else {
        return Ok(());
    };
    // Luogu's administrators can upload more, so a folder for them is still written.
    if is_zip {
        let help = "use fewer or smaller tests, or export to a folder and ask Luogu to upload it";
        return Err(export.refusal(&excess, help).into());
    }
    export.warn(format!("only Luogu's administrators can upload {excess}"));
    Ok(())
}

/// Says which of Luogu's limits on size the package exceeds.
fn excess(export: &Exporter<'_>, data_size: u64) -> Result<Option<String>, Failure> {
    let describe = |what: &str, size: u64, limit: u64| {
        format!(
            "{what} of {}; Luogu takes at most {}",
            units::show_rounded_size(size),
            units::show_size(limit)
        )
    };
    if data_size > LARGEST_DATA {
        return Ok(Some(describe("tests", data_size, LARGEST_DATA)));
    }
    // The programs and the zip's own records take far less than the other half.
    if data_size < LARGEST_ZIP / 2 {
        return Ok(None);
    }
    let zip_size = zip_size(export).doing(|| "measure the zip")?;
    if zip_size > LARGEST_ZIP {
        return Ok(Some(describe("a zip", zip_size, LARGEST_ZIP)));
    }
    Ok(None)
}

fn zip_size(export: &Exporter<'_>) -> std::io::Result<u64> {
    let zip = tempfile::tempfile()?;
    export.tree.write_zip_to(&zip, Compression::Usual)?;
    Ok(zip.metadata()?.len())
}

/// Returns the size of the tests.
fn add_files(export: &mut Exporter<'_>) -> Result<u64, Diagnostic> {
    let task = &export.problem.task;
    if task.is_output_only() || task.passes() > 1 {
        return Err(export.refusal("an output-only or multi-pass task", USE_KATTIS));
    }
    export.refuse_named_files()?;
    add_library(export)?;
    add_checker_or_interactor(export)?;
    let mut groups = groups::scored(export);
    groups::inline_needs(export, &mut groups)?;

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
    export.warn_about_left_out()?;
    let tests = groups.iter().flat_map(|group| &group.tests);
    Ok(tests.map(|test| size_of_test(test)).sum())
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
        [library] if adapter::is_cpp(&folder::name(library)) => {
            let source = Source::submission(library)?;
            // It cannot be linked without a submission.
            standard::check(export, &problem.relative(library), &source, &["-c"])?;
            export.tree.copy(LIBRARY, library);
        }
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
    let name = export.problem.relative(&checker.program);
    let own = export.context.setter_source(&checker.program)?;
    // Luogu has its own testlib.h.
    let mut own_files = own.files.keys().filter(|file| *file != "testlib.h");
    if own_files.nth(1).is_some() || !adapter::is_cpp(&own.main) {
        return Err(export.refusal(
            &name,
            "make it one C++ file, since Luogu compiles nothing else",
        ));
    }
    let keeps_scores = keeps_partial_scores(export)?;
    let call = Call {
        role,
        caller: Convention::Testlib,
        keeps_scores,
        always_wraps: false,
    };
    let mut exported = programs::checker(export, &[checker], call)?;
    standard::check(export, &name, &exported.source, &[])?;
    if checker.scores == Scores::Usual && !exported.is_wrapped {
        export.warn("Luogu reads a `quitp` value only as a fraction from 0 to 1");
    }
    let code = exported.source.files.remove(&exported.source.main);
    export.tree.add(CHECKER, code.unwrap_or_default());
    Ok(())
}

/// Luogu's nearest thing to `all` and to `needs` is the lowest score, which a partial one scales.
fn keeps_partial_scores(export: &mut Exporter<'_>) -> Result<bool, Diagnostic> {
    let mut obstacle = None;
    for group in &export.problem.groups {
        if group.points.is_zero() {
            continue;
        }
        if group.scoring == Scoring::All {
            obstacle = Some("together with a group scored `all`");
        } else if !group.needs.is_empty() {
            obstacle = Some("together with `needs`");
        }
    }
    let help = "score every group `sum`, `min` or `max` with no `needs`, or add --pass-fail";
    scores::keeps_partial_scores(export, obstacle, help)
}

fn ask_for_tags(export: &mut Exporter<'_>, tags: &str) {
    export.warn(format!("on Luogu's page for the problem, add the {tags}"));
}
