//! Each variable follows a different strategy, such as a huge limit beside tiny values.

use super::{coincidences, dense, ramps, special_numbers};
use crate::input::domain::draw::log_uniform;
use crate::input::tricky::idea::{Idea, NumberMaker};
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::Survey;

const MAKERS: [NumberMaker; 13] = [
    dense::low,
    dense::low,
    dense::high,
    dense::both_ends,
    dense::middle,
    coincidences::related,
    coincidences::repeats,
    coincidences::multiples,
    ramps::ramp,
    ramps::outlier,
    special_numbers::any_special,
    any_magnitude,
    |scene, place| scene.anywhere(place),
];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_numbers() {
        // Even then, the choice of answers can make a test worth having.
        return vec![Idea::small("varied")];
    }
    let mut ideas = vec![
        Idea::small("mixed").numbers(by_variable),
        Idea::small("all-magnitudes").numbers(any_magnitude),
    ];
    if survey.has_sizes() {
        ideas.push(Idea::large("large-mixed").numbers(by_variable));
    }
    ideas
}

fn by_variable(scene: &mut Scene, place: Place) -> i128 {
    let leader = match scene.style("alike together", 2) {
        0 => scene.survey.first_alike(place.id),
        _ => place.id,
    };
    MAKERS[scene.style_of(leader, "maker", MAKERS.len())](scene, place)
}

fn any_magnitude(scene: &mut Scene, place: Place) -> i128 {
    log_uniform(place.allowed, &mut scene.rng)
}
