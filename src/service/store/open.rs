//! Creates, locks and checks the database file.

use std::fs::{File, TryLockError};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::Connection;

use crate::base::diagnostic::Diagnostic;

const SCHEMA_VERSION: u32 = 1;
/// This is "grid" in ASCII. It tells this database from another program's.
const APPLICATION_ID: u32 = 0x6772_6964;
/// A process that a killed server was just starting holds the lock for a moment longer.
const LOCK_WAIT: Duration = Duration::from_secs(2);
const LOCK_RETRY: Duration = Duration::from_millis(20);

/// Returns the lock that keeps a second server from using the database.
pub(super) fn create_and_lock(path: &Path) -> Result<File, Diagnostic> {
    // If SQLite created the file, every user could read the submitted sources.
    create_private(path)?;
    let real_path = path
        .canonicalize()
        .map_err(|error| Diagnostic::io("open", path, &error))?;
    let mut lock_path = real_path.into_os_string();
    lock_path.push(".lock");
    let lock = create_private(lock_path.as_ref())?;
    match lock_soon(&lock) {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            let message = format!("another `judge serve` is using {}", path.display());
            Err(Diagnostic::new(message).help("stop it, or give this one its own --database"))
        }
        Err(TryLockError::Error(error)) => Err(Diagnostic::io("lock", path, &error)),
    }
}

fn lock_soon(lock: &File) -> Result<(), TryLockError> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(LOCK_RETRY);
            }
            result => return result,
        }
    }
}

fn create_private(path: &Path) -> Result<File, Diagnostic> {
    File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
        .map_err(|error| Diagnostic::io("open", path, &error))
}

pub(super) fn connect(path: &Path) -> Result<Connection, Diagnostic> {
    let db = Connection::open(path).map_err(unusable)?;
    let is_new = query_number(&db, "SELECT count(*) FROM sqlite_schema")? == 0;
    if !is_new {
        check_application_and_version(&db)?;
    }
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        .map_err(unusable)?;
    if is_new {
        create_tables(&db).map_err(unusable)?;
    }
    db.set_prepared_statement_cache_capacity(64);
    Ok(db)
}

fn check_application_and_version(db: &Connection) -> Result<(), Diagnostic> {
    if query_number(db, "PRAGMA application_id")? != APPLICATION_ID {
        return Err(unusable("this is not a database of `judge serve`"));
    }
    Diagnostic::check_format(query_number(db, "PRAGMA user_version")?, SCHEMA_VERSION)
}

fn create_tables(db: &Connection) -> rusqlite::Result<()> {
    let tables = include_str!("schema.sql");
    db.execute_batch(&format!(
        "BEGIN; {tables}
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA user_version = {SCHEMA_VERSION};
        COMMIT"
    ))
}

fn query_number(db: &Connection, sql: &str) -> Result<u32, Diagnostic> {
    db.query_row(sql, [], |row| row.get(0)).map_err(unusable)
}

fn unusable(reason: impl ToString) -> Diagnostic {
    Diagnostic::new(reason.to_string()).help("name another file with --database")
}
