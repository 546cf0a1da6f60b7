//! A job's way from the queue to its one result.

use std::time::Duration;

use rusqlite::{OptionalExtension, Row, params};

use super::{Store, json_in, now, since};
use crate::base::error::Error;
use crate::service::job::{Entry, Job, JobId, Outcome};

const JOBS: &str = "SELECT problem, filename, language, files, id, round, attempts
    FROM queue JOIN submissions USING (number) JOIN sources USING (number)";
/// Matches nothing once the job has a result, or a rejudging has taken its place.
const THIS_JOB: &str = "number = (SELECT number FROM submissions WHERE id = ?1 AND round = ?2)";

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
    /// Puts back in the queue what the last process left. The broker's jobs stay its own while there is a broker.
    pub async fn recover(&self, has_broker: bool) -> Result<(), Error> {
        let reset = "UPDATE queue SET running_until = 0, is_sent = 0 WHERE NOT (is_sent AND ?)";
        self.with(move |db| db.execute(reset, [has_broker]).map(drop))
            .await
    }

    /// The first job that is neither running nor with the broker, and its attempts so far. Rejudgings come last.
    pub async fn next_job(&self) -> Result<Option<(Job, u32)>, Error> {
        self.with(|db| {
            let next = format!("{JOBS} WHERE is_sent = 0 AND running_until < ? ORDER BY is_rejudging, number LIMIT 1");
            db.prepare_cached(&next)?.query_row([i64::MAX], |row| Ok((job_in(row)?, row.get(6)?))).optional()
        })
        .await
    }

    pub async fn unfinished(&self, job: JobId) -> Result<Option<Job>, Error> {
        self.with(move |db| {
            let mut query = db.prepare_cached(&format!("{JOBS} WHERE {THIS_JOB}"))?;
            query
                .query_row(params![job.submission, job.round], job_in)
                .optional()
        })
        .await
    }

    /// With no `lease` the server itself grades the job, which counts as an attempt; the broker counts its own.
    pub async fn begin(
        &self,
        job: JobId,
        worker: String,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        self.with(move |db| {
            let until = lease.map_or(i64::MAX, |lease| now() + lease.as_millis() as i64);
            let update =
                format!("UPDATE queue SET worker = ?3, running_until = ?4, attempts = attempts + ?5 WHERE {THIS_JOB}");
            db.prepare_cached(&update)?
                .execute(params![job.submission, job.round, worker, until, lease.is_none()])
                .map(drop)
        })
        .await
    }

    /// `attempts` is as [`Self::next_job`] gave it.
    pub async fn mark_sent(&self, job: JobId, attempts: u32) -> Result<(), Error> {
        self.with(move |db| {
            let update = format!("UPDATE queue SET is_sent = 1 WHERE {THIS_JOB} AND attempts = ?3");
            db.prepare_cached(&update)?
                .execute(params![job.submission, job.round, attempts])
                .map(drop)
        })
        .await
    }

    /// Has the job sent to the broker again, if it is still unfinished.
    pub async fn mark_lost(&self, job: JobId) -> Result<bool, Error> {
        self.with(move |db| {
            let update =
                format!("UPDATE queue SET is_sent = 0, running_until = 0, attempts = attempts + 1 WHERE {THIS_JOB}");
            Ok(db.prepare_cached(&update)?.execute(params![job.submission, job.round])? > 0)
        })
        .await
    }

    /// The jobs that the broker should hold, each with its language.
    pub async fn sent(&self) -> Result<Vec<(String, JobId)>, Error> {
        self.with(|db| {
            let sent = "SELECT language, id, round FROM queue JOIN submissions USING (number) WHERE is_sent = 1";
            let job = |row: &Row<'_>| Ok((row.get(0)?, JobId { submission: row.get(1)?, round: row.get(2)? }));
            db.prepare_cached(sent)?.query_map([], job)?.collect()
        })
        .await
    }

    /// How long the job took from joining the queue, or `None` if it was already settled.
    pub async fn finish(&self, job: JobId, outcome: Outcome) -> Result<Option<Duration>, Error> {
        self.durably(move |db| {
            let mut take = db.prepare_cached(&format!(
                "DELETE FROM queue WHERE {THIS_JOB} RETURNING number, joined"
            ))?;
            let taken = take.query_row(params![job.submission, job.round], |row| {
                Ok((row.get::<_, i64>(0)?, row.get(1)?))
            });
            let Some((number, joined)) = taken.optional()? else {
                return Ok(None);
            };
            let Outcome {
                verdict,
                result,
                worker,
                toolchain,
                ..
            } = outcome;
            let (score, result) = (result["score"].as_f64(), result.to_string());
            db.prepare_cached("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?
                .execute(params![
                    number,
                    job.round,
                    now(),
                    worker,
                    toolchain,
                    verdict.code(),
                    score,
                    result
                ])?;
            Ok(Some(since(joined)))
        })
        .await
    }

    /// Starts a new round, even for an unfinished job, which may have met the old tests. Gives the number of jobs.
    pub async fn rejudge(&self, which: Rejudge) -> Result<usize, Error> {
        let (column, value) = match which {
            Rejudge::Submission(id) => ("id", id),
            Rejudge::Problem(name) => ("problem", name),
        };
        self.durably(move |db| {
            db.execute(&format!("UPDATE submissions SET round = round + 1 WHERE {column} = ?"), [&value])?;
            let enqueue = format!(
                "INSERT INTO queue (number, is_rejudging, joined) SELECT number, 1, ? FROM submissions WHERE {column} = ?
                ON CONFLICT DO UPDATE SET attempts = 0, is_sent = 0, running_until = 0"
            );
            db.execute(&enqueue, params![now(), value])
        })
        .await
    }

    pub async fn backlog(&self) -> Result<Vec<Backlog>, Error> {
        self.with(|db| {
            let counts =
                "SELECT language, sum(running_until <= ?1), sum(running_until > ?1), min(joined)
                FROM queue CROSS JOIN submissions USING (number) GROUP BY language";
            let backlog = |row: &Row<'_>| {
                Ok(Backlog {
                    language: row.get(0)?,
                    queued: row.get(1)?,
                    running: row.get(2)?,
                    oldest: since(row.get(3)?),
                })
            };
            db.prepare_cached(counts)?
                .query_map([now()], backlog)?
                .collect()
        })
        .await
    }
}

pub(super) fn entry_in(row: &Row<'_>) -> rusqlite::Result<Entry> {
    Ok(Entry {
        problem: row.get(0)?,
        filename: row.get(1)?,
        language: row.get(2)?,
        files: json_in(row, 3)?,
    })
}

fn job_in(row: &Row<'_>) -> rusqlite::Result<Job> {
    Ok(Job {
        id: JobId {
            submission: row.get(4)?,
            round: row.get(5)?,
        },
        entry: entry_in(row)?,
    })
}
