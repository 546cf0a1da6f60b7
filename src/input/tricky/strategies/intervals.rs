//! Spans such as `l r` that touch, nest or overlap by one.

use crate::input::bounds::interval::Interval;
use crate::input::tricky::idea::{Idea, NumberMaker};
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if survey.span_starts.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut ideas = Vec::new();
    for (label, maker) in [
        ("touching-intervals", touching as NumberMaker),
        ("nested-intervals", nested),
    ] {
        ideas.push(Idea::small(label).numbers(maker).positions(maker));
        let large = Idea::large(&format!("large-{label}"));
        ideas.push(large.numbers(maker).positions(maker));
    }
    ideas
}

/// Each span starts at the end of the one before, or one away from it.
fn touching(scene: &mut Scene, place: Place) -> i128 {
    let starts = &scene.survey.span_starts;
    if let Some(start) = starts[place.id].and_then(|start| scene.last(start)) {
        let rows_left = (place.count - place.index) as i128;
        let longest = scene.styled("length", &[3, (place.allowed.hi - start) / rows_left]);
        return start + scene.rng.between(0, longest.max(1));
    }
    let Some(end) = starts.iter().position(|start| *start == Some(place.id)) else {
        return other_number(scene, place);
    };
    match scene.last(end) {
        Some(end) if end < place.allowed.hi => end + scene.any(&[-1, 0, 0, 1, 1, 2]),
        Some(_) => scene.anywhere(place),
        None => place.allowed.lo,
    }
}

/// Each span lies within the one before, or around it. Some share an end.
fn nested(scene: &mut Scene, mut place: Place) -> i128 {
    let starts = &scene.survey.span_starts;
    let is_end = starts[place.id].is_some();
    if !is_end && !starts.contains(&Some(place.id)) {
        return other_number(scene, place);
    }
    if scene.style("outward", 2) == 0 {
        place.index = place.count - 1 - place.index;
    }
    let hull = scene.survey.hulls[place.id];
    let width = (place.allowed.hi - hull.lo).max(0);
    let depth = place.along(Interval::new(0, (width - 1).max(0) / 2)) + scene.any(&[0, 0, 1]);
    if is_end {
        place.allowed.hi - depth
    } else {
        place.allowed.lo + depth
    }
}

/// A bound on the spans must leave them room.
fn other_number(scene: &mut Scene, place: Place) -> i128 {
    if scene.survey.roles[place.id] == Role::Value && scene.style("small values", 2) == 0 {
        return scene.near(place, 0, 4 * scene.size);
    }
    scene.anywhere(place)
}
