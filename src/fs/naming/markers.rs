//! The table of the words that mark a file as an input or an answer.

use Place::{Extension, Folder, Word};
use Role::{Answer, Input};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    Answer,
}

/// Where in a path a marker may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// `1.in`
    Extension,
    /// `in1.txt` or `sum.in.1`
    Word,
    /// `in/1.txt`
    Folder,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Marker {
    pub text: &'static str,
    pub role: Role,
    /// Of two files that could have the same role in a test, the one with the lower rank is used.
    pub rank: usize,
}

/// In order of rank. Where there are both, `.out` is usually what someone's program last printed.
const MARKERS: [(&str, Role, &[Place]); 17] = [
    ("in", Input, &[Extension, Word, Folder]),
    ("inp", Input, &[Extension, Word, Folder]),
    ("input", Input, &[Extension, Word, Folder]),
    ("inputs", Input, &[Folder]),
    ("dat", Input, &[Extension]),
    ("ans", Answer, &[Extension, Word, Folder]),
    ("out", Answer, &[Extension, Word, Folder]),
    ("answer", Answer, &[Extension, Word, Folder]),
    ("answers", Answer, &[Folder]),
    ("expected", Answer, &[Extension, Word, Folder]),
    ("output", Answer, &[Extension, Word, Folder]),
    ("outputs", Answer, &[Folder]),
    ("sol", Answer, &[Extension, Word]),
    ("a", Answer, &[Extension]),
    ("ok", Answer, &[Extension]),
    ("exp", Answer, &[Extension]),
    ("res", Answer, &[Extension]),
];

/// A marker of this length counts inside a longer word too, as in `suminput1.txt`.
const SHORTEST_INSIDE_A_WORD: usize = 5;

fn all(place: Place) -> impl Iterator<Item = Marker> {
    let ranked = MARKERS.into_iter().enumerate();
    ranked
        .filter(move |(_, (_, _, places))| places.contains(&place))
        .map(|(rank, (text, role, _))| Marker { text, role, rank })
}

/// The marker that `text` is, in any letter case.
pub(super) fn find(text: &str, place: Place) -> Option<Marker> {
    all(place).find(|marker| marker.text.eq_ignore_ascii_case(text))
}

/// The markers among the words of `name`, each with its offset.
pub(super) fn in_words(name: &str) -> Vec<(usize, Marker)> {
    let mut found = Vec::new();
    let mut offset = 0;
    while offset < name.len() {
        match word_at(name.as_bytes(), offset) {
            Some(marker) => {
                found.push((offset, marker));
                offset += marker.text.len();
            }
            None => offset += 1,
        }
    }
    found
}

fn word_at(name: &[u8], start: usize) -> Option<Marker> {
    let starts_word = start == 0 || !name[start - 1].is_ascii_alphabetic();
    all(Word).find(|marker| {
        let end = start + marker.text.len();
        let Some(text) = name.get(start..end) else {
            return false;
        };
        let is_whole_word = starts_word && !name.get(end).is_some_and(u8::is_ascii_alphabetic);
        text.eq_ignore_ascii_case(marker.text.as_bytes())
            && (is_whole_word || text.len() >= SHORTEST_INSIDE_A_WORD)
    })
}
