//! The source imports as the tables of layers in `docs/architecture.md` say, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::harness::REPOSITORY;

/// The names in a path, starting from the root of the crate.
type ModulePath = Vec<String>;

/// For each module, the modules that it imports, and one file that does so.
type Graph = BTreeMap<String, BTreeMap<String, PathBuf>>;

const TEST_MODULE: &str = "#[cfg(test)]\nmod tests {";

struct Import {
    file: PathBuf,
    from: ModulePath,
    to: ModulePath,
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Reads a path such as `a::{b, c::d}` from the start of `text`, and returns the text after it.
fn read_paths<'a>(text: &'a str, mut path: ModulePath, found: &mut Vec<ModulePath>) -> &'a str {
    let text = text.trim_start();
    if let Some(mut list) = text.strip_prefix('{') {
        while !list.trim_start().starts_with('}') {
            list = read_paths(list, path.clone(), found);
            let item_end = list.find([',', '}']).unwrap();
            list = list[item_end..].trim_start_matches(',');
        }
        return &list.trim_start()[1..];
    }
    let rest = text.trim_start_matches(is_name_character);
    match &text[..text.len() - rest.len()] {
        "crate" => path.clear(),
        "super" => path.truncate(path.len() - 1),
        "self" | "" => {}
        name => path.push(name.to_owned()),
    }
    if let Some(tail) = rest.strip_prefix("::") {
        return read_paths(tail, path, found);
    }
    found.push(path);
    rest
}

/// Every path that starts with `crate::` or `super::` in the source of `module`.
fn paths_in(source: &str, module: &ModulePath) -> Vec<ModulePath> {
    let code: Vec<&str> = source
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect();
    let code = code.join("\n");
    let mut found = Vec::new();
    for first_name in ["crate::", "super::"] {
        for (start, _) in code.match_indices(first_name) {
            if !code[..start].ends_with("::") {
                read_paths(&code[start..], module.clone(), &mut found);
            }
        }
    }
    found
}

fn module_of(file: &Path) -> ModulePath {
    let stem = file.with_extension("");
    let names = stem.iter().map(|name| name.to_str().unwrap().to_owned());
    names.filter(|name| name != "mod").collect()
}

fn all_imports() -> Vec<Import> {
    let root = Path::new(REPOSITORY).join("src");
    let mut imports = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let file = path.strip_prefix(&root).unwrap();
        let source = std::fs::read_to_string(&path).unwrap();
        let (code, tests) = source.split_once(TEST_MODULE).unwrap_or((&source, ""));
        let module = module_of(file);
        let test_module = module_of(&file.with_extension("").join("tests"));
        for (text, from) in [(code, module), (tests, test_module)] {
            for to in paths_in(text, &from) {
                imports.push(Import {
                    file: file.to_owned(),
                    from: from.clone(),
                    to,
                });
            }
        }
    }
    imports
}

/// The name under `parent` that `path` leads through.
fn child_of<'a>(parent: &[&str], path: &'a [String]) -> Option<&'a String> {
    let (start, rest) = path.split_at_checked(parent.len())?;
    if start == parent { rest.first() } else { None }
}

fn graph_under(parent: &[&str], imports: impl IntoIterator<Item = Import>) -> Graph {
    let mut graph = Graph::new();
    for import in imports {
        if let Some(from) = child_of(parent, &import.from)
            && let Some(to) = child_of(parent, &import.to)
            && from != to
        {
            let imported = graph.entry(from.clone()).or_default();
            imported.insert(to.clone(), import.file);
        }
    }
    graph
}

/// The modules that are in a circle of any length, or that import one that is.
fn modules_in_circles(graph: &Graph) -> Vec<&str> {
    let mut left: BTreeSet<&str> = graph.keys().map(String::as_str).collect();
    loop {
        let before = left.clone();
        left.retain(|module| {
            let mut imported = graph[*module].keys();
            imported.any(|other| before.contains(other.as_str()))
        });
        if left == before {
            return left.into_iter().collect();
        }
    }
}

/// The row of each module in the table under `heading`, counted from the top.
fn documented_rows(heading: &str) -> BTreeMap<String, usize> {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/architecture.md")).unwrap();
    let (_, below) = page.split_once(&format!("\n## {heading}\n")).unwrap();
    let section = below.split("\n## ").next().unwrap();
    let table = section.lines().filter(|line| line.starts_with("| `"));
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        let first_cell = line.split('|').nth(1).unwrap();
        for module in first_cell.split(',') {
            rows.insert(module.trim_matches([' ', '`']).to_owned(), row);
        }
    }
    rows
}

fn assert_layered(graph: &Graph, heading: &str) {
    let rows = documented_rows(heading);
    for (module, imported) in graph {
        for (other, file) in imported {
            let import = format!("{} imports `{other}`", file.display());
            for name in [module, other] {
                assert!(
                    rows.contains_key(name),
                    "{import}, but `{name}` has no row under \"{heading}\""
                );
            }
            assert!(
                rows[other] >= rows[module],
                "{import}, which is in a higher row"
            );
        }
    }
    let circles = modules_in_circles(graph);
    assert!(circles.is_empty(), "there is a circle among {circles:?}");
}

#[test]
fn the_modules_import_one_way() {
    let graph = graph_under(&[], all_imports());
    assert!(graph["cli"].contains_key("grader"));
    assert_layered(&graph, "Layers");
}

#[test]
fn the_parts_of_the_input_language_import_one_way() {
    let mut imports = all_imports();
    // A unit test of one part needs the others, for example to parse a description.
    imports.retain(|import| !import.from.iter().any(|name| name == "tests"));
    let graph = graph_under(&["input"], imports);
    assert!(graph["shrink"].contains_key("codec"));
    assert_layered(&graph, "The input language");
}

#[test]
fn nested_and_relative_paths_are_read() {
    let source = "use crate::{a::{self, B}, c as d,};\n// crate::e\nsuper::super::f::g(super::H)";
    let paths = paths_in(source, &module_of(Path::new("x/y/z/mod.rs")));
    let written: Vec<String> = paths.iter().map(|path| path.join("::")).collect();
    assert_eq!(written, ["a", "a::B", "c", "x::f::g", "x::y::H"]);
}

#[test]
fn a_circle_of_three_is_found() {
    let mut graph = Graph::new();
    for (from, to) in [("a", "b"), ("b", "c"), ("c", "d"), ("d", "e")] {
        let imported = graph.entry(from.to_owned()).or_default();
        imported.insert(to.to_owned(), PathBuf::new());
    }
    assert!(modules_in_circles(&graph).is_empty());

    let imported_by_c = graph.get_mut("c").unwrap();
    imported_by_c.insert("a".to_owned(), PathBuf::new());
    assert_eq!(modules_in_circles(&graph), ["a", "b", "c"]);
}
