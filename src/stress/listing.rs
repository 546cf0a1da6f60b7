//! Lists every input of a small domain, smallest first.

use std::sync::Arc;

use super::input::{FreshInput, InputOrigin};
use crate::generator::Tools;
use crate::problem::Group;

/// How much of a domain a listing holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    /// It has all the inputs with at most one row or case.
    SingleRows,
}

pub(super) struct Listing {
    pub inputs: Vec<Arc<FreshInput>>,
    pub extent: Extent,
}

impl Listing {
    /// Returns `None` if one of `groups` has no description, or too many inputs to list.
    pub fn of_groups(tools: &Tools<'_>, groups: &[usize]) -> Option<Self> {
        let mut weighted = Vec::new();
        let mut extent = Extent::Whole;
        for &group in groups {
            // The repaired inputs of a listing need not be all the valid ones.
            if tools.problem.groups[group].repair.is_some() {
                return None;
            }
            let format = tools.format(Some(group))?;
            let listing = format.listing()?;
            if !listing.is_whole {
                extent = Extent::SingleRows;
            }
            for input in &listing.inputs {
                weighted.push((format.weight(input), group, format.write(input)));
            }
        }
        weighted.sort();
        let rules = &tools.problem.groups;
        weighted.dedup_by(|(_, group, bytes), (_, earlier_group, earlier_bytes)| {
            bytes == earlier_bytes && are_judged_alike(&rules[*group], &rules[*earlier_group])
        });
        let mut inputs = Vec::with_capacity(weighted.len());
        for (_, group, bytes) in weighted {
            inputs.push(Arc::new(FreshInput::new(group, bytes, InputOrigin::Listed)));
        }
        Some(Self { inputs, extent })
    }

    /// In the stream, the listed inputs have the even numbers below this one.
    pub fn end(&self) -> u64 {
        2 * self.inputs.len() as u64
    }
}

fn are_judged_alike(one: &Group, other: &Group) -> bool {
    one.limits == other.limits
        && one.answer_range == other.answer_range
        && one.compare == other.compare
        && one.validators == other.validators
}
