//! Pass-fail problems, and scoring by `max_score`, `score_aggregation` and `require_pass`.

use super::data::{DataFolder, DataItem, SECRET};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::read::subtask::{self, Subtask, SubtaskTest};
use crate::problem::{Part, Problem, SAMPLES, Scoring, Total};

pub(super) fn samples(data: &DataFolder) -> Subtask {
    Subtask::new(
        SAMPLES,
        Scoring::Sum,
        Score::zero(),
        tests_in(data, SAMPLES),
    )
}

/// The secret tests as one subtask that is won whole.
pub(super) fn whole_secret(data: &DataFolder, points: Score) -> Subtask {
    Subtask::new(SECRET, Scoring::All, points, tests_in(data, SECRET))
}

fn tests_in(data: &DataFolder, name: &str) -> Vec<SubtaskTest> {
    data.subfolder(name)
        .map(DataFolder::tests)
        .unwrap_or_default()
}

/// A submission gets all 100 points or none, and must pass the samples too.
pub(super) fn pass_fail(data: &DataFolder) -> Vec<Subtask> {
    let mut secret = whole_secret(data, Score::whole(100));
    secret.needs.push(SAMPLES.to_owned());
    vec![samples(data), secret]
}

pub(super) fn install(data: &DataFolder, problem: &mut Problem) -> Result<(), Diagnostic> {
    let mut subtasks = vec![samples(data)];
    let Some(secret) = data.subfolder(SECRET) else {
        return subtask::install(problem, subtasks);
    };
    let whole = subtask_of(secret, Scoring::Sum, Some(Score::whole(100)))?;
    let has_groups = secret
        .subfolders()
        .any(|folder| folder.own_settings.is_some());
    if !has_groups || whole.scoring == Scoring::All {
        subtasks.push(whole);
        return subtask::install(problem, subtasks);
    }
    if secret.items.iter().any(DataItem::is_test) {
        return Err(Diagnostic::new("data/secret holds both groups and tests")
            .help("move the tests into a group"));
    }
    for group in secret.subfolders() {
        let mut subtask = subtask_of(group, Scoring::All, None)?;
        subtask.needs.extend_from_slice(&whole.needs);
        subtasks.push(subtask);
    }
    if whole.scoring == Scoring::Sum {
        return subtask::install(problem, subtasks);
    }
    let groups = (1..subtasks.len()).map(Part::Group).collect();
    subtask::install_with_total(problem, subtasks, Total::new(Scoring::Min, groups))
}

fn subtask_of(
    folder: &DataFolder,
    default_scoring: Scoring,
    default_points: Option<Score>,
) -> Result<Subtask, Diagnostic> {
    let scoring = match folder.setting("score_aggregation") {
        Some(node) => node.parsed(parse_aggregation)?,
        None => default_scoring,
    };
    let points = match folder.setting("max_score") {
        Some(node) if node.text()? == "unbounded" => None,
        Some(node) => Some(node.parsed(str::parse)?),
        None => default_points,
    };
    let Some(points) = points else {
        return Err(
            Diagnostic::new(format!("data/{} has no highest score", folder.name))
                .help("set `max_score` in its test_group.yaml"),
        );
    };
    let mut tests = folder.tests();
    let share = &points / tests.len();
    for test in &mut tests {
        test.points = share.clone();
    }
    let mut subtask = Subtask::new(folder.group_name(), scoring, points, tests);
    if let Some(required) = folder.setting("require_pass") {
        for path in required.items() {
            let name = path.text()?.trim().trim_start_matches("secret/");
            subtask.needs.push(name.to_owned());
        }
    }
    Ok(subtask)
}

fn parse_aggregation(word: &str) -> Result<Scoring, String> {
    match word {
        "pass-fail" => Ok(Scoring::All),
        "sum" => Ok(Scoring::Sum),
        "min" => Ok(Scoring::Min),
        _ => Err(format!(
            "`{word}` is not an aggregation; use pass-fail, sum or min"
        )),
    }
}
