//! A program's files as its compiler will see them.
//!
//! A lone file gets a plain name. So `-o.c`, `random.py` and `hw 1.java` trouble no tool, and two copies of a program
//! share one build.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::language::{EXECUTABLE, extension};
use super::template::PROGRAM;
use super::{Language, Source, entry, java, references};
use crate::base::{printable, text};

pub(super) struct Layout<'a> {
    pub files: BTreeMap<String, Cow<'a, [u8]>>,
    /// Where the program starts, which may be a file of the setter's.
    pub main: String,
    /// Those to compile.
    pub units: Vec<String>,
    /// Those that the setter added.
    pub extras: BTreeSet<String>,
    pub renamed: Renamed,
}

/// Pairs of a name in the layout and the name that the author gave.
#[derive(Debug, Clone, Default)]
pub(super) struct Renamed(Vec<(String, String)>);

impl<'a> Layout<'a> {
    pub fn new(source: &'a Source, language: &Language) -> Self {
        let mut layout = Self {
            files: BTreeMap::new(),
            main: source.main.clone(),
            units: Vec::new(),
            extras: source.extras.clone(),
            renamed: Renamed::default(),
        };
        let is_source = |name: &str| {
            language.name != EXECUTABLE && (name == source.main || language.owns(name))
        };
        for (name, bytes) in &source.files {
            let bytes = if is_source(name) {
                readable(bytes, language)
            } else {
                Cow::Borrowed(&bytes[..])
            };
            layout.files.insert(name.clone(), bytes);
        }
        if language.name == EXECUTABLE {
            layout
                .files
                .retain(|name, _| name != PROGRAM || *name == source.main);
            layout.rename(&source.main, PROGRAM.to_owned());
            return layout;
        }
        layout.name_plainly(source, language);
        layout.choose_main(language);
        let included = referenced(layout.files.iter().filter(|(name, _)| !is_module(name)));
        let is_unit = |name: &&String| {
            (**name == layout.main || language.owns(name)) && !included.contains(*name)
        };
        layout.units = layout.files.keys().filter(is_unit).cloned().collect();
        layout
    }

    fn name_plainly(&mut self, source: &Source, language: &Language) {
        let given = extension(&source.main);
        let ending = if language.extensions.contains(&given) {
            &given
        } else {
            &language.extensions[0]
        };
        let is_alone = source
            .files
            .keys()
            .filter(|name| !source.extras.contains(*name))
            .eq([&source.main]);
        let wanted = referenced(
            self.files
                .iter()
                .filter(|(name, _)| self.extras.contains(*name) && language.owns(name)),
        );
        if is_alone && !wanted.contains(&source.main) {
            // A Python grader's imports do not tell a missing module from a standard one.
            let may_be_missing = |name: &&String| {
                language.owns(name) && !name.contains('/') && !ending.starts_with("py")
            };
            let missing = wanted
                .iter()
                .filter(may_be_missing)
                .find(|name| !self.files.contains_key(*name));
            let text = String::from_utf8_lossy(&self.files[&source.main]);
            let name = match ending.as_str() {
                "pas" | "pp" | "dpr" => entry::pascal_unit(&text).map(|unit| format!("{unit}.pas")),
                _ => missing.cloned(),
            };
            self.rename(
                &source.main,
                name.unwrap_or_else(|| format!("solution.{ending}")),
            );
        }
        for name in Vec::from_iter(
            self.files
                .keys()
                .filter(|name| extension(name) == "java")
                .cloned(),
        ) {
            if let Some(class) = java::public_type(&String::from_utf8_lossy(&self.files[&name])) {
                self.rename(&name, references::beside(&name, &format!("{class}.java")));
            }
        }
    }

    /// A grader of the setter's takes over, unless it is a library that the contestant's files use.
    fn choose_main(&mut self, language: &Language) {
        let used = referenced(
            self.files
                .iter()
                .filter(|(name, _)| !self.extras.contains(*name)),
        );
        let grader = self
            .extras
            .iter()
            .filter(|name| language.owns(name) && !used.contains(*name))
            .find(|name| {
                let Some(bytes) = self.files.get(*name) else {
                    return false;
                };
                let calls_main = referenced([(*name, bytes)].into_iter()).contains(&self.main);
                calls_main || entry::has_main_name(name) || entry::has_entry_point(name, bytes)
            });
        // A compiler that is given every source finds the entry point for itself.
        if let Some(grader) = grader
            .filter(|_| language.compile.mentions("{main}") || language.run.mentions("{main}"))
        {
            self.main = grader.clone();
        }
    }

    fn rename(&mut self, old: &str, new: String) {
        if self.files.contains_key(&new) || !super::source::is_relative_name(&new) {
            return;
        }
        let Some(bytes) = self.files.remove(old) else {
            return;
        };
        self.files.insert(new.clone(), bytes);
        if self.extras.remove(old) {
            self.extras.insert(new.clone());
        }
        if self.main == old {
            self.main.clone_from(&new);
        }
        let earlier = self
            .renamed
            .0
            .iter()
            .position(|(name, _)| name == old)
            .map(|place| self.renamed.0.remove(place).1);
        self.renamed.0.push((
            new,
            earlier.unwrap_or_else(|| printable::line(old.as_bytes())),
        ));
    }
}

impl Renamed {
    /// `message` with the author's names for the files in `folder`, which is empty or ends in `/`.
    pub fn restore(&self, message: &str, folder: &str) -> String {
        let restore = |message: String, (name, given): &(String, String)| {
            message.replace(&format!("{folder}{name}"), given)
        };
        self.0.iter().fold(message.to_owned(), restore)
    }
}

/// Whether files of this kind refer to others that are compiled apart, rather than take in their text.
fn is_module(name: &str) -> bool {
    ["py", "py3", "pypy", "js", "mjs", "cjs"].contains(&extension(name).as_str())
}

/// Every name that `files` may refer to, other than each its own.
pub(super) fn referenced<'a, B: AsRef<[u8]> + 'a>(
    files: impl Iterator<Item = (&'a String, &'a B)>,
) -> BTreeSet<String> {
    let named = |(name, bytes): (&'a String, &'a B)| {
        let found = if super::executable::is_elf(bytes.as_ref()) {
            Vec::new()
        } else {
            references::of(name, bytes.as_ref())
        };
        found
            .into_iter()
            .map(|reference| references::beside(name, &reference.path))
            .filter(move |other| other != name)
    };
    files.flat_map(named).collect()
}

/// A source without its BOM. For a tool that insists on UTF-8, other bytes are replaced, as in a GBK comment.
fn readable<'a>(bytes: &'a [u8], language: &Language) -> Cow<'a, [u8]> {
    let mut first_lines = bytes.split(|byte| *byte == b'\n').take(2);
    let declares_encoding = first_lines.any(|line| {
        line.starts_with(b"#")
            && [b"coding:", b"coding="]
                .iter()
                .any(|mark| memchr::memmem::find(line, *mark).is_some())
    });
    if !language.utf8 || declares_encoding {
        return text::normalise(bytes);
    }
    match encoding_rs::UTF_8.decode(bytes).0 {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Languages;

    /// The main file and the units of `name` with `extras`.
    fn laid_out(name: &str, text: &str, extras: &[(&str, &str)]) -> String {
        let mut source = Source::from_bytes(name, text.into());
        extras
            .iter()
            .for_each(|(name, text)| source.add_extra(name, text.as_bytes().to_vec()));
        let languages = Languages::new(&BTreeMap::new()).unwrap();
        let layout = Layout::new(&source, languages.by_path(name.as_ref()).unwrap());
        format!("{}: {}", layout.main, layout.units.join(" "))
    }

    #[test]
    fn a_lone_file_gets_the_name_that_its_tools_need() {
        assert_eq!(laid_out("-o.C", "", &[]), "solution.c: solution.c");
        assert_eq!(
            laid_out(
                "hw 1.java",
                "package a.b; public final class Solver {}",
                &[]
            ),
            "Solver.java: Solver.java"
        );
        assert_eq!(
            laid_out("x.pas", "Unit Race;", &[("grader.pas", "uses race;")]),
            "grader.pas: grader.pas"
        );
    }

    #[test]
    fn extras_of_the_language_are_compiled_in_or_started() {
        let graders = [
            ("grader.cpp", "int main() {}"),
            ("grader.py", "import sys, solution"),
            ("grader.rs", "mod race; fn main() {}"),
        ];
        assert_eq!(
            laid_out("a.cpp", "", &graders),
            "solution.cpp: grader.cpp solution.cpp"
        );
        assert_eq!(
            laid_out("a.py", "", &graders),
            "grader.py: grader.py solution.py"
        );
        assert_eq!(laid_out("a.rs", "", &graders), "grader.rs: grader.rs");
        assert_eq!(
            laid_out("a.cpp", "", &[("run.cpp", "#include \"race.cpp\"")]),
            "race.cpp: run.cpp"
        );
        assert_eq!(
            laid_out(
                "a.py",
                "import lib",
                &[("lib.py", "if __name__ == '__main__': 1")]
            ),
            "solution.py: lib.py solution.py"
        );
    }
}
