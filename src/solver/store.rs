//! Where tables come from: the cache folder if it holds a sound copy, and otherwise a build.
//!
//! A file is [`MAGIC`], a checksum, the table, and then any notes on it. The checksum covers the file's name too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::blocks::Cells;
use super::build::{Builder, Fresh};
use super::frame::Class;
use super::kernel::Kernel;
use super::memory::{self, Table};
use super::pattern::Pattern;
use super::threads;

/// Changes with the meaning of any byte. It is in the name, so that two releases can share a folder.
const VERSION: u32 = 1;
const MAGIC: &[u8; 32] = b"gridjudge sliding-puzzle table\n\0";
const HEADER: usize = 64;
const MAX_NOTES: u64 = 16 << 20;

/// Pieces are read and hashed on their own, in parallel and while they are in the processor's cache.
const PIECE: usize = 256 << 10;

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
    pub table: Table,
    pub notes: Vec<u8>,
}

impl Store {
    pub fn builder(&self) -> Builder {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Builder { kernel: self.kernel, threads: if self.threads == 0 { cores() } else { self.threads } }
    }

    fn path(&self, class: Class, homes: Cells) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{}-{}-{homes:04x}-v{VERSION}.table", class.size, class.blank)))
    }

    /// Whether a table is likely to load.
    pub fn holds(&self, class: Class, homes: Cells) -> bool {
        self.path(class, homes).is_some_and(|path| path.is_file())
    }

    /// Loads the pattern's table, or else has `make` build it and tries to save that.
    pub fn obtain(&self, pattern: &Pattern, make: impl FnOnce() -> Stored) -> Stored {
        let Some(path) = self.path(pattern.class, pattern.homes) else { return make() };
        let load = || load(&path, pattern.table_bytes(), self.builder().threads).ok().flatten();
        if let Some(stored) = load() {
            return stored;
        }
        let Ok(_lock) = lock(&path) else { return make() };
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
        let Some(watcher) = self.watcher.as_ref().filter(|_| pattern.table_bytes() >= WATCHED_BYTES) else {
            return self.builder().build(pattern, observe, &|_| ());
        };
        let label = format!("Building the {}-tile table for {}", pattern.orders.tiles, pattern.class.size);
        // The last depth is not known beforehand. None is far from this.
        let total = if pattern.class.size.cols() == 2 { 82 } else { 56 };
        watcher(&label, 0, total);
        let table =
            self.builder().build(pattern, observe, &|depth| watcher(&label, (total - 1).min(depth as u64), total));
        watcher(&label, total, total);
        table
    }
}

/// Held until the file is dropped or the process ends.
fn lock(path: &Path) -> io::Result<File> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let file = File::options().append(true).create(true).open(path.with_extension("lock"))?;
    file.lock().map(|()| file)
}

/// `hash` gives a piece's hash, or nothing if the piece cannot be had.
fn checksum<P>(
    path: &Path,
    pieces: impl ExactSizeIterator<Item = P> + Send,
    notes: &[u8],
    threads: usize,
    hash: impl Fn(usize, P) -> Option<blake3::Hash> + Sync,
) -> Option<blake3::Hash> {
    let hashes = vec![OnceLock::new(); pieces.len()];
    threads::share(pieces.enumerate(), threads.min(hashes.len() / 16), |pieces| {
        pieces.for_each(|(index, piece)| _ = hashes[index].set(hash(index, piece)));
    });
    let mut whole = blake3::Hasher::new();
    whole.update(path.file_name()?.as_encoded_bytes());
    for hash in hashes {
        whole.update(hash.into_inner()??.as_bytes());
    }
    Some(whole.update(notes).finalize())
}

/// The table is copied, not mapped, so that what was checked cannot change afterwards.
fn load(path: &Path, bytes: usize, threads: usize) -> io::Result<Option<Stored>> {
    let notes_start = (HEADER + bytes) as u64;
    let Some(notes_len @ 0..=MAX_NOTES) = fs::metadata(path)?.len().checked_sub(notes_start) else { return Ok(None) };
    let (file, mut header, mut notes) = (File::open(path)?, [0; HEADER], vec![0; notes_len as usize]);
    file.read_exact_at(&mut header, 0)?;
    file.read_exact_at(&mut notes, notes_start)?;
    let mut table = memory::zeroed(bytes);
    let sum = checksum(path, table.chunks_mut(PIECE), &notes, threads, |index, piece| {
        file.read_exact_at(piece, (HEADER + index * PIECE) as u64).ok().map(|()| blake3::hash(piece))
    });
    let sound = sum.is_some_and(|sum| header.strip_prefix(MAGIC) == Some(sum.as_bytes()));
    Ok(sound.then_some(Stored { table, notes }))
}

/// There is no sync: a file that a crash leaves short or empty fails its checksum.
fn save(stored: &Stored, path: &Path, partial: &Path, threads: usize) -> io::Result<()> {
    let sum = checksum(path, stored.table.chunks(PIECE), &stored.notes, threads, |_, piece| Some(blake3::hash(piece)));
    let sum = sum.ok_or(io::ErrorKind::InvalidFilename)?;
    let mut file = File::create(partial)?;
    [MAGIC, sum.as_bytes(), &stored.table[..], &stored.notes].into_iter().try_for_each(|part| file.write_all(part))?;
    fs::rename(partial, path)
}
