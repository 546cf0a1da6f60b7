//! Fills strings and grids of letters.

use super::idea::Idea;
use super::scene::Scene;
use super::survey::letters_of;
use crate::input::spec::kind::Kind;
use crate::input::types::Letters;
use crate::input::values::value::Cells;

/// With no more letters than this, each is likely to have a meaning of its own.
pub(super) const SMALL_ALPHABET: usize = 5;

/// A string as long as `sampled`.
pub(super) fn text(scene: &mut Scene, idea: &Idea, kind: &Kind, sampled: &[u8]) -> Option<Vec<u8>> {
    let letters = letters_of(kind)?;
    let free = in_styled_order(scene, letters.free())?;
    let mut text = match idea.text {
        Some(maker) if !sampled.is_empty() => maker(scene, &free, sampled.len()),
        _ if idea.number.is_some() => few_letters(scene, &free, sampled.len()),
        _ => return None,
    };
    keep_counted(letters, sampled, &mut text);
    scene.texts.push(text.clone());
    scene.letter_count += text.len();
    Some(text)
}

/// A grid with the sides of `sampled`. A pattern gives its marked cells the last free letter, and
/// the others the first.
pub(super) fn grid(scene: &mut Scene, idea: &Idea, kind: &Kind, sampled: &Cells) -> Option<Cells> {
    let Cells { height, width, .. } = *sampled;
    let letters = letters_of(kind)?;
    let free = letters.free();
    let mut cells = match idea.grid {
        Some(pattern) => {
            let pair = [*free.first()?, *free.last()?];
            let marks = pattern(scene, height, width).into_iter();
            marks.map(|mark| pair[usize::from(mark)]).collect()
        }
        None if idea.number.is_some() => {
            let free = in_styled_order(scene, free)?;
            few_letters(scene, &free, height * width)
        }
        None => return None,
    };
    let sampled: Vec<_> = sampled.cells.iter().map(|&cell| cell as u8).collect();
    keep_counted(letters, &sampled, &mut cells);
    Some(Cells {
        height,
        width,
        cells: cells.into_iter().map(i64::from).collect(),
    })
}

/// Two or three letters, or all of a small alphabet. They may be uneven, or come in runs.
pub(super) fn few_letters(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let used = if letters.len() <= SMALL_ALPHABET {
        scene.styled("letters used", &[2, SMALL_ALPHABET, SMALL_ALPHABET])
    } else {
        scene.styled("letters used", &[2, 2, 3, 3, 4, letters.len()])
    };
    let letters = &letters[..used.min(letters.len())];
    let odds = scene.styled("odds of a free letter", &[1, 1, 2, 2, 3, 6]);
    let has_runs = scene.style("runs", 3) == 0;
    let mut usual = letters[scene.style("usual letter", letters.len())];
    let mut text = Vec::with_capacity(length);
    for _ in 0..length {
        let letter = if scene.rng.one_in(odds) {
            scene.any(letters)
        } else {
            usual
        };
        if has_runs {
            usual = letter;
        }
        text.push(letter);
    }
    text
}

/// Strategies use the first few letters, so the style decides which those are. It is `None` if
/// there are none.
fn in_styled_order(scene: &Scene, mut letters: Vec<u8>) -> Option<Vec<u8>> {
    let last = letters.len().checked_sub(1)?;
    // The order of a small alphabet may mean something, so it is mostly kept.
    let orders = if (3..=SMALL_ALPHABET).contains(&letters.len()) {
        16
    } else {
        6
    };
    match scene.style("letter order", orders) {
        0 => letters.reverse(),
        1 => letters.rotate_right(1),
        2 => letters.rotate_left(scene.style("first letter", last + 1)),
        _ => {}
    }
    Some(letters)
}

/// Puts the letters that occur a fixed number of times where the sampler put them.
fn keep_counted(letters: &Letters, sampled: &[u8], made: &mut [u8]) {
    for (made, &sampled) in made.iter_mut().zip(sampled) {
        if letters.is_counted(sampled) {
            *made = sampled;
        }
    }
}
