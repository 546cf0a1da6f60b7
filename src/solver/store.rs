//! Where tables come from: the cache folder if it holds a sound copy, and otherwise a build.
//!
//! A file is the table, any notes on it, and a seal: [`MAGIC`] and a checksum, which covers the file's name too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::blocks::Cells;
use super::build::{Builder, Fresh};
use super::frame::Class;
use super::kernel::Kernel;
use super::kernel::memory::{self, Table};
use super::pattern::Pattern;
use super::threads;

/// Changes with the meaning of any byte. It is in the name, so that two releases can share a folder.
const VERSION: u32 = 1;
const MAGIC: &[u8; 32] = b"gridjudge sliding-puzzle table\n\0";
const SEAL: usize = 64;
const MAX_NOTES: usize = 16 << 20;

/// Pieces are hashed on their own, so that threads can share the work.
const PIECE: usize = 1 << 20;

/// Smaller tables are built before a progress bar could be read.
const WATCHED_BYTES: usize = 8 << 20;

pub(super) type Watcher = dyn Fn(&str, u64, u64) + Send + Sync;

pub(super) struct Store {
    pub folder: Option<PathBuf>,
    /// 0 stands for all cores.
    pub threads: usize,
    pub kernel: Kernel,
    pub watcher: Option<Box<Watcher>>,
}

pub(super) struct Stored {
    /// What was loaded goes on past the last entry.
    pub table: Table,
    pub notes: Vec<u8>,
}

impl Store {
    pub fn builder(&self) -> Builder {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Builder {
            kernel: self.kernel,
            threads: if self.threads == 0 {
                cores()
            } else {
                self.threads
            },
        }
    }

    fn path(&self, class: Class, homes: Cells) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!(
            "{}-{}-{homes:04x}-v{VERSION}.table",
            class.size, class.blank
        )))
    }

    /// Whether a table is likely to load.
    pub fn holds(&self, class: Class, homes: Cells) -> bool {
        self.path(class, homes).is_some_and(|path| path.is_file())
    }

    /// Loads the pattern's table, or else has `make` build it and tries to save that.
    pub fn obtain(&self, pattern: &Pattern, make: impl FnOnce() -> Stored) -> Stored {
        let Some(path) = self.path(pattern.class, pattern.homes) else {
            return make();
        };
        let load = || load(&path, pattern.table_bytes(), self.builder().threads);
        if let Some(stored) = load() {
            return stored;
        }
        let Ok(_lock) = lock(&path) else {
            return make();
        };
        // Whoever held the lock may have built it.
        load().unwrap_or_else(|| {
            let (stored, partial) = (make(), path.with_extension("partial"));
            if save(&stored, &path, &partial, self.builder().threads).is_err() {
                // A cache that cannot be written costs time only.
                drop(fs::remove_file(partial));
            }
            stored
        })
    }

    /// Builds the pattern's table, with progress for the watcher.
    pub fn build(&self, pattern: &Pattern, observe: &(dyn Fn(Fresh<'_>) + Sync)) -> Table {
        let Some(watcher) = self
            .watcher
            .as_ref()
            .filter(|_| pattern.table_bytes() >= WATCHED_BYTES)
        else {
            return self.builder().build(pattern, observe, &|_| ());
        };
        let label = format!(
            "Building the {}-tile table for {}",
            pattern.orders.tiles, pattern.class.size
        );
        // The last depth is not known beforehand. None is far from this.
        let total = if pattern.class.size.cols() == 2 {
            82
        } else {
            56
        };
        watcher(&label, 0, total);
        let table = self.builder().build(pattern, observe, &|depth| {
            watcher(&label, (total - 1).min(depth as u64), total)
        });
        watcher(&label, total, total);
        table
    }
}

/// Held until the file is dropped or the process ends.
fn lock(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options()
        .append(true)
        .create(true)
        .open(path.with_extension("lock"))?;
    file.lock().map(|()| file)
}

fn seal(path: &Path, parts: [&[u8]; 2], threads: usize) -> Vec<u8> {
    let pieces: Vec<_> = parts.iter().flat_map(|part| part.chunks(PIECE)).collect();
    let mut hashes = vec![[0; 32]; pieces.len()];
    threads::share(
        pieces.iter().zip(&mut hashes),
        threads.min(pieces.len() / 8),
        |pieces| {
            pieces.for_each(|(piece, hash)| *hash = blake3::hash(piece).into());
        },
    );
    let mut whole = blake3::Hasher::new();
    whole
        .update(path.file_name().unwrap_or_default().as_encoded_bytes())
        .update(hashes.as_flattened());
    [&MAGIC[..], whole.finalize().as_bytes()].concat()
}

fn load(path: &Path, bytes: usize, threads: usize) -> Option<Stored> {
    let likely = (bytes + SEAL) as u64..=(bytes + MAX_NOTES + SEAL) as u64;
    fs::metadata(path)
        .ok()
        .filter(|file| likely.contains(&file.len()))?;
    let table = memory::mapped(&File::open(path).ok()?).ok()?;
    let (entries, rest) = table.split_at_checked(bytes)?;
    let (notes, found) = rest.split_last_chunk::<SEAL>()?;
    let notes = (seal(path, [entries, notes], threads) == found).then(|| notes.to_vec())?;
    Some(Stored { table, notes })
}

/// There is no sync: a file that a crash leaves short or empty fails its checksum.
fn save(stored: &Stored, path: &Path, partial: &Path, threads: usize) -> io::Result<()> {
    let (mut file, parts) = (File::create(partial)?, [&stored.table[..], &stored.notes]);
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.write_all(&seal(path, parts, threads))?;
    fs::rename(partial, path)
}
