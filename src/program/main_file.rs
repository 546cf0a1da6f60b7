//! Guesses which of a program's files it starts from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::file_name::extension;
use super::language::is_built_in_source;
use super::{executable, references};

const HEADER_AND_DATA_EXTENSIONS: [&str; 7] = ["h", "hpp", "md", "txt", "in", "out", "ans"];

/// The signs that a file is the main one. Each field outweighs all those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_source: bool,
    is_executable: bool,
    is_not_header_or_data: bool,
    is_not_referenced: bool,
    has_main_name: bool,
    has_entry_point: bool,
    depth: Reverse<usize>,
}

impl Rank {
    fn new(name: &str, bytes: &[u8], referenced: &BTreeSet<String>) -> Self {
        let is_source = is_built_in_source(name);
        Self {
            is_source,
            is_executable: !is_source && (executable::is_elf(bytes) || bytes.starts_with(b"#!")),
            is_not_header_or_data: !HEADER_AND_DATA_EXTENSIONS.contains(&extension(name).as_str()),
            is_not_referenced: !referenced.contains(name),
            has_main_name: has_main_name(name),
            has_entry_point: is_source && has_entry_point(name, bytes),
            depth: Reverse(name.matches('/').count()),
        }
    }
}

/// Returns the file of a folder that most looks like its main one. A tie goes to the first name.
pub(super) fn likeliest(files: &BTreeMap<String, Vec<u8>>) -> Option<&str> {
    let referenced = references::in_files(files);
    let (name, _) = files
        .iter()
        .min_by_key(|(name, bytes)| Reverse(Rank::new(name, bytes, &referenced)))?;
    Some(name)
}

pub(super) fn has_main_name(name: &str) -> bool {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    let stem = stem.to_string_lossy().to_lowercase();
    ["main", "__main__", "grader", "index"].contains(&stem.as_str())
}

pub(super) fn has_entry_point(name: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    match extension(name).as_str() {
        "py" | "py3" | "pypy" => text.contains("__main__"),
        "pas" | "pp" | "dpr" => pascal_unit(&text).is_none(),
        _ => has_main_function(&text),
    }
}

fn has_main_function(text: &str) -> bool {
    text.match_indices("main").any(|(start, word)| {
        let before = &text[..start];
        let after = &text[start + word.len()..];
        before.ends_with(char::is_whitespace) && after.trim_start().starts_with('(')
    })
}

/// Returns the name that a Pascal unit declares, in lower case. Its file must have the same name.
pub(super) fn pascal_unit(text: &str) -> Option<String> {
    text.lines().find_map(unit_declared_in)
}

fn unit_declared_in(line: &str) -> Option<String> {
    let line = line.trim_start().to_lowercase();
    let (name, _) = line.strip_prefix("unit ")?.split_once(';')?;
    let name = name.trim();
    if !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        return None;
    }
    Some(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_file_is_the_one_that_starts_and_is_named_by_no_other() {
        for (files, expected) in [
            (
                &[
                    ("README.md", ""),
                    ("a.cpp", "int f();"),
                    ("b.cpp", "int main () {}"),
                    ("a.out", "\x7fELF"),
                ][..],
                "b.cpp",
            ),
            (
                &[
                    ("graph.py", "if __name__ == '__main__': test()"),
                    ("solve.py", "import graph"),
                ],
                "solve.py",
            ),
            (
                &[
                    ("Cargo.toml", ""),
                    ("src/io.rs", ""),
                    ("src/main.rs", "mod io; fn main() {}"),
                ],
                "src/main.rs",
            ),
            (&[("notes.txt", ""), ("solve.rb", "")], "solve.rb"),
        ] {
            let files = files
                .iter()
                .map(|(name, text)| (name.to_string(), text.as_bytes().to_vec()))
                .collect();
            assert_eq!(likeliest(&files), Some(expected));
        }
    }
}
