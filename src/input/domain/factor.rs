//! The edge cases that a type offers for one variable.

use super::draw::{Pick, TargetSize};
use super::shape::Shape;
use crate::input::bounds::interval::Interval;

/// One edge case of one variable.
#[derive(Clone)]
pub(crate) struct Factor {
    pub label: String,
    pub pick: Pick,
    pub shape: Option<Shape>,
    pub size: TargetSize,
}

impl Factor {
    pub fn pick(label: impl Into<String>, pick: Pick) -> Self {
        Self {
            label: label.into(),
            pick,
            shape: None,
            size: TargetSize::Modest,
        }
    }

    pub fn shape(shape: Shape) -> Self {
        Self {
            shape: Some(shape),
            ..Self::pick(shape.name(), Pick::Free)
        }
    }

    pub fn with(self, label: &str, pick: Pick) -> Self {
        Self {
            label: label.to_owned(),
            pick,
            ..self
        }
    }

    /// For a case that finds a bug only when it is large, such as deep recursion or an overflow.
    pub fn large(self) -> Self {
        Self {
            size: TargetSize::Max,
            ..self
        }
    }

    /// For numbers in a container that can be anywhere in `allowed`.
    pub fn of_values(allowed: Interval) -> Vec<Self> {
        let mut factors = vec![Self::pick("all-max", Pick::Max)];
        if allowed.lo < 0 {
            factors.extend([
                Self::pick("all-min", Pick::Min).large(),
                Self::pick("all-negative", Pick::Negative),
            ]);
            if allowed.contains(0) {
                factors.push(Self::pick("all-zero", Pick::Exactly(0)));
            }
        } else {
            factors.push(Self::pick("all-min", Pick::Min));
        }
        factors
    }

    /// For one number that can be anywhere in `allowed`.
    pub fn of_number(allowed: Interval, one: i128) -> Vec<Self> {
        if allowed.is_point() {
            return Vec::new();
        }
        let mut factors = vec![Self::pick("min", Pick::Min), Self::pick("max", Pick::Max)];
        // The two values at each end have edge cases of their own.
        let inner = Interval::new(allowed.lo + 2, allowed.hi - 2);
        for (label, number) in [("zero", 0), ("minus-one", -one), ("one", one)] {
            if inner.contains(number) {
                factors.push(Self::pick(label, Pick::Exactly(number)));
            }
        }
        if allowed.count() > 2 {
            factors.push(Self::pick("above-min", Pick::AboveMin));
        }
        if allowed.count() > 3 {
            factors.push(Self::pick("below-max", Pick::BelowMax));
        }
        factors
    }
}
