//! Other judges give points, limits and flags to single tests. This turns their subtasks into groups.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::package::{folder, judges};
use crate::problem::{
    Compare, Group, Limits, MOST_TESTS, Problem, Recipe, RecipeKind, SAMPLES, Scoring, StoredTest,
    Validator,
};

#[derive(Clone)]
pub(crate) struct Subtask {
    pub name: String,
    pub scoring: Scoring,
    /// Under `Sum`, the cases' own points count instead.
    pub points: Score,
    pub cases: Vec<Case>,
    /// The names of other subtasks.
    pub needs: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Case {
    pub test: StoredTest,
    pub points: Score,
    pub rules: Rules,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Rules {
    pub limits: Limits,
    pub compare: Option<Compare>,
    pub validators: Vec<Validator>,
}

impl Subtask {
    pub fn new(name: &str, scoring: Scoring, points: Score, cases: Vec<Case>) -> Self {
        Self {
            name: name.to_owned(),
            scoring,
            points,
            cases,
            needs: Vec::new(),
        }
    }

    pub fn worth(&self) -> Score {
        match self.scoring {
            Scoring::Sum => self.cases.iter().map(|case| &case.points).sum(),
            _ => self.points.clone(),
        }
    }
}

impl Case {
    /// A test worth nothing, named after its input.
    pub fn new(input: PathBuf, answer: Option<PathBuf>, limits: Limits) -> Self {
        let test = StoredTest {
            name: folder::stem(&input),
            input,
            answer,
        };
        Self {
            test,
            points: Score::zero(),
            rules: Rules {
                limits,
                compare: None,
                validators: Vec::new(),
            },
        }
    }
}

/// Gives `problem`, whose checker is known, its groups. What all tests have in common becomes the problem's own.
pub(crate) fn install(problem: &mut Problem, mut subtasks: Vec<Subtask>) -> Result<(), Diagnostic> {
    let empty: HashSet<String> = subtasks
        .extract_if(.., |subtask| subtask.cases.is_empty())
        .map(|gone| gone.name)
        .collect();
    subtasks
        .iter_mut()
        .for_each(|subtask| subtask.needs.retain(|name| !empty.contains(name)));
    let rules: Vec<&Rules> = subtasks
        .iter()
        .flat_map(|subtask| &subtask.cases)
        .map(|case| &case.rules)
        .collect();
    let Some(&last) = rules.last() else {
        return Err(Diagnostic::new(format!(
            "{} has no tests",
            problem.dir.display()
        )));
    };
    if rules.len() > MOST_TESTS {
        return Err(Diagnostic::new(format!(
            "{} has more than {MOST_TESTS} tests, the limit",
            problem.dir.display()
        )));
    }
    problem.limits = last.limits;
    problem.compare = last.compare.clone().unwrap_or(problem.compare.clone());
    let shared_validators = rules
        .iter()
        .all(|rules| rules.validators == last.validators);
    if shared_validators {
        problem.validators.extend(last.validators.clone());
    }
    let gives_parts = judges::may_give_parts(problem);
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    let mut names = HashSet::new();
    for subtask in in_order(subtasks)? {
        let needs: Vec<usize> = subtask
            .needs
            .iter()
            .flat_map(|name| &places[name])
            .copied()
            .collect();
        let is_sum = subtask.scoring == Scoring::Sum;
        let alike = |a: &Case, b: &Case| a.rules == b.rules && (!is_sum || a.points == b.points);
        let parts: Vec<&[Case]> = subtask.cases.chunk_by(alike).collect();
        if parts.len() > 1
            && (subtask.scoring == Scoring::Max || subtask.scoring == Scoring::Min && gives_parts)
        {
            let mixed = format!(
                "the tests of `{}` are scored together but differ in limits or flags",
                subtask.name
            );
            return Err(Diagnostic::new(mixed)
                .within(problem.dir.display())
                .help("give them all the same"));
        }
        let first = problem.groups.len();
        for (index, cases) in parts.iter().enumerate() {
            let is_last = index + 1 == parts.len();
            // A subtask that is won whole pays in its last part, which needs the others.
            let points = match () {
                () if is_sum => cases.iter().map(|case| &case.points).sum(),
                () if is_last => subtask.points.clone(),
                () => Score::zero(),
            };
            let name = match parts.len() {
                _ if index == 0 && subtask.name == SAMPLES => subtask.name.clone(),
                1 => subtask.name.clone(),
                _ => format!("{}.{}", subtask.name, index + 1),
            };
            let mut test_names = HashSet::new();
            let test = |case: &Case| StoredTest {
                name: unique(&case.test.name, &mut test_names),
                ..case.test.clone()
            };
            let recipe = Recipe::new("", RecipeKind::Files(cases.iter().map(test).collect()));
            let earlier_parts = (first..first + index).filter(|_| !is_sum && is_last);
            let rules = &cases[0].rules;
            problem.groups.push(Group {
                needs: needs.iter().copied().chain(earlier_parts).collect(),
                limits: Some(rules.limits).filter(|limits| *limits != problem.limits),
                compare: rules
                    .compare
                    .clone()
                    .filter(|compare| *compare != problem.compare),
                validators: if shared_validators {
                    Vec::new()
                } else {
                    rules.validators.clone()
                },
                ..Group::new(
                    &unique(&name.replace('/', "-"), &mut names),
                    points,
                    subtask.scoring,
                    vec![recipe],
                )
            });
        }
        places.insert(
            subtask.name.clone(),
            (first..problem.groups.len()).collect(),
        );
    }
    Ok(())
}

/// `name`, numbered if it is among those `taken` in any letter case.
pub(crate) fn unique(name: &str, taken: &mut HashSet<String>) -> String {
    let mut candidate = name.to_owned();
    let mut number = taken.len();
    while !taken.insert(candidate.to_lowercase()) {
        number += 1;
        candidate = format!("{name}-{number}");
    }
    candidate
}

/// Keeps the order, but holds a subtask back until all that it needs have gone before.
fn in_order(mut waiting: Vec<Subtask>) -> Result<Vec<Subtask>, Diagnostic> {
    let (mut ordered, mut done) = (Vec::new(), HashSet::new());
    while !waiting.is_empty() {
        let before = ordered.len();
        ordered.extend(waiting.extract_if(.., |subtask| {
            let ready = subtask.needs.iter().all(|name| done.contains(name));
            done.extend(ready.then(|| subtask.name.clone()));
            ready
        }));
        if ordered.len() == before {
            let stuck = &waiting[0];
            let needed = stuck
                .needs
                .iter()
                .find(|name| !done.contains(*name))
                .unwrap_or(&stuck.name);
            let fault = format!(
                "`{}` depends on `{needed}`, which is missing or lies on a cycle",
                stuck.name
            );
            return Err(Diagnostic::new(fault).help("mend the package's dependencies"));
        }
    }
    Ok(ordered)
}
