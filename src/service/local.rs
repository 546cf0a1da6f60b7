//! Grading in the server's own process.

use std::sync::Arc;

use tokio::task::JoinSet;

use super::desk::Desk;
use super::job::{Job, MOST_ATTEMPTS, Outcome, SUSPECT_AFTER};
use super::{RETRY, grading};
use crate::base::error::Error;
use crate::base::verdict::Verdict;

/// Grades the queue until the server is told to stop, and then finishes what it has begun.
pub(super) async fn run(desk: Arc<Desk>) {
    let mut running = JoinSet::new();
    while !desk.stop.is_asked() {
        let has_room = running.len() < desk.context.jobs;
        if has_room {
            match begin_next(&desk, &mut running).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => {
                    desk.warn(&error);
                    desk.stop.sleep(RETRY).await;
                    continue;
                }
            }
        }
        tokio::select! {
            Some(_) = running.join_next() => {}
            () = desk.queued.notified(), if has_room => {}
            () = desk.stop.asked() => {}
        }
    }
    running.join_all().await;
}

async fn begin_next(desk: &Arc<Desk>, running: &mut JoinSet<()>) -> Result<bool, Error> {
    let Some((job, attempts)) = desk.store.next_job().await? else {
        return Ok(false);
    };
    if attempts >= MOST_ATTEMPTS {
        desk.record(job.id, Outcome::given_up(&job.entry, &desk.name))
            .await?;
    } else if attempts < SUSPECT_AFTER {
        desk.begin(&job.id, &desk.name, None).await?;
        running.spawn(grade(desk.clone(), job));
    } else {
        desk.begin(&job.id, &desk.name, None).await?;
        grade(desk.clone(), job).await;
    }
    Ok(true)
}

async fn grade(desk: Arc<Desk>, job: Job) {
    let attempt = {
        let (desk, Job { id, entry }) = (desk.clone(), job.clone());
        move || {
            let loaded = desk.catalog.edition(&entry.problem)?;
            let outcome = match &loaded.value {
                Ok(edition) => {
                    grading::grade(&desk.context, edition, &entry, &desk.name, &|step| {
                        desk.step(&id, step)
                    })?
                }
                Err(failure) => Outcome::unusable_problem(&entry, &desk.name, failure),
            };
            Ok(loaded.stamp.holds().then_some(outcome))
        }
    };
    let outcome = grading::undisturbed(attempt).await;
    let outcome = outcome.unwrap_or_else(|error| {
        Outcome::failed(&job.entry, &desk.name, Verdict::Je.meaning(), error)
    });
    while let Err(error) = desk.record(job.id.clone(), outcome.clone()).await {
        desk.warn(&error);
        if !desk.stop.sleep(RETRY).await {
            break;
        }
    }
}
