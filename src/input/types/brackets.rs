//! Strings whose brackets are balanced. Other characters may stand anywhere between the brackets.

use super::letters::Letters;
use crate::base::rng::Rng;
use crate::input::domain::draw::{Draw, Pick, Spread};
use crate::input::values::fault::Fault;

const PAIRS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

fn closer_of(letter: u8) -> Option<u8> {
    let pair = PAIRS.iter().find(|[opener, _]| *opener == letter)?;
    Some(pair[1])
}

fn opener_of(letter: u8) -> Option<u8> {
    let pair = PAIRS.iter().find(|[_, closer]| *closer == letter)?;
    Some(pair[0])
}

fn partner_of(letter: u8) -> Option<u8> {
    closer_of(letter).or(opener_of(letter))
}

/// The characters of `letters` that are not brackets.
pub(super) fn fillers(letters: &Letters) -> Vec<u8> {
    let mut fillers = letters.alphabet.clone();
    fillers.retain(|&letter| partner_of(letter).is_none());
    fillers
}

/// Why a string of `letters` cannot be `balanced`.
pub(super) fn clash(letters: &Letters) -> Option<String> {
    let alphabet = &letters.alphabet;
    for &letter in alphabet {
        if let Some(partner) = partner_of(letter)
            && !alphabet.contains(&partner)
        {
            return Some(format!(
                "`balanced: true` needs `{}` in `of`, to match `{}`",
                partner as char, letter as char
            ));
        }
    }
    if fillers(letters).len() == alphabet.len() {
        return Some("`balanced: true` needs one of (), [], {} and <> in `of`".to_owned());
    }
    if !letters.exactly.is_empty() {
        return Some("`balanced: true` cannot go with `exactly`".to_owned());
    }
    None
}

pub(super) fn check(text: &[u8]) -> Result<(), Fault> {
    let fault = |position: usize, problem: &str| Fault {
        complaint: format!(
            "has a `{}` that {problem}, which breaks `balanced: true`",
            text[position] as char
        ),
        word: 0,
        byte: Some(position),
    };
    let mut open = Vec::new();
    for (position, &letter) in text.iter().enumerate() {
        if closer_of(letter).is_some() {
            open.push(position);
        } else if let Some(opener) = opener_of(letter) {
            match open.pop() {
                Some(start) if text[start] == opener => {}
                Some(_) => return Err(fault(position, "closes another kind of bracket")),
                None => return Err(fault(position, "closes nothing")),
            }
        }
    }
    match open.pop() {
        Some(position) => Err(fault(position, "is never closed")),
        None => Ok(()),
    }
}

/// Turns and replaces brackets so that `text` is balanced, if it has an even number of them. A
/// balanced text stays as it is.
pub(crate) fn rebalance(text: &mut [u8]) {
    let is_bracket = |letter: u8| partner_of(letter).is_some();
    let mut left = text.iter().filter(|&&letter| is_bracket(letter)).count();
    let mut closers = Vec::new();
    for letter in text.iter_mut().filter(|letter| is_bracket(**letter)) {
        let closes = opener_of(*letter).is_some() || closers.len() >= left;
        if closes && let Some(closer) = closers.pop() {
            *letter = closer;
        } else {
            *letter = opener_of(*letter).unwrap_or(*letter);
            closers.extend(closer_of(*letter));
        }
        left -= 1;
    }
}

/// Changes which characters of `text` are marked to `keep`, so that a bracket goes together with
/// its partner. As many go as before, starting from the same place.
pub(crate) fn drop_in_pairs(text: &[u8], keep: &mut [bool]) {
    let mut partners: Vec<_> = (0..text.len()).collect();
    let mut open = Vec::new();
    for (position, &letter) in text.iter().enumerate() {
        if closer_of(letter).is_some() {
            open.push(position);
        } else if opener_of(letter).is_some()
            && let Some(start) = open.pop()
        {
            partners.swap(start, position);
        }
    }
    let first = keep.iter().position(|kept| !kept).unwrap_or(0);
    let mut left = keep.iter().filter(|kept| !**kept).count();
    keep.fill(true);
    for position in (first..text.len()).chain(0..first) {
        let size = if partners[position] == position { 1 } else { 2 };
        if keep[position] && size <= left {
            keep[position] = false;
            keep[partners[position]] = false;
            left -= size;
        }
    }
}

/// `length` is even if `letters` has only brackets. The smallest string is flat, and the largest
/// is nested as deeply as it can be.
pub(super) fn sample(letters: &Letters, length: usize, draw: &mut Draw) -> Vec<u8> {
    let fillers = fillers(letters);
    let mut openers = letters.alphabet.clone();
    openers.retain(|&letter| closer_of(letter).is_some());
    let mut pairs = length / 2;
    if draw.pick == Pick::Free && !fillers.is_empty() {
        pairs = draw.rng.index(pairs + 1);
    }
    let is_deep = draw.spread == Spread::Narrow;
    let mut text = Vec::with_capacity(length);
    let mut closers = Vec::new();
    let mut brackets_left = 2 * pairs;
    while text.len() < length {
        let places_left = length - text.len();
        if places_left > brackets_left && draw.rng.index(places_left) >= brackets_left {
            text.push(fillers[draw.rng.index(fillers.len())]);
            continue;
        }
        let open = closers.len();
        let closes = if draw.pick == Pick::Min {
            true
        } else if draw.pick == Pick::Max || (is_deep && draw.rng.one_in(2)) {
            open == brackets_left
        } else {
            closes_at_random(open, brackets_left, draw.rng)
        };
        if closes && let Some(closer) = closers.pop() {
            text.push(closer);
        } else {
            let opener = openers[draw.rng.index(openers.len())];
            text.push(opener);
            closers.extend(closer_of(opener));
        }
        brackets_left -= 1;
    }
    text
}

/// The odds are the share of the balanced endings that start by closing, so every balanced string
/// is as likely as any other.
fn closes_at_random(open: usize, left: usize, rng: &mut Rng) -> bool {
    rng.index(2 * left * (open + 1)) < open * (left + open + 2)
}
