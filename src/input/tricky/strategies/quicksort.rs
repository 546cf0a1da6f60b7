//! Orders on which quicksort with a fixed choice of pivot takes quadratic time.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_free_order() || !survey.can_be_huge() {
        return Vec::new();
    }
    vec![
        Idea::large("against-middle-pivot").orders(against_middle_pivot),
        Idea::large("organ-pipe").orders(organ_pipe),
        Idea::large("against-median-of-three").orders(against_median_of_three),
    ]
}

/// The middle element is the largest, and again after each partition.
fn against_middle_pivot(_: &mut Scene, elements: &mut [i64]) {
    for last in 2..elements.len() {
        elements.swap(last, last / 2);
    }
}

fn organ_pipe(_: &mut Scene, elements: &mut [i64]) {
    let rising = elements.iter().step_by(2);
    let falling = elements.iter().skip(1).step_by(2).rev();
    let pipe: Vec<_> = rising.chain(falling).copied().collect();
    elements.copy_from_slice(&pipe);
}

/// Musser's sequence: the median of the first, middle and last elements is the second smallest.
fn against_median_of_three(_: &mut Scene, elements: &mut [i64]) {
    let sorted = elements.to_vec();
    let half = elements.len() / 4 * 2;
    for index in 0..half {
        let rank = if index % 2 == 0 {
            index
        } else {
            half + index - 1
        };
        elements[index] = sorted[rank];
        elements[half + index] = sorted[2 * index + 1];
    }
}
