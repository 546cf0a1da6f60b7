//! Which of a program's files it starts from.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::language::{extension, is_built_in_source};

/// The file of a folder that most looks like its main one.
pub(super) fn likeliest(files: &BTreeMap<String, Vec<u8>>) -> Option<&str> {
    let named = super::layout::referenced(files.iter());
    let rank = |(name, bytes): &(&String, &Vec<u8>)| {
        let is_source = is_built_in_source(name);
        let is_runnable = super::executable::is_elf(bytes) || bytes.starts_with(b"#!");
        let is_header =
            ["h", "hpp", "md", "txt", "in", "out", "ans"].contains(&extension(name).as_str());
        let starts = is_source && has_entry_point(name, bytes);
        let depth = name.matches('/').count();
        Reverse((
            is_source,
            is_runnable && !is_source,
            !is_header,
            !named.contains(*name),
            has_main_name(name),
            starts,
            Reverse(depth),
        ))
    };
    files.iter().min_by_key(rank).map(|(name, _)| name.as_str())
}

pub(super) fn has_main_name(name: &str) -> bool {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    ["main", "__main__", "grader", "index"].contains(&stem.as_str())
}

pub(super) fn has_entry_point(name: &str, bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    match extension(name).as_str() {
        "py" | "py3" | "pypy" => text.contains("__main__"),
        "pas" | "pp" | "dpr" => pascal_unit(&text).is_none(),
        _ => text.match_indices("main").any(|(at, _)| {
            text[..at].ends_with(char::is_whitespace)
                && text[at + "main".len()..].trim_start().starts_with('(')
        }),
    }
}

/// The name that a Pascal unit gives itself, in lower case. Its file must have the same.
pub(super) fn pascal_unit(text: &str) -> Option<String> {
    text.lines().find_map(|line| {
        let line = line.trim_start().to_lowercase();
        let name = line
            .strip_prefix("unit ")?
            .split_once(';')?
            .0
            .trim()
            .to_owned();
        name.chars()
            .all(|c| c.is_ascii_alphanumeric() || c == '_')
            .then_some(name)
    })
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
