//! Tells apart the programs in a folder that may hold several.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::file_name::extension;
use super::language::Languages;
use super::source::Source;
use super::{main_file, references};

/// Any file of these languages can be run, so one that nothing imports is a program.
const SCRIPTS: [&str; 6] = ["py", "py3", "pypy", "js", "mjs", "cjs"];
/// In these, one file can use another without naming it.
const LINKED: [&str; 7] = ["c", "cpp", "cc", "cxx", "c++", "java", "go"];

impl Source {
    /// The files from which a program of their own starts.
    pub fn starting_files(&self, languages: &Languages) -> Vec<&str> {
        let referenced = references::in_files(&self.files);
        let mut starts = Vec::new();
        for (name, bytes) in &self.files {
            let is_script = SCRIPTS.contains(&extension(name).as_str()) && !is_python_helper(name);
            if languages.by_path(Path::new(name)).is_some()
                && !referenced.contains(name)
                && (is_script || main_file::has_entry_point(name, bytes))
            {
                starts.push(name.as_str());
            }
        }
        starts
    }

    /// The program that `file` belongs to, without the folder's other programs and documents.
    pub fn program_of(&self, file: &str, languages: &Languages) -> Self {
        let starts = self.starting_files(languages);
        let mut main = file;
        let mut own = self.files_used_by(main, &starts);
        if !starts.contains(&file) {
            let mut users = starts
                .iter()
                .map(|&start| (start, self.files_used_by(start, &starts)));
            if let Some(user) = users.find(|(_, used)| used.contains(file)) {
                (main, own) = user;
            }
        }
        if own.len() == 1 {
            return Self::from_bytes(main, self.files[main].clone());
        }
        let mut program = self.clone();
        program
            .files
            .retain(|name, _| own.contains(name) || name.ends_with("__init__.py"));
        main.clone_into(&mut program.main);
        program
    }

    /// `main`, and each file that it uses, directly or not.
    fn files_used_by(&self, main: &str, starts: &[&str]) -> BTreeSet<String> {
        let mut used = BTreeSet::from([main.to_owned()]);
        let mut linkable: Vec<&String> = self.files.keys().collect();
        linkable.retain(|name| {
            LINKED.contains(&extension(name).as_str()) && !starts.contains(&name.as_str())
        });
        let is_linked = LINKED.contains(&extension(main).as_str());
        let mut pending = vec![main.to_owned()];
        while let Some(name) = pending.pop() {
            let (name, bytes) = self
                .files
                .get_key_value(&name)
                .expect("only present files are added");
            let mut found: Vec<String> =
                references::in_files([(name, bytes)]).into_iter().collect();
            // A header is found through the folder of any source, so its last name is enough.
            for reference in references::of(name, bytes) {
                found.extend(
                    self.files
                        .keys()
                        .filter(|own| Path::new(own).ends_with(&reference.path))
                        .cloned(),
                );
            }
            if is_linked {
                let text = String::from_utf8_lossy(bytes);
                let words: HashSet<&str> = text.split(|c| !is_in_name(c)).collect();
                let called = linkable
                    .extract_if(.., |other| defines_any(other, &self.files[*other], &words));
                found.extend(called.cloned());
            }
            for other in found {
                if self.files.contains_key(&other) && used.insert(other.clone()) {
                    pending.push(other);
                }
            }
        }
        used
    }
}

/// Whether the file's own name, or a name that it declares at the start of a line, is in `words`.
fn defines_any(name: &str, bytes: &[u8], words: &HashSet<&str>) -> bool {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let text = String::from_utf8_lossy(bytes);
    let mut declarations = text
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic));
    words.contains(&*stem)
        || declarations.any(|line| {
            let head = line.split(['(', '{', '=', '[']).next().unwrap_or(line);
            let declared = head
                .trim_end()
                .rsplit(|c| !is_in_name(c))
                .next()
                .unwrap_or_default();
            !declared.is_empty() && words.contains(declared)
        })
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Python's tools run these, and nobody imports them.
fn is_python_helper(name: &str) -> bool {
    let stem = Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    ["__init__", "setup", "conftest"].contains(&&*stem)
        || stem.starts_with("test_")
        || stem.ends_with("_test")
}
