//! Finds the files that a source refers to: headers, modules and units.

use std::collections::BTreeSet;
use std::path::Path;

use super::executable;
use super::file_name::{beside, extension};
use crate::base::text;

const RUST_PATH_PREFIXES: [&str; 5] = [
    "include!(",
    "include_str!(",
    "include_bytes!(",
    "#[path =",
    "#[path=",
];
const JAVASCRIPT_PATH_PREFIXES: [&str; 4] = ["require(", "from ", "import ", "import("];
/// The most bytes that are searched for the end of a Pascal `uses` clause.
const LONGEST_USES_CLAUSE: usize = 400;

#[derive(Debug, PartialEq)]
pub(super) struct Reference {
    /// The path is relative to the folder of the file that holds the reference.
    pub path: String,
    /// A path that is written `<like this>` is not looked for beside that file.
    pub is_angled: bool,
}

/// Lists every file that the source `name` may refer to. Comments are read too, and a module gives
/// each path that it could have, so most of these files need not exist.
pub(super) fn of(name: &str, bytes: &[u8]) -> Vec<Reference> {
    let bytes = text::normalise(bytes);
    let text = String::from_utf8_lossy(&bytes);
    let paths = match extension(name).as_str() {
        "py" | "py3" | "pypy" => python_paths(&text),
        "rs" => rust_paths(name, &text),
        "js" | "mjs" | "cjs" => javascript_paths(&text),
        "pas" | "pp" | "dpr" => pascal_paths(&text),
        _ => return text.lines().filter_map(c_include).collect(),
    };
    paths
        .into_iter()
        .map(|path| Reference {
            path,
            is_angled: false,
        })
        .collect()
}

/// Returns every name in the program that one of `files` may refer to, other than its own.
pub(super) fn in_files<'a, B: AsRef<[u8]> + 'a>(
    files: impl IntoIterator<Item = (&'a String, &'a B)>,
) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for (name, bytes) in files {
        if executable::is_elf(bytes.as_ref()) {
            continue;
        }
        for reference in of(name, bytes.as_ref()) {
            let target = beside(name, &reference.path);
            if target != *name {
                names.insert(target);
            }
        }
    }
    names
}

/// Returns what follows `#include` at the start of `text`.
pub(super) fn include_operand(text: &str) -> Option<&str> {
    let directive = text.strip_prefix('#')?.trim_start();
    Some(directive.strip_prefix("include")?.trim_start())
}

fn c_include(line: &str) -> Option<Reference> {
    let operand = include_operand(line.trim_start())?;
    let (path, _) = operand.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some(Reference {
        path: path.to_owned(),
        is_angled: operand.starts_with('<'),
    })
}

fn python_paths(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for statement in text.lines().flat_map(|line| line.split(';')) {
        for module in python_modules(statement) {
            // One leading dot means this folder, and each further dot means one folder up.
            let leading_dots = module.len() - module.trim_start_matches('.').len();
            let mut folder = "../".repeat(leading_dots.saturating_sub(1));
            for part in module.split('.').filter(|part| !part.is_empty()) {
                paths.push(format!("{folder}{part}.py"));
                paths.push(format!("{folder}{part}/__init__.py"));
                folder += &format!("{part}/");
            }
        }
    }
    paths
}

/// Returns the dotted names that a statement imports.
fn python_modules(statement: &str) -> Vec<String> {
    let code = statement.split('#').next().unwrap_or("").trim();
    if let Some(list) = code.strip_prefix("import ") {
        return imported_names(list).map(str::to_owned).collect();
    }
    if let Some(rest) = code.strip_prefix("from ")
        && let Some((package, list)) = rest.split_once(" import")
    {
        return imported_names(list)
            .map(|name| format!("{}.{name}", package.trim()))
            .collect();
    }
    Vec::new()
}

/// Takes `a` and `b` from `(a, b as c)`.
fn imported_names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',')
        .filter_map(|item| item.trim_matches([' ', '(', ')']).split(' ').next())
}

fn rust_paths(name: &str, text: &str) -> Vec<String> {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    let stem = stem.to_string_lossy();
    let mut paths = Vec::new();
    for module in after_each(text, "mod ").filter_map(rust_module_name) {
        paths.extend([
            format!("{module}.rs"),
            format!("{module}/mod.rs"),
            format!("{stem}/{module}.rs"),
            format!("{stem}/{module}/mod.rs"),
        ]);
    }
    for prefix in RUST_PATH_PREFIXES {
        paths.extend(
            after_each(text, prefix)
                .filter_map(quoted)
                .map(str::to_owned),
        );
    }
    paths
}

/// Takes the name from the start of `name;`. A module with a body has no file.
fn rust_module_name(text: &str) -> Option<&str> {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_')?;
    let (name, rest) = text.split_at(end);
    rest.trim_start().starts_with(';').then_some(name)
}

fn javascript_paths(text: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for prefix in JAVASCRIPT_PATH_PREFIXES {
        for path in after_each(text, prefix).filter_map(quoted) {
            if path.starts_with('.') {
                paths.push(path.to_owned());
                paths.push(format!("{path}.js"));
                paths.push(format!("{path}/index.js"));
            }
        }
    }
    paths
}

fn pascal_paths(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let mut paths = Vec::new();
    for list in after_each(&text, "uses").filter_map(pascal_unit_list) {
        for unit in list.split(',').map(str::trim) {
            paths.push(format!("{unit}.pas"));
            paths.push(format!("{unit}.pp"));
        }
    }
    paths
}

fn pascal_unit_list(text: &str) -> Option<&str> {
    let start = text.get(..text.len().min(LONGEST_USES_CLAUSE))?;
    let (list, _) = start.split_once(';')?;
    Some(list)
}

/// Gives the rest of `text` after each occurrence of `prefix`, without leading white space.
fn after_each<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(prefix)
        .map(move |(start, _)| text[start + prefix.len()..].trim_start())
}

/// Returns the inside of the string literal that `text` starts with.
fn quoted(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['"', '\''])?;
    let (inside, _) = rest.split_once(['"', '\'', '\n'])?;
    Some(inside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_language_names_files_in_its_own_way() {
        for (name, text, expected) in [
            (
                "a.cpp",
                " #  include \"../lib/graph.h\" // why",
                "../lib/graph.h",
            ),
            ("a.py", "import sys, shapes.tree as t", "shapes/tree.py"),
            (
                "a.py",
                "from shapes import (tree, star)  # both",
                "shapes/star.py",
            ),
            ("a.py", "from ..common import rng", "../common.py"),
            ("a.rs", "pub mod fast_io ;", "fast_io.rs"),
            (
                "a.rs",
                "const T: &str = include_str!( \"words.txt\");",
                "words.txt",
            ),
            ("a.js", "const lib = require('./lib');", "./lib.js"),
            ("a.pas", "Uses SysUtils, Race;", "race.pas"),
        ] {
            assert!(
                of(name, text.as_bytes())
                    .iter()
                    .any(|found| found.path == expected),
                "{text}"
            );
        }
        assert_eq!(of("a.rs", b"mod inline { }"), []);
    }
}
