//! Recipes: the ways in which a group gets its tests.

use std::path::PathBuf;

use crate::base::diagnostic::Diagnostic;
use crate::input::Format;
use crate::yaml::Node;

/// The most tests in one problem.
pub(crate) const MOST_TESTS: usize = 100_000;

/// The largest budget of `tricky`, which keeps its small candidates in memory.
pub(super) const MOST_TRICKY_TESTS: usize = 1000;

#[derive(Clone)]
pub(crate) struct Recipe {
    /// The name gives the tests their names and seeds. It never depends on other recipes.
    pub name: String,
    pub kind: RecipeKind,
    /// The group's format narrowed by the recipe's own `where`, if it has one.
    pub format: Option<Format>,
    /// The recipe's `where` in canonical form, for cache keys.
    pub narrowing: String,
    /// Only tests with this answer are kept. It is a text, or a range `LO..HI`.
    pub answer: Option<String>,
    /// The recipe's node in `problem.yaml`, for messages.
    pub node: Option<Node>,
}

#[derive(Clone)]
pub(crate) enum RecipeKind {
    Edge,
    Exhaustive,
    Random(usize),
    /// It makes at most this many tests.
    Tricky(usize),
    Input {
        input: String,
        answer: Option<String>,
    },
    Files(Vec<StoredTest>),
    Program {
        program: PathBuf,
        args: Vec<String>,
        count: usize,
    },
}

/// A test that the setter keeps as files.
#[derive(Debug, Clone)]
pub(crate) struct StoredTest {
    /// The name is unique in its group, and may hold `/`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Recipe {
    pub fn new(name: &str, kind: RecipeKind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            format: None,
            narrowing: String::new(),
            answer: None,
            node: None,
        }
    }

    /// Points `mistake` at the recipe, unless it has a location already.
    pub fn locate(&self, mut mistake: Diagnostic) -> Diagnostic {
        if mistake.location.is_none() {
            mistake.location = self.node.as_ref().and_then(|node| node.error("").location);
        }
        mistake
    }

    /// Whether all its tests come with their answers.
    pub fn has_answers(&self) -> bool {
        match &self.kind {
            RecipeKind::Input { answer, .. } => answer.is_some(),
            RecipeKind::Files(tests) => tests.iter().all(|test| test.answer.is_some()),
            RecipeKind::Edge
            | RecipeKind::Exhaustive
            | RecipeKind::Tricky(_)
            | RecipeKind::Random(_)
            | RecipeKind::Program { .. } => false,
        }
    }

    /// Returns the least number of tests that it makes.
    pub fn count(&self) -> usize {
        match &self.kind {
            RecipeKind::Random(count) | RecipeKind::Program { count, .. } => *count,
            RecipeKind::Files(tests) => tests.len(),
            RecipeKind::Edge
            | RecipeKind::Exhaustive
            | RecipeKind::Tricky(_)
            | RecipeKind::Input { .. } => 1,
        }
    }
}
