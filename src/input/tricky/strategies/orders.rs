//! Arrays and permutations that are nearly in order or in runs, or whose cycles have special
//! lengths.

use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::primes::prime_upto;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_free_order() {
        return Vec::new();
    }
    let mut ideas = vec![
        Idea::small("nearly-sorted").orders(nearly_sorted),
        Idea::small("sorted-runs").orders(sorted_runs),
        Idea::large("large-nearly-sorted").orders(nearly_sorted),
    ];
    if survey.has_kind(|kind| matches!(kind, Kind::Permutation(_))) {
        ideas.extend([
            Idea::small("short-cycles").orders(short_cycles),
            Idea::large("large-prime-cycles").orders(prime_cycles),
            Idea::large("large-short-cycles").orders(short_cycles),
        ]);
    }
    ideas
}

fn nearly_sorted(scene: &mut Scene, elements: &mut [i64]) {
    if scene.rng.one_in(3) {
        elements.reverse();
    }
    let first = scene.rng.index(elements.len());
    let last = first + scene.rng.index(elements.len() - first);
    match scene.rng.index(5) {
        0 => elements.swap(first, last),
        1 => elements.swap(first, first.saturating_sub(1)),
        2 => elements[first..=last].reverse(),
        3 => elements[first..=last].rotate_left(1),
        _ => elements.rotate_left(first),
    }
}

/// A few runs of random elements. They all rise, all fall, or do so in turn.
fn sorted_runs(scene: &mut Scene, elements: &mut [i64]) {
    scene.rng.shuffle(elements);
    let longest = scene.styled("run", &[3, 4, elements.len() / 2 + 1, elements.len()]);
    let directions = [[false, false], [false, false], [true, true], [false, true]];
    let mut falls = scene.styled("directions", &directions);
    let mut start = 0;
    while start < elements.len() {
        let end = elements.len().min(start + 1 + scene.rng.index(longest));
        elements[start..end].sort_unstable();
        if falls[0] {
            elements[start..end].reverse();
        }
        falls.reverse();
        start = end;
    }
}

fn short_cycles(scene: &mut Scene, elements: &mut [i64]) {
    for cycle in elements.chunks_mut(scene.styled("length", &[2, 2, 3, 4])) {
        if !scene.rng.one_in(4) {
            cycle.rotate_left(1);
        }
    }
}

/// The permutation's order is the product of the lengths, which overflows.
fn prime_cycles(_: &mut Scene, mut elements: &mut [i64]) {
    for length in (2..).filter(|&length| prime_upto(length) == length) {
        let Some((cycle, rest)) = elements.split_at_mut_checked(length as usize) else {
            return;
        };
        cycle.rotate_left(1);
        elements = rest;
    }
}
