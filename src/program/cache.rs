//! Built programs on disk, each under the hash of everything that went into it.
//!
//! An entry is added and removed by one rename, so any number of processes may share the folder.
//! A process that finds one of its programs removed builds it again.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::base::error::{Doing, Error};
use crate::cache::key::is_key;
use crate::cache::{Area, PROGRAMS_TOTAL_SIZE, size_on_disk};
use crate::fs::atomic::{self, UNFINISHED};

pub(super) const FORMAT: u32 = 1;
const RECORD: &str = "record.json";
const FILES: &str = "files";
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);
/// The most attempts to add an entry while another process is emptying the cache.
const ATTEMPTS: u32 = 5;

/// How a build ended.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct BuildRecord {
    pub is_built: bool,
    pub messages: String,
    /// The Java class that has `main`.
    pub class: String,
    /// The machine's load or state may have caused this failure, so it is not cached.
    #[serde(skip)]
    pub is_transient: bool,
}

impl BuildRecord {
    pub fn success(messages: String) -> Self {
        Self {
            is_built: true,
            messages,
            ..Self::default()
        }
    }

    pub fn failure(messages: &str) -> Self {
        Self {
            messages: messages.to_owned(),
            ..Self::default()
        }
    }
}

#[derive(Serialize, Deserialize)]
struct RecordFile {
    format: u32,
    record: BuildRecord,
    /// The total length of the entry's files, which shows whether the entry is damaged.
    length: u64,
}

/// Why the cache has no usable entry. Only the log shows it.
#[derive(Debug, thiserror::Error)]
pub(super) enum BuildMiss {
    #[error("there is no entry for this source, toolchain and flags")]
    NoEntry,
    #[error("the entry's record cannot be read")]
    UnreadableRecord,
    #[error("the entry has another format")]
    OtherFormat,
    #[error("the entry's files are damaged")]
    DamagedFiles,
}

/// Keeps this process from evicting an entry.
pub(super) type Pin = Arc<()>;

/// The outer error is a failure to write to the cache, and the inner one comes from the build.
type AddResult = io::Result<Result<BuildRecord, Error>>;

pub(super) struct BuildCache {
    folder: PathBuf,
    pub capacity: u64,
    pins: Mutex<HashMap<String, Weak<()>>>,
}

/// The order of the fields makes the least recently used entry sort first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct EntryUsage {
    last_used: Option<SystemTime>,
    size: u64,
    key: String,
}

impl BuildCache {
    pub fn new(cache_dir: &Path, capacity: u64) -> Self {
        Self {
            folder: Area::Programs.path(cache_dir),
            capacity,
            pins: Mutex::default(),
        }
    }

    pub fn files(&self, key: &str) -> PathBuf {
        self.folder.join(key).join(FILES)
    }

    /// Returns a number that changes each time the entry is made, or `None` if there is no entry.
    pub fn fingerprint(&self, key: &str) -> Option<u64> {
        let metadata = self.files(key).metadata().ok()?;
        let inode = metadata.ino().rotate_left(32);
        let seconds = (metadata.ctime() as u64).rotate_left(48);
        Some(inode ^ seconds ^ metadata.ctime_nsec() as u64)
    }

    fn pins(&self) -> MutexGuard<'_, HashMap<String, Weak<()>>> {
        self.pins.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pin(&self, key: &str) -> Pin {
        let mut pins = self.pins();
        // Dropped pins are cleared out only when the map would otherwise grow.
        if pins.len() == pins.capacity() {
            pins.retain(|_, pin| pin.strong_count() > 0);
        }
        let pin = pins.get(key).and_then(Weak::upgrade).unwrap_or_default();
        pins.insert(key.to_owned(), Arc::downgrade(&pin));
        pin
    }

    fn is_pinned(&self, key: &str) -> bool {
        self.pins()
            .get(key)
            .is_some_and(|pin| pin.strong_count() > 0)
    }

    /// This also marks the entry as just used.
    pub fn get(&self, key: &str) -> Result<BuildRecord, BuildMiss> {
        let file =
            File::open(self.folder.join(key).join(RECORD)).map_err(|_| BuildMiss::NoEntry)?;
        let stored: RecordFile = serde_json::from_reader(io::BufReader::new(&file))
            .map_err(|_| BuildMiss::UnreadableRecord)?;
        let _ = file.set_modified(SystemTime::now());
        if stored.format != FORMAT {
            return Err(BuildMiss::OtherFormat);
        }
        let files = self.files(key);
        if !files.is_dir() || stored.length != total_length(&files) {
            return Err(BuildMiss::DamagedFiles);
        }
        Ok(stored.record)
    }

    /// If there is no entry, `build` fills its folder. When several callers ask at once, one builds
    /// and the others wait. The log calls the entry `name`.
    pub fn get_or_build(
        &self,
        key: &str,
        name: &str,
        build: impl Fn(&Path) -> Result<BuildRecord, Error>,
    ) -> Result<BuildRecord, Error> {
        match self.get(key) {
            Ok(record) => {
                log::debug!("build cache hit for {name} ({key})");
                return Ok(record);
            }
            Err(miss) => log::debug!("build cache miss for {name} ({key}): {miss}"),
        }
        let mut added = self.add(key, &build);
        for _ in 1..ATTEMPTS {
            if !added
                .as_ref()
                .is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
            {
                break;
            }
            log::debug!("the cache was emptied while {name} was being built");
            added = self.add(key, &build);
        }
        let folder = self.folder.display();
        added.doing(|| format!("write to {folder} (set JUDGE_CACHE_DIR to use another folder)"))?
    }

    fn add(&self, key: &str, build: impl Fn(&Path) -> Result<BuildRecord, Error>) -> AddResult {
        let lock_name = format!("{key}.lock");
        let _lock = self.lock(&lock_name)?;
        // The previous holder of the lock may have built it.
        let added = match self.get(key) {
            Ok(record) => Ok(Ok(record)),
            Err(_) => self.build_entry(key, build),
        };
        let _ = fs::remove_file(self.folder.join(lock_name));
        added
    }

    fn build_entry(
        &self,
        key: &str,
        build: impl Fn(&Path) -> Result<BuildRecord, Error>,
    ) -> AddResult {
        let staging = atomic::scratch_folder_in(&self.folder)?;
        let files = staging.path().join(FILES);
        fs::create_dir(&files)?;
        let record_file = File::create(staging.path().join(RECORD))?;
        let built = build(&files);
        // If the folder was removed during the build, it may now hold only some of the files.
        if record_file.metadata()?.nlink() == 0 {
            return Err(io::ErrorKind::NotFound.into());
        }
        let Ok(record) = &built else {
            return Ok(built);
        };
        if record.is_transient {
            log::debug!("not caching {key}, because its failure may be transient");
            return Ok(built);
        }
        let stored = RecordFile {
            format: FORMAT,
            record: record.clone(),
            length: total_length(&files),
        };
        record_file.write_all_at(&serde_json::to_vec(&stored)?, 0)?;
        self.install(key, staging.path())?;
        Ok(built)
    }

    /// Without working locks, another process may install the same entry at any point in here.
    fn install(&self, key: &str, staging: &Path) -> io::Result<()> {
        let size = size_on_disk(staging);
        if self.get(key).is_ok() {
            return Ok(());
        }
        let target = self.folder.join(key);
        atomic::remove_folder(&target)?;
        if let Err(error) = fs::rename(staging, &target)
            && self.get(key).is_err()
        {
            return Err(error);
        }
        self.add_to_total_size(size)
    }

    fn lock(&self, name: &str) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(name))?;
        // If the file system has no locks, the worst result is that work is done twice.
        let _ = file.lock();
        Ok(file)
    }

    /// Replaces the number in the file `name`, which is 0 at first, and returns the new one.
    pub fn update_number(&self, name: &str, change: impl FnOnce(u64) -> u64) -> io::Result<u64> {
        let mut file = self.lock(name)?;
        let mut text = String::new();
        let _ = file.read_to_string(&mut text);
        let number = change(text.trim().parse().unwrap_or(0));
        file.write_all_at(format!("{number:020}\n").as_bytes(), 0)?;
        Ok(number)
    }

    fn add_to_total_size(&self, added: u64) -> io::Result<()> {
        self.update_number(PROGRAMS_TOTAL_SIZE, |known| {
            // A total of 0 means that the entries have never been measured.
            if known == 0 || known + added > self.capacity {
                self.evict()
            } else {
                known + added
            }
        })?;
        Ok(())
    }

    /// If the cache is over its capacity, this removes the least recently used entries until a
    /// fifth of it is free. It returns the size of the remaining entries.
    fn evict(&self) -> u64 {
        let mut entries = self.measure_and_tidy();
        entries.sort();
        let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
        if total <= self.capacity {
            return total;
        }
        let target = self.capacity - self.capacity / 5;
        for EntryUsage { size, key, .. } in entries {
            if total <= target {
                break;
            }
            if !self.is_pinned(&key) && atomic::remove_folder(&self.folder.join(&key)).is_ok() {
                log::debug!("evicted {key} from the build cache, which was full");
                total -= size;
            }
        }
        total
    }

    /// Measures every entry, and removes the unfinished folders that killed processes left behind.
    fn measure_and_tidy(&self) -> Vec<EntryUsage> {
        let Ok(listing) = fs::read_dir(&self.folder) else {
            return Vec::new();
        };
        let mut entries = Vec::new();
        for entry in listing.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let path = entry.path();
            if is_key(&name) {
                entries.push(EntryUsage {
                    last_used: modified(&path.join(RECORD)),
                    size: size_on_disk(&path),
                    key: name,
                });
            } else if name.starts_with(UNFINISHED) && is_abandoned(&path) {
                let _ = fs::remove_dir_all(path);
            }
        }
        entries
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn is_abandoned(path: &Path) -> bool {
    let age = modified(path).and_then(|time| time.elapsed().ok());
    age.is_some_and(|age| age > ABANDONED_AFTER)
}

fn total_length(folder: &Path) -> u64 {
    let mut length = 0;
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata()
            && metadata.is_file()
        {
            length += metadata.len();
        }
    }
    length
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use super::*;
    use crate::base::units::MIB;

    fn key(number: u32) -> String {
        crate::cache::key::digest(&[&number.to_string()])
    }

    fn megabyte(files: &Path) -> Result<BuildRecord, Error> {
        fs::write(files.join("program"), vec![1; MIB as usize]).unwrap();
        Ok(BuildRecord::success(String::new()))
    }

    fn transient_failure(_: &Path) -> Result<BuildRecord, Error> {
        Ok(BuildRecord {
            is_transient: true,
            ..BuildRecord::default()
        })
    }

    #[test]
    fn builds_that_are_asked_for_at_once_are_made_once() {
        let folder = tempfile::tempdir().unwrap();
        let builds = AtomicU32::new(0);
        crate::base::parallel::map(&[(); 8], 8, |()| {
            let cache = BuildCache::new(folder.path(), 10 * MIB);
            let record = cache.get_or_build(&key(1), "a", |files| {
                builds.fetch_add(1, SeqCst);
                std::thread::sleep(Duration::from_millis(50));
                megabyte(files)
            });
            assert!(record.unwrap().is_built);
        });
        assert_eq!(builds.into_inner(), 1);
    }

    #[test]
    fn the_least_recently_used_are_evicted_first_unless_pinned() {
        let folder = tempfile::tempdir().unwrap();
        let cache = BuildCache::new(folder.path(), 5 * MIB);
        let _pin = cache.pin(&key(0));
        for number in [0, 1, 2, 3, 1, 4] {
            cache.get_or_build(&key(number), "a", megabyte).unwrap();
            std::thread::sleep(Duration::from_millis(15));
        }
        let kept: Vec<_> = (0..5)
            .filter(|number| cache.fingerprint(&key(*number)).is_some())
            .collect();
        assert_eq!(kept, [0, 1, 4]);
    }

    #[test]
    fn damaged_entries_and_transient_failures_are_built_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = BuildCache::new(folder.path(), 5 * MIB);
        cache.get_or_build(&key(1), "a", transient_failure).unwrap();
        assert!(matches!(cache.get(&key(1)), Err(BuildMiss::NoEntry)));
        assert!(cache.get_or_build(&key(1), "a", megabyte).unwrap().is_built);

        let program = cache.files(&key(1)).join("program");
        fs::write(&program, "cut short").unwrap();
        assert!(matches!(cache.get(&key(1)), Err(BuildMiss::DamagedFiles)));
        cache.get_or_build(&key(1), "a", megabyte).unwrap();
        assert_eq!(program.metadata().unwrap().len(), MIB);
    }
}
