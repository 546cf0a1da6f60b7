//! Cuts a program into overlapping runs of tokens.

use std::collections::BTreeSet;
use std::path::Path;

use super::token::{Definition, Token};
use super::{plain, syntax, usage};
use crate::base::text;
use crate::program::{Grammar, Source};

const TOKENS_PER_FRAGMENT: usize = 10;
/// Only this much of a file is compared. More is a table of data, and not code.
const MOST_BYTES: usize = 256 << 10;
const HEADERS: [&str; 3] = ["h", "hh", "hpp"];

/// The hashes of a program's fragments, sorted and each once.
pub(super) type Fingerprints = Vec<u64>;

pub(super) fn fingerprints(source: &Source) -> Fingerprints {
    let mut definitions = definitions(source);
    usage::keep_used(&mut definitions);
    hashes(&definitions)
}

/// Starter code has functions that nothing calls yet, so all of it counts.
pub(super) fn of_template(source: &Source) -> Fingerprints {
    hashes(&definitions(source))
}

/// The lines of the fragments that `is_wanted` chooses, each with its file's name.
pub(super) fn lines_of(
    source: &Source,
    is_wanted: impl Fn(u64) -> bool,
) -> BTreeSet<(&str, usize)> {
    let names: Vec<&String> = source.files.keys().collect();
    let mut definitions = definitions(source);
    usage::keep_used(&mut definitions);
    let mut lines = BTreeSet::new();
    for fragment in fragments(&definitions).filter(|fragment| is_wanted(hash(fragment))) {
        for token in fragment {
            let (file, line) = token.place;
            lines.insert((names[file].as_str(), line));
        }
    }
    lines
}

fn definitions(source: &Source) -> Vec<Definition> {
    let extension_of = |name: &str| {
        Path::new(name)
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    };
    let main_extension = extension_of(&source.main);
    let mut definitions = Vec::new();
    for (file, (name, bytes)) in source.files.iter().enumerate() {
        let mut extension = extension_of(name);
        if HEADERS.contains(&extension.as_str()) {
            extension.clone_from(&main_extension);
        }
        let text = text::normalise(&bytes[..bytes.len().min(MOST_BYTES)]);
        match Grammar::of_extension(&extension).and_then(|grammar| grammar.parse(&text)) {
            Some(tree) => syntax::add(&tree, &text, file, &mut definitions),
            None if extension == main_extension => {
                definitions.push(plain::tokens(&text, &extension, file));
            }
            None => {}
        }
    }
    definitions
}

fn fragments(definitions: &[Definition]) -> impl Iterator<Item = &[Token]> {
    definitions
        .iter()
        .flat_map(|definition| definition.tokens.windows(TOKENS_PER_FRAGMENT))
}

fn hashes(definitions: &[Definition]) -> Fingerprints {
    let mut hashes: Vec<u64> = fragments(definitions).map(hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// The classes are hashes already, so they only need to be combined in order.
fn hash(fragment: &[Token]) -> u64 {
    fragment
        .iter()
        .fold(0, |hash: u64, token| hash.rotate_left(7) ^ token.class)
}
