//! Counts the tests of each group, since a fresh input is worth as much as one of them.

use crate::base::error::Failure;
use crate::context::Context;
use crate::problem::{Problem, Recipe, RecipeKind};
use crate::{generator, grader};

/// The count is exact for each group of `graded` where it can change a verdict. The data of
/// `stored` is generated only if the recipes do not give that count.
pub(super) fn test_counts(
    context: &Context,
    stored: &Problem,
    graded: &Problem,
) -> Result<Vec<usize>, Failure> {
    let mut counts = Vec::new();
    for (index, group) in stored.groups.iter().enumerate() {
        if grader::test_count_matters(graded, index) && !group.recipes.iter().all(has_known_count) {
            let tests = generator::ensure(context, stored)?.tests;
            return Ok(grader::tests_per_group(stored, &tests));
        }
        counts.push(group.recipes.iter().map(Recipe::count).sum());
    }
    Ok(counts)
}

fn has_known_count(recipe: &Recipe) -> bool {
    match recipe.kind {
        RecipeKind::Edge | RecipeKind::Exhaustive | RecipeKind::Tricky(_) => false,
        RecipeKind::Random(_)
        | RecipeKind::Program { .. }
        | RecipeKind::Input { .. }
        | RecipeKind::Files(_) => true,
    }
}
