//! Hydro's subtasks and cases, and the scores that they get when they state none.

use std::collections::BTreeMap;
use std::path::Path;

use super::settings::{Settings, find_file};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::read::pairing;
use crate::package::read::subtask::{Subtask, SubtaskTest};
use crate::package::{checkers, folder};
use crate::problem::{Limits, Problem, SAMPLES, Scoring};
use crate::yaml::Node;

/// A subtask whose unset scores are not yet filled in.
struct SubtaskDraft {
    id: i64,
    subtask: Subtask,
    score: Option<Score>,
}

impl SubtaskDraft {
    fn new(id: i64, scoring: Scoring, tests: Vec<SubtaskTest>) -> Self {
        Self {
            id,
            subtask: Subtask::new(&subtask_name(id), scoring, Score::zero(), tests),
            score: None,
        }
    }
}

fn subtask_name(id: i64) -> String {
    format!("subtask{id}")
}

pub(super) fn read(
    config: Settings<'_>,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Diagnostic> {
    let mut drafts = Vec::new();
    if config.items("cases").is_empty() {
        for (index, node) in config.items("subtasks").iter().enumerate() {
            drafts.push(read_subtask(node, index, problem)?);
        }
    } else {
        let tests = read_cases(config, problem.limits, &problem.dir)?;
        drafts.push(SubtaskDraft::new(1, Scoring::Sum, tests));
    }
    if drafts.iter().all(|draft| draft.subtask.tests.is_empty()) {
        drafts = from_file_names(config, drafts, problem)?;
    }
    drafts.sort_by_key(|draft| draft.id);
    let stated = drafts.iter().map(|draft| draft.score.clone()).collect();
    let scores = fill_unset(&Score::whole(100), stated);
    let mut subtasks = Vec::new();
    for (draft, points) in drafts.into_iter().zip(scores) {
        let mut subtask = draft.subtask;
        if subtask.scoring == Scoring::Sum {
            share_among_tests(&mut subtask, &points);
        } else {
            subtask.points = joint_points(&subtask, points, problem)?;
        }
        if subtask.scoring != Scoring::Max && subtask.needs.contains(&subtask.name) {
            make_all_or_nothing(&mut subtask);
        }
        subtasks.push(subtask);
    }
    bypass_cancelled(&mut subtasks, &mut problem.warnings);
    warn_about_needed_max(&subtasks, &mut problem.warnings);
    rename_samples(&mut subtasks);
    Ok(subtasks)
}

/// A subtask that depends on itself earns nothing if any of its cases fails.
fn make_all_or_nothing(subtask: &mut Subtask) {
    subtask.needs.retain(|needed| *needed != subtask.name);
    // Hydro never runs a `min` subtask that is worth nothing, which the next step must still see.
    if subtask.scoring == Scoring::Sum || !subtask.points.is_zero() {
        subtask.points = subtask.worth();
        subtask.scoring = Scoring::All;
    }
}

/// Hydro cancels every case of a `min` or `max` subtask that is worth nothing, so it fails only if
/// one that it needs does.
fn bypass_cancelled(subtasks: &mut [Subtask], warnings: &mut Vec<String>) {
    for index in 0..subtasks.len() {
        let Subtask {
            name,
            scoring,
            points,
            needs,
            ..
        } = &subtasks[index];
        if !matches!(scoring, Scoring::Min | Scoring::Max) || !points.is_zero() {
            continue;
        }
        let name = name.clone();
        let inherited = needs.clone();
        for subtask in subtasks.iter_mut() {
            if !subtask.needs.contains(&name) {
                continue;
            }
            subtask
                .needs
                .retain(|needed| *needed != name && !inherited.contains(needed));
            subtask.needs.extend_from_slice(&inherited);
            warnings.push(format!(
                "{} does not need {name}, because Hydro never runs a `min` or `max` subtask that \
                 is worth 0; give {name} the type `sum` if it must pass",
                subtask.name
            ));
        }
    }
}

fn warn_about_needed_max(subtasks: &[Subtask], warnings: &mut Vec<String>) {
    for Subtask { name, scoring, .. } in subtasks {
        let is_needed = subtasks.iter().any(|other| other.needs.contains(name));
        if is_needed && *scoring == Scoring::Max {
            warnings.push(format!(
                "{name} passes only if all its cases do; \
                 Hydro may skip those that follow a case with the full score"
            ));
        }
    }
}

fn stated_score(test: &SubtaskTest) -> Option<Score> {
    if test.points.is_zero() {
        None
    } else {
        Some(test.points.clone())
    }
}

fn share_among_tests(subtask: &mut Subtask, points: &Score) {
    let stated = subtask.tests.iter().map(stated_score).collect();
    for (test, share) in subtask.tests.iter_mut().zip(fill_unset(points, stated)) {
        test.points = share;
    }
}

/// The worth of a `min` or `max` subtask, in which a case's own score replaces the subtask's.
fn joint_points(
    subtask: &Subtask,
    points: Score,
    problem: &mut Problem,
) -> Result<Score, Diagnostic> {
    let mut worths = Vec::new();
    for test in &subtask.tests {
        worths.push(stated_score(test).unwrap_or_else(|| points.clone()));
    }
    let lowest = worths.iter().min();
    let are_equal = lowest == worths.iter().max();
    if !are_equal && (subtask.scoring == Scoring::Max || checkers::declares_partial_scores(problem))
    {
        let name = &subtask.name;
        let message = format!("the cases of {name} are scored together but have different scores");
        return Err(Diagnostic::new(message)
            .within(problem.dir.display())
            .help("give only the subtask a score"));
    }
    let lowest = lowest.cloned().unwrap_or_default();
    if !are_equal || (subtask.scoring == Scoring::Min && lowest > points) {
        checkers::forbid_partial_scores(problem);
    }
    Ok(if subtask.scoring == Scoring::Min {
        lowest.min(points)
    } else {
        lowest
    })
}

/// The first subtask holds the samples if it is worth nothing and its file names say so.
fn rename_samples(subtasks: &mut [Subtask]) {
    let Some(first) = subtasks.first_mut() else {
        return;
    };
    let are_named_samples = first
        .tests
        .iter()
        .all(|test| test.stored.name.to_lowercase().contains(SAMPLES));
    if !first.worth().is_zero() || !are_named_samples {
        return;
    }
    let old_name = std::mem::replace(&mut first.name, SAMPLES.to_owned());
    for needed in subtasks.iter_mut().flat_map(|subtask| &mut subtask.needs) {
        if *needed == old_name {
            *needed = SAMPLES.to_owned();
        }
    }
}

fn read_subtask(node: &Node, index: usize, problem: &Problem) -> Result<SubtaskDraft, Diagnostic> {
    // This refuses anything but a map.
    node.entries()?;
    let settings = Settings(Some(node));
    let id = match settings.get("id") {
        Some(id) => id.number()?,
        None => index as i64 + 1,
    };
    let tests = read_cases(settings, settings.limits(problem.limits)?, &problem.dir)?;
    let mut draft = SubtaskDraft::new(id, Scoring::Min, tests);
    for needed in settings.items("if") {
        draft.subtask.needs.push(subtask_name(needed.number()?));
    }
    if let Some(kind) = settings.get("type") {
        draft.subtask.scoring = kind.parsed(parse_scoring)?;
    }
    draft.score = settings.score()?;
    Ok(draft)
}

fn parse_scoring(kind: &str) -> Result<Scoring, String> {
    match kind.to_lowercase().as_str() {
        "min" => Ok(Scoring::Min),
        "max" => Ok(Scoring::Max),
        "sum" => Ok(Scoring::Sum),
        _ => Err(format!(
            "`{kind}` is not a type of subtask; use min, max or sum"
        )),
    }
}

fn read_cases(
    owner: Settings<'_>,
    limits: Limits,
    dir: &Path,
) -> Result<Vec<SubtaskTest>, Diagnostic> {
    let nodes = owner.items("cases");
    nodes
        .iter()
        .map(|node| read_case(node, limits, dir))
        .collect()
}

fn read_case(node: &Node, limits: Limits, dir: &Path) -> Result<SubtaskTest, Diagnostic> {
    let settings = Settings(Some(node));
    let Some(input) = file_name(settings, "input") else {
        return Err(node
            .error("the case has no input")
            .help("name a file, even an empty one"));
    };
    let answer = file_name(settings, "output")
        .map(|name| find_file(name, dir))
        .transpose()?;
    let mut test = SubtaskTest::new(find_file(input, dir)?, answer, settings.limits(limits)?);
    test.points = settings.score()?.unwrap_or_default();
    Ok(test)
}

/// Hydro writes `/dev/null` for a file that a case does not have.
fn file_name<'a>(settings: Settings<'a>, key: &str) -> Option<&'a Node> {
    settings
        .get(key)
        .filter(|name| !name.text().is_ok_and(|name| name == "/dev/null"))
}

/// With no cases listed, `a2-1.in` belongs to subtask 2, which is won whole, and `a7.in` earns its
/// own part.
fn from_file_names(
    config: Settings<'_>,
    listed: Vec<SubtaskDraft>,
    problem: &mut Problem,
) -> Result<Vec<SubtaskDraft>, Diagnostic> {
    let mut limits_by_id = BTreeMap::new();
    let mut drafts = BTreeMap::new();
    for (draft, node) in listed.into_iter().zip(config.items("subtasks")) {
        limits_by_id.insert(draft.id, Settings(Some(node)).limits(problem.limits)?);
        drafts.insert(draft.id, draft);
    }
    for (input, answer) in pairing::inputs_with_answers(&problem.dir)? {
        let (id, scoring) = match subtask_id_in(&folder::stem(&input)) {
            Some(id) => (id, Scoring::Min),
            None => (1, Scoring::Sum),
        };
        let limits = limits_by_id.get(&id).copied().unwrap_or(problem.limits);
        let draft = drafts
            .entry(id)
            .or_insert_with(|| SubtaskDraft::new(id, scoring, Vec::new()));
        draft
            .subtask
            .tests
            .push(SubtaskTest::new(input, Some(answer), limits));
    }
    Ok(drafts.into_values().collect())
}

/// The 2 in `a2-1` or `a2_1`.
fn subtask_id_in(stem: &str) -> Option<i64> {
    let front = without_final_digits(stem).strip_suffix(['-', '_'])?;
    let digits = &front[without_final_digits(front).len()..];
    digits.parse().ok()
}

fn without_final_digits(text: &str) -> &str {
    text.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// Shares what is left of `total` among the unset scores, in whole points. If it does not divide
/// evenly, the last ones get one point more.
fn fill_unset(total: &Score, scores: Vec<Option<Score>>) -> Vec<Score> {
    let stated: Score = scores.iter().flatten().sum();
    let stated = stated.min(total.clone());
    let mut points_left = Score(&total.0 - stated.0).rounded(0) as usize;
    let mut unset_left = scores.iter().filter(|score| score.is_none()).count();
    let mut filled = Vec::new();
    for score in scores {
        if let Some(score) = score {
            filled.push(score);
            continue;
        }
        let share = points_left / unset_left;
        filled.push(Score::whole(share));
        points_left -= share;
        unset_left -= 1;
    }
    filled
}
