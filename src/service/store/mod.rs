//! Submissions, their queue and their results, in SQLite. Whatever the broker holds, this is the truth.

mod queue;
mod submissions;

use std::fs::{File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rusqlite::types::Type;
use rusqlite::{Connection, Row, TransactionBehavior};

pub(super) use queue::{Backlog, Rejudge};
pub(super) use submissions::{Admission, Filter, Record, Status};

use super::blocking;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error};

const SCHEMA: u32 = 1;
/// "grid", which tells this database from another program's.
const APPLICATION: u32 = 0x6772_6964;

pub(super) struct Store {
    connection: Arc<tokio::sync::Mutex<Connection>>,
    _lock: File,
}

impl Store {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let create = |path: &Path| {
            let file = File::options()
                .append(true)
                .create(true)
                .mode(0o600)
                .open(path);
            file.map_err(|error| Diagnostic::io("open", path, &error))
        };
        // SQLite would let every user read the sources.
        create(path)?;
        let mut lock_path = path
            .canonicalize()
            .map_err(|error| Diagnostic::io("open", path, &error))?
            .into_os_string();
        lock_path.push(".lock");
        let lock = create(lock_path.as_ref())?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => {
                Diagnostic::new(format!("another `judge serve` is using {}", path.display()))
                    .help("stop it, or give this one its own --database")
            }
            TryLockError::Error(error) => Diagnostic::io("lock", path, &error),
        })?;
        let connection = connect(path).map_err(|why| why.within(path.display()))?;
        Ok(Self {
            connection: Arc::new(connection.into()),
            _lock: lock,
        })
    }

    /// One transaction, which is on the disk when this returns.
    async fn durably<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        self.with(move |connection| {
            connection.pragma_update(None, "synchronous", "FULL")?;
            let outcome = connection
                .transaction_with_behavior(TransactionBehavior::Immediate)
                .and_then(|transaction| {
                    let value = work(&transaction)?;
                    transaction.commit().map(|()| value)
                });
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            outcome
        })
        .await
    }

    /// What this writes outlives the process, but perhaps not a power cut.
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Error> {
        // Waiting here and not on a thread keeps a burst of requests from starting hundreds of threads.
        let mut connection = self.connection.clone().lock_owned().await;
        blocking(move || work(&mut connection).doing(|| "use the database")).await
    }

    pub async fn check(&self) -> Result<(), Error> {
        self.with(|connection| {
            connection
                .prepare_cached("SELECT 1 FROM queue")?
                .exists([])
                .map(drop)
        })
        .await
    }
}

fn connect(path: &Path) -> Result<Connection, Diagnostic> {
    let unusable = |why: &dyn ToString| {
        Diagnostic::new(why.to_string()).help("name another file with --database")
    };
    let failed = |error: rusqlite::Error| unusable(&error);
    let connection = Connection::open(path).map_err(failed)?;
    let number = |query| {
        connection
            .query_row(query, [], |row| row.get::<_, u32>(0))
            .map_err(failed)
    };
    let is_new = number("SELECT count(*) FROM sqlite_schema")? == 0;
    if !is_new {
        if number("PRAGMA application_id")? != APPLICATION {
            return Err(unusable(&"this is not a database of `judge serve`"));
        }
        Diagnostic::check_format(number("PRAGMA user_version")?, SCHEMA)?;
    }
    connection
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        .map_err(failed)?;
    if is_new {
        let (tables, marks) = (
            include_str!("schema.sql"),
            format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {SCHEMA}"),
        );
        connection
            .execute_batch(&format!("BEGIN; {tables} {marks}; COMMIT"))
            .map_err(failed)?;
    }
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

fn now() -> i64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as i64
}

fn since(time: i64) -> Duration {
    Duration::from_millis((now() - time).max(0).unsigned_abs())
}

fn json_in<T: serde::de::DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    serde_json::from_str(row.get_ref(column)?.as_str_or_null()?.unwrap_or("null")).map_err(
        |error| rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into()),
    )
}
