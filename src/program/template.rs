//! A command line with `{placeholders}`. No shell ever sees it.

use serde::{Deserialize, Serialize};

use crate::base::units::{GIB, KIB, MIB};

/// The file that a compiler makes.
pub(super) const PROGRAM: &str = "program";

const IN_COMPILE: &[&str] = &[
    "{sources}",
    "{main}",
    "{program}",
    "{flags}",
    "{pascal_mode}",
];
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
#[serde(from = "WrittenCommand")]
pub(super) struct Words(pub Vec<String>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command must be text, or a list of its words")]
enum WrittenCommand {
    Line(String),
    List(Vec<String>),
}

impl From<WrittenCommand> for Words {
    fn from(written: WrittenCommand) -> Self {
        match written {
            WrittenCommand::Line(line) => Self::from(line.as_str()),
            WrittenCommand::List(words) => Self(words),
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
    pub fn push(&mut self, word: String) {
        self.0.push(word);
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.iter().any(|word| word.contains(placeholder))
    }

    /// Returns the installed program that it starts, if any: one name, or several with `|` between.
    pub fn tool(&self) -> Option<&str> {
        self.first()
            .map(String::as_str)
            .filter(|word| !word.starts_with('{'))
    }

    /// `key` is `compile` or `run`.
    pub fn check(&self, key: &str) -> Result<(), String> {
        let known = if key == "compile" { IN_COMPILE } else { IN_RUN };
        for word in self.iter() {
            for (start, _) in word.match_indices('{') {
                if let Some(placeholder) = leading_placeholder(&word[start..])
                    && !known.contains(&placeholder)
                {
                    let known = known.join(", ");
                    return Err(format!(
                        "`{key}` cannot contain {placeholder}; it may contain {known}"
                    ));
                }
            }
        }
        Ok(())
    }

    /// A word that is one of `lists` becomes any number of words.
    pub fn fill(&self, lists: &[(&str, &[String])], values: &[(&str, String)]) -> Vec<String> {
        let mut filled = Vec::new();
        for word in self.iter() {
            match lists.iter().find(|(placeholder, _)| placeholder == word) {
                Some((_, words)) => filled.extend_from_slice(words),
                None => filled.push(fill(word, values)),
            }
        }
        filled
    }
}

/// Returns the `{name}` that `text` starts with. Other braces are ordinary text.
fn leading_placeholder(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix('{')?.split_once('}')?;
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_lowercase() || c == '_') {
        return None;
    }
    Some(&text[..name.len() + 2])
}

/// This takes one pass, so that a file's name is never mistaken for a placeholder.
pub(super) fn fill(word: &str, values: &[(&str, String)]) -> String {
    let mut filled = String::new();
    let mut rest = word;
    while let Some(start) = rest.find('{') {
        filled += &rest[..start];
        rest = &rest[start..];
        match values
            .iter()
            .find(|(placeholder, _)| rest.starts_with(placeholder))
        {
            Some((placeholder, value)) => {
                filled += value;
                rest = &rest[placeholder.len()..];
            }
            None => {
                filled.push('{');
                rest = &rest[1..];
            }
        }
    }
    filled + rest
}

/// Returns the size of a heap that holds `memory` besides its young generation.
pub(super) fn heap_for(memory: u64) -> u64 {
    memory + memory / 8
}

pub(super) fn memory_values(memory: u64) -> Vec<(&'static str, String)> {
    let stack = memory.clamp(8 * MIB, GIB);
    vec![
        ("{memory_mib}", in_mib(memory)),
        ("{heap_mib}", in_mib(heap_for(memory))),
        ("{tidy_mib}", in_mib(memory - memory / 4)),
        ("{stack_kib}", (stack / KIB).to_string()),
    ]
}

fn in_mib(bytes: u64) -> String {
    bytes.div_ceil(MIB).max(4).to_string()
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
