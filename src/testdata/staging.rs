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

/// An exclusive lock on a data folder.
pub(crate) struct Lock(FolderLock);

/// The next data folder, which no reader sees until it is committed.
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
        self.prepare_path(Path::new(file))
            .and_then(|path| fs::write(path, bytes))
            .doing(|| format!("write {}", self.next.target().join(file).display()))
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.next.path().join(file)
    }

    /// Copies `file` from the current folder.
    pub fn keep(&self, file: &str) -> Result<(), Error> {
        self.copy_from_current(Path::new(file), Path::new(file))
    }

    /// Replaces the current folder with this one. Generated files that someone had edited are kept
    /// under other names, which it returns.
    pub fn commit(self, new: &Manifest, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        self.write(manifest::FILE_NAME, new.to_text().as_bytes())?;
        let dir = self.next.target();
        if !dir.exists() {
            self.next
                .swap_in()
                .doing(|| format!("create {}", dir.display()))?;
            return Ok(Vec::new());
        }
        let kept = self.keep_users_files(old)?;
        self.next
            .swap_in()
            .doing(|| format!("replace {}", dir.display()))?;
        Ok(kept)
    }

    /// Returns the names of the copies that it made of edited files.
    fn keep_users_files(&self, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        let dir = self.next.target();
        let generated = hashes_by_file(old);
        let mut edited_copies = Vec::new();
        for entry in walkdir::WalkDir::new(dir).min_depth(1) {
            let entry = entry.doing(|| format!("read {}", dir.display()))?;
            let path = entry.path();
            let file = path.strip_prefix(dir).unwrap_or(path);
            if entry.file_type().is_dir() {
                let has_generated_files = generated.keys().any(|known| known.starts_with(file));
                if !has_generated_files {
                    fs::create_dir_all(self.next.path().join(file))
                        .doing(|| format!("keep {}", path.display()))?;
                }
                continue;
            }
            match generated.get(file) {
                Some(hash) if has_hash(path, hash) => {}
                Some(_) => {
                    let copy = unused_copy_name(dir, file);
                    self.copy_from_current(file, &copy)?;
                    edited_copies.push(copy);
                }
                None => self.keep_unlisted_file(file)?,
            }
        }
        Ok(edited_copies)
    }

    /// A new file may replace one that the old manifest does not list only if they are the same.
    fn keep_unlisted_file(&self, file: &Path) -> Result<(), Failure> {
        let current = self.next.target().join(file);
        let staged = self.next.path().join(file);
        if !staged.exists() {
            return Ok(self.copy_from_current(file, file)?);
        }
        if file == Path::new(manifest::FILE_NAME) {
            return Ok(());
        }
        if super::hash_file(&staged).is_ok_and(|hash| has_hash(&current, &hash)) {
            return Ok(());
        }
        let message = format!(
            "{} would be lost, because the generator did not write it",
            current.display()
        );
        let help = "rename it; \
                    to make it a test, move it to the problem's folder and list it under `files`";
        Err(Diagnostic::new(message).help(help).into())
    }

    fn copy_from_current(&self, from: &Path, to: &Path) -> Result<(), Error> {
        let from = self.next.target().join(from);
        self.prepare_path(to)
            .and_then(|to| link_or_copy(&from, &to))
            .doing(|| format!("keep {}", from.display()))
    }

    /// Makes the folders above `file`, and returns its full path, at which there is then no file.
    fn prepare_path(&self, file: &Path) -> io::Result<PathBuf> {
        let path = self.next.path().join(file);
        fs::create_dir_all(path.parent().unwrap_or(self.next.path()))?;
        // A file here may be a hard link into the current folder, which must not be changed.
        if path.exists() {
            fs::remove_file(&path)?;
        }
        Ok(path)
    }
}

fn hashes_by_file(manifest: Option<&Manifest>) -> HashMap<PathBuf, &str> {
    let tests = manifest.map_or(&[][..], |manifest| &manifest.tests);
    let mut hashes = HashMap::new();
    for test in tests {
        for (file, hash) in test.files() {
            hashes.insert(PathBuf::from(file), hash);
        }
    }
    hashes
}

fn unused_copy_name(dir: &Path, file: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let name = PathBuf::from(format!("{}.edited-{number}", file.display()));
        if !dir.join(&name).exists() {
            return name;
        }
        number += 1;
    }
}

fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    if fs::hard_link(from, to).is_err() {
        fs::copy(from, to)?;
    }
    Ok(())
}

/// A difference in line ends is ignored, because git on Windows changes them.
fn has_hash(path: &Path, hash: &str) -> bool {
    super::hash_file(path).is_ok_and(|found| found == hash)
        || fs::read(path).is_ok_and(|bytes| super::hash(&text::normalise(&bytes)) == hash)
}
