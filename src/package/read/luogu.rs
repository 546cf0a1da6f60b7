//! Luogu's test data: a flat folder, with `config.yml` and `checker.cpp` where needed.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use super::pairing;
use super::subtask::{self, Case, Subtask};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::units::{KIB, MIB};
use crate::checker::Protocol;
use crate::package::{folder, judges, standalone};
use crate::problem::Task;
use crate::problem::{CheckerProgram, Problem, SAMPLES, Scoring};
use crate::yaml::Node;

pub(crate) const CONFIG: &str = "config.yml";
pub(crate) const CHECKER: &str = "checker.cpp";
/// Compiled in with each submission. Beside it, the checker is an interactor.
pub(crate) const LIBRARY: &str = "interactive_lib.cpp";

/// Luogu keys its settings by file name, where Hydro has words.
pub(crate) fn is_config(config: &Node) -> bool {
    let is_file = |key: &Node| {
        key.text()
            .is_ok_and(|key| folder::has_ending(Path::new(key), &["in", "out", "ans"]))
    };
    config
        .entries()
        .is_ok_and(|entries| entries.iter().any(|(key, _)| is_file(key)))
}

/// Whether `dir` is flat test data with a program under one of Luogu's names.
pub(crate) fn has_programs(dir: &Path) -> bool {
    let is_flat = || folder::list(dir).is_ok_and(|paths| !paths.iter().any(|path| path.is_dir()));
    [CHECKER, LIBRARY]
        .iter()
        .any(|name| dir.join(name).is_file())
        && is_flat()
}

/// How a subtask is scored is set on Luogu's site, so an export notes it in a comment, which is read back.
pub(crate) fn note(id: usize, name: &str, scoring: Scoring) -> String {
    format!("# Subtask {id}: {} ({name})\n", scoring.name())
}

fn read_note(line: &str) -> Option<(u32, (String, Scoring))> {
    let (id, rest) = line.trim().strip_prefix("# Subtask ")?.split_once(": ")?;
    let (scoring, name) = rest.strip_suffix(')')?.split_once(" (")?;
    let scoring = [Scoring::Min, Scoring::Max, Scoring::Sum]
        .into_iter()
        .find(|known| known.name() == scoring)?;
    Some((id.parse().ok()?, (name.to_owned(), scoring)))
}

pub(crate) fn load(mut problem: Problem, config: Option<&Node>) -> Result<Problem, Diagnostic> {
    read_programs(&mut problem)?;
    let mut settings: HashMap<String, (&Node, &Node)> = HashMap::new();
    for (key, value) in config.map(Node::entries).transpose()?.unwrap_or_default() {
        settings.insert(key.text()?.trim().to_lowercase(), (key, value));
    }
    let pairs = pairing::flat(&problem.dir.clone(), &mut problem.warnings)?;
    let mut by_subtask: BTreeMap<u32, Vec<Case>> = BTreeMap::new();
    let (count, mut unscored) = (pairs.len(), 0);
    for (input, answer) in pairs {
        let own = [&input, &answer].map(|path| settings.remove(&folder::name(path).to_lowercase()));
        let mut case = Case::new(input, Some(answer), problem.limits);
        let (mut id, mut score) = (0, None);
        for (_, node) in own.into_iter().flatten() {
            let fields = node.fields(&[
                "timeLimit",
                "memoryLimit",
                "score",
                "subtaskId",
                "isPretest",
            ])?;
            let amount = |key| {
                Ok::<_, Diagnostic>(
                    fields
                        .optional(key, Node::number::<NonZeroU32>)?
                        .map(|n| u64::from(n.get())),
                )
            };
            let limits = &mut case.rules.limits;
            limits.time = amount("timeLimit")?.map_or(limits.time, Duration::from_millis);
            limits.memory = amount("memoryLimit")?.map_or(limits.memory, |size| size * KIB);
            id = fields.optional("subtaskId", Node::number)?.unwrap_or(id);
            score = fields
                .optional("score", |node| node.parsed(str::parse))?
                .or(score);
        }
        unscored += usize::from(score.is_none());
        case.points = score.unwrap_or_else(|| &Score::whole(100) / count);
        by_subtask.entry(id).or_default().push(case);
    }
    if let Some((name, (key, _))) = settings.iter().min_by_key(|(name, _)| *name) {
        return Err(key
            .error(format!("`{name}` is not a file of any test"))
            .help("add the test, or remove this entry"));
    }
    if unscored > 0 && unscored < count {
        problem.warnings.push(format!(
            "{unscored} of {count} tests have no score in {CONFIG}; each gets 100/{count}"
        ));
    }
    let subtasks = subtasks(by_subtask, &mut problem)?;
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

fn read_programs(problem: &mut Problem) -> Result<(), Diagnostic> {
    let checker = folder::find(&problem.dir, CHECKER).ok();
    let checker = checker.map(|program| CheckerProgram {
        program,
        protocol: Protocol::Testlib,
        args: Vec::new(),
    });
    match folder::find(&problem.dir, LIBRARY) {
        Ok(library) => {
            if let Some(interactor) = checker {
                problem.task = Task::interactive(interactor);
            }
            if !text::read_bytes(&library, 16 * MIB)?
                .trim_ascii()
                .is_empty()
            {
                problem.extra.push(library);
            }
        }
        Err(_) => problem.compare = checker.map_or(problem.compare.clone(), standalone::recognise),
    }
    Ok(())
}

fn subtasks(
    by_subtask: BTreeMap<u32, Vec<Case>>,
    problem: &mut Problem,
) -> Result<Vec<Subtask>, Diagnostic> {
    let written = folder::find(&problem.dir, CONFIG)
        .ok()
        .map(|path| text::read(&path, 64 * MIB))
        .transpose()?;
    let mut notes: HashMap<_, _> = written
        .unwrap_or_default()
        .lines()
        .filter_map(read_note)
        .collect();
    // Setters who score a subtask by its worst test give each of its tests the whole score.
    let is_even = |cases: &Vec<Case>| cases.iter().all(|case| case.points == cases[0].points);
    let total: Score = by_subtask.values().flatten().map(|case| &case.points).sum();
    let total_of_firsts: Score = by_subtask.values().map(|cases| &cases[0].points).sum();
    let by_worst = total != total_of_firsts
        && total_of_firsts == Score::whole(100)
        && by_subtask.values().all(is_even);
    let assumed = if by_worst { Scoring::Min } else { Scoring::Sum };
    if notes.is_empty() && (by_worst || by_subtask.len() > 1) {
        let how = if by_worst {
            "its worst test, since that totals 100"
        } else {
            "the sum of its tests"
        };
        problem.warnings.push(format!(
            "Luogu keeps how subtasks are scored on its site; each is scored by {how}"
        ));
    }
    let mut subtasks = Vec::new();
    for (id, cases) in by_subtask {
        let (name, scoring) = notes
            .remove(&id)
            .unwrap_or((format!("subtask{id}"), assumed));
        if scoring != Scoring::Sum
            && !is_even(&cases)
            && (scoring == Scoring::Max || judges::may_give_parts(problem))
        {
            let mixed =
                format!("the tests of subtask {id} are scored together but differ in score");
            return Err(Diagnostic::new(mixed)
                .within(problem.dir.display())
                .help("give each the subtask's whole score"));
        }
        let points = cases
            .iter()
            .map(|case| &case.points)
            .min()
            .cloned()
            .unwrap_or_default();
        let is_false_sample = name == SAMPLES && !(subtasks.is_empty() && points.is_zero());
        subtasks.push(Subtask::new(
            &if is_false_sample {
                format!("subtask{id}")
            } else {
                name
            },
            scoring,
            points,
            cases,
        ));
    }
    Ok(subtasks)
}
