//! `sum(a)`, `min(a)` and `max(a)`.
//!
//! Each is an integer variable that the input does not write, as `len(s)` is. So bounds, `require`,
//! `total` and `where` can all use it. It exists only if the description mentions it.

use crate::input::expr::ast::VarId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Statistic {
    Min,
    Max,
    Sum,
}

/// What an unwritten integer says about an array.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary {
    pub statistic: Statistic,
    pub array: VarId,
}

impl Statistic {
    /// The order in which their values are chosen. The first two leave an exact range for the sum.
    pub const ALL: [Self; 3] = [Self::Min, Self::Max, Self::Sum];

    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
            Self::Sum => "sum",
        }
    }

    /// A sum beyond 64 bits becomes the nearest 64-bit number, which no description allows.
    pub fn of(self, numbers: &[i64]) -> i64 {
        match self {
            Self::Min => numbers.iter().copied().min().unwrap_or(0),
            Self::Max => numbers.iter().copied().max().unwrap_or(0),
            Self::Sum => {
                let sum: i128 = numbers.iter().map(|&number| i128::from(number)).sum();
                sum.clamp(i64::MIN.into(), i64::MAX.into()) as i64
            }
        }
    }
}
