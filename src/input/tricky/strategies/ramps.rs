//! Lists that rise, fall or peak, each in its own way, and lists with one value that stands out.

use crate::input::bounds::interval::Interval;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if survey.lists(Role::Value).is_empty() && survey.lists(Role::Position).is_empty() {
        return Vec::new();
    }
    vec![
        Idea::small("ramps").numbers(ramp),
        Idea::small("outlier").numbers(outlier),
        Idea::large("large-ramps").numbers(ramp),
        Idea::large("large-outlier").numbers(outlier),
    ]
}

pub(super) fn ramp(scene: &mut Scene, mut place: Place) -> i128 {
    if place.count == 1 {
        return super::coincidences::unrelated(scene, place);
    }
    let last = place.count - 1;
    let from_nearer_end = 2 * place.index.min(last - place.index);
    place.index = match scene.style_of(place.id, "direction", 6) {
        0 | 1 => place.index,
        2 | 3 => last - place.index,
        4 => from_nearer_end,
        _ => last - from_nearer_end,
    };
    let origin = place.allowed.nearest(0);
    let range = match scene.style("slope", 3) {
        0 => Interval::new(origin, origin + last as i128),
        1 => Interval::new(origin, origin + last as i128 / 2),
        _ => place.allowed,
    };
    place.along(range.meet(place.allowed))
}

/// All the elements are alike but one, which is the first, the last or another.
pub(super) fn outlier(scene: &mut Scene, place: Place) -> i128 {
    if place.count == 1 {
        return super::coincidences::unrelated(scene, place);
    }
    let Interval { lo, hi } = place.allowed;
    let origin = place.allowed.nearest(0);
    let pairs = [
        [origin, hi],
        [hi, lo],
        [origin, origin + 1],
        [origin + 1, origin],
        [hi, hi - 1],
    ];
    let [usual, odd] = pairs[scene.style_of(place.id, "values", pairs.len())];
    let anywhere = scene.style("index", place.count);
    if place.index == scene.styled("where", &[0, 1, place.count - 2, place.count - 1, anywhere]) {
        odd
    } else {
        scene.near(place, usual, scene.styled("noise", &[0, 0, 2]))
    }
}
