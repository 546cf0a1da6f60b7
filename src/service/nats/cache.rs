//! A worker's problems on disk, by hash: checked before use, and dropped oldest first.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use super::broker::Broker;
use crate::base::error::{Doing, Error};
use crate::service::bundle::{self, Edition};
use crate::service::catalog::Stamped;
use crate::service::stamp::Stamp;
use crate::service::{blocking, locked};

/// A half-unpacked folder of this age was left by a worker that died.
const ABANDONED: Duration = Duration::from_secs(3600);

pub(super) struct Cache {
    folder: PathBuf,
    cap: u64,
    verified: Mutex<HashMap<String, Arc<Stamped<Edition>>>>,
    /// Jobs that come together for a new problem fetch it once.
    fetching: tokio::sync::Mutex<()>,
}

/// A problem in use, which no worker that shares the folder will drop.
pub(super) struct Held {
    edition: Arc<Stamped<Edition>>,
    _lock: File,
}

impl Held {
    pub fn edition(&self) -> &Stamped<Edition> {
        &self.edition
    }
}

impl Cache {
    pub fn new(folder: PathBuf, cap: u64) -> Arc<Self> {
        Arc::new(Self {
            folder,
            cap,
            verified: Mutex::default(),
            fetching: tokio::sync::Mutex::default(),
        })
    }

    /// The inner failure says that the broker's copy is of no use; the outer one may pass.
    pub async fn get(
        self: &Arc<Self>,
        broker: &Broker,
        hash: &str,
    ) -> Result<Result<Held, Error>, Error> {
        if !bundle::is_hash(hash) {
            return Ok(Err(Error::new("the job names no problem")));
        }
        let look = || {
            let (cache, hash) = (self.clone(), hash.to_owned());
            blocking(move || cache.hold(&hash))
        };
        if let Ok(held) = look().await {
            return Ok(Ok(held));
        }
        let _alone = self.fetching.lock().await;
        if let Ok(held) = look().await {
            return Ok(Ok(held));
        }
        let writing = || format!("write to {}", self.folder.display());
        std::fs::create_dir_all(&self.folder).doing(writing)?;
        let mut zip =
            tokio::fs::File::from_std(tempfile::tempfile_in(&self.folder).doing(writing)?);
        if !broker.download(hash, &mut zip).await? {
            return Ok(Err(Error::new(format!(
                "the broker does not have the problem {hash} whole"
            ))));
        }
        let (cache, hash, zip) = (self.clone(), hash.to_owned(), zip.into_std().await);
        blocking(move || cache.install(&hash, zip)).await
    }

    fn hold(&self, hash: &str) -> Result<Held, Error> {
        let folder = self.folder.join(hash);
        let lock = File::open(&folder).and_then(|lock| {
            lock.lock_shared()?;
            lock.set_modified(SystemTime::now()).map(|()| lock)
        });
        let lock = lock.doing(|| format!("open {}", folder.display()))?;
        let known = locked(&self.verified).get(hash).cloned();
        if let Some(edition) = known.filter(|known| known.stamp.holds()) {
            return Ok(Held {
                edition,
                _lock: lock,
            });
        }
        let stamp = Stamp::take(vec![folder.clone()]);
        let edition = Arc::new(Stamped {
            value: bundle::open(&folder, hash)?,
            stamp,
        });
        locked(&self.verified).insert(hash.to_owned(), edition.clone());
        Ok(Held {
            edition,
            _lock: lock,
        })
    }

    fn install(&self, hash: &str, zip: File) -> Result<Result<Held, Error>, Error> {
        let what = || format!("unpack the problem {hash} in {}", self.folder.display());
        let fresh = tempfile::tempdir_in(&self.folder).doing(what)?;
        match bundle::unpack(zip, fresh.path()) {
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                return Ok(Err(error).doing(what));
            }
            unpacked => unpacked.doing(what)?,
        }
        let folder = self.folder.join(hash);
        // Another worker may have been quicker; otherwise what is in the way is damaged.
        if std::fs::rename(&fresh, &folder).is_err() && self.hold(hash).is_err() {
            std::fs::remove_dir_all(&folder)
                .and_then(|()| std::fs::rename(&fresh, &folder))
                .doing(what)?;
        }
        let held = self.hold(hash);
        self.evict();
        Ok(held)
    }

    /// Problems in use stay, even where they alone pass the cap.
    fn evict(&self) {
        let entries = std::fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten();
        let mut folders: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry)))
            .collect();
        folders.sort_by_key(|(used, _)| std::cmp::Reverse(*used));
        let mut total = 0;
        for (used, entry) in folders {
            let path = entry.path();
            let unwanted = if bundle::is_hash(&entry.file_name().to_string_lossy()) {
                total += size_of_folder(&path);
                total > self.cap
            } else {
                used.elapsed().is_ok_and(|age| age > ABANDONED)
            };
            if unwanted
                && let Ok(lock) = File::open(&path)
                && lock.try_lock().is_ok()
            {
                drop(std::fs::remove_dir_all(&path));
            }
        }
        locked(&self.verified).retain(|hash, _| self.folder.join(hash).exists());
    }
}

fn size_of_folder(folder: &Path) -> u64 {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.metadata().ok())
        .map(|about| about.len())
        .sum()
}
