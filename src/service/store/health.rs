//! Finds out whether a submission could be stored now.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rusqlite::Connection;

use super::Store;
use crate::base::error::{Doing, Error};
use crate::service::faults;
use crate::service::runtime::blocking;

/// Anyone may ask, and each check writes to the disk. So its outcome is reused for this long.
const REUSED_FOR: Duration = Duration::from_secs(1);

pub(super) struct Health {
    path: PathBuf,
    inode: u64,
    last_check: tokio::sync::Mutex<Option<(Instant, Result<(), Error>)>>,
}

impl Health {
    pub fn new(database: &Path) -> std::io::Result<Self> {
        Ok(Self {
            path: database.canonicalize()?,
            inode: database.metadata()?.ino(),
            last_check: tokio::sync::Mutex::default(),
        })
    }
}

impl Store {
    /// Fails if the database cannot be written.
    pub async fn check(&self) -> Result<(), Error> {
        let mut last_check = self.health.last_check.lock().await;
        if let Some((time, outcome)) = &*last_check
            && time.elapsed() < REUSED_FOR
        {
            return outcome.clone();
        }
        let outcome = self.check_now().await;
        *last_check = Some((Instant::now(), outcome.clone()));
        outcome
    }

    async fn check_now(&self) -> Result<(), Error> {
        let path = self.health.path.clone();
        let inode = self.health.inode;
        blocking(move || check_file(&path, inode)).await?;
        self.durable_transaction(write_and_remove).await
    }
}

fn check_file(path: &Path, inode: u64) -> Result<(), Error> {
    // SQLite goes on writing to a file that has been removed, and all of that is lost at the end.
    if !path.metadata().is_ok_and(|now| now.ino() == inode) {
        return Err(Error::new(format!(
            "the database {} was removed or replaced; restart the server",
            path.display()
        )));
    }
    // On a full disk, a small write can still succeed in a reused part of SQLite's log.
    let folder = path.parent().unwrap_or(path);
    faults::check_space(folder).doing(|| format!("write in {}", folder.display()))
}

/// Changes the table of submissions as a real one does, and leaves it as it was.
fn write_and_remove(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch(
        "INSERT INTO submissions (number, id, problem, filename, language, created)
        VALUES (-1, '', '', '', '', 0);
        DELETE FROM submissions WHERE number = -1",
    )
}
