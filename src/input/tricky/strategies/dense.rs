//! Small sizes with values from a few neighbours, so that ties, repeats and gaps of one are common.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ideas = Vec::new();
    if survey.has_sizes() {
        ideas.push(Idea::small("tiny").upto(4).numbers(low));
    }
    if !survey.has_numbers() && !survey.has_letters() {
        return ideas;
    }
    ideas.push(Idea::small("dense-low").numbers(low));
    if survey.has_numbers() {
        ideas.push(Idea::small("dense-high").numbers(high));
        ideas.push(Idea::small("both-ends").numbers(both_ends));
        ideas.push(Idea::small("dense-middle").numbers(middle));
    }
    if survey.has_sizes() {
        ideas.push(Idea::small("smallest-sizes").upto(2).numbers(low));
        ideas.push(Idea::large("large-dense-low").numbers(up_to_size));
    }
    if survey.has_sizes() && survey.has_numbers() {
        ideas.push(Idea::large("large-dense-high").numbers(high));
        ideas.push(Idea::large("large-both-ends").numbers(both_ends));
        ideas.push(Idea::large("large-few-values").numbers(few_low));
    }
    ideas
}

/// How far from their centre the values of this case lie.
fn reach(scene: &Scene) -> i128 {
    if scene.size == 1 {
        return scene.styled("reach", &[2, 3, 5, 10, 20, 100]);
    }
    scene.styled("reach", &[1, 2, 3, 5, 10, scene.size, 2 * scene.size])
}

/// The values nearest 0. A parameter may be as large as a sum of the others.
pub(super) fn low(scene: &mut Scene, place: Place) -> i128 {
    let mut reach = reach(scene);
    if scene.survey.is_single(place.id) && scene.survey.roles[place.id] == Role::Value {
        reach *= scene.any(&[1, 1, 2, scene.size]);
    }
    scene.near(place, 0, reach)
}

pub(super) fn high(scene: &mut Scene, place: Place) -> i128 {
    scene.near(place, place.allowed.hi, reach(scene))
}

pub(super) fn both_ends(scene: &mut Scene, place: Place) -> i128 {
    let end = scene.any(&[place.allowed.lo, place.allowed.hi]);
    scene.near(place, end, scene.styled("reach", &[0, 1, 1, 3]))
}

/// Variables with the same range share a centre.
pub(super) fn middle(scene: &mut Scene, place: Place) -> i128 {
    let hull = scene.survey.hulls[place.id];
    let thousandths = scene.styled("centre", &[500, 333, 1 + scene.style("anywhere", 998)]);
    let centre = hull.lo + (hull.count() - 1) * thousandths as i128 / 1000;
    scene.near(place, centre, reach(scene))
}

fn up_to_size(scene: &mut Scene, place: Place) -> i128 {
    scene.near(place, 0, scene.size / scene.styled("repeats", &[1, 4, 16]))
}

fn few_low(scene: &mut Scene, place: Place) -> i128 {
    if scene.survey.is_single(place.id) {
        return scene.near(place, 0, scene.size);
    }
    scene.near(place, 0, scene.styled("reach", &[1, 2, 3]))
}
