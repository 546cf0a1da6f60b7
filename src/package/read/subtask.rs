//! Turns other judges' subtasks into groups. Those judges give points, limits and flags to single
//! tests, so one subtask may become several groups.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::{checkers, folder, names};
use crate::problem::{
    Accept, Compare, Dependency, Group, Limits, MOST_TESTS, Part, Problem, Recipe, RecipeKind,
    SAMPLES, ScoreRules, Scoring, StoredTest, Total, Validator, Worth,
};

#[derive(Clone)]
pub(crate) struct Subtask {
    pub name: String,
    pub scoring: Scoring,
    /// Under `Sum`, the tests' own points count instead, unless the checker gives them.
    pub points: Score,
    pub tests: Vec<SubtaskTest>,
    /// The names of other subtasks.
    pub needs: Vec<String>,
    /// Any but `dependency` may be set only where the tests have the same rules and points.
    pub rules: ScoreRules,
}

#[derive(Clone)]
pub(crate) struct SubtaskTest {
    pub stored: StoredTest,
    pub points: Score,
    pub rules: TestRules,
}

#[derive(Clone, PartialEq)]
pub(crate) struct TestRules {
    pub limits: Limits,
    pub compare: Option<Compare>,
    pub validators: Vec<Validator>,
}

impl Subtask {
    pub fn new(name: &str, scoring: Scoring, points: Score, tests: Vec<SubtaskTest>) -> Self {
        Self {
            name: name.to_owned(),
            scoring,
            points,
            tests,
            needs: Vec::new(),
            rules: ScoreRules::default(),
        }
    }

    pub fn worth(&self) -> Score {
        if self.adds_test_points() {
            self.tests.iter().map(|test| &test.points).sum()
        } else {
            self.points.clone()
        }
    }

    fn adds_test_points(&self) -> bool {
        self.scoring == Scoring::Sum && self.rules.worth == Worth::Equal
    }
}

impl SubtaskTest {
    /// A test worth nothing, named after its input.
    pub fn new(input: PathBuf, answer: Option<PathBuf>, limits: Limits) -> Self {
        let stored = StoredTest {
            name: folder::stem(&input),
            input,
            answer,
        };
        Self {
            stored,
            points: Score::zero(),
            rules: TestRules {
                limits,
                compare: None,
                validators: Vec::new(),
            },
        }
    }
}

/// Gives the problem its groups. Its checker must be set already. The rules that all tests have in
/// common become the problem's own.
pub(crate) fn install(problem: &mut Problem, subtasks: Vec<Subtask>) -> Result<(), Diagnostic> {
    let added = add_groups(problem, subtasks)?;
    if added.iter().any(AddedSubtask::needs_total) {
        let parts = added.iter().map(AddedSubtask::part).collect();
        problem.total = Some(Total::new(Scoring::Sum, parts));
    }
    Ok(())
}

/// As [`install`]. The indices in `total` are those of `subtasks`. These must have different
/// names, and those that it lists must have tests.
pub(crate) fn install_with_total(
    problem: &mut Problem,
    subtasks: Vec<Subtask>,
    mut total: Total,
) -> Result<(), Diagnostic> {
    let names: Vec<String> = subtasks.iter().map(|own| own.name.clone()).collect();
    let added = add_groups(problem, subtasks)?;
    let by_name: HashMap<_, _> = added.iter().map(|own| (&own.name, own)).collect();
    replace_subtasks(&mut total, &|index| by_name[&names[index]].part());
    problem.total = Some(total);
    Ok(())
}

fn replace_subtasks(total: &mut Total, part_of: &dyn Fn(usize) -> Part) {
    for part in &mut total.parts {
        match part {
            Part::Group(index) => *part = part_of(*index),
            Part::Nested(nested) => replace_subtasks(nested, part_of),
        }
    }
}

/// The groups that a subtask became.
struct AddedSubtask {
    name: String,
    groups: Range<usize>,
    /// How their scores give the subtask's.
    combined_by: Scoring,
}

impl AddedSubtask {
    fn needs_total(&self) -> bool {
        self.combined_by != Scoring::Sum
    }

    fn part(&self) -> Part {
        if self.groups.len() == 1 {
            return Part::Group(self.groups.start);
        }
        let parts = self.groups.clone().map(Part::Group).collect();
        Part::Nested(Total {
            accept: Accept::All,
            ..Total::new(self.combined_by, parts)
        })
    }
}

fn add_groups(
    problem: &mut Problem,
    mut subtasks: Vec<Subtask>,
) -> Result<Vec<AddedSubtask>, Diagnostic> {
    remove_empty(&mut subtasks);
    let shares_validators = adopt_common_rules(problem, &subtasks)?;
    let mut builder = GroupBuilder {
        has_partial_scores: checkers::may_give_partial_scores(problem),
        problem,
        shares_validators,
        groups_by_subtask: HashMap::new(),
        taken_names: HashSet::new(),
    };
    let ordered = in_dependency_order(subtasks)?;
    Ok(ordered.iter().map(|subtask| builder.add(subtask)).collect())
}

fn remove_empty(subtasks: &mut Vec<Subtask>) {
    let removed: HashSet<String> = subtasks
        .extract_if(.., |subtask| subtask.tests.is_empty())
        .map(|subtask| subtask.name)
        .collect();
    for subtask in subtasks {
        subtask.needs.retain(|name| !removed.contains(name));
    }
}

/// Gives the problem the rules of the last test. Returns whether all tests have the same
/// validators, in which case the problem gets those too.
fn adopt_common_rules(problem: &mut Problem, subtasks: &[Subtask]) -> Result<bool, Diagnostic> {
    let tests: Vec<&SubtaskTest> = subtasks.iter().flat_map(|subtask| &subtask.tests).collect();
    let dir = problem.dir.display();
    let Some(last) = tests.last().map(|test| &test.rules) else {
        return Err(Diagnostic::new(format!("{dir} has no tests")));
    };
    if tests.len() > MOST_TESTS {
        let message = format!("{dir} has more than {MOST_TESTS} tests, which is the limit");
        return Err(Diagnostic::new(message));
    }
    problem.limits = last.limits;
    if let Some(compare) = &last.compare {
        problem.compare = compare.clone();
    }
    let shares_validators = tests
        .iter()
        .all(|test| test.rules.validators == last.validators);
    if shares_validators {
        problem.validators.extend(last.validators.clone());
    }
    Ok(shares_validators)
}

struct GroupBuilder<'a> {
    problem: &'a mut Problem,
    has_partial_scores: bool,
    shares_validators: bool,
    /// The indices of the groups that each subtask became.
    groups_by_subtask: HashMap<String, Range<usize>>,
    taken_names: HashSet<String>,
}

impl GroupBuilder<'_> {
    fn add(&mut self, subtask: &Subtask) -> AddedSubtask {
        let mut needs = Vec::new();
        for name in &subtask.needs {
            needs.extend(self.groups_by_subtask[name].clone());
        }
        let parts = split(subtask);
        let combined_by = match subtask.scoring {
            Scoring::Min if parts.len() > 1 && self.has_partial_scores => Scoring::Min,
            Scoring::Max if parts.len() > 1 => Scoring::Max,
            _ => Scoring::Sum,
        };
        let first = self.problem.groups.len();
        for (index, tests) in parts.iter().enumerate() {
            let name = part_name(subtask, index, parts.len());
            let mut group = self.group(&name, subtask.scoring, tests);
            group.needs = needs.clone();
            group.rules = subtask.rules.clone();
            if subtask.adds_test_points() {
                group.points = tests.iter().map(|test| &test.points).sum();
            } else if combined_by != Scoring::Sum {
                group.points = subtask.points.clone();
            } else if index + 1 == parts.len() {
                // The points of the whole subtask go to its last part, which needs the others.
                group.points = subtask.points.clone();
                group.needs.extend(first..first + index);
            }
            if group.needs.is_empty() {
                group.rules.dependency = Dependency::Pass;
            }
            self.problem.groups.push(group);
        }
        let groups = first..self.problem.groups.len();
        self.groups_by_subtask
            .insert(subtask.name.clone(), groups.clone());
        AddedSubtask {
            name: subtask.name.clone(),
            groups,
            combined_by,
        }
    }

    /// A group of `tests`, which all have the same rules. It is worth nothing yet.
    fn group(&mut self, name: &str, scoring: Scoring, tests: &[SubtaskTest]) -> Group {
        let mut taken_test_names = HashSet::new();
        let mut stored_tests = Vec::new();
        for test in tests {
            let mut stored = test.stored.clone();
            stored.name = names::unique(&stored.name, &mut taken_test_names);
            stored_tests.push(stored);
        }
        let recipes = vec![Recipe::new("", RecipeKind::Files(stored_tests))];
        let name = names::unique(&name.replace('/', "-"), &mut self.taken_names);
        let mut group = Group::new(&name, Score::zero(), scoring, recipes);
        let rules = &tests[0].rules;
        if rules.limits != self.problem.limits {
            group.limits = Some(rules.limits);
        }
        if rules.compare.as_ref() != Some(&self.problem.compare) {
            group.compare = rules.compare.clone();
        }
        if !self.shares_validators {
            group.validators = rules.validators.clone();
        }
        group
    }
}

/// The runs of tests that can each be one group.
fn split(subtask: &Subtask) -> Vec<&[SubtaskTest]> {
    let points_matter = subtask.adds_test_points();
    subtask
        .tests
        .chunk_by(|a, b| a.rules == b.rules && (!points_matter || a.points == b.points))
        .collect()
}

fn part_name(subtask: &Subtask, index: usize, count: usize) -> String {
    // Only a group with exactly this name is public.
    let starts_samples = index == 0 && subtask.name == SAMPLES;
    if count == 1 || starts_samples {
        subtask.name.clone()
    } else {
        format!("{}.{}", subtask.name, index + 1)
    }
}

/// Keeps the order, but holds a subtask back until all that it needs have gone before.
fn in_dependency_order(mut waiting: Vec<Subtask>) -> Result<Vec<Subtask>, Diagnostic> {
    let mut ordered = Vec::new();
    let mut done = HashSet::new();
    while !waiting.is_empty() {
        let count_before = ordered.len();
        for subtask in std::mem::take(&mut waiting) {
            if subtask.needs.iter().all(|name| done.contains(name)) {
                done.insert(subtask.name.clone());
                ordered.push(subtask);
            } else {
                waiting.push(subtask);
            }
        }
        if ordered.len() == count_before {
            return Err(unmet_dependency(&waiting[0], &done));
        }
    }
    Ok(ordered)
}

fn unmet_dependency(subtask: &Subtask, done: &HashSet<String>) -> Diagnostic {
    let name = &subtask.name;
    let unmet = subtask.needs.iter().find(|needed| !done.contains(*needed));
    let needed = unmet.unwrap_or(name);
    let message = format!("`{name}` depends on `{needed}`, which is missing or is part of a cycle");
    Diagnostic::new(message).help("fix the dependencies in the package")
}
