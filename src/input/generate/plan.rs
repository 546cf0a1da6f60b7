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
    /// By variable.
    pub picks: Vec<Pick>,
    /// The integer that is chosen before the others, which then give way to it.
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
        let splits = [
            Split::Fewest,
            Split::Most,
            Split::Equal,
            Split::LargeThenSmall,
            Split::Uneven,
        ];
        let (size, spread, split) = match scale {
            Scale::Upto(most) => {
                let spreads = [
                    Spread::Wide,
                    Spread::Narrow,
                    Spread::Small(most),
                    Spread::Small(most),
                ];
                (
                    TargetSize::Upto(most),
                    spreads[rng.index(spreads.len())],
                    Split::Uneven,
                )
            }
            Scale::Mixed(repetition) => {
                let round = (repetition / 3) as usize;
                let (spread, other) = if round.is_multiple_of(2) {
                    (Spread::Wide, Spread::Narrow)
                } else {
                    (Spread::Narrow, Spread::Wide)
                };
                match repetition % 3 {
                    0 => (TargetSize::NearMax, spread, splits[round % splits.len()]),
                    1 => (
                        TargetSize::Upto(8),
                        if other == Spread::Wide {
                            other
                        } else {
                            Spread::Small(10)
                        },
                        Split::Uneven,
                    ),
                    _ => (TargetSize::LogUniform, other, Split::Uneven),
                }
            }
        };
        Self {
            spread,
            split,
            ..Self::new(format, size)
        }
    }
}
