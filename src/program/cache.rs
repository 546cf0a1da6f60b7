//! Built programs on disk, each under the hash of everything that went into it.
//!
//! An entry is added and removed by one rename, so any number of processes may share the folder.
//! A process that finds one of its programs removed or damaged builds it again.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::contents::{Contents, EntryFiles};
use crate::base::error::{Doing, Error};
use crate::cache::key::is_key;
use crate::cache::{Area, PROGRAMS_TOTAL_SIZE, size_on_disk};
use crate::fs::atomic::{self, UNFINISHED};

/// This is part of every key, and contests store keys.
pub(super) const FORMAT: u32 = 1;
/// Entries of format 1 have no hash, and may hold a compile error that the machine caused.
const ENTRY_FORMAT: u32 = 2;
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
    /// The toolchain cannot build any program, and `messages` says so.
    #[serde(skip)]
    pub is_toolchain_fault: bool,
    /// The entry's files, as they were when the entry was read.
    #[serde(skip)]
    pub files: EntryFiles,
}

impl BuildRecord {
    pub fn success(messages: String) -> Self {
        Self {
            is_built: true,
            messages,
            ..Self::default()
        }
    }

    fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a record is plain text")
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
    contents: Contents,
}

/// Why the cache has no usable entry. Only the log shows it.
#[derive(Debug, thiserror::Error)]
pub(super) enum BuildMiss {
    #[error("there is no entry for this source, toolchain and flags")]
    NoEntry,
    #[error("the entry's record is damaged or of an older format")]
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
    /// The fingerprints of the entries that [`Self::verify`] has found whole.
    verified: Mutex<HashSet<u64>>,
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
            verified: Mutex::default(),
        }
    }

    pub fn files(&self, key: &str) -> PathBuf {
        self.folder.join(key).join(FILES)
    }

    pub fn contains(&self, key: &str) -> bool {
        self.read_record(key).is_ok()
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
    fn read_record(&self, key: &str) -> Result<RecordFile, BuildMiss> {
        let file =
            File::open(self.folder.join(key).join(RECORD)).map_err(|_| BuildMiss::NoEntry)?;
        let mut stored: RecordFile = serde_json::from_reader(io::BufReader::new(&file))
            .map_err(|_| BuildMiss::UnreadableRecord)?;
        let _ = file.set_modified(SystemTime::now());
        if stored.format != ENTRY_FORMAT {
            return Err(BuildMiss::OtherFormat);
        }
        let files = stored.contents.files_in(&self.files(key));
        stored.record.files = files.ok_or(BuildMiss::DamagedFiles)?;
        Ok(stored)
    }

    /// Returns an entry whose every byte is as it was built.
    pub fn get(&self, key: &str) -> Result<BuildRecord, BuildMiss> {
        let RecordFile {
            record, contents, ..
        } = self.read_record(key)?;
        if !contents.are_in(&self.files(key), &record.to_bytes()) {
            return Err(BuildMiss::DamagedFiles);
        }
        Ok(record)
    }

    /// This is for a large entry. Nothing made from it may be kept until [`Self::verify`] agrees.
    pub fn get_unverified(&self, key: &str) -> Result<BuildRecord, BuildMiss> {
        Ok(self.read_record(key)?.record)
    }

    /// Whether the entry is whole and still has these `files`. A damaged entry is removed.
    pub fn verify(&self, key: &str, files: &EntryFiles) -> bool {
        // The lock is held throughout, so that several builds do not all read the entry.
        let mut verified = self.verified.lock().unwrap_or_else(PoisonError::into_inner);
        if !verified.contains(&files.fingerprint) {
            if let Err(miss) = self.get(key) {
                log::debug!("removing {key} from the build cache: {miss}");
                let _ = atomic::remove_folder(&self.folder.join(key));
                return false;
            }
            verified.insert(files.fingerprint);
        }
        files.are_unchanged()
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
            format: ENTRY_FORMAT,
            record: record.clone(),
            contents: Contents::read(&files, &record.to_bytes())?,
        };
        record_file.write_all_at(&serde_json::to_vec(&stored)?, 0)?;
        self.install(key, staging.path())?;
        // Only the installed files have the fingerprint that later runs compare with.
        let installed = self
            .get(key)
            .map_err(|miss| io::Error::new(io::ErrorKind::NotFound, miss));
        Ok(Ok(installed?))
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

    /// Counts one more use of `key`, by any process, and returns the count. Keys share a fixed
    /// number of counters, so that these files stay few.
    pub fn count_use(&self, key: &str) -> u64 {
        let hash = blake3::hash(key.as_bytes());
        let [slot, first, second, ..] = *hash.as_bytes();
        let owner = u64::from(u16::from_le_bytes([first, second])) << 32;
        let count = |old: u64| {
            if old >> 32 == owner >> 32 {
                old + 1
            } else {
                owner + 1
            }
        };
        self.update_number(&format!("{slot}.count"), count)
            .map_or(0, |number| number - owner)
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
            .filter(|number| cache.contains(&key(*number)))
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
        fs::write(&program, vec![0; MIB as usize]).unwrap();
        assert!(matches!(cache.get(&key(1)), Err(BuildMiss::DamagedFiles)));
        cache.get_or_build(&key(1), "a", megabyte).unwrap();
        assert!(fs::read(&program).unwrap() == vec![1; MIB as usize]);
    }
}
