//! A program's files as its compiler will see them.
//!
//! A single file gets a plain name. So `-o.c`, `random.py` and `hw 1.java` confuse no tool, and two
//! copies of a program share one build.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::file_name::{beside, extension, is_relative_name};
use super::language::{EXECUTABLE, Language};
use super::source::Source;
use super::template::PROGRAM;
use super::{java, main_file, references};
use crate::base::{printable, text};

pub(super) struct Layout<'a> {
    pub files: BTreeMap<String, Cow<'a, [u8]>>,
    /// The file where the program starts, which may be one of the setter's.
    pub main: String,
    /// The files to compile.
    pub units: Vec<String>,
    /// The files that the setter added.
    pub extras: BTreeSet<String>,
    pub renamed: RenamedFiles,
}

/// Pairs of a name in the layout and the name that the author gave.
#[derive(Debug, Clone, Default)]
pub(super) struct RenamedFiles(Vec<(String, String)>);

impl Source {
    /// The file that the program is started from. It may be a grader that the setter added.
    pub fn entry_file(&self, language: &Language) -> String {
        Layout::new(self, language).main
    }
}

impl<'a> Layout<'a> {
    pub fn new(source: &'a Source, language: &Language) -> Self {
        let is_executable = language.name == EXECUTABLE;
        let mut files = BTreeMap::new();
        for (name, bytes) in &source.files {
            let is_source = !is_executable && (*name == source.main || language.owns(name));
            let bytes = if is_source {
                reencode(bytes, language)
            } else {
                Cow::Borrowed(&bytes[..])
            };
            files.insert(name.clone(), bytes);
        }
        let mut layout = Self {
            files,
            main: source.main.clone(),
            units: Vec::new(),
            extras: source.extras.clone(),
            renamed: RenamedFiles::default(),
        };
        if is_executable {
            if source.main != PROGRAM {
                layout.files.remove(PROGRAM);
                layout.rename(&source.main, PROGRAM.to_owned());
            }
            return layout;
        }
        layout.rename_single_file(source, language);
        layout.rename_java_files();
        layout.choose_main(language);
        layout.units = layout.find_units(language);
        layout
    }

    /// Returns the names that the files which pass `filter` may refer to.
    fn referenced_by(&self, filter: impl Fn(&str) -> bool) -> BTreeSet<String> {
        references::in_files(self.files.iter().filter(|(name, _)| filter(name)))
    }

    /// A submission of one file gets the name that the setter's files expect, or else a plain one.
    fn rename_single_file(&mut self, source: &Source, language: &Language) {
        let own_files = source
            .files
            .keys()
            .filter(|name| !source.extras.contains(*name));
        if !own_files.eq([&source.main]) {
            return;
        }
        let expected = self.referenced_by(|name| self.extras.contains(name) && language.owns(name));
        if expected.contains(&source.main) {
            return;
        }
        let mut ending = extension(&source.main);
        if !language.extensions.contains(&ending) {
            ending.clone_from(&language.extensions[0]);
        }
        let name = match ending.as_str() {
            "pas" | "pp" | "dpr" => {
                let text = String::from_utf8_lossy(&self.files[&source.main]);
                main_file::pascal_unit(&text).map(|unit| format!("{unit}.pas"))
            }
            // A Python grader's imports do not tell a missing module from a standard one.
            python if python.starts_with("py") => None,
            _ => expected.into_iter().find(|name| {
                language.owns(name) && !name.contains('/') && !self.files.contains_key(name)
            }),
        };
        let name = name.unwrap_or_else(|| format!("solution.{ending}"));
        self.rename(&source.main, name);
    }

    /// Java requires a file to be named after its public class.
    fn rename_java_files(&mut self) {
        let names = self.files.keys().filter(|name| extension(name) == "java");
        let names: Vec<String> = names.cloned().collect();
        for name in names {
            let text = String::from_utf8_lossy(&self.files[&name]);
            if let Some(class) = java::public_type(&text) {
                let new_name = beside(&name, &format!("{class}.java"));
                self.rename(&name, new_name);
            }
        }
    }

    /// A file of the setter's becomes the main one if it is a grader, and not a library that the
    /// contestant's files use.
    fn choose_main(&mut self, language: &Language) {
        // A compiler that is given every source finds the entry point for itself.
        if !language.compile.mentions("{main}") && !language.run.mentions("{main}") {
            return;
        }
        let libraries = self.referenced_by(|name| !self.extras.contains(name));
        let grader = self
            .extras
            .iter()
            .find(|name| language.owns(name) && !libraries.contains(*name) && self.is_grader(name));
        if let Some(grader) = grader {
            self.main = grader.clone();
        }
    }

    fn is_grader(&self, name: &str) -> bool {
        let Some(bytes) = self.files.get(name) else {
            return false;
        };
        let uses_submission = self
            .referenced_by(|other| other == name)
            .contains(&self.main);
        uses_submission || main_file::has_main_name(name) || main_file::has_entry_point(name, bytes)
    }

    /// A source is compiled by itself unless another file includes its text.
    fn find_units(&self, language: &Language) -> Vec<String> {
        let included = self.referenced_by(|name| !imports_modules(name));
        let mut units = Vec::new();
        for name in self.files.keys() {
            if (*name == self.main || language.owns(name)) && !included.contains(name) {
                units.push(name.clone());
            }
        }
        units
    }

    fn rename(&mut self, old: &str, new: String) {
        if self.files.contains_key(&new) || !is_relative_name(&new) {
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
        self.renamed.record(old, new);
    }
}

impl RenamedFiles {
    /// A file that is renamed twice keeps the name that its author gave.
    fn record(&mut self, old: &str, new: String) {
        let original = match self.0.iter().position(|(name, _)| name == old) {
            Some(index) => self.0.remove(index).1,
            None => printable::line(old.as_bytes()),
        };
        self.0.push((new, original));
    }

    /// Puts the author's names into `message` for the files in `folder`, which is empty or ends in
    /// `/`.
    pub fn restore(&self, message: &str, folder: &str) -> String {
        let mut message = message.to_owned();
        for (name, original) in &self.0 {
            message = message.replace(&format!("{folder}{name}"), original);
        }
        message
    }

    /// Does the same where a compiled program names its source, as in `solution.c:7`.
    pub fn restore_before_line(&self, message: &str) -> String {
        let mut message = message.to_owned();
        for (name, original) in self
            .0
            .iter()
            .filter(|(name, original)| !original.ends_with(name))
        {
            message = message.replace(&format!("{name}:"), &format!("{original}:"));
        }
        message
    }
}

/// Whether this kind of file refers to others that are compiled apart, and does not include them.
fn imports_modules(name: &str) -> bool {
    ["py", "py3", "pypy", "js", "mjs", "cjs"].contains(&extension(name).as_str())
}

/// Removes a source's BOM. For a tool that insists on UTF-8, it also replaces invalid bytes, such
/// as those of a comment in GBK.
fn reencode<'a>(bytes: &'a [u8], language: &Language) -> Cow<'a, [u8]> {
    if !needs_utf8(bytes, language) {
        return text::normalise(bytes);
    }
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    match text {
        Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
        Cow::Owned(text) => Cow::Owned(text.into_bytes()),
    }
}

fn needs_utf8(bytes: &[u8], language: &Language) -> bool {
    language.utf8 && !declares_encoding(bytes)
}

/// Says where bytes of `source` are replaced before it is built, if any are.
pub(crate) fn encoding_note(source: &Source, language: &Language) -> Option<String> {
    for (name, bytes) in &source.files {
        let is_source = *name == source.main || language.owns(name);
        if !is_source || !needs_utf8(bytes, language) {
            continue;
        }
        let bytes = text::normalise(bytes);
        let Err(error) = str::from_utf8(&bytes) else {
            continue;
        };
        let line = memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1;
        return Some(format!(
            "{}:{line} is not UTF-8, so its other bytes were replaced with U+FFFD; \
             unless they are only in comments, save the file as UTF-8",
            printable::line(name.as_bytes())
        ));
    }
    None
}

/// Python reads a comment such as `# coding: gbk` in the first two lines.
fn declares_encoding(bytes: &[u8]) -> bool {
    let mut first_lines = bytes.split(|byte| *byte == b'\n').take(2);
    first_lines.any(|line| {
        let has_declaration = memchr::memmem::find(line, b"coding:").is_some()
            || memchr::memmem::find(line, b"coding=").is_some();
        line.starts_with(b"#") && has_declaration
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Languages;

    /// Shows the main file and the units of the source `name` with `extras`.
    fn laid_out(name: &str, text: &str, extras: &[(&str, &str)]) -> String {
        let mut source = Source::from_bytes(name, text.into());
        for (name, text) in extras {
            source.add_extra(name, text.as_bytes().to_vec());
        }
        let languages = Languages::new(&BTreeMap::new()).unwrap();
        let layout = Layout::new(&source, languages.by_path(name.as_ref()).unwrap());
        format!("{}: {}", layout.main, layout.units.join(" "))
    }

    #[test]
    fn a_single_file_gets_the_name_that_its_tools_need() {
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
