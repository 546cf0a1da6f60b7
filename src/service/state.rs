//! The state that the API shares with the grading side of a server.
//! Every change to a job passes through here.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, watch};

use super::catalog::Catalog;
use super::identifiers::host_name;
use super::job::{JobId, JobResult, TestProgress};
use super::metrics::Metrics;
use super::runtime::lock;
use super::shutdown::Shutdown;
use super::store::{Rejudge, Store};
use crate::base::error::Error;
use crate::base::progress::Event;
use crate::context::Context;

pub(super) struct ServerState {
    pub context: Arc<Context>,
    /// The worker name in the results that the server makes itself.
    pub name: String,
    pub store: Store,
    pub catalog: Catalog,
    pub metrics: Mutex<Metrics>,
    /// This is notified when the queue has a new job.
    pub job_queued: Notify,
    pub shutdown: Shutdown,
    /// One channel for each followed submission. A channel holds only the latest update, so a slow
    /// subscriber misses some and costs no memory.
    subscribers: Mutex<HashMap<String, watch::Sender<SubmissionUpdate>>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct SubmissionUpdate {
    /// This increases whenever the stored status may have changed.
    pub revision: u64,
    /// The round that last reported progress, and that progress.
    pub progress: Option<(u32, TestProgress)>,
}

impl ServerState {
    pub fn new(context: Arc<Context>, store: Store, shutdown: Shutdown) -> Self {
        Self {
            catalog: Catalog::new(context.clone()),
            context,
            name: host_name(),
            store,
            metrics: Mutex::default(),
            job_queued: Notify::new(),
            shutdown,
            subscribers: Mutex::default(),
        }
    }

    pub fn warn(&self, message: &dyn Display) {
        let message = message.to_string();
        self.context.progress.send(Event::Warning(&message));
    }

    /// Shows the job as running until `lease` ends. Without a lease, it runs until it has a result
    /// or this process ends.
    pub async fn mark_running(
        &self,
        job: &JobId,
        worker: &str,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        log::debug!("{job} is running on {worker}");
        self.store
            .mark_running(job.clone(), worker.to_owned(), lease)
            .await?;
        self.publish(&job.submission, |update| update.revision += 1);
        Ok(())
    }

    pub fn report_progress(&self, job: &JobId, progress: TestProgress) {
        self.publish(&job.submission, |update| {
            update.progress = Some((job.round, progress));
        });
    }

    /// Stores a job's first result, and discards any later one.
    pub async fn finish(&self, job: JobId, mut result: JobResult) -> Result<(), Error> {
        let verdict = result.verdict;
        let worker = result.worker.clone();
        let cause = result.cause.take();
        let Some(latency) = self.store.finish(job.clone(), result).await? else {
            log::debug!("{job} is finished or rejudged, so the result from {worker} is discarded");
            lock(&self.metrics).discarded += 1;
            return Ok(());
        };
        log::debug!("{job} got {verdict} on {worker}");
        lock(&self.metrics).count_result(verdict, latency);
        if let Some(cause) = cause {
            let id = &job.submission;
            self.warn(&format!("submission {id} got JE on {worker}: {cause}"));
        }
        self.publish(&job.submission, |update| update.revision += 1);
        Ok(())
    }

    /// Returns the number of jobs that were queued.
    pub async fn rejudge(&self, problem: &str, scope: Rejudge) -> Result<usize, Error> {
        log::debug!("the problem {problem} will be reloaded for a rejudge");
        self.catalog.invalidate(problem);
        let queued = self.store.rejudge(scope).await?;
        self.job_queued.notify_one();
        Ok(queued)
    }

    pub fn subscribe(self: &Arc<Self>, submission: &str) -> Subscription {
        let mut subscribers = lock(&self.subscribers);
        let sender = subscribers.entry(submission.to_owned()).or_default();
        Subscription {
            updates: sender.subscribe(),
            server: self.clone(),
            submission: submission.to_owned(),
        }
    }

    fn publish(&self, submission: &str, change: impl FnOnce(&mut SubmissionUpdate)) {
        if let Some(sender) = lock(&self.subscribers).get(submission) {
            sender.send_modify(change);
        }
    }
}

/// One client's updates on one submission. Dropping the last subscription removes the channel.
pub(super) struct Subscription {
    pub updates: watch::Receiver<SubmissionUpdate>,
    pub server: Arc<ServerState>,
    pub submission: String,
}

impl Drop for Subscription {
    fn drop(&mut self) {
        let mut subscribers = lock(&self.server.subscribers);
        let sender = subscribers.get(&self.submission);
        if sender.is_some_and(|sender| sender.receiver_count() == 1) {
            subscribers.remove(&self.submission);
        }
    }
}
