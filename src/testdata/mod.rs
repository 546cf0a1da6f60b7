//! Tests on disk.

mod manifest;
mod staging;
mod version;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(crate) use manifest::{FileState, Manifest, ManifestEntry, TestState};
pub(crate) use staging::{Lock, Staging};
pub(crate) use version::{Snapshot, TestVersion};

use crate::base::error::{Doing, Error};
use crate::fs::normalised;
use crate::sandbox::Data;

#[derive(Debug, Clone)]
pub(crate) struct Test {
    /// The name is `GROUP/TEST`.
    pub name: String,
    /// The group's index in the problem.
    pub group: usize,
    pub input: PathBuf,
    /// A checker or an interactor may need no answer.
    pub answer: Option<PathBuf>,
    /// The files are as someone saved them, so they may have CRLF or a BOM.
    pub as_saved: bool,
    pub version: TestVersion,
}

impl Test {
    /// The name without its group.
    pub fn short_name(&self) -> &str {
        self.name
            .split_once('/')
            .map_or(&self.name, |(_, name)| name)
    }
}

/// A test's file as a program should see it.
pub(crate) enum TestFile<'a> {
    Bytes(Vec<u8>),
    File(&'a Path),
}

impl<'a> TestFile<'a> {
    pub fn load(path: &'a Path, normalise: bool) -> Result<Self, Error> {
        if !normalise {
            return Ok(Self::File(path));
        }
        let bytes = normalised::read(path).doing(|| format!("read {}", path.display()))?;
        Ok(bytes.map_or(Self::File(path), Self::Bytes))
    }

    pub fn data(&self) -> Data<'_> {
        match self {
            Self::Bytes(bytes) => Data::Bytes(bytes),
            Self::File(path) => Data::File(path),
        }
    }
}

pub(crate) fn open(data: Data<'_>) -> io::Result<Box<dyn Read + '_>> {
    Ok(match data {
        Data::Bytes(bytes) => Box::new(bytes),
        Data::File(path) => Box::new(File::open(path)?),
        Data::Captured(captured) => Box::new(captured.reader()),
    })
}

/// Reads at most `limit` bytes from the start.
pub(crate) fn head(data: Data<'_>, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(data)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

pub(crate) fn hash_file(path: &Path) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    Ok(hasher.finalize().to_hex().to_string())
}

/// The file has already been found or generated, so a failure to read it is the judge's error.
pub(crate) fn hash_test_file(path: &Path) -> Result<String, Error> {
    hash_file(path).doing(|| format!("read {}", path.display()))
}
