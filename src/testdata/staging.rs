//! Replaces a data folder in one step, keeping whatever the generator did not write.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags};

use super::{Manifest, manifest};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::text;

/// The sole right to change a data folder. It is held on the parent, so there is no lock file to leave behind.
pub(crate) struct Lock {
    dir: PathBuf,
    _parent: File,
}

/// The next data folder, beside the present one and unseen until it is committed.
pub(crate) struct Staging<'a> {
    lock: &'a Lock,
    path: PathBuf,
}

impl Lock {
    pub fn take(dir: &Path) -> Result<Self, Error> {
        let take = || -> io::Result<Self> {
            let dir = dir.canonicalize().or_else(|_| std::path::absolute(dir))?;
            let parent = dir.parent().unwrap_or(&dir);
            fs::create_dir_all(parent)?;
            let parent = File::open(parent)?;
            parent.lock()?;
            let lock = Self {
                dir,
                _parent: parent,
            };
            if !lock.dir.exists() && lock.beside("old").exists() {
                fs::rename(lock.beside("old"), &lock.dir)?;
            }
            remove(&lock.beside("old"))?;
            remove(&lock.beside("new"))?;
            Ok(lock)
        };
        take().doing(|| format!("prepare {}", dir.display()))
    }

    pub fn stage(&self) -> Result<Staging<'_>, Error> {
        let path = self.beside("new");
        fs::create_dir(&path).doing(|| format!("create {}", path.display()))?;
        Ok(Staging { lock: self, path })
    }

    fn beside(&self, role: &str) -> PathBuf {
        self.dir.with_file_name(format!(
            ".{}.judge-{role}",
            self.dir.file_name().unwrap_or_default().display()
        ))
    }
}

impl Staging<'_> {
    pub fn write(&self, file: &str, bytes: &[u8]) -> Result<(), Error> {
        let write = || {
            self.place(Path::new(file))
                .and_then(|path| fs::write(path, bytes))
        };
        write().doing(|| format!("write {}", self.lock.dir.join(file).display()))
    }

    pub fn path_of(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// Takes `file` over from the present folder.
    pub fn keep(&self, file: &str) -> Result<(), Error> {
        self.carry(Path::new(file), Path::new(file))
    }

    /// Puts the new folder in place, and returns the copies kept of generated files that someone had edited.
    pub fn commit(self, new: &Manifest, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        self.write(manifest::FILE_NAME, new.to_text().as_bytes())?;
        let dir = &self.lock.dir;
        if !dir.exists() {
            fs::rename(&self.path, dir).doing(|| format!("create {}", dir.display()))?;
            return Ok(Vec::new());
        }
        let kept = self.carry_others(old)?;
        let swap = || {
            fs::set_permissions(&self.path, fs::metadata(dir)?.permissions())?;
            if rustix::fs::renameat_with(CWD, &self.path, CWD, dir, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
            // Windows drives under WSL and NFS cannot exchange. `Lock::take` repairs a stop between these renames.
            fs::rename(dir, self.lock.beside("old"))?;
            fs::rename(&self.path, dir)?;
            remove(&self.lock.beside("old"))
        };
        swap().doing(|| format!("replace {}", dir.display()))?;
        Ok(kept)
    }

    fn carry_others(&self, old: Option<&Manifest>) -> Result<Vec<PathBuf>, Failure> {
        let dir = &self.lock.dir;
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
            let staged = self.path.join(file);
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
        let from = self.lock.dir.join(from);
        let carry = || {
            let to = self.place(to)?;
            fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))
        };
        carry().doing(|| format!("keep {}", from.display()))
    }

    fn place(&self, file: &Path) -> io::Result<PathBuf> {
        let path = self.path.join(file);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        // A file here may be a hard link into the present folder, which must not be written through.
        if path.exists() {
            fs::remove_file(&path)?;
        }
        Ok(path)
    }
}

/// After a commit this removes the old folder, and otherwise the unfinished one.
impl Drop for Staging<'_> {
    fn drop(&mut self) {
        // What cannot be removed now is removed by the next `Lock::take`.
        let _ = remove(&self.path);
    }
}

/// Whether the file has this hash, or would have but for line ends, which git on Windows changes.
fn holds(path: &Path, hash: &str) -> bool {
    super::hash_file(path).is_ok_and(|found| found == hash)
        || fs::read(path).is_ok_and(|bytes| super::hash(&text::normalise(&bytes)) == hash)
}

fn remove(dir: &Path) -> io::Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir)
    } else {
        Ok(())
    }
}
