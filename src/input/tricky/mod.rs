//! Makes inputs that are aimed at common mistakes, from the description alone.
//!
//! Each of the [`strategies`] looks at a [`Survey`] of the description, and offers [`Idea`]s. An
//! idea steers the ordinary sampler, so every rule of the description still holds.

mod cases;
mod graphs;
mod halfway;
mod idea;
mod landmarks;
mod letters;
mod lists;
mod model;
mod nearby;
mod primes;
mod reshape;
mod scene;
mod sizes;
mod skeleton;
mod steering;
mod strategies;
mod survey;

use crate::base::rng::Rng;

use crate::input::domain::draw::TargetSize;
use crate::input::generate::plan::Plan;
use crate::input::generate::sample;
use crate::input::spec::model::Format;
use crate::input::values::value::Input;
use idea::{Idea, Size};
pub(crate) use model::Growth;
use model::Model;
use steering::Steering;
use survey::Survey;

/// After this many failures an idea is assumed not to fit the description.
const MAX_FAILURES: u64 = 100;

/// The ideas that suit one description. Each is named by its index.
pub(crate) struct Tricky<'a> {
    survey: Survey<'a>,
    ideas: Vec<Idea>,
}

/// How much input an idea is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// The idea's own sizes. Small cases are packed into one input.
    Planned,
    /// The idea's own sizes, in as few cases as are allowed.
    OneCase,
    /// Sizes of a handful, unless the idea is about large ones.
    Tiny,
    /// Sizes of a few hundred.
    Middling,
    /// The largest sizes.
    Largest,
}

impl<'a> Tricky<'a> {
    pub fn new(format: &'a Format) -> Self {
        let survey = Survey::new(format);
        let ideas = strategies::ideas(&survey);
        Self { survey, ideas }
    }

    /// The ideas whose inputs are quick to make and to solve, the most useful first. There is at
    /// least one.
    pub fn cheap_ideas(&self) -> Vec<usize> {
        let all = 0..self.ideas.len();
        all.filter(|&idea| !self.is_costly(idea)).collect()
    }

    /// The other ideas, the most useful first.
    pub fn costly_ideas(&self) -> Vec<usize> {
        let all = 0..self.ideas.len();
        all.filter(|&idea| self.is_costly(idea)).collect()
    }

    /// Whether an input can be costly to make and to solve.
    pub fn can_be_large(&self) -> bool {
        self.survey.can_be_large()
    }

    /// Whether inputs can differ in size, apart from their number of cases.
    pub fn has_sizes(&self) -> bool {
        self.survey.has_sizes()
    }

    fn is_costly(&self, idea: usize) -> bool {
        self.ideas[idea].size == Size::Large && self.survey.can_be_large()
    }

    /// Whether the idea's test is worth having even if it has the same answer as most others. A
    /// large structure can make a solution slow whatever the answer is.
    pub fn suits_any_answer(&self, idea: usize) -> bool {
        self.ideas[idea].suits_any_answer
            || (self.is_costly(idea) && self.ideas[idea].has_structure())
    }

    /// The idea's purpose, fit for a file name.
    pub fn label(&self, idea: usize) -> &str {
        &self.ideas[idea].label
    }

    /// Makes a valid input, or `None` if the idea did not fit the description this time. One `seed`
    /// gives inputs of the same style at every extent.
    pub fn draw(&self, idea: usize, extent: Extent, seed: u64) -> Option<Input> {
        let mut idea = self.ideas[idea].clone();
        idea.size = match extent {
            Extent::Planned | Extent::OneCase => idea.size,
            Extent::Tiny if idea.size == Size::Large => idea.size,
            Extent::Tiny => Size::Upto(4),
            Extent::Middling => Size::Upto(300),
            Extent::Largest => Size::Large,
        };
        self.sample(&idea, extent == Extent::Planned, None, seed)
    }

    /// A valid input that differs from `input` in one value, if one is found.
    pub fn nearby(&self, input: &Input, rng: &mut Rng) -> Option<Input> {
        nearby::nearby(&self.survey, input, rng)
    }

    /// A valid input of the same sizes as `input`, in which one or two variables have a new shape.
    pub fn reshaped(&self, input: &Input, rng: &mut Rng) -> Option<Input> {
        reshape::reshaped(&self.survey, input, rng)
    }

    /// A valid input that is nearer to each of two inputs than they are to each other, if they
    /// differ only in their numbers and letters.
    pub fn halfway(&self, from: &Input, to: &Input) -> Option<Input> {
        halfway::halfway(&self.survey, from, to)
    }

    /// A valid input that follows the pattern of `input`, with larger sizes or values.
    pub fn grown(&self, input: &Input, growth: Growth, seed: u64) -> Option<Input> {
        let model = Model::new(&self.survey, input, growth, seed);
        let idea = Idea::large("grown");
        self.sample(&idea, false, Some(&model), seed)
    }

    fn sample(&self, idea: &Idea, packs: bool, model: Option<&Model>, seed: u64) -> Option<Input> {
        let format = self.survey.format;
        let mut steering = Steering::new(&self.survey, idea, packs, model, seed);
        let mut plan = Plan::new(format, TargetSize::Max);
        plan.first = sizes::chosen_first(&self.survey, idea);
        let mut rng = Rng::new(seed, &["sampler"]);
        let guide = Some(&mut steering as _);
        let mut input = sample::sample_guided(format, plan, MAX_FAILURES, &mut rng, guide).ok()?;
        if idea.has_shape() && !steering.has_shaped {
            return None;
        }
        if let Some(finish) = idea.finish {
            cases::change_each(format, &mut input, |case| {
                finish(&self.survey, case, &mut rng);
            });
        }
        self.survey.allows(&input).then_some(input)
    }
}
