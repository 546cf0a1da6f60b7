//! A program's files, held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::build_mode::BuildMode;
use super::file_name::is_relative_name;
use super::language::Language;
use super::main_file;
use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, MIB};
use crate::base::{printable, text};
use crate::fs::walk::{self, ANY_DEPTH, Links};

/// The most bytes in all the files of one program. It is this large for the sake of executables.
pub(crate) const LARGEST_SOURCE: u64 = 64 * MIB;
pub(super) const MOST_FILES: usize = 1000;
const TOOLS_FOLDERS: [&str; 7] = [
    "/src/test/",
    "/CMakeFiles/",
    "/__pycache__/",
    "/site-packages/",
    "/venv/",
    "/target/debug/",
    "/target/release/",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Source {
    /// The file that decides the language, and that an interpreter starts from.
    pub main: String,
    /// The content of each file, by its relative name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// This overrides the language that the extension of `main` implies.
    pub language: Option<String>,
    /// The names of the files that the setter added with [`Source::add_extra`].
    pub extras: BTreeSet<String>,
    /// These replace the language's standard, its optimisation and `ONLINE_JUDGE`.
    pub exam_flags: Option<Vec<String>>,
    pub mode: BuildMode,
}

impl Source {
    /// Makes a program of one file. Any folders in `filename` are dropped.
    pub fn from_bytes(filename: &str, bytes: Vec<u8>) -> Self {
        let main = match filename.rsplit(['/', '\\']).next() {
            Some(name) if is_relative_name(name) => name,
            _ => "main",
        };
        Self::new(main.to_owned(), BTreeMap::from([(main.to_owned(), bytes)]))
    }

    fn new(main: String, files: BTreeMap<String, Vec<u8>>) -> Self {
        Self {
            main,
            files,
            language: None,
            extras: BTreeSet::new(),
            exam_flags: None,
            mode: BuildMode::default(),
        }
    }

    /// Reads one file or one folder, and never anything beside it.
    /// Symbolic links in a folder are skipped, because one could lead to the answers.
    pub fn submission(path: &Path) -> Result<Self, Diagnostic> {
        Self::read(path, Links::Keep)
    }

    pub(super) fn read(path: &Path, links: Links) -> Result<Self, Diagnostic> {
        let metadata =
            std::fs::metadata(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        if metadata.is_dir() {
            return Self::folder(path, links);
        }
        if !metadata.is_file() {
            return Err(Diagnostic::new(format!(
                "{} is neither a file nor a folder",
                path.display()
            )));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let bytes = text::read_bytes(path, LARGEST_SOURCE)?;
        Ok(Self::from_bytes(&name, bytes))
    }

    fn folder(path: &Path, links: Links) -> Result<Self, Diagnostic> {
        let mut source = Self::new(String::new(), BTreeMap::new());
        for entry in walk::entries(path, links, ANY_DEPTH) {
            let entry = match entry {
                Ok(entry) => entry,
                // A link that leads nowhere, or back into the folder, adds no file.
                Err(error) if error.depth() > 0 && error.path().is_some_and(Path::is_symlink) => {
                    continue;
                }
                Err(error) => return Err(Diagnostic::io("read", path, &error.into())),
            };
            if !entry.file_type().is_file() {
                continue;
            }
            let name = entry.path().strip_prefix(path).unwrap_or(entry.path());
            if links == Links::Keep && is_beside_program(name) {
                continue;
            }
            let name = name.to_string_lossy().into_owned();
            let bytes = text::read_bytes(entry.path(), LARGEST_SOURCE)?;
            // Checking after each file stops a huge folder early. The check needs some main file.
            source.main.clone_from(&name);
            source.files.insert(name, bytes);
            source
                .check()
                .map_err(|error| error.within(path.display()))?;
        }
        let Some(main) = main_file::likeliest(&source.files) else {
            return Err(Diagnostic::new(format!(
                "{} holds no files",
                path.display()
            )));
        };
        source.main = main.to_owned();
        Ok(source)
    }

    /// Adds a file of the setter's, in place of any of that name. It may hold the entry point.
    pub fn add_extra(&mut self, name: &str, bytes: Vec<u8>) {
        self.files.insert(name.to_owned(), bytes);
        self.extras.insert(name.to_owned());
    }

    pub fn sanitized(mut self) -> Self {
        self.mode.is_sanitized = true;
        self
    }

    pub fn hash(&self) -> blake3::Hash {
        let Self {
            main,
            files,
            language,
            extras,
            exam_flags,
            mode,
        } = self;
        let mut hasher = blake3::Hasher::new();
        hash_with_length(&mut hasher, main.as_bytes());
        hash_with_length(&mut hasher, language.as_deref().unwrap_or("").as_bytes());
        for (name, bytes) in files {
            hash_with_length(&mut hasher, name.as_bytes());
            hash_with_length(&mut hasher, &[u8::from(extras.contains(name))]);
            hash_with_length(&mut hasher, bytes);
        }
        if let Some(flags) = exam_flags {
            hash_with_length(&mut hasher, flags.join(" ").as_bytes());
        }
        let BuildMode {
            is_local,
            is_sanitized,
        } = *mode;
        if is_local || is_sanitized {
            hasher.update(&[is_local.into(), is_sanitized.into()]);
        }
        hasher.finalize()
    }

    pub fn total_size(&self) -> u64 {
        self.files.values().map(|bytes| bytes.len() as u64).sum()
    }

    /// Callers can set the fields freely, so this runs before any name becomes a path.
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if self.files.len() > MOST_FILES {
            return Err(Diagnostic::new(format!(
                "a program may have at most {MOST_FILES} files"
            )));
        }
        if self.total_size() > LARGEST_SOURCE {
            let limit = units::show_size(LARGEST_SOURCE);
            return Err(Diagnostic::new(format!(
                "the total size of a program's files may be at most {limit}"
            )));
        }
        if !self.files.contains_key(&self.main) {
            return Err(Diagnostic::new(
                "a program's main file must be one of its files",
            ));
        }
        for name in self.files.keys().chain(&self.extras) {
            if !is_relative_name(name) {
                let name = printable::line(name.as_bytes());
                return Err(Diagnostic::new(format!(
                    "`{name}` cannot be the name of a program's file"
                )));
            }
        }
        Ok(())
    }
}

/// Whether a project's file is one of its unit tests or was made by its tools. `name` is its path
/// from the project's folder.
pub(crate) fn is_beside_program(name: &Path) -> bool {
    let name = format!("/{}", name.to_string_lossy());
    TOOLS_FOLDERS.iter().any(|folder| name.contains(folder))
}

fn hash_with_length(hasher: &mut blake3::Hasher, bytes: &[u8]) {
    hasher.update(&(bytes.len() as u64).to_le_bytes());
    hasher.update(bytes);
}

impl Language {
    /// Returns a correct program that prints `ok`.
    pub fn sample(&self) -> Option<Source> {
        let name = format!("sample.{}", self.extensions.first()?);
        let text = self.sample.clone()?;
        let mut source = Source::from_bytes(&name, text.into_bytes());
        source.language = Some(self.name.clone());
        Some(source)
    }
}
