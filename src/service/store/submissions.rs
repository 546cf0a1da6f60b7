//! Storing submissions, and reading them back.

use rusqlite::{Connection, OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Store, damage, now_ms, read_input, read_json};
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::service::identifiers::random_hex;
use crate::service::job::{JobInput, JobResult};

/// The columns that [`read_record`] reads.
const COLUMNS: &str = "s.id, s.problem, s.filename, s.language, s.round, s.created,
    q.running_until, q.worker,
    r.finished, r.worker, r.toolchain, r.verdict, r.score, r.result";
const TABLES: &str = "submissions s
    LEFT JOIN queue q USING (number)
    LEFT JOIN results r ON r.number = s.number AND r.round = s.round";

pub(in crate::service) enum Admission {
    Stored(String),
    /// The idempotency key was used before, for the same submission.
    Repeated(String),
    /// The idempotency key was used before, for a different submission.
    Conflict,
    QueueFull,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::service) enum Status {
    Queued,
    Running,
    Done,
}

/// A submission as the API shows it.
#[derive(Debug, Serialize)]
pub(in crate::service) struct SubmissionRecord {
    pub id: String,
    pub status: Status,
    pub problem: String,
    filename: String,
    language: String,
    pub round: u32,
    created_ms: i64,
    finished_ms: Option<i64>,
    worker: Option<String>,
    toolchain: Option<String>,
    verdict: Option<String>,
    score: Option<f64>,
    /// The stored document, which is `null` until the submission is done. Lists leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::service) struct Filter {
    pub limit: Option<u32>,
    /// The id of the last submission on the previous page.
    pub after: Option<String>,
    pub problem: Option<String>,
    pub status: Option<Status>,
}

impl Store {
    /// Stores a submission and queues it, unless its key is known or the queue is full.
    pub async fn admit(
        &self,
        input: JobInput,
        key: Option<String>,
        max_queue: u32,
    ) -> Result<Admission, Error> {
        let id = random_hex::<12>()?;
        self.durable_transaction(move |db| {
            match find_by_key(db, key.as_deref())? {
                Some((id, earlier)) if earlier == input => return Ok(Admission::Repeated(id)),
                Some(_) => return Ok(Admission::Conflict),
                None => {}
            }
            if queue_length(db)? >= max_queue {
                return Ok(Admission::QueueFull);
            }
            insert_submission(db, &id, &input, key.as_deref())?;
            Ok(Admission::Stored(id))
        })
        .await
    }

    pub async fn find(&self, id: String) -> Result<Option<SubmissionRecord>, Error> {
        self.with_connection(move |db| {
            let sql = format!("SELECT {COLUMNS} FROM {TABLES} WHERE s.id = ?");
            let mut query = db.prepare_cached(&sql)?;
            query.query_row([id], read_record_with_result).optional()
        })
        .await
    }

    /// Lists the newest first. Returns `None` if `filter.after` names no submission.
    pub async fn list(
        &self,
        filter: Filter,
        limit: u32,
    ) -> Result<Option<Vec<SubmissionRecord>>, Error> {
        self.with_connection(move |db| {
            let end = match &filter.after {
                Some(id) => number_of(db, id)?,
                None => Some(i64::MAX),
            };
            let Some(end) = end else {
                return Ok(None);
            };
            let mut query = db.prepare_cached(&list_sql(&filter))?;
            let now = now_ms();
            let parameters = params![end, filter.problem, now, limit];
            let rows = query.query_map(parameters, |row| read_record(row, now))?;
            let records = rows.collect::<Result<_, _>>()?;
            Ok(Some(records))
        })
        .await
    }
}

/// Returns the id and the input of the submission that was stored with this idempotency key.
fn find_by_key(db: &Connection, key: Option<&str>) -> rusqlite::Result<Option<(String, JobInput)>> {
    let mut query = db.prepare_cached(
        "SELECT problem, filename, language, files, id FROM submissions JOIN sources USING (number)
        WHERE idempotency_key = ?",
    )?;
    let found = query.query_row([key], |row| Ok((row.get(4)?, read_input(row)?)));
    found.optional()
}

/// Rejudges do not count, so that a large rejudge cannot shut contestants out.
fn queue_length(db: &Connection) -> rusqlite::Result<u32> {
    // The condition on `is_sent` is always true. It lets SQLite use the index `queue_in_order`.
    let sql = "SELECT count(*) FROM queue WHERE is_sent IN (0, 1) AND is_rejudging = 0";
    db.prepare_cached(sql)?.query_row([], |row| row.get(0))
}

fn insert_submission(
    db: &Connection,
    id: &str,
    input: &JobInput,
    key: Option<&str>,
) -> rusqlite::Result<()> {
    let JobInput {
        problem,
        filename,
        language,
        files,
    } = input;
    let files = serde_json::to_string(files)
        .map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let mut insert = db.prepare_cached(
        "INSERT INTO submissions (id, problem, filename, language, created, idempotency_key)
        VALUES (?, ?, ?, ?, ?, ?)",
    )?;
    let number = insert.insert(params![id, problem, filename, language, now_ms(), key])?;
    db.prepare_cached("INSERT INTO sources VALUES (?, ?)")?
        .execute(params![number, files])?;
    db.prepare_cached("INSERT INTO queue (number, is_rejudging, joined) VALUES (?, 0, ?)")?
        .execute([number, now_ms()])?;
    Ok(())
}

fn number_of(db: &Connection, id: &str) -> rusqlite::Result<Option<i64>> {
    let mut query = db.prepare_cached("SELECT number FROM submissions WHERE id = ?")?;
    query.query_row([id], |row| row.get(0)).optional()
}

/// The parameters are the number to stay below, the problem, the current time and the limit.
fn list_sql(filter: &Filter) -> String {
    let problem = match filter.problem {
        Some(_) => "s.problem = ?2",
        None => "?2 IS NULL",
    };
    let status = match filter.status {
        None => "TRUE",
        Some(Status::Queued) => "s.number IN (SELECT number FROM queue WHERE running_until <= ?3)",
        Some(Status::Running) => "s.number IN (SELECT number FROM queue WHERE running_until > ?3)",
        Some(Status::Done) => "q.number IS NULL",
    };
    format!(
        "SELECT {COLUMNS} FROM {TABLES} WHERE s.number < ?1 AND {problem} AND {status}
        ORDER BY s.number DESC LIMIT ?4"
    )
}

fn read_record_with_result(row: &Row<'_>) -> rusqlite::Result<SubmissionRecord> {
    let mut record = read_record(row, now_ms())?;
    if !has_damaged_result(row)? {
        record.result = Some(read_json(row, 13)?);
        return Ok(record);
    }
    let input = JobInput {
        problem: record.problem.clone(),
        filename: record.filename.clone(),
        language: record.language.clone(),
        files: Default::default(),
    };
    record.result = Some(JobResult::failed(&input, "", damage::MESSAGE, "").document);
    Ok(record)
}

fn has_damaged_result(row: &Row<'_>) -> rusqlite::Result<bool> {
    let document = row.get_ref(13)?.as_bytes_or_null()?;
    Ok(document.is_some_and(damage::is_damaged))
}

/// A damaged result is shown as JE, so that its score is never used.
fn read_record(row: &Row<'_>, now: i64) -> rusqlite::Result<SubmissionRecord> {
    let running_until: Option<i64> = row.get(6)?;
    let (status, worker) = match running_until {
        None => (Status::Done, row.get(9)?),
        Some(until) if until > now => (Status::Running, row.get(7)?),
        Some(_) => (Status::Queued, None),
    };
    let (verdict, score) = if has_damaged_result(row)? {
        (Some(Verdict::Je.code().to_owned()), None)
    } else {
        (row.get(11)?, row.get(12)?)
    };
    Ok(SubmissionRecord {
        id: row.get(0)?,
        status,
        problem: row.get(1)?,
        filename: row.get(2)?,
        language: row.get(3)?,
        round: row.get(4)?,
        created_ms: row.get(5)?,
        finished_ms: row.get(8)?,
        worker,
        toolchain: row.get(10)?,
        verdict,
        score,
        result: None,
    })
}
