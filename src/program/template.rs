//! A command line with `{placeholders}`. No shell ever sees it.

use serde::{Deserialize, Serialize};

use crate::base::units::{GIB, KIB, MIB};

/// The file that a compiler makes.
pub(super) const PROGRAM: &str = "program";

const IN_COMPILE: &[&str] = &["{sources}", "{main}", "{program}", "{flags}"];
const IN_RUN: &[&str] = &[
    "{main}",
    "{program}",
    "{flags}",
    "{folder}",
    "{class}",
    "{memory_mib}",
    "{heap_mib}",
    "{tidy_mib}",
    "{stack_kib}",
];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written")]
pub(super) struct Words(Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command must be text, or a list of its words")]
enum Written {
    Line(String),
    List(Vec<String>),
}

impl From<Written> for Words {
    fn from(written: Written) -> Self {
        match written {
            Written::Line(line) => Self::from(line.as_str()),
            Written::List(words) => Self(words),
        }
    }
}

impl From<&str> for Words {
    fn from(line: &str) -> Self {
        Self(line.split_whitespace().map(str::to_owned).collect())
    }
}

impl std::ops::Deref for Words {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl Words {
    pub fn mentions(&self, placeholder: &str) -> bool {
        self.iter().any(|word| word.contains(placeholder))
    }

    /// The installed program that it starts, if it starts one: a name, or several with `|` between.
    pub fn tool(&self) -> Option<&str> {
        self.first()
            .map(String::as_str)
            .filter(|word| !word.starts_with('{'))
    }

    /// `key` is `compile` or `run`.
    pub fn check(&self, key: &str) -> Result<(), String> {
        let known = if key == "compile" { IN_COMPILE } else { IN_RUN };
        let is_name = |inner: &str| {
            !inner.is_empty() && inner.chars().all(|c| c.is_ascii_lowercase() || c == '_')
        };
        let pieces = self
            .iter()
            .flat_map(|word| word.match_indices('{').map(move |(at, _)| &word[at..]));
        let mut placeholders = pieces.filter_map(|rest| {
            rest.find('}')
                .filter(|end| is_name(&rest[1..*end]))
                .map(|end| &rest[..=end])
        });
        match placeholders.find(|placeholder| !known.contains(placeholder)) {
            Some(unknown) => Err(format!(
                "`{key}` cannot hold {unknown}; it may hold {}",
                known.join(", ")
            )),
            None => Ok(()),
        }
    }

    /// A word that is one of `lists` becomes any number of words.
    pub fn fill(&self, lists: &[(&str, &[String])], values: &[(&str, String)]) -> Vec<String> {
        let expand = |word: &String| match lists.iter().find(|(placeholder, _)| placeholder == word)
        {
            Some((_, words)) => words.to_vec(),
            None => vec![fill(word, values)],
        };
        self.iter().flat_map(expand).collect()
    }
}

/// In one pass, so that a file's name is never taken for a placeholder.
pub(super) fn fill(word: &str, values: &[(&str, String)]) -> String {
    let (mut filled, mut rest) = (String::new(), word);
    while let Some(at) = rest.find('{') {
        filled += &rest[..at];
        let found = values
            .iter()
            .find(|(placeholder, _)| rest[at..].starts_with(placeholder));
        let (placeholder, value) = found.map_or(("{", "{"), |(placeholder, value)| {
            (*placeholder, value.as_str())
        });
        filled += value;
        rest = &rest[at + placeholder.len()..];
    }
    filled + rest
}

/// A heap that holds `memory` beside its young generation.
pub(super) fn heap_for(memory: u64) -> u64 {
    memory + memory / 8
}

pub(super) fn memory_values(memory: u64) -> Vec<(&'static str, String)> {
    let mib = |bytes: u64| bytes.div_ceil(MIB).max(4).to_string();
    vec![
        ("{memory_mib}", mib(memory)),
        ("{heap_mib}", mib(heap_for(memory))),
        ("{tidy_mib}", mib(memory - memory / 4)),
        (
            "{stack_kib}",
            (memory.clamp(8 * MIB, GIB) / KIB).to_string(),
        ),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_never_read_as_placeholders_or_split() {
        let values = [
            ("{main}", "./{program} 1.c".to_owned()),
            ("{program}", "out".to_owned()),
        ];
        let filled =
            Words::from("cc {flags} {main} -o{program} {x").fill(&[("{flags}", &[])], &values);
        assert_eq!(filled, ["cc", "./{program} 1.c", "-oout", "{x"]);
    }
}
