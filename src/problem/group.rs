//! Groups of tests and their points.

use super::{Compare, Limits, Recipe, Validator};
use crate::base::score::Score;
use crate::input::Format;

/// The name of the group that holds the samples.
pub(crate) const SAMPLES: &str = "sample";

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    pub points: Score,
    pub scoring: Scoring,
    /// The indices of the earlier groups that must pass for this one to score.
    pub needs: Vec<usize>,
    /// The problem's format, narrowed by the group's `where`.
    pub format: Option<Format>,
    /// The group's `where` in canonical form, for cache keys.
    pub narrowing: String,
    /// These apply in addition to the problem's own.
    pub validators: Vec<Validator>,
    pub limits: Option<Limits>,
    pub compare: Option<Compare>,
    pub recipes: Vec<Recipe>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// The group earns all its points or none.
    All,
    /// The points are divided equally among the tests, and each test earns its own.
    Sum,
    /// The group earns the lowest share that any of its tests earned.
    Min,
    /// The group earns the highest share that any of its tests earned.
    Max,
}

impl Scoring {
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}

impl Group {
    pub fn new(name: &str, points: Score, scoring: Scoring, recipes: Vec<Recipe>) -> Self {
        Self {
            name: name.to_owned(),
            points,
            scoring,
            needs: Vec::new(),
            format: None,
            narrowing: String::new(),
            validators: Vec::new(),
            limits: None,
            compare: None,
            recipes,
        }
    }

    /// Samples are public; all other tests are secret.
    pub fn is_samples(&self) -> bool {
        self.name == SAMPLES
    }
}
