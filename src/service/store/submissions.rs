//! Taking submissions in, and reading them back.

use rusqlite::{OptionalExtension, Row, params};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Store, json_in, now, queue};
use crate::base::error::Error;
use crate::service::job::Entry;
use crate::service::random_hex;

const COLUMNS: &str =
    "s.id, s.problem, s.filename, s.language, s.round, s.created, q.running_until, q.worker,
    r.finished, r.worker, r.toolchain, r.verdict, r.score";
const TABLES: &str = "submissions s LEFT JOIN queue q USING (number) LEFT JOIN results r ON r.number = s.number AND r.round = s.round";

pub(in crate::service) enum Admission {
    Stored(String),
    /// The key was used before, for the same submission.
    Repeated(String),
    /// The key was used before, for another.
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
pub(in crate::service) struct Record {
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
    /// Left out of lists; `null` until the submission is done.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::service) struct Filter {
    pub limit: Option<u32>,
    /// The id of the last submission of the page before.
    pub after: Option<String>,
    pub problem: Option<String>,
    pub status: Option<Status>,
}

impl Store {
    /// Rejudgings do not count towards `longest_queue`, so that one cannot shut contestants out.
    pub async fn admit(
        &self,
        entry: Entry,
        key: Option<String>,
        longest_queue: u32,
    ) -> Result<Admission, Error> {
        let id = random_hex::<12>()?;
        self.durably(move |db| {
            let earlier = "SELECT problem, filename, language, files, id FROM submissions JOIN sources USING (number)
                WHERE idempotency_key = ?";
            let earlier = db.prepare_cached(earlier)?.query_row([&key], |row| Ok((queue::entry_in(row)?, row.get(4)?)));
            if let Some((first, id)) = earlier.optional()? {
                return Ok(if first == entry { Admission::Repeated(id) } else { Admission::Conflict });
            }
            let length = "SELECT count(*) FROM queue WHERE is_sent IN (0, 1) AND is_rejudging = 0";
            if db.prepare_cached(length)?.query_row([], |row| row.get::<_, u32>(0))? >= longest_queue {
                return Ok(Admission::QueueFull);
            }
            let insert = "INSERT INTO submissions (id, problem, filename, language, created, idempotency_key)
                VALUES (?, ?, ?, ?, ?, ?)";
            let Entry { problem, filename, language, files } = entry;
            let number = db.prepare_cached(insert)?.insert(params![id, problem, filename, language, now(), key])?;
            db.prepare_cached("INSERT INTO sources VALUES (?, ?)")?
                .execute(params![number, json!(files).to_string()])?;
            db.prepare_cached("INSERT INTO queue (number, is_rejudging, joined) VALUES (?, 0, ?)")?
                .execute([number, now()])?;
            Ok(Admission::Stored(id))
        })
        .await
    }

    pub async fn find(&self, id: String) -> Result<Option<Record>, Error> {
        self.with(move |db| {
            let mut query = db.prepare_cached(&format!(
                "SELECT {COLUMNS}, r.result FROM {TABLES} WHERE s.id = ?"
            ))?;
            query
                .query_row([id], |row| {
                    Ok(Record {
                        result: Some(json_in(row, 13)?),
                        ..record_in(row, now())?
                    })
                })
                .optional()
        })
        .await
    }

    /// Newest first. `None` if `after` names no submission.
    pub async fn list(&self, filter: Filter, limit: u32) -> Result<Option<Vec<Record>>, Error> {
        self.with(move |db| {
            let mut number_of = db.prepare_cached("SELECT number FROM submissions WHERE id = ?")?;
            let before = filter.after.map_or(Ok(i64::MAX), |id| number_of.query_row([id], |row| row.get(0)));
            let Some(before) = before.optional()? else { return Ok(None) };
            let problem = if filter.problem.is_some() { "s.problem = ?2" } else { "?2 IS NULL" };
            let status = match filter.status {
                None => "TRUE",
                Some(Status::Queued) => "s.number IN (SELECT number FROM queue WHERE running_until <= ?3)",
                Some(Status::Running) => "s.number IN (SELECT number FROM queue WHERE running_until > ?3)",
                Some(Status::Done) => "q.number IS NULL",
            };
            let mut query = db.prepare_cached(&format!(
                "SELECT {COLUMNS} FROM {TABLES} WHERE s.number < ?1 AND {problem} AND {status} ORDER BY s.number DESC LIMIT ?4"
            ))?;
            let now = now();
            let records = query.query_map(params![before, filter.problem, now, limit], |row| record_in(row, now))?;
            records.collect::<Result<_, _>>().map(Some)
        })
        .await
    }
}

fn record_in(row: &Row<'_>, now: i64) -> rusqlite::Result<Record> {
    let (status, worker) = match row.get::<_, Option<i64>>(6)? {
        None => (Status::Done, row.get(9)?),
        Some(until) if until > now => (Status::Running, row.get(7)?),
        Some(_) => (Status::Queued, None),
    };
    Ok(Record {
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
        verdict: row.get(11)?,
        score: row.get(12)?,
        result: None,
    })
}
