//! What a test aims for.

use crate::base::rng::Rng;
use crate::input::domain::draw::{Pick, Spread, TargetSize};
use crate::input::expr::ast::VarId;
use crate::input::spec::model::Format;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Scale {
    /// Near-maximum, tiny and log-uniform sizes in turn, by the number of the repetition.
    Mixed(u64),
    /// Sizes of about this much at most.
    Upto(u64),
}

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub size: TargetSize,
    pub spread: Spread,
    pub split: Split,
    /// There is one for each variable.
    pub picks: Vec<Pick>,
    /// The integer that is chosen before the others, which must then fit it.
    pub first: Option<VarId>,
}

/// How a total is shared among cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Split {
    /// As few cases as are allowed.
    One,
    /// As few cases as can fill the total.
    Fewest,
    Most,
    Equal,
    LargeThenSmall,
    Uneven,
}

impl Plan {
    pub fn new(format: &Format, size: TargetSize) -> Self {
        Self {
            size,
            spread: Spread::Wide,
            split: Split::Equal,
            picks: vec![Pick::Free; format.vars.len()],
            first: None,
        }
    }

    pub fn random(format: &Format, scale: Scale, rng: &mut Rng) -> Self {
        match scale {
            Scale::Upto(most) => {
                let spreads = [
                    Spread::Wide,
                    Spread::Narrow,
                    Spread::Small(most),
                    Spread::Small(most),
                ];
                Self {
                    spread: spreads[rng.index(spreads.len())],
                    split: Split::Uneven,
                    ..Self::new(format, TargetSize::Upto(most))
                }
            }
            Scale::Mixed(repetition) => Self::mixed(format, repetition),
        }
    }

    /// Each round of three repetitions has a large, a tiny and a log-uniform test. The spreads
    /// alternate from round to round.
    fn mixed(format: &Format, repetition: u64) -> Self {
        let splits = [
            Split::Fewest,
            Split::Most,
            Split::Equal,
            Split::LargeThenSmall,
            Split::Uneven,
        ];
        let round = (repetition / 3) as usize;
        let (size, spreads) = match repetition % 3 {
            0 => (TargetSize::NearMax, [Spread::Wide, Spread::Narrow]),
            1 => (TargetSize::Upto(8), [Spread::Small(10), Spread::Wide]),
            _ => (TargetSize::LogUniform, [Spread::Narrow, Spread::Wide]),
        };
        let split = if size == TargetSize::NearMax {
            splits[round % splits.len()]
        } else {
            Split::Uneven
        };
        Self {
            spread: spreads[round % 2],
            split,
            ..Self::new(format, size)
        }
    }
}
