//! Submissions, their queue and their results, in SQLite.
//! This is the source of truth: whatever the broker loses is sent again from here.

mod damage;
mod health;
mod open;
mod queue;
mod submissions;

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rusqlite::types::Type;
use rusqlite::{Connection, Row, TransactionBehavior};
use serde::de::DeserializeOwned;

pub(super) use queue::{Backlog, QueuedJob, Rejudge};
pub(super) use submissions::{Admission, Filter, Status, SubmissionRecord};

use super::job::JobInput;
use super::runtime::blocking;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};

pub(super) struct Store {
    connection: Arc<tokio::sync::Mutex<Connection>>,
    health: health::Health,
    _lock: File,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let lock = open::create_and_lock(path)?;
        let connection = open::connect(path).map_err(|error| error.within(path.display()))?;
        Ok(Self {
            connection: Arc::new(connection.into()),
            health: health::Health::new(path)
                .map_err(|error| Diagnostic::io("open", path, &error))?,
            _lock: lock,
        })
    }

    /// Runs `work` in one transaction, which is on the disk when this returns.
    async fn durable_transaction<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        self.with_connection(move |db| {
            db.pragma_update(None, "synchronous", "FULL")?;
            let result = in_transaction(db, work);
            db.pragma_update(None, "synchronous", "NORMAL")?;
            result
        })
        .await
    }

    /// What `work` writes survives a crash of the process, but may not survive a power cut.
    async fn with_connection<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        // Locking on the blocking thread would let a burst of requests start hundreds of threads.
        let mut connection = self.connection.clone().lock_owned().await;
        blocking(move || work(&mut connection).doing(|| "use the database")).await
    }
}

fn in_transaction<T>(
    db: &mut Connection,
    work: impl FnOnce(&Connection) -> rusqlite::Result<T>,
) -> rusqlite::Result<T> {
    let transaction = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let value = work(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

/// The database holds times as milliseconds since the Unix epoch.
fn now_ms() -> i64 {
    let since_epoch = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_epoch.as_millis() as i64
}

fn elapsed_since(time_ms: i64) -> Duration {
    let elapsed_ms = (now_ms() - time_ms).max(0);
    Duration::from_millis(elapsed_ms.unsigned_abs())
}

/// Reads SQL's NULL as JSON's `null`.
fn read_json<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    let text = row.get_ref(column)?.as_str_or_null()?.unwrap_or("null");
    serde_json::from_str(text).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}

/// The row must start with the columns `problem, filename, language, files`.
fn read_input(row: &Row<'_>) -> rusqlite::Result<JobInput> {
    Ok(JobInput {
        problem: row.get(0)?,
        filename: row.get(1)?,
        language: row.get(2)?,
        files: read_json(row, 3)?,
    })
}
