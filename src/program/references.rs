//! The files that a source names: headers, modules and units.

use std::path::{Component, Path, PathBuf};

use super::language::extension;

#[derive(Debug, PartialEq)]
pub(super) struct Reference {
    /// Relative to the folder of the file that has it.
    pub path: String,
    /// Written `<like this>`, so not looked for beside that file.
    pub is_angled: bool,
}

/// Every file that the text of the file `name` may mean. Comments are read too, and most of these need not exist.
pub(super) fn of(name: &str, bytes: &[u8]) -> Vec<Reference> {
    let text = String::from_utf8_lossy(&crate::base::text::normalise(bytes)).into_owned();
    let paths = match extension(name).as_str() {
        "py" | "py3" | "pypy" => text
            .lines()
            .flat_map(|line| line.split(';'))
            .flat_map(python)
            .collect(),
        "rs" => rust(name, &text),
        "js" | "mjs" | "cjs" => javascript(&text),
        "pas" | "pp" | "dpr" => pascal(&text),
        _ => return text.lines().filter_map(include).collect(),
    };
    paths
        .into_iter()
        .map(|path| Reference {
            path,
            is_angled: false,
        })
        .collect()
}

/// `path` as seen from the file `from`, with every `.` and every `..` that can go gone.
pub(super) fn beside(from: &str, path: &str) -> String {
    let mut parts = PathBuf::new();
    for part in Path::new(from).with_file_name(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if parts.file_name().is_some() => drop(parts.pop()),
            other => parts.push(other),
        }
    }
    parts.to_string_lossy().into_owned()
}

fn include(line: &str) -> Option<Reference> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?
        .trim_start();
    let (path, _) = rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some(Reference {
        path: path.to_owned(),
        is_angled: rest.starts_with('<'),
    })
}

fn python(statement: &str) -> Vec<String> {
    let statement = statement.split('#').next().unwrap_or("").trim();
    let names = |list: &str| -> Vec<String> {
        list.split(',')
            .filter_map(|item| {
                item.trim_matches([' ', '(', ')'])
                    .split(' ')
                    .next()
                    .map(str::to_owned)
            })
            .collect()
    };
    let modules = if let Some(list) = statement.strip_prefix("import ") {
        names(list)
    } else if let Some((package, list)) = statement
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import"))
    {
        names(list)
            .iter()
            .map(|name| format!("{}.{name}", package.trim()))
            .collect()
    } else {
        Vec::new()
    };
    let mut paths = Vec::new();
    for module in modules {
        let mut folder =
            "../".repeat((module.len() - module.trim_start_matches('.').len()).saturating_sub(1));
        for part in module.split('.').filter(|part| !part.is_empty()) {
            paths.extend([
                format!("{folder}{part}.py"),
                format!("{folder}{part}/__init__.py"),
            ]);
            folder += &format!("{part}/");
        }
    }
    paths
}

fn rust(name: &str, text: &str) -> Vec<String> {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let modules = following(text, "mod ").filter_map(|rest| {
        let (module, after) = rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_')?);
        after.trim_start().starts_with(';').then_some(module)
    });
    let places = |module| {
        [
            format!("{module}.rs"),
            format!("{module}/mod.rs"),
            format!("{stem}/{module}.rs"),
            format!("{stem}/{module}/mod.rs"),
        ]
    };
    let openers = [
        "include!(",
        "include_str!(",
        "include_bytes!(",
        "#[path =",
        "#[path=",
    ];
    let named = openers
        .into_iter()
        .flat_map(|opener| following(text, opener))
        .filter_map(quoted);
    modules
        .flat_map(places)
        .chain(named.map(str::to_owned))
        .collect()
}

fn javascript(text: &str) -> Vec<String> {
    let named = ["require(", "from ", "import ", "import("]
        .into_iter()
        .flat_map(|opener| following(text, opener));
    let local = named
        .filter_map(quoted)
        .filter(|path| path.starts_with('.'));
    local
        .flat_map(|path| {
            [
                path.to_owned(),
                format!("{path}.js"),
                format!("{path}/index.js"),
            ]
        })
        .collect()
}

fn pascal(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let lists = following(&text, "uses")
        .filter_map(|rest| Some(rest.get(..rest.len().min(400))?.split_once(';')?.0));
    lists
        .flat_map(|list| list.split(','))
        .flat_map(|unit| ["pas", "pp"].map(|end| format!("{}.{end}", unit.trim())))
        .collect()
}

fn following<'a>(text: &'a str, opener: &'a str) -> impl Iterator<Item = &'a str> {
    text.match_indices(opener)
        .map(move |(at, _)| text[at + opener.len()..].trim_start())
}

fn quoted(text: &str) -> Option<&str> {
    Some(
        text.strip_prefix(['"', '\''])?
            .split_once(['"', '\'', '\n'])?
            .0,
    )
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
        assert_eq!(beside("src/a.c", "./../../x/../b.h"), "../b.h");
    }
}
