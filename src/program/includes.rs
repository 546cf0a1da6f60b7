//! Adds to a setter's program the files that it refers to, since its compiler will see no others.

use std::path::{Path, PathBuf};

use super::executable;
use super::file_name::{beside, extension};
use super::references::{self, Reference};
use super::source::{LARGEST_SOURCE, MOST_FILES, Source};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::fs::walk::Links;

struct SourceFile {
    /// The file's name in the program, which may start with `..` until all files are found.
    name: String,
    path: PathBuf,
}

struct SearchPath<'a> {
    /// The name of the program's main file.
    main: String,
    /// The folder that the program's own files came from.
    home: &'a Path,
    include_dirs: &'a [PathBuf],
}

impl Source {
    /// Reads a setter's program, with the headers and modules that it takes from its surroundings
    /// or from `include_dirs`.
    pub fn trusted(path: &Path, include_dirs: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut source = Self::read(path, Links::Follow)?;
        if executable::is_elf(&source.files[&source.main]) {
            return Ok(source);
        }
        let home = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(Path::new(""))
        };
        let search_path = SearchPath {
            main: source.main.clone(),
            home,
            include_dirs,
        };
        add_referenced_files(&mut source, &search_path)?;
        remove_parent_components(&mut source, home);
        Ok(source)
    }
}

fn add_referenced_files(source: &mut Source, search_path: &SearchPath) -> Result<(), Diagnostic> {
    let home = search_path.home;
    let mut pending = Vec::new();
    for name in source.files.keys() {
        pending.push(SourceFile {
            name: name.clone(),
            path: home.join(name),
        });
    }
    let mut total_size = source.total_size();
    while let Some(from) = pending.pop() {
        for reference in references::of(&from.name, &source.files[&from.name]) {
            let Some(found) = search_path.find(&reference, &from) else {
                continue;
            };
            if source.files.contains_key(&found.name) {
                continue;
            }
            let bytes = text::read_bytes(&found.path, LARGEST_SOURCE)?;
            total_size += bytes.len() as u64;
            source.files.insert(found.name.clone(), bytes);
            if total_size > LARGEST_SOURCE || source.files.len() > MOST_FILES {
                let main = home.join(&source.main);
                return source.check().map_err(|error| error.within(main.display()));
            }
            pending.push(found);
        }
    }
    Ok(())
}

impl SearchPath<'_> {
    /// Looks beside the file `from`, then beside the main file, and then in the include folders.
    fn find(&self, reference: &Reference, from: &SourceFile) -> Option<SourceFile> {
        let written = &reference.path;
        if Path::new(written).is_absolute() {
            return None;
        }
        let mut candidates = Vec::new();
        if !reference.is_angled {
            candidates.push(SourceFile {
                name: beside(&from.name, written),
                path: from.path.with_file_name(written),
            });
        }
        let name = beside(&self.main, written);
        let is_python = extension(&self.main).starts_with("py");
        if is_python || reference.is_angled {
            candidates.push(SourceFile {
                name: name.clone(),
                path: self.home.join(&name),
            });
        }
        for folder in self.include_dirs {
            candidates.push(SourceFile {
                name: name.clone(),
                path: folder.join(written),
            });
        }
        candidates.into_iter().find(|file| file.path.is_file())
    }
}

/// Moves the whole program into folders named like the real ones, until no name starts with `..`.
fn remove_parent_components(source: &mut Source, home: &Path) {
    let depths = source.files.keys().map(|name| leading_parent_count(name));
    let depth = depths.max().unwrap_or(0);
    if depth == 0 {
        return;
    }
    let home = home.join(".").canonicalize().unwrap_or_default();
    let folders: Vec<_> = home.iter().skip(1).collect();
    let mut file_in_home = String::new();
    for folder in &folders[folders.len().saturating_sub(depth)..] {
        file_in_home += &format!("{}/", folder.to_string_lossy());
    }
    file_in_home += "file";
    source.main = beside(&file_in_home, &source.main);
    for (name, bytes) in std::mem::take(&mut source.files) {
        source.files.insert(beside(&file_in_home, &name), bytes);
    }
}

fn leading_parent_count(name: &str) -> usize {
    name.split('/').take_while(|part| *part == "..").count()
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
            source.files.keys().collect::<Vec<_>>(),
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
            source.files.keys().collect::<Vec<_>>(),
            ["a.py", "seeds.py", "shapes/tree.py"]
        );
    }
}
