//! Brings into a setter's program the files that it names, since its compiler will see no others.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::language::extension;
use super::source::LARGEST_SOURCE;
use super::{Source, references};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;

/// `home` is the folder that the files of `source` came from.
pub(super) fn gather(
    source: &mut Source,
    home: &Path,
    include_dirs: &[PathBuf],
) -> Result<(), Diagnostic> {
    if super::executable::is_elf(&source.files[&source.main]) {
        return Ok(());
    }
    let is_python = extension(&source.main).starts_with("py");
    // Each file by its name in the program, which may yet start with `..`, and its place on disk.
    let mut pending: Vec<(String, PathBuf)> = source
        .files
        .keys()
        .map(|name| (name.clone(), home.join(name)))
        .collect();
    let mut total = source.files.values().map(Vec::len).sum::<usize>() as u64;
    while let Some((from, place)) = pending.pop() {
        for reference in references::of(&from, &source.files[&from]) {
            let path = &reference.path;
            let (near, top) = (
                references::beside(&from, path),
                references::beside(&source.main, path),
            );
            let beside = (!reference.is_angled).then(|| (near, place.with_file_name(path)));
            let beside_main =
                (is_python || reference.is_angled).then(|| (top.clone(), home.join(&top)));
            let shared = include_dirs
                .iter()
                .map(|folder| (top.clone(), folder.join(path)));
            let mut candidates = beside.into_iter().chain(beside_main).chain(shared);
            let Some((name, place)) = candidates.find(|(_, place)| place.is_file()) else {
                continue;
            };
            if Path::new(path).is_absolute() || source.files.contains_key(&name) {
                continue;
            }
            let bytes = text::read_bytes(&place, LARGEST_SOURCE)?;
            total += bytes.len() as u64;
            source.files.insert(name.clone(), bytes);
            if total > LARGEST_SOURCE || source.files.len() > super::source::MOST_FILES {
                return source
                    .check()
                    .map_err(|error| error.within(home.join(&source.main).display()));
            }
            pending.push((name, place));
        }
    }
    lower(source, home);
    Ok(())
}

/// Moves the whole program down into folders named as the real ones, until no name leads upward.
fn lower(source: &mut Source, home: &Path) {
    let climb = |name: &String| name.split('/').take_while(|part| *part == "..").count();
    let depth = source.files.keys().map(climb).max().unwrap_or(0);
    if depth == 0 {
        return;
    }
    let home = home.join(".").canonicalize().unwrap_or_default();
    let names = home.iter().skip(1).collect::<Vec<_>>();
    let above = names[names.len().saturating_sub(depth)..]
        .iter()
        .map(|name| format!("{}/", name.to_string_lossy()));
    let anchor = above.collect::<String>() + "anchor";
    source.main = references::beside(&anchor, &source.main);
    let files = std::mem::take(&mut source.files).into_iter();
    source.files = files
        .map(|(name, bytes)| (references::beside(&anchor, &name), bytes))
        .collect::<BTreeMap<_, _>>();
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gathered(files: &[(&str, &str)]) -> Source {
        let top = tempfile::tempdir().unwrap();
        for (name, text) in files {
            crate::fs::atomic::write(&top.path().join(name), text.as_bytes()).unwrap();
        }
        Source::trusted(&top.path().join(files[0].0), &[top.path().join("include")]).unwrap()
    }

    #[test]
    fn headers_come_from_beside_above_and_the_include_folders() {
        let source = gathered(&[
            (
                "task/gen/a.cpp",
                "#include \"../common/graph.h\"\n#include <testlib.h>\n#include <vector>",
            ),
            (
                "task/common/graph.h",
                "#include \"graph.h\"\n#include \"edge.h\"",
            ),
            ("task/common/edge.h", ""),
            ("task/gen/unused.h", ""),
            ("include/testlib.h", ""),
        ]);
        assert_eq!(source.main, "gen/a.cpp");
        assert_eq!(
            Vec::from_iter(source.files.keys()),
            [
                "common/edge.h",
                "common/graph.h",
                "gen/a.cpp",
                "gen/testlib.h"
            ]
        );
    }

    #[test]
    fn python_modules_are_followed_through_packages() {
        let source = gathered(&[
            ("a.py", "import random\nfrom shapes import tree"),
            ("shapes/tree.py", "import seeds"),
            ("seeds.py", ""),
            ("other.py", ""),
        ]);
        assert_eq!(
            Vec::from_iter(source.files.keys()),
            ["a.py", "seeds.py", "shapes/tree.py"]
        );
    }
}
