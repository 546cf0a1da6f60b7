//! Notices that a test's files are no longer those that a command started with.
//!
//! Another judge may regenerate the data, or someone may edit a plain folder. Tests are read by
//! their paths, so a run could otherwise get the input of one version and the answer of another.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::Test;
use crate::base::error::{Doing, Error};
use crate::fs::fingerprint::FileStamp;

/// How often work is done when the files keep being touched without their content changing.
const MOST_TRIES: usize = 3;

/// What a test's files held when the command got them. The default watches no file.
#[derive(Debug, Clone, Default)]
pub(crate) struct TestVersion(Arc<[FileVersion]>);

#[derive(Debug)]
struct FileVersion {
    path: PathBuf,
    /// Only generated files have one. With it, a file may be replaced by one with the same bytes.
    hash: Option<String>,
    /// A stamp under which the file is known to have its first content.
    stamp: Mutex<Option<FileStamp>>,
}

/// The state of some tests' files at a moment when they had their first content.
pub(crate) struct Snapshot<'a> {
    files: Vec<(&'a FileVersion, FileStamp)>,
}

impl TestVersion {
    /// The files as they are now.
    pub fn of_files(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        let files = paths.into_iter().map(|path| FileVersion {
            stamp: Mutex::new(FileStamp::of(&path).ok()),
            hash: None,
            path,
        });
        Self(files.collect())
    }

    /// Files that must have these hashes. Each is read when it is first used.
    pub fn of_hashes(files: [(PathBuf, &str); 2]) -> Self {
        let files = files.into_iter().map(|(path, hash)| FileVersion {
            path,
            hash: Some(hash.to_owned()),
            stamp: Mutex::default(),
        });
        Self(files.collect())
    }

    /// Saves reading the files again, for a caller that checks their hashes after this call.
    pub fn stamped(self) -> Self {
        for file in self.0.iter() {
            file.set_stamp(FileStamp::of(&file.path).ok());
        }
        self
    }
}

impl FileVersion {
    fn set_stamp(&self, stamp: Option<FileStamp>) {
        *self.stamp.lock().unwrap_or_else(PoisonError::into_inner) = stamp;
    }

    /// Returns the file's present stamp, if the file has its first content.
    fn verify(&self) -> Result<FileStamp, Error> {
        match self.stamp_if_same() {
            Ok(Some(stamp)) => Ok(stamp),
            Err(error) if error.kind() != io::ErrorKind::NotFound => {
                Err(error).doing(|| format!("read {}", self.path.display()))
            }
            Ok(None) | Err(_) => Err(self.changed()),
        }
    }

    fn stamp_if_same(&self) -> io::Result<Option<FileStamp>> {
        let stamp = Some(FileStamp::of(&self.path)?);
        if stamp == *self.stamp.lock().unwrap_or_else(PoisonError::into_inner) {
            return Ok(stamp);
        }
        if self.hash.is_none() || self.hash != Some(super::hash_file(&self.path)?) {
            return Ok(None);
        }
        self.set_stamp(stamp);
        Ok(stamp)
    }

    fn changed(&self) -> Error {
        Error::new(format!(
            "{} was changed while it was in use; run the command again",
            self.path.display()
        ))
    }
}

impl<'a> Snapshot<'a> {
    /// Fails if any file has changed since the command got it.
    pub fn take(tests: &'a [Test]) -> Result<Self, Error> {
        let mut files = Vec::new();
        for file in tests.iter().flat_map(|test| test.version.0.iter()) {
            files.push((file, file.verify()?));
        }
        Ok(Self { files })
    }

    /// Fails if any file was touched since the snapshot, even if it has its old content again.
    pub fn check(&self) -> Result<(), Error> {
        for (file, stamp) in &self.files {
            if FileStamp::of(&file.path).ok() != Some(*stamp) {
                return Err(file.changed());
            }
        }
        Ok(())
    }
}

impl Test {
    /// Returns the result of `work` only if the test's files had their first content throughout.
    pub fn while_unchanged<T>(&self, work: impl Fn() -> Result<T, Error>) -> Result<T, Error> {
        let mut tries = 0;
        loop {
            let snapshot = Snapshot::take(std::slice::from_ref(self))?;
            let result = work();
            tries += 1;
            match snapshot.check() {
                Ok(()) => return result,
                Err(error) if tries == MOST_TRIES => return Err(error),
                Err(_) => log::debug!("the files of {} were touched while in use", self.name),
            }
        }
    }
}
