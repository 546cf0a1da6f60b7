//! The states of a job, from joining the queue to getting its one result.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Row, params};

use super::{Store, elapsed_since, now_ms, read_input};
use crate::base::error::Error;
use crate::service::job::{Job, JobId, JobResult};

const SELECT_JOBS: &str = "SELECT problem, filename, language, files, id, round, attempts
    FROM queue JOIN submissions USING (number) JOIN sources USING (number)";
/// This matches no row of the queue once the job has a result, or a rejudge has replaced it.
const THIS_JOB: &str = "number = (SELECT number FROM submissions WHERE id = ?1 AND round = ?2)";
/// The value of `running_until` for a job that the server grades itself.
const NO_LEASE: i64 = i64::MAX;

pub(in crate::service) struct QueuedJob {
    pub job: Job,
    /// How often the job was started before, or had to be sent to the broker again.
    pub attempts: u32,
}

/// The unfinished jobs in one language.
pub(in crate::service) struct Backlog {
    pub language: String,
    pub queued: u32,
    pub running: u32,
    pub oldest: Duration,
}

pub(in crate::service) enum Rejudge {
    Submission(String),
    Problem(String),
}

impl Store {
    /// Queues the jobs that the last process left unfinished. If there is a broker, the jobs that
    /// were sent to it stay there.
    pub async fn recover(&self, has_broker: bool) -> Result<(), Error> {
        self.with_connection(move |db| {
            let sql = "UPDATE queue SET running_until = 0, is_sent = 0 WHERE NOT (is_sent AND ?)";
            db.execute(sql, [has_broker])?;
            Ok(())
        })
        .await
    }

    /// Returns the first job that is neither running here nor with the broker. Rejudges come last.
    pub async fn next_job(&self) -> Result<Option<QueuedJob>, Error> {
        self.with_connection(|db| {
            let mut query = db.prepare_cached(&format!(
                "{SELECT_JOBS} WHERE is_sent = 0 AND running_until < ?
                ORDER BY is_rejudging, number LIMIT 1"
            ))?;
            query.query_row([NO_LEASE], read_queued_job).optional()
        })
        .await
    }

    pub async fn unfinished_job(&self, job: JobId) -> Result<Option<Job>, Error> {
        self.with_connection(move |db| {
            let mut query = db.prepare_cached(&format!("{SELECT_JOBS} WHERE {THIS_JOB}"))?;
            let found = query.query_row(params![job.submission, job.round], read_job);
            found.optional()
        })
        .await
    }

    /// Without a `lease`, the server itself grades the job, which counts as an attempt. The broker
    /// counts the attempts of workers.
    pub async fn mark_running(
        &self,
        job: JobId,
        worker: String,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        self.with_connection(move |db| {
            let until = match lease {
                Some(lease) => now_ms() + lease.as_millis() as i64,
                None => NO_LEASE,
            };
            let is_local = lease.is_none();
            let mut update = db.prepare_cached(&format!(
                "UPDATE queue SET worker = ?3, running_until = ?4, attempts = attempts + ?5
                WHERE {THIS_JOB}"
            ))?;
            update.execute(params![job.submission, job.round, worker, until, is_local])?;
            Ok(())
        })
        .await
    }

    /// `attempts` comes from [`Self::next_job`]. If it has changed since, the job was already
    /// returned by a worker, and stays unsent.
    pub async fn mark_sent(&self, job: JobId, attempts: u32) -> Result<(), Error> {
        self.with_connection(move |db| {
            let sql = format!("UPDATE queue SET is_sent = 1 WHERE {THIS_JOB} AND attempts = ?3");
            let mut update = db.prepare_cached(&sql)?;
            update.execute(params![job.submission, job.round, attempts])?;
            Ok(())
        })
        .await
    }

    /// Queues the job to be sent to the broker again. Returns whether it was still unfinished.
    pub async fn mark_lost(&self, job: JobId) -> Result<bool, Error> {
        self.with_connection(move |db| {
            let mut update = db.prepare_cached(&format!(
                "UPDATE queue SET is_sent = 0, running_until = 0, attempts = attempts + 1
                WHERE {THIS_JOB}"
            ))?;
            let changed_rows = update.execute(params![job.submission, job.round])?;
            Ok(changed_rows > 0)
        })
        .await
    }

    /// Returns the jobs that the broker should hold, each with its language.
    pub async fn sent_jobs(&self) -> Result<Vec<(String, JobId)>, Error> {
        self.with_connection(|db| {
            let mut query = db.prepare_cached(
                "SELECT language, id, round FROM queue JOIN submissions USING (number)
                WHERE is_sent = 1",
            )?;
            let rows = query.query_map([], |row| Ok((row.get(0)?, read_job_id(row, 1)?)))?;
            rows.collect()
        })
        .await
    }

    /// Stores the result, and returns the time since the job joined the queue. Returns `None` and
    /// stores nothing if the job already has a result or was rejudged.
    pub async fn finish(&self, job: JobId, result: JobResult) -> Result<Option<Duration>, Error> {
        self.durable_transaction(move |db| {
            let sql = format!("DELETE FROM queue WHERE {THIS_JOB} RETURNING number, joined");
            let mut delete = db.prepare_cached(&sql)?;
            let deleted = delete.query_row(params![job.submission, job.round], |row| {
                Ok((row.get(0)?, row.get(1)?))
            });
            let Some((number, joined_ms)) = deleted.optional()? else {
                return Ok(None);
            };
            insert_result(db, number, job.round, &result)?;
            Ok(Some(elapsed_since(joined_ms)))
        })
        .await
    }

    /// Starts a new round, even for an unfinished job, because that job may be using the old tests.
    /// Returns the number of jobs that were queued.
    pub async fn rejudge(&self, scope: Rejudge) -> Result<usize, Error> {
        let (column, value) = match scope {
            Rejudge::Submission(id) => ("id", id),
            Rejudge::Problem(name) => ("problem", name),
        };
        self.durable_transaction(move |db| {
            let next_round = format!("UPDATE submissions SET round = round + 1 WHERE {column} = ?");
            db.execute(&next_round, [&value])?;
            let enqueue = format!(
                "INSERT INTO queue (number, is_rejudging, joined)
                SELECT number, 1, ? FROM submissions WHERE {column} = ?
                ON CONFLICT DO UPDATE SET attempts = 0, is_sent = 0, running_until = 0"
            );
            db.execute(&enqueue, params![now_ms(), value])
        })
        .await
    }

    pub async fn backlog(&self) -> Result<Vec<Backlog>, Error> {
        self.with_connection(|db| {
            let mut query = db.prepare_cached(
                "SELECT language, sum(running_until <= ?1), sum(running_until > ?1), min(joined)
                FROM queue CROSS JOIN submissions USING (number) GROUP BY language",
            )?;
            let rows = query.query_map([now_ms()], read_backlog)?;
            rows.collect()
        })
        .await
    }
}

fn insert_result(
    db: &Connection,
    number: i64,
    round: u32,
    result: &JobResult,
) -> rusqlite::Result<()> {
    let mut insert = db.prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
    insert.execute(params![
        number,
        round,
        now_ms(),
        result.worker,
        result.toolchain,
        result.verdict.code(),
        result.score(),
        result.document.to_string(),
    ])?;
    Ok(())
}

fn read_job_id(row: &Row<'_>, first_column: usize) -> rusqlite::Result<JobId> {
    Ok(JobId {
        submission: row.get(first_column)?,
        round: row.get(first_column + 1)?,
    })
}

fn read_job(row: &Row<'_>) -> rusqlite::Result<Job> {
    Ok(Job {
        id: read_job_id(row, 4)?,
        input: read_input(row)?,
    })
}

fn read_queued_job(row: &Row<'_>) -> rusqlite::Result<QueuedJob> {
    Ok(QueuedJob {
        job: read_job(row)?,
        attempts: row.get(6)?,
    })
}

fn read_backlog(row: &Row<'_>) -> rusqlite::Result<Backlog> {
    Ok(Backlog {
        language: row.get(0)?,
        queued: row.get(1)?,
        running: row.get(2)?,
        oldest: elapsed_since(row.get(3)?),
    })
}
