//! Strings with many repeats that are nearly equal, which break hashes and naive matching.

use crate::input::tricky::idea::Idea;
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

/// A Thue-Morse block of this length and its complement have equal polynomial hashes modulo 2^64,
/// for every odd base.
const BLOCK: usize = 1024;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_strings() {
        return Vec::new();
    }
    vec![
        Idea::large("thue-morse").texts(thue_morse),
        Idea::large("fibonacci-string").texts(fibonacci),
    ]
}

/// Every second string is the complement in its whole blocks, so it has the same hash as the first.
fn thue_morse(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let whole_blocks = length - length % BLOCK;
    let mut text = Vec::with_capacity(length);
    for index in 0..length {
        let flips = if index < whole_blocks {
            scene.texts.len()
        } else {
            0
        };
        let parity = (index.count_ones() as usize + flips) % 2;
        text.push(letters[parity % letters.len()]);
    }
    text
}

fn fibonacci(_: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut text = vec![letters[0], letters[1 % letters.len()]];
    let mut previous_length = 1;
    while text.len() < length {
        let current_length = text.len();
        text.extend_from_within(..previous_length);
        previous_length = current_length;
    }
    text.truncate(length);
    text
}
