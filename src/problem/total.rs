//! How the scores of the groups combine, where the total is not their plain sum.

use serde::{Deserialize, Serialize};

use super::{Accept, Scoring};
use crate::base::score::{self, Score};

/// It treats its parts as a group treats its tests. A group that it does not list does not count.
/// The groups are listed in the problem's order, and each at most once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Total {
    /// This is never `All`.
    pub scoring: Scoring,
    /// Nothing after the first part that fails counts.
    pub stop: bool,
    pub accept: Accept,
    /// The highest score, where the parts together could give more.
    #[serde(with = "score::optional_exactly")]
    pub points: Option<Score>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    /// The index of a group.
    Group(usize),
    Nested(Total),
}

impl Total {
    /// Every part counts, and the total is never rejected.
    pub fn new(scoring: Scoring, parts: Vec<Part>) -> Self {
        Self {
            scoring,
            stop: false,
            accept: Accept::Always,
            points: None,
            parts,
        }
    }

    /// The score of a submission that earns all the points of every group.
    pub fn max_score(&self, points_of: &dyn Fn(usize) -> Score) -> Score {
        let scores = self.parts.iter().map(|part| part.max_score(points_of));
        let combined = self.scoring.combine(scores.collect());
        match &self.points {
            Some(points) => combined.min(points.clone()),
            None => combined,
        }
    }

    /// Whether it, or any total in it, stops at a part that fails.
    pub fn has_stop(&self) -> bool {
        self.stop
            || self.parts.iter().any(|part| match part {
                Part::Group(_) => false,
                Part::Nested(nested) => nested.has_stop(),
            })
    }
}

impl Part {
    pub fn max_score(&self, points_of: &dyn Fn(usize) -> Score) -> Score {
        match self {
            Self::Group(index) => points_of(*index),
            Self::Nested(total) => total.max_score(points_of),
        }
    }

    /// The indices of all the groups in it.
    pub fn groups(&self) -> Vec<usize> {
        match self {
            Self::Group(index) => vec![*index],
            Self::Nested(total) => total.parts.iter().flat_map(Self::groups).collect(),
        }
    }
}
