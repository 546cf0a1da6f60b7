//! Luogu's test data: a flat folder, with `config.yml` and `checker.cpp` where needed.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use super::pairing;
use super::subtask::{self, Subtask, SubtaskTest};
use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::units::{KIB, MIB};
use crate::checker::Protocol;
use crate::package::{checkers, folder, standalone};
use crate::problem::{Limits, Problem, SAMPLES, Scoring, Task};
use crate::yaml::{Fields, Node};

pub(crate) const CONFIG: &str = "config.yml";
pub(crate) const CHECKER: &str = "checker.cpp";
/// This is compiled in with each submission. If it exists, the checker is an interactor.
pub(crate) const LIBRARY: &str = "interactive_lib.cpp";
const TEST_KEYS: [&str; 5] = [
    "timeLimit",
    "memoryLimit",
    "score",
    "subtaskId",
    "isPretest",
];

/// The keys of Luogu's settings are file names, which those of Hydro's never are.
pub(crate) fn is_config(config: &Node) -> bool {
    let entries = config.entries().unwrap_or_default();
    let mut keys = entries.iter().filter_map(|(key, _)| key.text().ok());
    keys.any(|key| folder::has_extension(Path::new(key), &["in", "out", "ans"]))
}

/// Whether `dir` is flat test data with a program under one of Luogu's names.
pub(crate) fn has_programs(dir: &Path) -> bool {
    if !dir.join(CHECKER).is_file() && !dir.join(LIBRARY).is_file() {
        return false;
    }
    folder::list(dir).is_ok_and(|paths| !paths.iter().any(|path| path.is_dir()))
}

/// Luogu keeps a subtask's scoring on its site, so an export writes it in a comment, which
/// [`read_comment`] reads back.
pub(crate) fn scoring_comment(id: usize, name: &str, scoring: Scoring) -> String {
    format!("# Subtask {id}: {} ({name})\n", scoring.name())
}

struct ScoringComment {
    name: String,
    scoring: Scoring,
}

/// Returns the subtask's number too.
fn read_comment(line: &str) -> Option<(u32, ScoringComment)> {
    let (id, rest) = line.trim().strip_prefix("# Subtask ")?.split_once(": ")?;
    let (scoring, name) = rest.strip_suffix(')')?.split_once(" (")?;
    let scoring = [Scoring::Min, Scoring::Max, Scoring::Sum]
        .into_iter()
        .find(|known| known.name() == scoring)?;
    let name = name.to_owned();
    Some((id.parse().ok()?, ScoringComment { name, scoring }))
}

fn read_comments(dir: &Path) -> Result<HashMap<u32, ScoringComment>, Diagnostic> {
    let Ok(path) = folder::find(dir, CONFIG) else {
        return Ok(HashMap::new());
    };
    let config = text::read(&path, 64 * MIB)?;
    Ok(config.lines().filter_map(read_comment).collect())
}

pub(crate) fn load(mut problem: Problem, config: Option<&Node>) -> Result<Problem, Diagnostic> {
    read_programs(&mut problem)?;
    let by_subtask = read_tests(&mut problem, config)?;
    let subtasks = subtasks(by_subtask, &mut problem)?;
    subtask::install(&mut problem, subtasks)?;
    Ok(problem)
}

fn read_programs(problem: &mut Problem) -> Result<(), Diagnostic> {
    let checker = folder::find(&problem.dir, CHECKER)
        .ok()
        .map(|program| checkers::without_args(program, Protocol::Testlib));
    let Ok(library) = folder::find(&problem.dir, LIBRARY) else {
        if let Some(checker) = checker {
            problem.compare = standalone::recognise(checker);
        }
        return Ok(());
    };
    if let Some(interactor) = checker {
        problem.task = Task::interactive(interactor);
    }
    let code = text::read_bytes(&library, 16 * MIB)?;
    if !code.trim_ascii().is_empty() {
        problem.extra.push(library);
    }
    Ok(())
}

/// Each subtask's tests, by the subtask's number.
type TestsBySubtask = BTreeMap<u32, Vec<SubtaskTest>>;

fn read_tests(problem: &mut Problem, config: Option<&Node>) -> Result<TestsBySubtask, Diagnostic> {
    // The key and value for each file name. Those that no test has taken are mistakes.
    let mut unused: HashMap<String, (&Node, &Node)> = HashMap::new();
    if let Some(config) = config {
        for (key, value) in config.entries()? {
            unused.insert(key.text()?.trim().to_lowercase(), (key, value));
        }
    }
    let pairs = pairing::inputs_with_answers(&problem.dir)?;
    let count = pairs.len();
    let mut unscored = 0;
    let mut by_subtask = TestsBySubtask::new();
    for (input, answer) in pairs {
        let mut settings = TestSettings {
            limits: problem.limits,
            subtask: 0,
            score: None,
        };
        for path in [&input, &answer] {
            if let Some((_, node)) = unused.remove(&folder::name(path).to_lowercase()) {
                settings.update(node)?;
            }
        }
        let mut test = SubtaskTest::new(input, Some(answer), settings.limits);
        unscored += usize::from(settings.score.is_none());
        test.points = settings.score.unwrap_or_else(|| &Score::whole(100) / count);
        by_subtask.entry(settings.subtask).or_default().push(test);
    }
    if let Some((name, (key, _))) = unused.iter().min_by_key(|(name, _)| *name) {
        return Err(key
            .error(format!("`{name}` is not a file of any test"))
            .help("add the test, or remove this entry"));
    }
    if unscored > 0 && unscored < count {
        problem.warnings.push(format!(
            "{unscored} of {count} tests have no score in {CONFIG}; each gets 100/{count}"
        ));
    }
    Ok(by_subtask)
}

struct TestSettings {
    limits: Limits,
    subtask: u32,
    score: Option<Score>,
}

impl TestSettings {
    fn update(&mut self, node: &Node) -> Result<(), Diagnostic> {
        let fields = node.fields(&TEST_KEYS)?;
        if let Some(milliseconds) = positive_number(fields, "timeLimit")? {
            self.limits.time = Duration::from_millis(milliseconds);
        }
        if let Some(kibibytes) = positive_number(fields, "memoryLimit")? {
            self.limits.memory = kibibytes * KIB;
        }
        if let Some(id) = fields.get("subtaskId") {
            self.subtask = id.number()?;
        }
        if let Some(score) = fields.get("score") {
            self.score = Some(score.parsed(str::parse)?);
        }
        Ok(())
    }
}

fn positive_number(fields: Fields<'_>, key: &str) -> Result<Option<u64>, Diagnostic> {
    let number = fields.optional(key, Node::number::<NonZeroU32>)?;
    Ok(number.map(|number| number.get().into()))
}

fn subtasks(by_subtask: TestsBySubtask, problem: &mut Problem) -> Result<Vec<Subtask>, Diagnostic> {
    let mut comments = read_comments(&problem.dir)?;
    let by_worst_test = seems_scored_by_worst_test(&by_subtask);
    let assumed = if by_worst_test {
        Scoring::Min
    } else {
        Scoring::Sum
    };
    if comments.is_empty() && (by_worst_test || by_subtask.len() > 1) {
        let how = if by_worst_test {
            "its worst test, since that totals 100"
        } else {
            "the sum of its tests"
        };
        problem.warnings.push(format!(
            "Luogu keeps how subtasks are scored on its site; each is scored by {how}"
        ));
    }
    let mut subtasks = Vec::new();
    for (id, tests) in by_subtask {
        let default_name = format!("subtask{id}");
        let (name, scoring) = match comments.remove(&id) {
            Some(comment) => (comment.name, comment.scoring),
            None => (default_name.clone(), assumed),
        };
        if scoring == Scoring::Min && !have_equal_points(&tests) {
            checkers::forbid_partial_scores(problem);
        }
        if scoring == Scoring::Max && !have_equal_points(&tests) {
            let message =
                format!("the tests of subtask {id} are scored together but have different scores");
            return Err(Diagnostic::new(message)
                .within(problem.dir.display())
                .help("give each the subtask's whole score"));
        }
        let lowest = tests.iter().map(|test| &test.points).min();
        let points = lowest.cloned().unwrap_or_default();
        // Samples are public, so only a first subtask that is worth nothing may have their name.
        let can_be_samples = subtasks.is_empty() && points.is_zero();
        let name = if name == SAMPLES && !can_be_samples {
            default_name
        } else {
            name
        };
        subtasks.push(Subtask::new(&name, scoring, points, tests));
    }
    Ok(subtasks)
}

/// Setters who score a subtask by its worst test give each of its tests the whole score.
fn seems_scored_by_worst_test(by_subtask: &TestsBySubtask) -> bool {
    let total: Score = by_subtask.values().flatten().map(|test| &test.points).sum();
    let total_of_firsts: Score = by_subtask.values().map(|tests| &tests[0].points).sum();
    total != total_of_firsts
        && total_of_firsts == Score::whole(100)
        && by_subtask.values().all(|tests| have_equal_points(tests))
}

fn have_equal_points(tests: &[SubtaskTest]) -> bool {
    tests.iter().all(|test| test.points == tests[0].points)
}
