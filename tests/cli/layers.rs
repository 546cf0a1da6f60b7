//! The table of layers in `docs/architecture.md` is how the source really imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::harness::REPOSITORY;

/// The first name of each path that `source` starts with `crate::`, in braces or not.
fn imports(source: &str) -> Vec<&str> {
    fn name(path: &str) -> &str {
        path.trim_start()
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap()
    }
    let paths = source.split("crate::").skip(1);
    paths
        .flat_map(|path| {
            path.strip_prefix('{').map_or(vec![name(path)], |list| {
                list.split('}')
                    .next()
                    .unwrap()
                    .split(',')
                    .map(name)
                    .collect()
            })
        })
        .collect()
}

#[test]
fn imports_run_one_way() {
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/architecture.md")).unwrap();
    let rows: Vec<&str> = page
        .lines()
        .filter(|line| line.starts_with("| `"))
        .map(|line| line.split('|').nth(1).unwrap())
        .collect();
    let depth = |module: &str| {
        rows.iter()
            .position(|row| row.contains(&format!("`{module}`")))
            .unwrap_or(rows.len())
    };
    let source = Path::new(REPOSITORY).join("src");
    let mut graph: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&source)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().extension().is_some_and(|end| end == "rs"))
    {
        let module = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .with_extension("")
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        for used in imports(&std::fs::read_to_string(entry.path()).unwrap())
            .into_iter()
            .filter(|used| !used.is_empty() && *used != module)
        {
            assert!(
                depth(used) >= depth(&module),
                "{} imports {used}",
                entry.path().display()
            );
            assert!(
                !graph.get(used).is_some_and(|back| back.contains(&module)),
                "{module} and {used} import each other"
            );
            graph
                .entry(module.clone())
                .or_default()
                .insert(used.to_owned());
        }
    }
    assert!(graph["cli"].contains("grader") && depth("cli") < depth("grader"));
}
