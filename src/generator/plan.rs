//! Splits recipes into steps that can be run, and reused, one by one.

use std::collections::{HashMap, HashSet};

use super::keys::{GroupKeys, StepKeys};
use super::tools::Tools;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::rng::Rng;
use crate::input::Format;
use crate::problem::{Recipe, RecipeKind};

/// One repetition of a recipe, or one of its files. `edge`, `exhaustive` and `tricky` are a single
/// step each.
pub(super) struct Step<'a> {
    pub group: usize,
    pub recipe: &'a Recipe,
    /// The problem's format, narrowed by the group's `where` and then by the recipe's.
    pub format: Option<&'a Format>,
    /// Counts from 0 within the recipe.
    pub index: usize,
    /// Counts from 0 through all the group's recipes of the same name.
    pub repetition: usize,
    /// The test's name with its group. For a step with many tests, it is the start of their names.
    pub name: String,
    pub seed: u64,
    pub keys: StepKeys,
}

impl Step<'_> {
    /// Only the step's own name seeds it, so editing one recipe changes no other recipe's tests.
    pub fn rng(&self) -> Rng {
        Rng::new(self.seed, &[&self.name])
    }

    /// Points a mistake of the setter's at the step's recipe.
    pub fn locate(&self, failure: Failure) -> Failure {
        match failure {
            Failure::Author(mistake) => self.recipe.locate(mistake).into(),
            Failure::Judge(error) => error.into(),
        }
    }
}

pub(super) fn steps<'a>(tools: &Tools<'a>, seed: u64) -> Result<Vec<Step<'a>>, Diagnostic> {
    let mut steps = Vec::new();
    let mut names = HashSet::new();
    for (group_index, group) in tools.problem.groups.iter().enumerate() {
        let group_keys = GroupKeys::new(tools, group);
        let mut repetitions: HashMap<&str, usize> = HashMap::new();
        for recipe in &group.recipes {
            for index in 0..recipe.count() {
                let count = repetitions.entry(&recipe.name).or_default();
                let repetition = *count;
                *count += 1;
                let name = format!("{}/{}", group.name, test_name(recipe, index, repetition));
                if !names.insert(name.to_lowercase()) {
                    return Err(duplicate_name(recipe, &name));
                }
                steps.push(Step {
                    keys: group_keys.of_step(recipe, index, &name, seed)?,
                    group: group_index,
                    recipe,
                    format: recipe.format.as_ref().or(group.format.as_ref()),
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

pub(super) fn duplicate_name(recipe: &Recipe, name: &str) -> Diagnostic {
    let mistake = Diagnostic::new(format!("two tests are called `{name}`"))
        .help("give this recipe a `name` of its own");
    recipe.locate(mistake)
}

fn test_name(recipe: &Recipe, index: usize, repetition: usize) -> String {
    match &recipe.kind {
        RecipeKind::Edge
        | RecipeKind::Exhaustive
        | RecipeKind::Tricky(_)
        | RecipeKind::Input { .. } => recipe.name.clone(),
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
