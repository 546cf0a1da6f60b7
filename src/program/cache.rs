//! Built programs on disk, each under the hash of all that went into it.
//!
//! An entry appears and goes by one rename, so any number of judges may share the folder. One that finds a program of
//! its own removed builds it again.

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

/// How a build ended.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Record {
    pub is_built: bool,
    pub messages: String,
    /// The Java class that has `main`.
    pub class: String,
    /// The machine's load or state may have caused this failure, so it is not kept.
    #[serde(skip)]
    pub is_transient: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    record: Record,
    /// The bytes in the entry's files, by which a damaged entry is known.
    length: u64,
}

/// Keeps this process from evicting an entry.
pub(super) type Pin = Arc<()>;

pub(super) struct Cache {
    folder: PathBuf,
    pub cap: u64,
    pins: Mutex<HashMap<String, Weak<()>>>,
}

impl Cache {
    pub fn new(cache_dir: &Path, cap: u64) -> Self {
        Self {
            folder: Area::Programs.path(cache_dir),
            cap,
            pins: Mutex::default(),
        }
    }

    pub fn files(&self, key: &str) -> PathBuf {
        self.folder.join(key).join(FILES)
    }

    /// Differs each time that the entry is made; `None` while there is none.
    pub fn stamp(&self, key: &str) -> Option<u64> {
        let about = self.files(key).metadata().ok()?;
        Some(
            about.ino().rotate_left(32)
                ^ (about.ctime() as u64).rotate_left(48)
                ^ about.ctime_nsec() as u64,
        )
    }

    fn pins(&self) -> MutexGuard<'_, HashMap<String, Weak<()>>> {
        self.pins.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pin(&self, key: &str) -> Pin {
        let mut pins = self.pins();
        if pins.len() == pins.capacity() {
            pins.retain(|_, pin| pin.strong_count() > 0);
        }
        let pin = pins.get(key).and_then(Weak::upgrade).unwrap_or_default();
        pins.insert(key.to_owned(), Arc::downgrade(&pin));
        pin
    }

    /// Also marks the entry as just used.
    pub fn get(&self, key: &str) -> Option<Record> {
        let file = File::open(self.folder.join(key).join(RECORD)).ok()?;
        let stored: Stored = serde_json::from_reader(io::BufReader::new(&file)).ok()?;
        let _ = file.set_modified(SystemTime::now());
        let is_whole = self.files(key).is_dir() && stored.length == length_of(&self.files(key));
        (stored.format == FORMAT && is_whole).then_some(stored.record)
    }

    /// The entry, which `make` fills if there is none. Of those who ask at once, one makes it and the others wait.
    pub fn obtain(
        &self,
        key: &str,
        make: impl Fn(&Path) -> Result<Record, Error>,
    ) -> Result<Record, Error> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            match self
                .get(key)
                .map_or_else(|| self.add(key, &make), |record| Ok(Ok(record)))
            {
                // The cache was being emptied at that moment.
                Err(error) if error.kind() == io::ErrorKind::NotFound && attempts < 5 => {}
                added => {
                    let folder = self.folder.display();
                    return added.doing(|| {
                        format!("write to {folder} (JUDGE_CACHE_DIR names another place)")
                    })?;
                }
            }
        }
    }

    fn add(
        &self,
        key: &str,
        make: impl Fn(&Path) -> Result<Record, Error>,
    ) -> io::Result<Result<Record, Error>> {
        let lock_name = format!("{key}.lock");
        let _lock = self.lock(&lock_name)?;
        let added = self
            .get(key)
            .map_or_else(|| self.make_entry(key, make), |record| Ok(Ok(record)));
        let _ = fs::remove_file(self.folder.join(lock_name));
        added
    }

    fn make_entry(
        &self,
        key: &str,
        make: impl Fn(&Path) -> Result<Record, Error>,
    ) -> io::Result<Result<Record, Error>> {
        let staging = atomic::scratch_folder_in(&self.folder)?;
        let files = staging.path().join(FILES);
        fs::create_dir(&files)?;
        let first = File::create(staging.path().join(RECORD))?;
        let made = make(&files);
        // Had the folder been removed meanwhile, it might now hold only a part of what was made.
        if first.metadata()?.nlink() == 0 {
            return Err(io::ErrorKind::NotFound.into());
        }
        let Some(record) = made.as_ref().ok().filter(|record| !record.is_transient) else {
            return Ok(made);
        };
        let stored = Stored {
            format: FORMAT,
            record: record.clone(),
            length: length_of(&files),
        };
        first.write_all_at(&serde_json::to_vec(&stored)?, 0)?;
        let (size, target) = (size_on_disk(staging.path()), self.folder.join(key));
        if self.get(key).is_none() {
            atomic::remove_folder(&target)?;
            fs::rename(staging.path(), &target)
                .or_else(|error| self.get(key).map(drop).ok_or(error))?;
            self.account(size)?;
        }
        Ok(made)
    }

    fn lock(&self, name: &str) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(self.folder.join(name))?;
        // Where the file system has no locks, the worst is that work is done twice.
        let _ = file.lock();
        Ok(file)
    }

    /// Replaces the number in the file `name`, which is 0 at first, and returns the new one.
    pub fn update_number(&self, name: &str, change: impl FnOnce(u64) -> u64) -> io::Result<u64> {
        let (mut file, mut text) = (self.lock(name)?, String::new());
        let _ = file.read_to_string(&mut text);
        let number = change(text.trim().parse().unwrap_or(0));
        file.write_all_at(format!("{number:020}\n").as_bytes(), 0)
            .map(|()| number)
    }

    fn account(&self, added: u64) -> io::Result<()> {
        self.update_number(PROGRAMS_TOTAL_SIZE, |known| {
            if known == 0 || known + added > self.cap {
                self.evict()
            } else {
                known + added
            }
        })
        .map(drop)
    }

    /// Removes the longest unused entries until a fifth of the cap is free, and returns the size of the rest.
    fn evict(&self) -> u64 {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let (name, path) = (
                entry.file_name().to_string_lossy().into_owned(),
                entry.path(),
            );
            let changed = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
            if is_key(&name) {
                entries.push((changed(&path.join(RECORD)), size_on_disk(&path), name));
            } else if name.starts_with(UNFINISHED)
                && changed(&path)
                    .and_then(|time| time.elapsed().ok())
                    .is_some_and(|age| age > ABANDONED_AFTER)
            {
                let _ = fs::remove_dir_all(path);
            }
        }
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, size, _)| size).sum();
        let wanted = if total > self.cap {
            self.cap - self.cap / 5
        } else {
            total
        };
        for (_, size, key) in entries {
            let is_pinned = self
                .pins()
                .get(&key)
                .is_some_and(|pin| pin.strong_count() > 0);
            if total > wanted && !is_pinned && atomic::remove_folder(&self.folder.join(key)).is_ok()
            {
                total -= size;
            }
        }
        total
    }
}

fn everything_in(path: &Path) -> impl Iterator<Item = walkdir::Metadata> {
    walkdir::WalkDir::new(path)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok())
}

fn length_of(path: &Path) -> u64 {
    everything_in(path)
        .filter(|about| about.is_file())
        .map(|about| about.len())
        .sum()
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    use super::*;
    use crate::base::units::MIB;

    fn key(number: u32) -> String {
        crate::cache::key::digest(&[&number.to_string()])
    }

    fn megabyte(files: &Path) -> Result<Record, Error> {
        fs::write(files.join("program"), vec![1; MIB as usize]).unwrap();
        Ok(Record {
            is_built: true,
            ..Record::default()
        })
    }

    #[test]
    fn builds_that_are_asked_for_at_once_are_made_once() {
        let (folder, made) = (tempfile::tempdir().unwrap(), AtomicU32::new(0));
        crate::base::parallel::map(&[(); 8], 8, |()| {
            let counted = |files: &Path| {
                made.fetch_add(1, SeqCst);
                std::thread::sleep(Duration::from_millis(50));
                megabyte(files)
            };
            assert!(
                Cache::new(folder.path(), 10 * MIB)
                    .obtain(&key(1), counted)
                    .unwrap()
                    .is_built
            );
        });
        assert_eq!(made.into_inner(), 1);
    }

    #[test]
    fn the_longest_unused_go_first_unless_pinned() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 5 * MIB);
        let _pin = cache.pin(&key(0));
        for number in [0, 1, 2, 3, 1, 4] {
            cache.obtain(&key(number), megabyte).unwrap();
            std::thread::sleep(Duration::from_millis(15));
        }
        assert_eq!(
            (0..5)
                .filter(|number| cache.stamp(&key(*number)).is_some())
                .collect::<Vec<_>>(),
            [0, 1, 4]
        );
    }

    #[test]
    fn damaged_entries_and_passing_failures_are_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::new(folder.path(), 5 * MIB);
        cache
            .obtain(&key(1), |_| {
                Ok(Record {
                    is_transient: true,
                    ..Record::default()
                })
            })
            .unwrap();
        assert!(cache.obtain(&key(1), megabyte).unwrap().is_built);
        let program = cache.files(&key(1)).join("program");
        fs::write(&program, "cut short").unwrap();
        cache.obtain(&key(1), megabyte).unwrap();
        assert_eq!(program.metadata().unwrap().len(), MIB);
    }
}
