//! Replaces a data folder in one step, keeping whatever the generator did not write.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::{Manifest, manifest};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::text;
use crate::fs::swap::{FolderLock, NextFolder};

/// The sole right to change a data folder.
pub(crate) struct Lock(FolderLock);

/// The next data folder, which is unseen until it is committed.
pub(crate) struct Staging<'a> {
    next: NextFolder<'a>,
}

impl Lock {
    pub fn take(dir: &Path) -> Result<Self, Error> {
        let lock = FolderLock::take(dir).doing(|| format!("prepare {}", dir.display()))?;
        Ok(Self(lock))
    }

    pub fn stage(&self) -> Result<Staging<'_>, Error> {
        let next = self
            .0
            .begin()
            .doing(|| format!("prepare {}", self.0.folder().display()))?;
        Ok(Staging { next })
    }
}

impl Staging<'_> {
    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let write = || {
            self.place(Path::new(file))
                .and_then(|path| fs::write(path, bytes))
        };
        write().doing(|| format!("write {}", self.next.target().join(file).display()))
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.next.path().join(file)
    }

    /// Takes `file` over from the present folder.
    pub fn keep(&self, file: &str) -> Result<(), Error> {
        self.carry(Path::new(file), Path::new(file))
    }

    /// Puts the new folder in place, and returns the copies kept of generated files that someone had edited.
    pub fn commit(self, new: &Manifest, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        self.write(manifest::FILE_NAME, new.to_text().as_bytes())?;
        let dir = self.next.target();
        if !dir.exists() {
            self.next
                .swap_in()
                .doing(|| format!("create {}", dir.display()))?;
            return Ok(Vec::new());
        }
        let kept = self.carry_others(old)?;
        self.next
            .swap_in()
            .doing(|| format!("replace {}", dir.display()))?;
        Ok(kept)
    }

    fn carry_others(&self, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        let dir = self.next.target();
        let written: HashMap<PathBuf, &str> = old
            .iter()
            .flat_map(|old| &old.tests)
            .flat_map(|test| test.files())
            .map(|(file, hash)| (file.into(), hash))
            .collect();
        let mut kept = Vec::new();
        for entry in walkdir::WalkDir::new(dir).min_depth(1) {
            let entry = entry.doing(|| format!("read {}", dir.display()))?;
            let (path, file) = (
                entry.path(),
                entry.path().strip_prefix(dir).unwrap_or(entry.path()),
            );
            let staged = self.next.path().join(file);
            if entry.file_type().is_dir() {
                if !written.keys().any(|written| written.starts_with(file)) {
                    fs::create_dir_all(&staged).doing(|| format!("keep {}", path.display()))?;
                }
            } else if let Some(hash) = written.get(file) {
                if !holds(path, hash) {
                    let numbered = (1..)
                        .map(|copy| PathBuf::from(format!("{}.edited-{copy}", file.display())));
                    let copy = numbered
                        .into_iter()
                        .find(|copy| !dir.join(copy).exists())
                        .unwrap_or_default();
                    self.carry(file, &copy)?;
                    kept.push(copy);
                }
            } else if !staged.exists() {
                self.carry(file, file)?;
            } else if file != Path::new(manifest::FILE_NAME)
                && !super::hash_file(&staged).is_ok_and(|hash| holds(path, &hash))
            {
                return Err(Diagnostic::new(format!(
                    "{} is in the way: the generator did not write it",
                    path.display()
                ))
                .help("rename it; to make it a test, move it to the problem's folder and list it under `files`")
                .into());
            }
        }
        Ok(kept)
    }

    fn carry(&self, from: &Path, to: &Path) -> Result<(), Error> {
        let from = self.next.target().join(from);
        let carry = || {
            let to = self.place(to)?;
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))
        };
        carry().doing(|| format!("keep {}", from.display()))
    }

    fn place(&self, file: &Path) -> io::Result<PathBuf> {
        let path = self.next.path().join(file);
        fs::create_dir_all(path.parent().unwrap_or(self.next.path()))?;
        // A file here may be a hard link into the present folder, which must not be written through.
        if path.exists() {
            fs::remove_file(&path)?;
        }
        Ok(path)
    }
}

/// Whether the file has this hash, or would have but for line ends, which git on Windows changes.
fn holds(path: &Path, hash: &str) -> bool {
    super::hash_file(path).is_ok_and(|found| found == hash)
        || fs::read(path).is_ok_and(|bytes| super::hash(&text::normalise(&bytes)) == hash)
}
