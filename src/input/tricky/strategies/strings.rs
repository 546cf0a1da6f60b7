//! Strings that are shaped together: copies and pieces of each other, and patterns with one flaw.

use crate::input::spec::kind::Kind;
use crate::input::tricky::idea::Idea;
use crate::input::tricky::letters::{SMALL_ALPHABET, few_letters};
use crate::input::tricky::scene::Scene;
use crate::input::tricky::survey::Survey;

pub(super) fn ideas(survey: &Survey) -> Vec<Idea> {
    if !survey.has_strings() {
        return Vec::new();
    }
    let mut ideas = vec![
        Idea::small("related-strings").texts(related),
        Idea::small("stretched-words").texts(stretched_words),
        Idea::small("nearly-periodic").texts(nearly_periodic),
        Idea::small("nearly-palindrome").texts(nearly_palindrome),
        Idea::small("repeated-pieces").texts(repeated_pieces),
        Idea::small("long-runs").texts(long_runs),
        Idea::small("first-letter-differs")
            .texts(|_, letters, length| one_differs(letters, length, 0)),
        Idea::small("second-letter-differs")
            .texts(|_, letters, length| one_differs(letters, length, 1)),
        Idea::small("outer-letters").texts(outer_letters),
        Idea::small("letter-classes").texts(classes),
        Idea::small("different-letters").texts(all_different),
        Idea::small("sorted-letters").texts(sorted),
        Idea::large("large-last-letter-differs").texts(last_differs),
        Idea::large("large-related-strings").texts(related),
        Idea::large("large-stretched-words").texts(stretched_words),
        Idea::large("large-long-runs").texts(long_runs),
        Idea::large("large-nearly-periodic").texts(nearly_periodic),
        Idea::large("large-nearly-palindrome").texts(nearly_palindrome),
        Idea::large("large-sorted-letters").texts(sorted),
    ];
    if has_several_strings(survey) {
        ideas.insert(2, Idea::small("first-in-pieces").texts(first_in_pieces));
    }
    ideas
}

fn has_several_strings(survey: &Survey) -> bool {
    let vars = &survey.format.vars;
    let mut strings: Vec<_> = (0..vars.len()).collect();
    strings.retain(|&id| matches!(vars[id].kind, Kind::String(_)));
    strings.len() > 1 || strings.iter().any(|&id| survey.is_field(id))
}

pub(super) fn one_letter(_: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    vec![letters[0]; length]
}

fn last_differs(_: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    one_differs(letters, length, length - 1)
}

/// The letter that sorts first, with the one that sorts last at `index`.
fn one_differs(letters: &[u8], length: usize, index: usize) -> Vec<u8> {
    let mut sorted = letters.to_vec();
    sorted.sort_unstable();
    let mut text = vec![sorted[0]; length];
    text[index.min(length - 1)] = sorted[sorted.len() - 1];
    text
}

/// One word again and again, with some of its letters repeated or left out. A small alphabet is
/// often written as the word that the task looks for, so that is the word.
fn stretched_words(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let word = &letters[..if letters.len() <= SMALL_ALPHABET {
        letters.len()
    } else {
        3
    }];
    let longest = scene.styled("stretch", &[2, 3, 4, 6]);
    let mut text = Vec::with_capacity(length);
    while text.len() < length {
        // Stretching only the ends of a word leaves it whole in the middle.
        let keeps_word = !scene.rng.one_in(4);
        let is_plain = scene.rng.one_in(3);
        for (index, &letter) in word.iter().enumerate() {
            let is_end = index == 0 || index + 1 == word.len();
            let count = if !keeps_word {
                scene.rng.index(longest + 1)
            } else if is_end && !is_plain {
                1 + scene.rng.index(longest)
            } else {
                1
            };
            text.resize(length.min(text.len() + count), letter);
        }
    }
    text
}

/// Half the time, changes one letter or swaps two neighbours, often at an end.
fn with_flaw(scene: &mut Scene, letters: &[u8], mut text: Vec<u8>) -> Vec<u8> {
    let anywhere = scene.rng.index(text.len());
    let index = scene.any(&[0, text.len() - 1, anywhere, anywhere]);
    match scene.rng.index(6) {
        0 | 1 => text[index] = scene.any(letters),
        2 => text.swap(index, index.saturating_sub(1)),
        _ => {}
    }
    text
}

/// A copy, a piece, a rotation, a reversal or a subsequence of an earlier string.
fn related(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut text = match scene.texts.len() {
        0 => Vec::new(),
        count => scene.texts[scene.rng.index(count)].clone(),
    };
    text.retain(|letter| letters.contains(letter));
    if text.is_empty() {
        return few_letters(scene, letters, length);
    }
    let spare = text.len().saturating_sub(length);
    let anywhere = scene.rng.index(text.len());
    match scene.rng.index(8) {
        0 => text.reverse(),
        1 => text.rotate_left(anywhere),
        2 => text.rotate_left(spare),
        3 => text.rotate_left(scene.rng.index(spare + 1)),
        4 => scene.rng.shuffle(&mut text),
        5 if text.len() < length => text.insert(anywhere, scene.any(letters)),
        5 | 6 if spare > 0 => text = subsequence(scene, &text, length),
        _ => {}
    }
    let text = text.into_iter().cycle().take(length).collect();
    with_flaw(scene, letters, text)
}

/// Pieces of the string's own start, forward or backward, among unrelated letters. With all the
/// letters in use, little else repeats.
fn repeated_pieces(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut text = vec![scene.any(letters), scene.any(letters)];
    while text.len() < length {
        let start = scene.rng.index(text.len() - 1);
        let anywhere = start + 2 + scene.rng.index(text.len() - start - 1);
        let end = scene.any(&[anywhere, text.len()]);
        let mut piece = text[start..end].to_vec();
        if scene.rng.one_in(2) {
            piece.reverse();
        }
        let unrelated = scene.rng.index(4);
        text.extend((0..unrelated).map(|_| scene.any(letters)));
        text.extend(piece);
    }
    text.truncate(length);
    text
}

/// The later strings, when they are joined, spell the first one again and again.
fn first_in_pieces(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let Some(first) = scene.texts.first().filter(|first| !first.is_empty()) else {
        return (0..length).map(|_| scene.any(letters)).collect();
    };
    let indices = scene.letter_count..scene.letter_count + length;
    indices.map(|index| first[index % first.len()]).collect()
}

fn subsequence(scene: &mut Scene, text: &[u8], length: usize) -> Vec<u8> {
    let mut kept = Vec::with_capacity(length);
    for (index, &letter) in text.iter().enumerate() {
        if scene.rng.index(text.len() - index) < length - kept.len() {
            kept.push(letter);
        }
    }
    kept
}

/// All the strings of a case repeat the same unit.
fn nearly_periodic(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let period = scene.styled("period", &[2, 3, 3, 4, 5, 7]);
    let used = letters.len().min(scene.styled("letters", &[2, 3]));
    let unit = (0..period).map(|index| letters[scene.style_of(index, "unit", used)]);
    let text = unit.cycle().take(length).collect();
    with_flaw(scene, letters, text)
}

pub(super) fn nearly_palindrome(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut text = few_letters(scene, letters, length);
    for index in 0..length / 2 {
        text[length - 1 - index] = text[index];
    }
    with_flaw(scene, letters, text)
}

fn long_runs(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let longest = scene.styled("run", &[length / 2, length / 3, 2 * length.isqrt()]);
    let mut text = Vec::with_capacity(length);
    while text.len() < length {
        let run = 1 + scene.rng.index(longest + 1);
        let letter = scene.any(&letters[..letters.len().min(3)]);
        text.resize(length.min(text.len() + run), letter);
    }
    text
}

/// The letters at the ends of each run of the alphabet, such as `a`, `z`, `0` and `9`.
fn outer_letters(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut outer = letters.to_vec();
    outer.retain(|letter| !letters.contains(&(letter - 1)) || !letters.contains(&(letter + 1)));
    (0..length).map(|_| scene.any(&outer)).collect()
}

/// Stretches of digits, of capitals, of small letters or of signs, and at times just one of them.
fn classes(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let class_of = |letter: &u8| {
        [
            u8::is_ascii_digit,
            u8::is_ascii_uppercase,
            u8::is_ascii_lowercase,
        ]
        .map(|is_in| is_in(letter))
    };
    let mut text = Vec::with_capacity(length);
    while text.len() < length {
        let class = class_of(&scene.any(letters));
        let mut members = letters.to_vec();
        members.retain(|letter| class_of(letter) == class);
        let left = length - text.len();
        let anything = 1 + scene.rng.index(left);
        for _ in 0..scene.any(&[1, 1, anything, left.max(2) - 1]) {
            text.push(scene.any(&members));
        }
    }
    text
}

/// No letter occurs twice before all have occurred, except by a flaw.
fn all_different(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut shuffled = letters.to_vec();
    scene.rng.shuffle(&mut shuffled);
    let text = shuffled.into_iter().cycle().take(length).collect();
    with_flaw(scene, letters, text)
}

pub(super) fn sorted(scene: &mut Scene, letters: &[u8], length: usize) -> Vec<u8> {
    let mut text: Vec<_> = (0..length).map(|_| scene.any(letters)).collect();
    text.sort_unstable();
    if scene.rng.one_in(2) {
        text.reverse();
    }
    with_flaw(scene, letters, text)
}
