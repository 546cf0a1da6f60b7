//! Numbers whose decimal digits or bits form a pattern, such as 9099, 12321 and 0b1000100.

use super::strings;
use crate::input::tricky::idea::{Idea, TextMaker};
use crate::input::tricky::letters::few_letters;
use crate::input::tricky::scene::{Place, Scene};
use crate::input::tricky::survey::Survey;

const PATTERNS: [TextMaker; 4] = [
    few_letters,
    few_letters,
    strings::nearly_palindrome,
    strings::sorted,
];
/// A pattern mostly uses the first digits. They carry, or just do not, when they are added.
const DIGIT_ORDERS: [&[u8]; 4] = [b"0918273645", b"9081726354", b"1023456789", b"4563728190"];

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    // In a shorter range, random numbers have these patterns often enough.
    if !survey.has_values_from(999) {
        return Vec::new();
    }
    vec![
        Idea::small("digit-patterns").numbers(digit_pattern),
        Idea::small("few-bits").numbers(few_bits),
    ]
}

/// How many digits in `base` the next number has. Long numbers are the most common.
fn digit_count(scene: &mut Scene, place: Place, base: i128) -> u32 {
    let most = (place.allowed.hi - 1).max(1).ilog(base) + 1;
    if scene.style("longest", 2) == 0 {
        return most;
    }
    1 + scene.rng.below(most.into()) as u32
}

fn digit_pattern(scene: &mut Scene, place: Place) -> i128 {
    let count = digit_count(scene, place, 10);
    let digits = scene.styled("digits", &DIGIT_ORDERS);
    let pattern = scene.styled("pattern", &PATTERNS);
    let mut number = 0;
    for digit in pattern(scene, digits, count as usize) {
        let longer = 10 * number + i128::from(digit - b'0');
        if longer <= place.allowed.hi {
            number = longer;
        }
    }
    number
}

/// At most four bits are set, or at most three are clear. They are often the lowest or the highest.
fn few_bits(scene: &mut Scene, place: Place) -> i128 {
    let top = digit_count(scene, place, 2) - 1;
    let mut lower_bits = 0;
    for _ in 0..scene.rng.index(4) {
        let anywhere = scene.rng.below(u64::from(top) + 1) as u32;
        lower_bits |= 1 << scene.any(&[0, 1, top.saturating_sub(1), anywhere, anywhere]);
    }
    let below_top: i128 = (1 << top) - 1;
    if scene.style("inverted", 3) == 0 {
        below_top & !lower_bits
    } else {
        (below_top + 1) | (lower_bits & below_top)
    }
}
