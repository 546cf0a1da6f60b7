//! Splits recipes into steps that can be run, and reused, one by one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::cache::key;
use crate::problem::{Compare, Recipe, RecipeKind};
use crate::testdata;

/// Raise this when the same recipe and seed would give other bytes, so that stored data is seen to be stale.
const SAMPLING: &str = "1";

/// One repetition of a recipe, or one of its files. `edge` and `exhaustive` are a single step each.
pub(super) struct Step<'a> {
    pub group: usize,
    pub recipe: &'a Recipe,
    /// Counts from 0 within the recipe.
    pub index: usize,
    /// Counts on through the group's recipes of the same name.
    pub repetition: usize,
    /// The test's name with its group, or what the names of the step's tests start with.
    pub name: String,
    seed: u64,
    pub input_key: String,
    pub answer_key: String,
}

impl Step<'_> {
    /// The name holds the group, the recipe and the repetition, and nothing of any other recipe.
    pub fn rng(&self) -> Rng {
        Rng::new(self.seed, &[&self.name])
    }

    pub fn blame(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Author(mistake) => self.recipe.blame(mistake).into(),
            other => other,
        }
    }
}

pub(super) fn steps<'a>(tools: &Tools<'a>, seed: u64) -> Result<Vec<Step<'a>>, Diagnostic> {
    let problem = tools.problem;
    let reference = tools.reference_key();
    let (mut steps, mut names) = (Vec::new(), HashSet::new());
    for (place, group) in problem.groups.iter().enumerate() {
        let domain = key::digest(&[
            SAMPLING,
            &problem.description,
            &group.narrowing,
            &tools.validators_key(place),
        ]);
        let compare = match problem.compare_of(place) {
            Compare::Builtin(comparison) => comparison.to_string(),
            Compare::Program(judge) => {
                format!(
                    "{} {} {:?}",
                    tools.source_key(&judge.program),
                    judge.protocol,
                    judge.args
                )
            }
        };
        let mut repetitions: HashMap<&str, usize> = HashMap::new();
        for recipe in &group.recipes {
            for index in 0..recipe.count() {
                let repetition = *repetitions
                    .entry(&recipe.name)
                    .and_modify(|count| *count += 1)
                    .or_default();
                let name = format!("{}/{}", group.name, test_name(recipe, index, repetition));
                if !names.insert(name.to_lowercase()) {
                    return Err(named_twice(recipe, &name));
                }
                let (source, given_answer) = particulars(tools, recipe, index, seed)?;
                let picked_by = recipe
                    .answer
                    .as_ref()
                    .map(|answer| format!("{answer} {reference}"))
                    .unwrap_or_default();
                let verbatim = problem.compare_of(place).keeps_bytes().to_string();
                steps.push(Step {
                    input_key: key::digest(&[
                        &domain,
                        &name,
                        &recipe.narrowing,
                        &source,
                        &picked_by,
                        &verbatim,
                    ]),
                    answer_key: match given_answer {
                        Some(given) => key::digest(&[&reference, &given, &compare]),
                        None => reference.clone(),
                    },
                    group: place,
                    recipe,
                    index,
                    repetition,
                    name,
                    seed,
                });
            }
        }
    }
    Ok(steps)
}

pub(super) fn named_twice(recipe: &Recipe, name: &str) -> Diagnostic {
    recipe.blame(
        Diagnostic::new(format!("two tests are called `{name}`"))
            .help("give this recipe a `name` of its own"),
    )
}

fn test_name(recipe: &Recipe, index: usize, repetition: usize) -> String {
    match &recipe.kind {
        RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Input { .. } => recipe.name.clone(),
        RecipeKind::Random(_) | RecipeKind::Program { .. } => {
            format!("{}-{}", recipe.name, repetition + 1)
        }
        RecipeKind::Files(tests) if recipe.name.is_empty() => tests[index].name.clone(),
        RecipeKind::Files(tests) if tests.len() == 1 && tests[0].name == recipe.name => {
            recipe.name.clone()
        }
        RecipeKind::Files(tests) => format!("{}-{}", recipe.name, tests[index].name),
    }
}

/// What the step's input comes from, and the answer that the setter gave for it.
fn particulars(
    tools: &Tools<'_>,
    recipe: &Recipe,
    index: usize,
    seed: u64,
) -> Result<(String, Option<String>), Diagnostic> {
    let hash = |path: &Path| {
        testdata::hash_file(path).map_err(|error| Diagnostic::io("read", path, &error))
    };
    Ok(match &recipe.kind {
        RecipeKind::Edge => (format!("edge {seed}"), None),
        RecipeKind::Exhaustive => ("exhaustive".to_owned(), None),
        RecipeKind::Random(_) => (format!("random {seed}"), None),
        RecipeKind::Input { input, answer } => (format!("input {input}"), answer.clone()),
        RecipeKind::Files(tests) => (
            hash(&tests[index].input)?,
            tests[index].answer.as_deref().map(hash).transpose()?,
        ),
        RecipeKind::Program { program, args, .. } => (
            format!("{} {args:?} {seed}", tools.source_key(program)),
            None,
        ),
    })
}
