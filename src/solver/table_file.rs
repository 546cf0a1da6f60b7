//! The file of a cached table.
//!
//! It holds the table, any metadata, and a footer: [`MAGIC`] and a checksum, which covers the
//! file's name too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::blocks::Cells;
use super::kernel::memory::{self, Table};
use super::threads;
use super::transform::GoalClass;

/// Raise this when the meaning of any byte changes. It is in the file's name, so that two releases
/// can share a folder.
const VERSION: u32 = 1;
const MAGIC: &[u8; 32] = b"gridjudge sliding-puzzle table\n\0";
const FOOTER_BYTES: usize = 64;
const MAX_METADATA_BYTES: usize = 16 << 20;

/// Pieces of this size are hashed on their own, so that threads can share the work.
const PIECE_BYTES: usize = 1 << 20;

pub(super) struct StoredTable {
    /// A table that was loaded from a file goes on past its last entry.
    pub table: Table,
    pub metadata: Vec<u8>,
}

/// Why a cached table cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum LoadError {
    #[error("it is not in the cache")]
    Missing,
    #[error("the cached file cannot be read: {0}")]
    Unreadable(io::Error),
    #[error("the cached file has the wrong length")]
    Length,
    #[error("the cached file has the wrong checksum")]
    Checksum,
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> LoadError {
        if error.kind() == io::ErrorKind::NotFound {
            LoadError::Missing
        } else {
            LoadError::Unreadable(error)
        }
    }
}

pub(super) fn name(class: GoalClass, homes: Cells) -> String {
    format!(
        "{}-{}-{homes:04x}-v{VERSION}.table",
        class.size, class.blank
    )
}

/// Takes the lock for building the table at `path`. It is held until the file is dropped or the
/// process ends.
pub(super) fn lock(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let file = File::options()
        .append(true)
        .create(true)
        .open(path.with_extension("lock"))?;
    file.lock()?;
    Ok(file)
}

pub(super) fn load(
    path: &Path,
    table_bytes: usize,
    threads: usize,
) -> Result<StoredTable, LoadError> {
    let shortest = (table_bytes + FOOTER_BYTES) as u64;
    let longest = shortest + MAX_METADATA_BYTES as u64;
    if !(shortest..=longest).contains(&fs::metadata(path)?.len()) {
        return Err(LoadError::Length);
    }
    let table = memory::mapped(&File::open(path)?)?;
    let (entries, rest) = table
        .split_at_checked(table_bytes)
        .ok_or(LoadError::Length)?;
    let (metadata, found) = rest
        .split_last_chunk::<FOOTER_BYTES>()
        .ok_or(LoadError::Length)?;
    if footer(path, [entries, metadata], threads) != found {
        return Err(LoadError::Checksum);
    }
    let metadata = metadata.to_vec();
    Ok(StoredTable { table, metadata })
}

/// The caller must hold the [`lock`]. There is no sync: a file that a crash leaves short or empty
/// fails its checksum.
pub(super) fn save(stored: &StoredTable, path: &Path, threads: usize) -> io::Result<()> {
    let partial = path.with_extension("partial");
    let saved = write_and_rename(stored, &partial, path, threads);
    if saved.is_err() {
        drop(fs::remove_file(partial));
    }
    saved
}

fn write_and_rename(
    stored: &StoredTable,
    partial: &Path,
    path: &Path,
    threads: usize,
) -> io::Result<()> {
    let mut file = File::create(partial)?;
    file.write_all(&stored.table)?;
    file.write_all(&stored.metadata)?;
    file.write_all(&footer(path, [&stored.table, &stored.metadata], threads))?;
    fs::rename(partial, path)
}

fn footer(path: &Path, parts: [&[u8]; 2], threads: usize) -> Vec<u8> {
    let pieces: Vec<_> = parts
        .iter()
        .flat_map(|part| part.chunks(PIECE_BYTES))
        .collect();
    let mut hashes = vec![[0; 32]; pieces.len()];
    let threads = threads.min(pieces.len() / 8);
    threads::share(pieces.iter().zip(&mut hashes), threads, |pieces| {
        for (piece, hash) in pieces {
            *hash = blake3::hash(piece).into();
        }
    });
    let mut whole = blake3::Hasher::new();
    whole.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    whole.update(hashes.as_flattened());
    [&MAGIC[..], whole.finalize().as_bytes()].concat()
}
