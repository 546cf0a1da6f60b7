//! Grading in the server's own process.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::job::{Job, JobResult, MAX_ATTEMPTS, RUN_ALONE_AFTER};
use super::runtime::RETRY_DELAY;
use super::state::ServerState;
use super::store::QueuedJob;
use super::{faults, grading};
use crate::base::error::Error;
use crate::base::verdict::Verdict;

/// Grades the queue until shutdown, and then finishes the running jobs.
pub(super) async fn run(server: Arc<ServerState>) {
    let mut running = JoinSet::new();
    while !server.shutdown.is_requested() {
        let has_capacity = running.len() < server.context.jobs;
        if has_capacity {
            match start_next(&server, &mut running).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => {
                    server.warn(&error);
                    server.shutdown.sleep(RETRY_DELAY).await;
                    continue;
                }
            }
        }
        tokio::select! {
            Some(_) = running.join_next() => {}
            () = server.job_queued.notified(), if has_capacity => {}
            () = server.shutdown.requested() => {}
        }
    }
    running.join_all().await;
}

/// Returns `false` if no job is waiting.
async fn start_next(server: &Arc<ServerState>, running: &mut JoinSet<()>) -> Result<bool, Error> {
    let Some(QueuedJob { job, attempts }) = server.store.next_job().await? else {
        return Ok(false);
    };
    if attempts >= MAX_ATTEMPTS {
        let result = JobResult::out_of_attempts(&job.input, &server.name);
        server.finish(job.id, result).await?;
        return Ok(true);
    }
    server.mark_running(&job.id, &server.name, None).await?;
    let work = grade_and_store(server.clone(), job);
    if attempts < RUN_ALONE_AFTER {
        running.spawn(work);
    } else {
        work.await;
    }
    Ok(true)
}

async fn grade_and_store(server: Arc<ServerState>, job: Job) {
    let attempt = || {
        let server = server.clone();
        let job = job.clone();
        grading::retry_until_trusted(move || grade_once(&server, &job))
    };
    let graded = faults::retry(
        &server.context,
        &server.shutdown,
        attempt,
        grading::may_pass,
    );
    let Some(graded) = graded.await else {
        // The job is still in the queue, for the next start.
        return;
    };
    let result = match graded {
        Ok(result) => result,
        Err(error) => JobResult::failed(&job.input, &server.name, Verdict::Je.meaning(), error),
    };
    while let Err(error) = server.finish(job.id.clone(), result.clone()).await {
        server.warn(&error);
        if !server.shutdown.sleep(RETRY_DELAY).await {
            break;
        }
    }
}

/// Returns `None` if the problem's files changed meanwhile.
fn grade_once(server: &ServerState, job: &Job) -> Result<Option<JobResult>, Error> {
    let loaded = server.catalog.version(&job.input.problem)?;
    let result = match &loaded.value {
        Ok(version) => grading::grade(
            &server.context,
            version,
            &job.input,
            &server.name,
            &|progress| server.report_progress(&job.id, progress),
        )?,
        Err(failure) => JobResult::unusable_problem(&job.input, &server.name, failure),
    };
    if !loaded.fingerprint.is_current() {
        return Ok(None);
    }
    Ok(Some(result))
}
