//! A worker's cache of problems on disk, by the hashes of their bundles.
//! Each is verified before use, and the least recently used is evicted first.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::{self, DirEntry, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::broker::Broker;
use crate::base::error::{Doing, Error};
use crate::fs::atomic;
use crate::fs::fingerprint::{Fingerprint, Fingerprinted};
use crate::service::bundle;
use crate::service::runtime::{blocking, lock};
use crate::service::version::ProblemVersion;

/// A temporary folder of this age was left by a worker that died while extracting a bundle.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub(super) struct ProblemCache {
    folder: PathBuf,
    max_size: u64,
    verified: Mutex<HashMap<String, Arc<Fingerprinted<ProblemVersion>>>>,
    /// Jobs that arrive together for a new problem wait here, so that it is fetched once.
    fetching: tokio::sync::Mutex<()>,
}

/// A problem in use. Its lock keeps every worker that shares the folder from evicting it.
pub(super) struct CachedProblem {
    pub version: Arc<Fingerprinted<ProblemVersion>>,
    _lock: File,
}

pub(super) enum Lookup {
    Found(CachedProblem),
    /// The broker's copy is missing or damaged, so only the server can help.
    BadBundle(Error),
}

impl ProblemCache {
    pub fn new(folder: PathBuf, max_size: u64) -> Arc<Self> {
        Arc::new(Self {
            folder,
            max_size,
            verified: Mutex::default(),
            fetching: tokio::sync::Mutex::default(),
        })
    }

    /// Fetches the bundle if no valid copy is on disk. An error may be transient.
    pub async fn get(self: &Arc<Self>, broker: &Broker, hash: &str) -> Result<Lookup, Error> {
        if !bundle::is_hash(hash) {
            return Ok(Lookup::BadBundle(Error::new("the job names no problem")));
        }
        if let Ok(problem) = self.open_async(hash).await {
            return Ok(Lookup::Found(problem));
        }
        let _fetching = self.fetching.lock().await;
        // Another job may have fetched the bundle while this one waited.
        match self.open_async(hash).await {
            Ok(problem) => return Ok(Lookup::Found(problem)),
            Err(reason) => log::debug!("fetching the bundle {hash}: {reason}"),
        }
        self.fetch(broker, hash).await
    }

    async fn open_async(self: &Arc<Self>, hash: &str) -> Result<CachedProblem, Error> {
        let cache = self.clone();
        let hash = hash.to_owned();
        blocking(move || cache.open(&hash)).await
    }

    fn open(&self, hash: &str) -> Result<CachedProblem, Error> {
        let folder = self.folder.join(hash);
        let lock = lock_and_touch(&folder).doing(|| format!("open {}", folder.display()))?;
        Ok(CachedProblem {
            version: self.verify(&folder, hash)?,
            _lock: lock,
        })
    }

    /// Hashes the files only if they have changed since they were last verified.
    fn verify(
        &self,
        folder: &Path,
        hash: &str,
    ) -> Result<Arc<Fingerprinted<ProblemVersion>>, Error> {
        let known = lock(&self.verified).get(hash).cloned();
        if let Some(version) = known
            && version.fingerprint.is_current()
        {
            return Ok(version);
        }
        let fingerprint = Fingerprint::take(vec![folder.to_owned()]);
        let value = bundle::open(folder, hash)?;
        let version = Arc::new(Fingerprinted { value, fingerprint });
        lock(&self.verified).insert(hash.to_owned(), version.clone());
        Ok(version)
    }

    async fn fetch(self: &Arc<Self>, broker: &Broker, hash: &str) -> Result<Lookup, Error> {
        let zip = fs::create_dir_all(&self.folder)
            .and_then(|()| tempfile::tempfile_in(&self.folder))
            .doing(|| format!("write to {}", self.folder.display()))?;
        let mut zip = tokio::fs::File::from_std(zip);
        if !broker.download(hash, &mut zip).await? {
            let reason = format!("the problem {hash} is missing or incomplete on the broker");
            return Ok(Lookup::BadBundle(Error::new(reason)));
        }
        let zip = zip.into_std().await;
        let cache = self.clone();
        let hash = hash.to_owned();
        blocking(move || cache.install(&hash, zip)).await
    }

    fn install(&self, hash: &str, zip: File) -> Result<Lookup, Error> {
        let action = format!("unpack the problem {hash} in {}", self.folder.display());
        let extracted = atomic::scratch_folder_in(&self.folder).doing(|| &action)?;
        match bundle::extract(zip, extracted.path()) {
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let reason = Error::new(format!("cannot {action}: {error}"));
                return Ok(Lookup::BadBundle(reason));
            }
            result => result.doing(|| &action)?,
        }
        let folder = self.folder.join(hash);
        // If the folder exists, either another worker was quicker or the folder is damaged.
        if fs::rename(&extracted, &folder).is_err() && self.open(hash).is_err() {
            fs::remove_dir_all(&folder).doing(|| &action)?;
            fs::rename(&extracted, &folder).doing(|| &action)?;
        }
        // Opening the problem first protects it from eviction.
        let lookup = match self.open(hash) {
            Ok(problem) => Lookup::Found(problem),
            Err(reason) => Lookup::BadBundle(reason),
        };
        self.evict();
        Ok(lookup)
    }

    /// Problems that are in use stay, even if they alone exceed the maximum size.
    fn evict(&self) {
        let mut total_size = 0;
        for (last_used, entry) in newest_first(&self.folder) {
            let path = entry.path();
            let is_unwanted = if bundle::is_hash(&entry.file_name().to_string_lossy()) {
                total_size += size_of_folder(&path);
                total_size > self.max_size
            } else {
                last_used.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)
            };
            if is_unwanted {
                remove_unless_locked(&path);
            }
        }
        lock(&self.verified).retain(|hash, _| self.folder.join(hash).exists());
    }
}

/// A folder's modification time records its last use.
fn lock_and_touch(folder: &Path) -> io::Result<File> {
    let lock = File::open(folder)?;
    lock.lock_shared()?;
    lock.set_modified(SystemTime::now())?;
    Ok(lock)
}

fn newest_first(folder: &Path) -> Vec<(SystemTime, DirEntry)> {
    let Ok(listing) = fs::read_dir(folder) else {
        return Vec::new();
    };
    let mut entries = Vec::new();
    for entry in listing.flatten() {
        if let Ok(modified) = entry.metadata().and_then(|metadata| metadata.modified()) {
            entries.push((modified, entry));
        }
    }
    entries.sort_by_key(|(modified, _)| Reverse(*modified));
    entries
}

fn remove_unless_locked(folder: &Path) {
    if let Ok(lock) = File::open(folder)
        && lock.try_lock().is_ok()
    {
        log::debug!("evicting {} from the cache of problems", folder.display());
        let _ = fs::remove_dir_all(folder);
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    let mut size = 0;
    for entry in walkdir::WalkDir::new(folder).into_iter().flatten() {
        if let Ok(metadata) = entry.metadata() {
            size += metadata.len();
        }
    }
    size
}
