//! Finds a person by an id or a name, however it was typed.

use std::collections::HashMap;

use crate::base::locale;

/// The people are numbered in the order in which they were given.
pub(super) struct PersonIndex(HashMap<String, Vec<usize>>);

impl PersonIndex {
    /// Each person comes with all the texts that may stand for them.
    pub fn new(people: impl Iterator<Item = Vec<String>>) -> Self {
        let mut index: HashMap<String, Vec<usize>> = HashMap::new();
        for (person, texts) in people.enumerate() {
            for key in texts.iter().flat_map(|text| keys(text)) {
                let owners = index.entry(key).or_default();
                if owners.last() != Some(&person) {
                    owners.push(person);
                }
            }
        }
        Self(index)
    }

    /// Everyone whom `text` may stand for. An exact match comes before a loose one.
    pub fn find(&self, text: &str) -> &[usize] {
        let found = keys(text).into_iter().find_map(|key| self.0.get(&key));
        found.map_or(&[], Vec::as_slice)
    }
}

/// The text itself, and then its form without accents, word order or leading zeros.
fn keys(text: &str) -> Vec<String> {
    let exact = text.trim().to_lowercase();
    if exact.is_empty() {
        return Vec::new();
    }
    // Different Chinese names often sound the same.
    let plain = if exact.contains(locale::is_unspaced) {
        exact.replace(char::is_whitespace, "")
    } else {
        deunicode::deunicode(&exact)
            .to_lowercase()
            .replace('\'', "")
    };
    let words = plain.split(|c: char| !c.is_alphanumeric());
    let mut words: Vec<&str> = words
        .map(|word| word.trim_start_matches('0'))
        .filter(|word| !word.is_empty())
        .collect();
    words.sort_unstable();
    let loose = (!words.is_empty()).then(|| format!("~{}", words.join(" ")));
    [format!("={exact}")].into_iter().chain(loose).collect()
}
