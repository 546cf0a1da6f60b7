//! Strings in which several letters occur equally often, so that counting them ends in a tie.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_strings() {
        return Vec::new();
    }
    // A tie that a program mishandles often has the usual answer.
    let idea = Idea::small("equal-counts").texts(equal_counts);
    vec![idea.with_any_answer()]
}

/// The letters that are left over go to one more letter, if there is one.
fn equal_counts(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut letters = letters.to_vec();
    scene.rng.shuffle(&mut letters);
    let most = letters.len().min(length);
    let divisors: Vec<_> = (2..=most)
        .filter(|&used| length.is_multiple_of(used))
        .collect();
    // Other strategies make ties of two letters, so more letters are preferred.
    let used = if divisors.is_empty() {
        most.min(2)
    } else {
        scene.any(&divisors).max(scene.any(&divisors))
    };
    let mut text = letters[..used].repeat(length / used);
    text.resize(length, letters[used % letters.len()]);
    scene.rng.shuffle(&mut text);
    text
}
