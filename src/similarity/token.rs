//! A program as tokens, divided into its definitions.

use std::hash::{DefaultHasher, Hash, Hasher};

/// Formatting tools and people add and remove these freely.
const IGNORED: [&[u8]; 6] = [b"{", b"}", b"(", b")", b";", b","];

#[derive(Clone, Copy)]
pub(super) struct Token {
    /// Equal for tokens that count as the same.
    pub class: u64,
    /// The index of the file, and the line counted from 0.
    pub place: (usize, usize),
}

/// A function, a class, a macro or a global variable, without the definitions inside it. The code
/// outside all definitions is one too, with no names.
#[derive(Default)]
pub(super) struct Definition {
    /// With none, it is used whenever its parent is.
    pub names: Vec<Vec<u8>>,
    pub parent: Option<usize>,
    pub tokens: Vec<Token>,
    /// The names that its code mentions.
    pub mentions: Vec<Vec<u8>>,
}

impl Definition {
    pub fn add(&mut self, class: &[u8], place: (usize, usize)) {
        if !IGNORED.contains(&class) {
            let mut hasher = DefaultHasher::new();
            class.hash(&mut hasher);
            self.tokens.push(Token {
                class: hasher.finish(),
                place,
            });
        }
    }
}

// These classes stand for every token of their kind.
pub(super) const NAME: &[u8] = b"<name>";
pub(super) const TYPE: &[u8] = b"<type>";
pub(super) const TEXT: &[u8] = b"<text>";

pub(super) fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
