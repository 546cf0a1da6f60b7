//! What a strategy can see while one case is made: the style of the case, and the values so far.

use super::landmarks::Landmarks;
use super::survey::Survey;
use crate::base::rng::Rng;
use crate::input::bounds::interval::Interval;
use crate::input::expr::ast::VarId;

/// The number that is being made.
#[derive(Debug, Clone, Copy)]
pub(super) struct Place {
    pub id: VarId,
    /// It is not empty.
    pub allowed: Interval,
    /// The index of its element or row among `count`. A single number is 0 of 1.
    pub index: usize,
    pub count: usize,
    /// How many different values the list needs.
    pub needed: i128,
}

pub(super) struct Scene<'a> {
    pub survey: &'a Survey<'a>,
    pub rng: Rng,
    /// It decides the choices that hold for the whole case.
    style: u64,
    /// The largest size in the case so far.
    pub size: i128,
    /// The values that stand alone, such as `k` in `n k`.
    pub parameters: Vec<i128>,
    /// The numbers of each variable so far.
    pub history: Vec<Vec<i128>>,
    /// The numbers of all the variables so far, without the sizes.
    pub numbers: Vec<i128>,
    /// How many positions the current row has so far.
    pub positions_in_row: usize,
    pub texts: Vec<Vec<u8>>,
    /// The total length of `texts`.
    pub letter_count: usize,
    /// Those of the latest tree or graph.
    pub landmarks: Option<Landmarks>,
}

impl<'a> Scene<'a> {
    pub fn new(survey: &'a Survey<'a>, seed: u64) -> Self {
        Self {
            survey,
            rng: Rng::new(seed, &["scene"]),
            style: 0,
            size: 1,
            parameters: Vec::new(),
            history: vec![Vec::new(); survey.roles.len()],
            numbers: Vec::new(),
            positions_in_row: 0,
            texts: Vec::new(),
            letter_count: 0,
            landmarks: None,
        }
    }

    /// Forgets the values so far, and takes a new style.
    pub fn begin_case(&mut self, style: u64) {
        self.style = style;
        self.size = 1;
        self.parameters.clear();
        self.numbers.clear();
        self.texts.clear();
        self.letter_count = 0;
        self.landmarks = None;
        for numbers in &mut self.history {
            numbers.clear();
        }
    }

    /// Moves `number` into the place's range, and remembers it.
    pub fn record(&mut self, place: Place, number: i128) -> i128 {
        let number = place.allowed.nearest(number);
        self.history[place.id].push(number);
        self.numbers.push(number);
        if self.survey.is_single(place.id) {
            self.parameters.push(number);
        }
        number
    }

    pub fn last(&self, id: VarId) -> Option<i128> {
        self.history[id].last().copied()
    }

    /// A number below `count` that is the same throughout the case for the same `topic`.
    pub fn style(&self, topic: &str, count: usize) -> usize {
        self.style_of(0, topic, count)
    }

    /// As [`Self::style`], but each variable has its own.
    pub fn style_of(&self, id: VarId, topic: &str, count: usize) -> usize {
        // This runs for every element, so it is a cheap mixer and not a new `Rng`.
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut mixed = self.style.wrapping_add(id as u64).wrapping_mul(ODD);
        for byte in topic.bytes() {
            mixed = (mixed ^ (mixed >> 29) ^ u64::from(byte)).wrapping_mul(ODD);
        }
        (mixed >> 32) as usize % count
    }

    /// One of `options`, the same throughout the case for the same `topic`.
    pub fn styled<T: Copy>(&self, topic: &str, options: &[T]) -> T {
        options[self.style(topic, options.len())]
    }

    /// One of `options`, chosen anew each time.
    pub fn any<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.index(options.len())]
    }

    /// Mostly 0, and otherwise 1 or -1.
    pub fn off_by_one(&mut self) -> i128 {
        self.any(&[0, 0, 1, -1])
    }

    pub fn anywhere(&mut self, place: Place) -> i128 {
        self.rng.between(place.allowed.lo, place.allowed.hi)
    }

    /// A number within `reach` of `centre`, or of the allowed number that is nearest to it.
    pub fn near(&mut self, place: Place, centre: i128, reach: i128) -> i128 {
        let centre = place.allowed.nearest(centre);
        let reach = reach.max(place.needed + place.needed / 2 - 1);
        let window = Interval::new(centre - reach, centre + reach).meet(place.allowed);
        self.rng.between(window.lo, window.hi)
    }
}

impl Place {
    /// The point of `range` that is as far along as this place is in its list.
    pub fn along(self, range: Interval) -> i128 {
        range.lo + (range.count() - 1) * self.index as i128 / (self.count as i128 - 1).max(1)
    }
}
