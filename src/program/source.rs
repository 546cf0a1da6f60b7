//! A program's files, held in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, MIB};
use crate::base::{printable, text};
use crate::fs::walk::{self, ANY_DEPTH, Links};

/// The most that the files of one program may hold together; ready executables are the large ones.
pub(crate) const LARGEST_SOURCE: u64 = 64 * MIB;
pub(super) const MOST_FILES: usize = 1000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Source {
    /// The file that decides the language, and that an interpreter starts from.
    pub main: String,
    /// By relative name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Overrides the extension of `main`.
    pub language: Option<String>,
    /// Those of `files` that the setter added with [`Source::add_extra`].
    pub extras: BTreeSet<String>,
}

impl Source {
    /// One file. Any folders in `filename` are dropped.
    pub fn from_bytes(filename: &str, bytes: Vec<u8>) -> Self {
        let main = filename
            .rsplit(['/', '\\'])
            .next()
            .filter(|name| is_relative_name(name))
            .unwrap_or("main");
        Self::new(main.to_owned(), BTreeMap::from([(main.to_owned(), bytes)]))
    }

    fn new(main: String, files: BTreeMap<String, Vec<u8>>) -> Self {
        Self {
            main,
            files,
            language: None,
            extras: BTreeSet::new(),
        }
    }

    /// One file or a folder, and never anything beside it.
    pub fn submission(path: &Path) -> Result<Self, Diagnostic> {
        let about =
            std::fs::metadata(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        if about.is_dir() {
            return Self::folder(path);
        }
        if !about.is_file() {
            return Err(Diagnostic::new(format!(
                "{} is neither a file nor a folder",
                path.display()
            )));
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Self::from_bytes(
            &name,
            text::read_bytes(path, LARGEST_SOURCE)?,
        ))
    }

    /// The setter's program, with the headers and modules that it takes from beside it or from `include_dirs`.
    pub fn trusted(path: &Path, include_dirs: &[PathBuf]) -> Result<Self, Diagnostic> {
        let mut source = Self::submission(path)?;
        let home = if path.is_dir() {
            path
        } else {
            path.parent().unwrap_or(Path::new(""))
        };
        super::includes::gather(&mut source, home, include_dirs)?;
        Ok(source)
    }

    /// Links are passed over: one could lead to the answers.
    fn folder(path: &Path) -> Result<Self, Diagnostic> {
        let mut source = Self::new(String::new(), BTreeMap::new());
        for entry in walk::entries(path, Links::Keep, ANY_DEPTH) {
            let entry = entry.map_err(|error| Diagnostic::io("read", path, &error.into()))?;
            if entry.file_type().is_file() {
                let name = entry
                    .path()
                    .strip_prefix(path)
                    .unwrap_or(entry.path())
                    .to_string_lossy()
                    .into_owned();
                source.main.clone_from(&name);
                source
                    .files
                    .insert(name, text::read_bytes(entry.path(), LARGEST_SOURCE)?);
                source
                    .check()
                    .map_err(|error| error.within(path.display()))?;
            }
        }
        let Some(main) = super::entry::likeliest(&source.files) else {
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

    pub fn hash(&self) -> blake3::Hash {
        let Self {
            main,
            files,
            language,
            extras,
        } = self;
        let mut hasher = blake3::Hasher::new();
        hash_with_length(&mut hasher, main.as_bytes());
        hash_with_length(&mut hasher, language.as_deref().unwrap_or("").as_bytes());
        for (name, bytes) in files {
            hash_with_length(&mut hasher, name.as_bytes());
            hash_with_length(&mut hasher, &[u8::from(extras.contains(name))]);
            hash_with_length(&mut hasher, bytes);
        }
        hasher.finalize()
    }

    /// The fields are open to callers, so this runs before any name becomes a path.
    pub(super) fn check(&self) -> Result<(), Diagnostic> {
        if self.files.len() > MOST_FILES {
            return Err(Diagnostic::new(format!(
                "a program may have at most {MOST_FILES} files"
            )));
        }
        if self
            .files
            .values()
            .map(|bytes| bytes.len() as u64)
            .sum::<u64>()
            > LARGEST_SOURCE
        {
            let limit = units::show_size(LARGEST_SOURCE);
            return Err(Diagnostic::new(format!(
                "a program's files may hold at most {limit} together"
            )));
        }
        if !self.files.contains_key(&self.main) {
            return Err(Diagnostic::new(
                "a program's main file must be one of its files",
            ));
        }
        match self
            .files
            .keys()
            .chain(&self.extras)
            .find(|name| !is_relative_name(name))
        {
            Some(name) => {
                let name = printable::line(name.as_bytes());
                Err(Diagnostic::new(format!(
                    "`{name}` cannot be the name of a program's file"
                )))
            }
            None => Ok(()),
        }
    }
}

fn hash_with_length(hasher: &mut blake3::Hasher, bytes: &[u8]) {
    hasher.update(&(bytes.len() as u64).to_le_bytes());
    hasher.update(bytes);
}

/// Whether `name` stays below the folder that it is joined to.
pub(super) fn is_relative_name(name: &str) -> bool {
    let plain = |part| matches!(part, Component::Normal(part) if part.len() <= 255);
    !name.is_empty() && !name.contains('\0') && Path::new(name).components().all(plain)
}
