//! Values that leave the same remainder, and values that divide a parameter. The differences of
//! random values have no common factor, and a random value divides nothing.

use super::coincidences::unrelated;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

/// Neighbouring elements of a list of distinct values are at most this many steps apart.
const MOST_STEPS: i128 = 3;
const FACTORS: [i128; 10] = [2, 2, 2, 3, 3, 5, 7, 11, 13, 17];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let values = survey.with_role(Role::Value);
    let has_list = !survey.lists(Role::Value).is_empty();
    if !survey.has_values_from(30) || (!has_list && values.len() < 2) {
        return Vec::new();
    }
    let has_parameter = values.iter().any(|&id| survey.is_single(id));
    let mut ideas = vec![Idea::small("common-remainder").numbers(common_remainder)];
    if has_parameter {
        ideas.push(Idea::small("divisors").numbers(divisors));
    }
    if !has_list {
        return ideas;
    }
    let tiny = Idea::small("tiny-common-remainder").upto(4);
    ideas.push(tiny.numbers(common_remainder));
    if has_parameter {
        ideas.push(Idea::large("large-divisors").numbers(divisors));
    } else {
        ideas.push(Idea::large("large-common-remainder").numbers(common_remainder));
    }
    ideas
}

/// A term of one arithmetic progression. A parameter may be a multiple of its step instead.
fn common_remainder(scene: &mut Scene, place: Place) -> i128 {
    let terms = MOST_STEPS * (scene.size + 2);
    let longest_step = (place.allowed.count() / (2 * terms)).max(1);
    let any_step = 1 + scene.style("any step", 1 << 30) as i128 % longest_step;
    let step = scene.styled("step", &[2, 3, 4, 6, 10, 12, any_step, any_step]);
    let step = step.min(longest_step);
    if scene.survey.is_single(place.id) && scene.style_of(place.id, "is a multiple", 2) == 0 {
        return step * scene.rng.between(1, MOST_STEPS);
    }
    // Equal values would be moved apart by one, so distinct values only rise.
    if place.needed > 1
        && let Some(last) = scene.last(place.id)
        && place.index > 0
    {
        return last + step * scene.rng.between(1, MOST_STEPS);
    }
    let room = (place.allowed.count() - step * terms).max(1);
    let room = scene.styled("start", &[room, room.min(4 * step)]);
    let start = place.allowed.lo + scene.style("offset", 1 << 30) as i128 % room;
    if place.needed > 1 {
        return start;
    }
    start + step * scene.rng.between(0, terms - 1)
}

/// One parameter is a product of small primes, and nearly every other value is a part of it.
fn divisors(scene: &mut Scene, place: Place) -> i128 {
    let is_whole = scene.survey.is_single(place.id) && scene.parameters.is_empty();
    if !is_whole && scene.rng.one_in(8) {
        return unrelated(scene, place);
    }
    let mut whole = 1;
    let mut part = 1;
    for index in 0..scene.styled("factors", &[3, 4, 6, 60]) {
        let factor = FACTORS[scene.style_of(index, "factor", FACTORS.len())];
        whole *= factor;
        if whole > place.allowed.hi {
            break;
        }
        if is_whole || scene.rng.one_in(2) {
            part *= factor;
        }
    }
    part
}
