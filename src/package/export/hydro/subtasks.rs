//! The groups as Hydro's subtasks.

use std::time::Duration;

use serde_json::{Value, json};

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units::{self, KIB, MIB};
use crate::checker::Protocol;
use crate::package::export::exporter::Exporter;
use crate::package::export::groups::{self, ExportedGroup};
use crate::package::names;
use crate::problem::{CheckerProgram, Limits, Scoring};
use crate::testdata::Test;

/// What Hydro's judge allows by default.
const MOST_TESTS: usize = 100;
const MOST_TOTAL_TIME: Duration = Duration::from_secs(60);
const MOST_MEMORY: u64 = 512 * MIB;
const MOST_OUTPUT: u64 = 32 * MIB;

struct Subtask<'a> {
    group: ExportedGroup<'a>,
    /// The names of the tests' files, without their extensions.
    stems: Vec<String>,
    /// What each test can earn.
    worths: Vec<Score>,
}

/// Adds the tests, and returns the value of `subtasks`.
pub(super) fn add(export: &mut Exporter<'_>, may_give_scores: bool) -> Result<Value, Diagnostic> {
    let mut subtasks = subtasks(export);
    let total: Score = subtasks.iter().map(|own| &own.group.points).sum();
    // Hydro takes a score of 0 as unset, and gives that subtask what is left of 100.
    if total < Score::whole(100) && subtasks.iter().any(|own| own.group.points.is_zero()) {
        return Err(export.refusal(
            "samples or groups worth 0, or a needed `max` group, when the total is below 100",
            "make the points total 100",
        ));
    }
    if let Some(checker) = lemon_checker(export) {
        round_for_lemon_checker(export, &mut subtasks);
        check_worthless_tests(export, checker, &subtasks)?;
    }
    warn_about_default_limits(export, &subtasks);
    let mut written = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        written.push(settings(export, subtask, index + 1, may_give_scores));
    }
    Ok(written.into())
}

/// Hydro stops a `max` subtask at its first full score, so a later failure would go unnoticed. A
/// group that needs one therefore needs a second subtask, which has the same tests and no points.
fn subtasks<'a>(export: &mut Exporter<'a>) -> Vec<Subtask<'a>> {
    let groups = groups::scored(export);
    let needed: Vec<usize> = groups
        .iter()
        .flat_map(|group| group.needs.clone())
        .collect();
    let mut subtasks = Vec::new();
    let mut index_to_need = Vec::new();
    for (index, mut group) in groups.into_iter().enumerate() {
        for need in &mut group.needs {
            *need = index_to_need[*need];
        }
        let stems = add_tests(export, index, &group);
        if group.scoring == Scoring::Max && !group.points.is_zero() && needed.contains(&index) {
            subtasks.push(Subtask::new(group.clone(), stems.clone()));
            group.points = Score::zero();
        }
        index_to_need.push(subtasks.len());
        subtasks.push(Subtask::new(group, stems));
    }
    subtasks
}

impl<'a> Subtask<'a> {
    fn new(mut group: ExportedGroup<'a>, stems: Vec<String>) -> Self {
        // Hydro cancels every case of a `min` or `max` subtask that is worth nothing.
        if group.points.is_zero() {
            group.scoring = Scoring::Sum;
        }
        let worths = vec![group.test_worth(); stems.len()];
        Self {
            group,
            stems,
            worths,
        }
    }
}

fn add_tests(export: &mut Exporter<'_>, index: usize, group: &ExportedGroup<'_>) -> Vec<String> {
    let number = names::padded_number(index, export.problem.groups.len());
    let mut stems = Vec::new();
    for (index, test) in group.tests.iter().enumerate() {
        let test_name = groups::test_name(test, index, group.tests.len());
        let stem = format!("{number}-{}-{test_name}", group.name);
        export.add_test(&stem, "out", test);
        stems.push(stem);
    }
    stems
}

fn lemon_checker<'a>(export: &Exporter<'a>) -> Option<&'a CheckerProgram> {
    let mut checkers = export.problem.checker_programs().into_iter();
    checkers.find(|checker| checker.protocol == Protocol::Lemon)
}

/// Hydro accepts a test only if the checker's score, rounded down, equals the test's worth.
fn round_for_lemon_checker(export: &mut Exporter<'_>, subtasks: &mut [Subtask<'_>]) {
    let totals = groups::whole_points(export, subtasks.iter().map(|own| &own.group.points));
    for (subtask, total) in subtasks.iter_mut().zip(totals) {
        subtask.group.points = Score::whole(total);
        let exact = vec![subtask.group.test_worth(); subtask.stems.len()];
        let whole = groups::whole_points(export, &exact);
        subtask.worths = whole.into_iter().map(Score::whole).collect();
    }
}

/// A Lemon checker gives 0 for a wrong output, which is the full score of a test worth 0.
fn check_worthless_tests(
    export: &mut Exporter<'_>,
    checker: &CheckerProgram,
    subtasks: &[Subtask<'_>],
) -> Result<(), Diagnostic> {
    for (index, subtask) in subtasks.iter().enumerate() {
        if checker.as_in.is_some() || !subtask.worths.iter().any(Score::is_zero) {
            continue;
        }
        let name = &subtask.group.name;
        if subtasks
            .iter()
            .any(|other| other.group.needs.contains(&index))
        {
            let what = format!(
                "needing `{name}` with a Lemon checker, which accepts any output on a test worth 0"
            );
            return Err(export.refusal(&what, "rewrite the checker for the testlib protocol"));
        }
        export.warn(format!(
            "with a Lemon checker, \
             Hydro accepts any output on the tests of `{name}` that are worth 0"
        ));
    }
    Ok(())
}

fn settings(
    export: &mut Exporter<'_>,
    subtask: &Subtask<'_>,
    id: usize,
    may_give_scores: bool,
) -> Value {
    let group = &subtask.group;
    let mut settings = json!({
        "id": id,
        "type": group.scoring_without_all().name(),
        "score": groups::decimal_points(export, &group.points),
    });
    let mut needs: Vec<usize> = group.needs.iter().map(|needed| needed + 1).collect();
    // A subtask that needs itself earns nothing unless all its cases are accepted.
    if group.scoring == Scoring::All && may_give_scores {
        needs.push(id);
    }
    if !needs.is_empty() {
        settings["if"] = needs.into();
    }
    let mut cases = Vec::new();
    for (index, test) in group.tests.iter().enumerate() {
        let stem = &subtask.stems[index];
        let mut case = json!({"input": format!("{stem}.in"), "output": format!("{stem}.out")});
        if group.scoring == Scoring::Sum && !group.points.is_zero() {
            case["score"] = groups::decimal_points(export, &subtask.worths[index]);
        }
        if let Some(limits) = export.problem.groups[test.group].limits {
            set_limits(&mut case, limits);
        }
        cases.push(case);
    }
    settings["cases"] = cases.into();
    settings
}

pub(super) fn set_limits(settings: &mut Value, limits: Limits) {
    let memory = if limits.memory.is_multiple_of(MIB) {
        format!("{}m", limits.memory / MIB)
    } else {
        format!("{}k", limits.memory.div_ceil(KIB))
    };
    settings["time"] = format!("{}ms", limits.time.as_micros().div_ceil(1000)).into();
    settings["memory"] = memory.into();
}

/// Each of these limits is a setting of the judge, which its administrator can raise.
fn warn_about_default_limits(export: &mut Exporter<'_>, subtasks: &[Subtask<'_>]) {
    let tests: Vec<&Test> = subtasks
        .iter()
        .flat_map(|own| own.group.tests.clone())
        .collect();
    let mut total_time = Duration::ZERO;
    let mut memory = 0;
    let mut answer_size = 0;
    for test in &tests {
        let limits = export.problem.limits_of(test.group);
        total_time += limits.time;
        memory = memory.max(limits.memory);
        if let Some(answer) = &test.answer
            && let Ok(file) = answer.metadata()
        {
            answer_size = answer_size.max(file.len());
        }
    }
    if tests.len() > MOST_TESTS {
        export.warn(format!(
            "there are {} tests; Hydro judges {MOST_TESTS} unless `testcases_max` is raised",
            tests.len()
        ));
    }
    if total_time > MOST_TOTAL_TIME {
        export.warn(format!(
            "the time limits add up to {}; Hydro refuses to judge above {} \
             unless `total_time_limit` is raised",
            units::show_time(total_time),
            units::show_time(MOST_TOTAL_TIME)
        ));
    }
    if memory > MOST_MEMORY {
        export.warn(format!(
            "the memory limit is {}; Hydro refuses to judge above {} unless `memoryMax` is raised",
            units::show_size(memory),
            units::show_size(MOST_MEMORY)
        ));
    }
    if answer_size > MOST_OUTPUT {
        export.warn(format!(
            "an answer has {}; Hydro allows {} of output unless `stdio_size` is raised",
            units::show_rounded_size(answer_size),
            units::show_size(MOST_OUTPUT)
        ));
    }
}
