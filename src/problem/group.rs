//! Groups of tests and their points.

use serde::{Deserialize, Serialize};

use std::path::PathBuf;

use super::{Compare, Limits, Recipe, Validator};
use crate::base::score::{self, Score};
use crate::input::{AnswerRange, Format};

/// The name of the group that holds the samples.
pub(crate) const SAMPLES: &str = "sample";
/// The most points of one group.
pub(crate) const MOST_POINTS: usize = 1_000_000_000;

#[derive(Clone)]
pub(crate) struct Group {
    pub name: String,
    pub points: Score,
    pub scoring: Scoring,
    /// The indices of the earlier groups that this one depends on.
    pub needs: Vec<usize>,
    pub rules: ScoreRules,
    /// The problem's format, narrowed by the group's `where`.
    pub format: Option<Format>,
    /// The group's `where` in canonical form, for cache keys.
    pub narrowing: String,
    /// These apply in addition to the problem's own.
    pub validators: Vec<Validator>,
    /// The program that turns a drawn input into a valid one: the group's own, or the problem's.
    pub repair: Option<PathBuf>,
    /// No test may have an answer outside this.
    pub answer_range: Option<AnswerRange>,
    pub limits: Option<Limits>,
    pub compare: Option<Compare>,
    pub recipes: Vec<Recipe>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scoring {
    /// The group earns all its points or none.
    All,
    /// The points are divided equally among the tests, and each test earns its own.
    Sum,
    /// The group earns the lowest share that any of its tests earned.
    Min,
    /// The group earns the highest share that any of its tests earned.
    Max,
    /// Each test is worth all the points, and the group earns the mean of the tests that count.
    Average,
}

/// The rules of scoring that few groups need.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ScoreRules {
    pub dependency: Dependency,
    /// No test after the first failure counts.
    pub stop: bool,
    pub accept: Accept,
    pub worth: Worth,
}

/// What a group asks of the groups that it needs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dependency {
    /// It earns points only if they pass.
    #[default]
    Pass,
    /// No test of it earns a higher share than the lowest of theirs.
    Scale,
    /// As `Scale`, but the points that this allows are rounded down, as Lemon does.
    Lemon,
}

/// When a group or a total passes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Accept {
    #[default]
    All,
    Any,
    Always,
}

/// What the tests of a group are worth.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Worth {
    #[default]
    Equal,
    /// The checker gives each test its points. The group's points bound only the group's score.
    Checker {
        /// The points of a test that the checker accepts without a number.
        #[serde(with = "score::optional_exactly")]
        default: Option<Score>,
    },
}

impl Dependency {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Scale => "scale",
            Self::Lemon => "lemon",
        }
    }
}

impl Accept {
    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Any => "any",
            Self::Always => "always",
        }
    }

    /// `passes` says whether each test or part that counts has passed.
    pub fn is_met(self, passes: &[bool]) -> bool {
        let none_failed = !passes.contains(&false);
        match self {
            Self::All => none_failed,
            Self::Any => none_failed || passes.contains(&true),
            Self::Always => true,
        }
    }
}

impl Scoring {
    /// Makes one score of several. `All` takes the lowest.
    pub fn combine(self, scores: Vec<Score>) -> Score {
        match self {
            Self::All | Self::Min => scores.into_iter().min().unwrap_or_default(),
            Self::Max => scores.into_iter().max().unwrap_or_default(),
            Self::Sum => scores.iter().sum(),
            Self::Average => &scores.iter().sum::<Score>() / scores.len().max(1),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Sum => "sum",
            Self::Min => "min",
            Self::Max => "max",
            Self::Average => "average",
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
            rules: ScoreRules::default(),
            format: None,
            narrowing: String::new(),
            validators: Vec::new(),
            repair: None,
            answer_range: None,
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
