//! Values and sums that are multiples of a common modulus, or next to one.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

const MODULI: [i128; 2] = [998_244_353, 1_000_000_007];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_values_from(MODULI[0] - 1) {
        return Vec::new();
    }
    let mut ideas = vec![
        Idea::small("modulus-998244353").numbers(|scene, place| reaching(scene, place, MODULI[0])),
    ];
    let can_add_up = !survey.lists(Role::Value).is_empty() && survey.has_values_from(1_000_000_000);
    if can_add_up || survey.has_values_from(MODULI[1] - 1) {
        let idea = Idea::small("modulus-1000000007");
        ideas.push(idea.numbers(|scene, place| reaching(scene, place, MODULI[1])));
    }
    ideas
}

fn reaching(scene: &mut Scene, place: Place, modulus: i128) -> i128 {
    let earlier = &scene.history[place.id];
    let sum: i128 = earlier.iter().rev().take(place.index).sum();
    let completes_sum = (-sum).rem_euclid(modulus);
    let completes_last = modulus - scene.numbers.last().unwrap_or(&0).rem_euclid(modulus);
    let multiple = modulus * scene.rng.between(1, (place.allowed.hi / modulus).max(1));
    let near_multiple = multiple + scene.off_by_one();
    let number = if place.index > 0 && place.index + 1 == place.count {
        completes_sum
    } else {
        scene.any(&[near_multiple, near_multiple, completes_last, modulus - 1])
    };
    if place.allowed.contains(number) {
        number
    } else {
        scene.anywhere(place)
    }
}
