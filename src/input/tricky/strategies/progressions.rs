//! Values that rise by a rule: round numbers in order, values that double, and letters that are
//! evenly spaced. Statements often ask about such lists, and a random list is never one.

use super::coincidences::unrelated;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

/// Half of this many elements are enough to double up to the top of any range.
const DOUBLING_SIZE: i128 = 128;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    let mut ideas = Vec::new();
    let has_list = !survey.lists(Role::Value).is_empty();
    if survey.has_values_from(100) {
        ideas.push(Idea::small("round-values").numbers(round_values));
    }
    if has_list && survey.has_values_from(1000) {
        ideas.push(
            Idea::small("doubling")
                .upto(DOUBLING_SIZE)
                .numbers(doubling),
        );
    }
    if survey.has_strings() {
        ideas.push(Idea::small("evenly-spaced-letters").texts(evenly_spaced));
    }
    ideas
}

/// Multiples of one round number. A list of them often never falls.
fn round_values(scene: &mut Scene, place: Place) -> i128 {
    let step: i128 = scene.styled("step", &[5, 10, 25, 50, 100, 1000]);
    let step = if 4 * step <= place.allowed.hi {
        step
    } else {
        5
    };
    if place.index > 0
        && scene.style("rises", 3) > 0
        && let Some(last) = scene.last(place.id)
    {
        return last + step * scene.any(&[0, 1, 1, 2]);
    }
    scene.near(place, 0, 12 * step) / step * step
}

/// Each element is double the last, or now and then one more, so that the sums of their subsets all
/// differ. The elements stay at the top of their range once they reach it.
fn doubling(scene: &mut Scene, place: Place) -> i128 {
    if place.count == 1 {
        return unrelated(scene, place);
    }
    let last = scene.last(place.id).filter(|_| place.index > 0);
    let Some(last) = last else {
        return 1;
    };
    let is_exact = scene.style("exact", 3) > 0 || !scene.rng.one_in(place.count as u64);
    2 * last + i128::from(!is_exact)
}

/// Such as `abcd` or `aceg`. They start again at the end of the alphabet.
fn evenly_spaced(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let anywhere = scene.rng.index(letters.len());
    let first = scene.any(&[0, 1, anywhere]);
    let step = scene.any(&[1, 1, 2, 3]);
    let indices = (0..length).map(|index| (first + step * index) % letters.len());
    indices.map(|index| letters[index]).collect()
}
