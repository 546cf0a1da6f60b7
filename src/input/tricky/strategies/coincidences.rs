//! Values that equal other values, or their sums, differences and doubles, or that miss by one.

use crate::input::domain::draw::log_uniform;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

/// How many coincidences are tried before a value is left unrelated.
const TRIES: usize = 4;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_numbers() {
        return Vec::new();
    }
    let mut ideas = vec![Idea::small("coincidences").numbers(related)];
    if !survey.lists(Role::Value).is_empty() {
        ideas.push(Idea::small("exact-gaps").numbers(exact_gaps));
        ideas.push(Idea::small("repeats").numbers(repeats));
        ideas.push(Idea::large("large-exact-gaps").numbers(exact_gaps));
    }
    ideas.push(Idea::small("multiples").numbers(multiples));
    ideas
}

/// A value with no relation to the others, at the scale of this case.
pub(super) fn unrelated(scene: &mut Scene, place: Place) -> i128 {
    match scene.style("scale", 5) {
        0 => scene.near(place, 0, 10),
        1 => scene.near(place, 0, 50),
        2 => log_uniform(place.allowed, &mut scene.rng),
        3 => scene.near(place, 0, place.allowed.hi / 4),
        _ => scene.anywhere(place),
    }
}

/// A parameter, or one of the latest values.
fn earlier(scene: &mut Scene) -> i128 {
    if !scene.parameters.is_empty() && scene.rng.one_in(3) {
        return scene.parameters[scene.rng.index(scene.parameters.len())];
    }
    let count = scene.numbers.len();
    let span = scene.any(&[1, 2, 4, count]).min(count);
    scene.numbers[count - 1 - scene.rng.index(span)]
}

pub(super) fn related(scene: &mut Scene, place: Place) -> i128 {
    if scene.numbers.is_empty() || scene.rng.one_in(4) {
        return unrelated(scene, place);
    }
    for _ in 0..TRIES {
        let x = earlier(scene);
        let y = earlier(scene);
        let exact = scene.any(&[x, x, x, x + y, x + y, x - y, x - y, 2 * x, x / 2, -x, x * y]);
        let number = exact + scene.off_by_one();
        if place.allowed.contains(number) {
            return number;
        }
    }
    unrelated(scene, place)
}

/// Each element is the one before it plus a parameter, or one more or less than that.
pub(super) fn exact_gaps(scene: &mut Scene, place: Place) -> i128 {
    if scene.survey.is_single(place.id) {
        // The gap must be small enough for the whole list to fit.
        let most = scene.styled("gap", &[5, 30, place.allowed.hi / scene.size]);
        return scene.near(place, 0, most.min(place.allowed.hi / scene.size).max(2));
    }
    let Some(last) = scene.last(place.id) else {
        return scene.near(place, 0, 3);
    };
    let gap = match scene.parameters.len() {
        0 => scene.styled("gap", &[1, 1, 2, 3]),
        count => scene.parameters[scene.rng.index(count)],
    };
    let step = match scene.style("exactness", 3) {
        0 if !scene.rng.one_in(place.count as u64) => gap,
        1 => gap + scene.any(&[0, 1]),
        _ => gap + scene.off_by_one(),
    };
    let is_downward = scene.style("wanders", 3) == 0 && scene.rng.one_in(2);
    let number = if is_downward {
        last - step
    } else {
        last + step
    };
    if place.allowed.contains(number) {
        number
    } else {
        unrelated(scene, place)
    }
}

/// A few values from anywhere, each many times.
pub(super) fn repeats(scene: &mut Scene, place: Place) -> i128 {
    let count = scene.numbers.len();
    if count == 0 || scene.rng.one_in(2 + count as u64 / 3) {
        return scene.anywhere(place);
    }
    let number = scene.numbers[scene.rng.index(count)];
    if place.allowed.contains(number) {
        number
    } else {
        scene.anywhere(place)
    }
}

/// Values with a common factor, and often with many.
pub(super) fn multiples(scene: &mut Scene, place: Place) -> i128 {
    let mut number = match scene.numbers.first() {
        Some(&first) if scene.style("of the first", 2) == 0 => first,
        _ => scene.styled("factor", &[1, 2, 3, 6, 7, 10]),
    };
    let most_factors = scene.styled("factors", &[2, 4, 60]);
    for _ in 0..scene.rng.index(most_factors + 1) {
        let multiple = number * scene.any(&[2, 2, 2, 3, 3, 5, 7]);
        if multiple.abs() <= place.allowed.hi {
            number = multiple;
        }
    }
    if place.allowed.contains(number) {
        number
    } else {
        unrelated(scene, place)
    }
}
