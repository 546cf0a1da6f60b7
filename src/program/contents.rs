//! Notices when the files of a cache entry are damaged, replaced or removed.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What an entry held when it was made.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents {
    names: Vec<PathBuf>,
    /// The hash of the files and of the entry's record.
    hash: String,
}

impl Contents {
    pub fn read(folder: &Path, record: &[u8]) -> io::Result<Self> {
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                names.extend(entry.path().strip_prefix(folder).map(Path::to_owned));
            }
        }
        let hash = hash(folder, &names, record)?;
        Ok(Self { names, hash })
    }

    /// This reads every byte.
    pub fn are_in(&self, folder: &Path, record: &[u8]) -> bool {
        hash(folder, &self.names, record).is_ok_and(|hash| hash == self.hash)
    }

    /// Returns `None` if a file is missing.
    pub fn files_in(&self, folder: &Path) -> Option<EntryFiles> {
        let paths: Vec<PathBuf> = self.names.iter().map(|name| folder.join(name)).collect();
        let fingerprint = fingerprint(&paths)?;
        Some(EntryFiles { paths, fingerprint })
    }
}

fn hash(folder: &Path, names: &[PathBuf], record: &[u8]) -> io::Result<String> {
    let mut hasher = blake3::Hasher::new();
    hasher.update(record);
    for name in names {
        let file = File::open(folder.join(name))?;
        let metadata = file.metadata()?;
        let is_executable = metadata.mode() & 0o100 != 0;
        hasher.update(&[u8::from(is_executable)]);
        hasher.update(&metadata.len().to_le_bytes());
        hasher.update_reader(file)?;
    }
    Ok(hasher.finalize().to_string())
}

/// An entry's files at one moment.
#[derive(Debug, Clone, Default)]
pub(super) struct EntryFiles {
    paths: Vec<PathBuf>,
    /// It changes when a file is written to or made again.
    pub fingerprint: u64,
}

impl EntryFiles {
    /// This reads no file, so it is cheap enough for every run.
    pub fn are_unchanged(&self) -> bool {
        fingerprint(&self.paths) == Some(self.fingerprint)
    }
}

fn fingerprint(paths: &[PathBuf]) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let file = path.metadata().ok()?;
        (file.ino(), file.len(), file.ctime(), file.ctime_nsec()).hash(&mut hasher);
    }
    Some(hasher.finish())
}
