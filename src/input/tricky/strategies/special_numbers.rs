//! Powers, primes and other special numbers, and their neighbours, mostly near the top of a range.

use crate::input::domain::draw::log_uniform;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::idea::NumberMaker;
use crate::input::tricky::primes::{most_divisors_upto, prime_upto};
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::{Role, Survey};

/// Some of these numbers are slow to find, so a long list repeats its first ones.
const MOST_DIFFERENT: usize = 300;

/// In a range that ends below this, random numbers are special often enough.
const WIDE_RANGE: i128 = 1000;

/// Each gives a number that is at most about `most`, which is at least 2.
type Family = fn(&mut Scene, i128) -> i128;

const FAMILIES: [Family; 8] = [
    square,
    power_of_two,
    prime,
    semiprime,
    power,
    round,
    smooth,
    fibonacci,
];

/// With few numbers in a test, each family needs tests of its own.
const ONE_FAMILY: [(&str, NumberMaker); 10] = [
    ("square", |scene, place| largest(scene, place, square)),
    ("below-square", |scene, place| {
        largest(scene, place, square) - 1
    }),
    ("prime", |scene, place| largest(scene, place, prime)),
    ("many-divisors", many_divisors),
    ("below-power-of-two", |scene, place| {
        largest(scene, place, power_of_two) - 1
    }),
    ("perfect-power", |scene, place| largest(scene, place, power)),
    ("semiprime", |scene, place| largest(scene, place, semiprime)),
    ("round-number", |scene, place| near(scene, place, round)),
    ("below-perfect-power", |scene, place| {
        largest(scene, place, power) - 1
    }),
    ("fibonacci", |scene, place| largest(scene, place, fibonacci)),
];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_values_from(30) {
        return Vec::new();
    }
    let mut ideas = vec![
        Idea::small("special-numbers").numbers(any_special),
        Idea::small("powers-of-two").numbers(|scene, place| near(scene, place, power_of_two)),
    ];
    if !survey.lists(Role::Value).is_empty() {
        ideas.push(Idea::large("large-special-numbers").numbers(any_special));
        ideas
            .push(Idea::large("large-primes").numbers(|scene, place| exactly(scene, place, prime)));
        ideas.push(Idea::large("large-many-divisors").numbers(many_divisors));
        return ideas;
    }
    let mut wide = survey.with_role(Role::Value);
    wide.retain(|&id| survey.hulls[id].hi >= WIDE_RANGE);
    // The input is then likely to be about the properties of its numbers.
    if matches!(wide.len(), 1 | 2) {
        for (label, maker) in ONE_FAMILY {
            ideas.push(Idea::small(label).numbers(maker).with_any_answer());
        }
    }
    ideas
}

pub(super) fn any_special(scene: &mut Scene, place: Place) -> i128 {
    let family = scene.any(&FAMILIES);
    near(scene, place, family)
}

fn near(scene: &mut Scene, place: Place, family: Family) -> i128 {
    exactly(scene, place, family) + scene.off_by_one()
}

/// The first wide number of an input is at the very top of its range. Cases vary instead.
fn largest(scene: &mut Scene, place: Place, family: Family) -> i128 {
    let is_first = scene.numbers.iter().all(|number| number.abs() < WIDE_RANGE);
    if is_first && scene.survey.format.cases.is_none() {
        family(scene, place.allowed.hi.max(2))
    } else {
        exactly(scene, place, family)
    }
}

fn exactly(scene: &mut Scene, place: Place, family: Family) -> i128 {
    if scene.history[place.id].len() >= MOST_DIFFERENT {
        return scene.history[place.id][scene.rng.index(MOST_DIFFERENT)];
    }
    let hi = place.allowed.hi;
    let most = match scene.rng.index(6) {
        0 if place.count > 1 => log_uniform(place.allowed, &mut scene.rng).abs(),
        0..=2 => scene.rng.between(hi.min(hi / 2), hi.max(hi / 2)),
        _ => hi,
    };
    let number = family(scene, most.max(2));
    if place.allowed.contains(-number) && scene.rng.one_in(3) {
        -number
    } else {
        number
    }
}

/// The largest number whose power of `exponent` is at most `most`.
fn root(most: i128, exponent: u32) -> i128 {
    let mut root = 0_i128;
    for bit in (0..=most.ilog2() / exponent).rev() {
        let trial = root | 1 << bit;
        if trial
            .checked_pow(exponent)
            .is_some_and(|power| power <= most)
        {
            root = trial;
        }
    }
    root
}

fn square(_: &mut Scene, most: i128) -> i128 {
    most.isqrt().pow(2)
}

fn power(scene: &mut Scene, most: i128) -> i128 {
    if scene.rng.one_in(3) {
        let base: i128 = scene.any(&[3, 5, 6, 7]);
        return base.pow(most.ilog(base));
    }
    let exponent = scene.any(&[3, 3, 4, 5, 6]);
    root(most, exponent).pow(exponent)
}

/// The largest, or one at which a common type of number ends.
fn power_of_two(scene: &mut Scene, most: i128) -> i128 {
    let largest = most.ilog2();
    let any = scene.rng.below(u64::from(largest) + 1) as u32;
    let exponent = scene.any(&[largest, largest, largest, largest - 1, any, any, 31, 32, 53]);
    1 << exponent.min(largest)
}

fn prime(_: &mut Scene, most: i128) -> i128 {
    prime_upto(most)
}

/// The product of two large primes, the square of one, or a square times another.
fn semiprime(scene: &mut Scene, most: i128) -> i128 {
    let factor = match scene.rng.index(4) {
        0 => return prime_upto(most.isqrt()).pow(2),
        1 => prime_upto(root(most, 3)).pow(2),
        _ => prime_upto(most.isqrt() * 9 / 10),
    };
    factor * prime_upto(most / factor)
}

/// One digit followed by zeros, or repeated.
fn round(scene: &mut Scene, most: i128) -> i128 {
    let power = 10_i128.pow((most - 1).ilog10());
    let digit = scene.rng.between(1, (most / power).min(9));
    scene.any(&[power, power, digit * power, power / 9 * digit])
}

/// A product of small primes.
fn smooth(scene: &mut Scene, most: i128) -> i128 {
    let mut product = 1;
    loop {
        let next = product * scene.any(&[2, 2, 2, 3, 3, 5, 7, 11, 13]);
        if next > most {
            return product;
        }
        product = next;
    }
}

/// Neighbouring places get neighbouring Fibonacci numbers, on which Euclid's algorithm is slowest.
fn fibonacci(scene: &mut Scene, most: i128) -> i128 {
    let mut pair = [1, 1];
    while pair[0] + pair[1] <= most {
        pair = [pair[1], pair[0] + pair[1]];
    }
    pair[scene.numbers.len() % 2]
}

/// The best number is slow to find, so cases after the first mostly get a random smooth one.
fn many_divisors(scene: &mut Scene, place: Place) -> i128 {
    let is_quick = scene.survey.format.cases.is_none() || scene.rng.one_in(100);
    match scene.history[place.id].first().copied() {
        None if is_quick => most_divisors_upto(place.allowed.hi),
        Some(best) if scene.rng.one_in(2) => best,
        _ => exactly(scene, place, smooth),
    }
}
