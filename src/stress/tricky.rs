//! Draws a stream's inputs from the ideas of the `tricky` recipe.

use super::input::{FreshInput, InputOrigin};
use crate::base::rng::Rng;
use crate::generator::Tools;
use crate::input::{Extent, Format, Tricky};

/// Of the numbers that `tricky` gets in a stream of mixed sizes, one in this many is a large input.
const LARGE_EVERY: u64 = 8;

#[derive(Default)]
pub(super) struct TrickySources<'a>(Vec<TrickySource<'a>>);

pub(super) struct TrickySource<'a> {
    group: usize,
    pub format: &'a Format,
    pub tricky: Tricky<'a>,
    /// The ideas, with the costly ones first.
    ideas: Vec<usize>,
    costly_count: usize,
}

impl<'a> TrickySources<'a> {
    pub fn new(tools: &Tools<'a>, groups: &[usize]) -> Self {
        let mut sources = Vec::new();
        for &group in groups {
            let Some(format) = tools.format(Some(group)) else {
                continue;
            };
            let tricky = Tricky::new(format);
            let mut ideas = tricky.costly_ideas();
            let costly_count = ideas.len();
            ideas.extend(tricky.cheap_ideas());
            sources.push(TrickySource {
                group,
                format,
                tricky,
                ideas,
                costly_count,
            });
        }
        Self(sources)
    }

    pub fn of_group(&self, group: usize) -> Option<&TrickySource<'a>> {
        self.0.iter().find(|source| source.group == group)
    }

    /// Every second number is drawn from the next idea. The others stay random.
    pub fn input(&self, number: u64, large: bool, rng: &mut Rng) -> Option<FreshInput> {
        if self.0.is_empty() || number == 0 || number % 2 == 1 {
            return None;
        }
        let turn = number / 2 - 1;
        let source = &self.0[turn as usize % self.0.len()];
        let turn = turn / self.0.len() as u64;
        let cheap = &source.ideas[source.costly_count..];
        let (idea, extent) = if large {
            (nth(&source.ideas, turn), Extent::Largest)
        } else if (turn + 1).is_multiple_of(LARGE_EVERY) {
            (nth(&source.ideas, turn / LARGE_EVERY), Extent::Largest)
        } else {
            (nth(cheap, turn - turn / LARGE_EVERY), Extent::Planned)
        };
        let input = source.tricky.draw(idea, extent, rng.below(u64::MAX))?;
        let origin = InputOrigin::Tricky(source.tricky.label(idea).to_owned());
        let bytes = source.format.write(&input);
        Some(FreshInput::new(source.group, bytes, origin))
    }
}

/// The ideas come round again, each time with another seed.
fn nth(ideas: &[usize], turn: u64) -> usize {
    ideas[turn as usize % ideas.len()]
}
