//! What the API and the grading side of a server share: every change to a job passes through here.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::{Notify, watch};

use super::catalog::Catalog;
use super::job::{JobId, Outcome, Step};
use super::metrics::Metrics;
use super::stop::Stop;
use super::store::{Rejudge, Store};
use super::{host_name, locked};
use crate::base::error::Error;
use crate::base::progress::Event;
use crate::context::Context;

pub(super) struct Desk {
    pub context: Arc<Context>,
    /// Stands for the worker in the results that the server makes itself.
    pub name: String,
    pub store: Store,
    pub catalog: Catalog,
    pub metrics: Mutex<Metrics>,
    /// Rung when the queue has a new job.
    pub queued: Notify,
    pub stop: Stop,
    /// By submission. A slow listener misses steps and costs no memory.
    listeners: Mutex<HashMap<String, watch::Sender<News>>>,
}

#[derive(Debug, Clone, Default)]
pub(super) struct News {
    /// Goes up when the stored status may have changed.
    pub changes: u64,
    /// The latest, with its round.
    pub step: Option<(u32, Step)>,
}

impl Desk {
    pub fn new(context: Arc<Context>, store: Store, stop: Stop) -> Self {
        Self {
            catalog: Catalog::new(context.clone()),
            context,
            name: host_name(),
            store,
            metrics: Mutex::default(),
            queued: Notify::new(),
            stop,
            listeners: Mutex::default(),
        }
    }

    pub fn warn(&self, message: &dyn Display) {
        self.context
            .progress
            .send(Event::Warning(&message.to_string()));
    }

    /// Shows the job as running: for the time of `lease`, or with none for as long as this process lives.
    pub async fn begin(
        &self,
        job: &JobId,
        worker: &str,
        lease: Option<Duration>,
    ) -> Result<(), Error> {
        self.store
            .begin(job.clone(), worker.to_owned(), lease)
            .await?;
        self.announce(&job.submission, |news| news.changes += 1);
        Ok(())
    }

    pub fn step(&self, job: &JobId, step: Step) {
        self.announce(&job.submission, |news| news.step = Some((job.round, step)));
    }

    /// Keeps a job's first outcome and drops any other.
    pub async fn record(&self, job: JobId, mut outcome: Outcome) -> Result<(), Error> {
        let (verdict, worker, fault) = (
            outcome.verdict,
            outcome.worker.clone(),
            outcome.fault.take(),
        );
        let Some(waited) = self.store.finish(job.clone(), outcome).await? else {
            locked(&self.metrics).discarded += 1;
            return Ok(());
        };
        locked(&self.metrics).count_result(verdict, waited);
        if let Some(fault) = fault {
            self.warn(&format!(
                "submission {} got JE on {worker}: {fault}",
                job.submission
            ));
        }
        self.announce(&job.submission, |news| news.changes += 1);
        Ok(())
    }

    /// Gives the number of jobs.
    pub async fn rejudge(&self, problem: &str, which: Rejudge) -> Result<usize, Error> {
        self.catalog.forget(problem);
        let jobs = self.store.rejudge(which).await?;
        self.queued.notify_one();
        Ok(jobs)
    }

    pub fn listen(self: &Arc<Self>, submission: &str) -> Listener {
        let news = locked(&self.listeners)
            .entry(submission.to_owned())
            .or_default()
            .subscribe();
        Listener {
            news,
            desk: self.clone(),
            submission: submission.to_owned(),
        }
    }

    fn announce(&self, submission: &str, change: impl FnOnce(&mut News)) {
        if let Some(sender) = locked(&self.listeners).get(submission) {
            sender.send_modify(change);
        }
    }
}

pub(super) struct Listener {
    pub news: watch::Receiver<News>,
    pub desk: Arc<Desk>,
    pub submission: String,
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut listeners = locked(&self.desk.listeners);
        if listeners
            .get(&self.submission)
            .is_some_and(|sender| sender.receiver_count() == 1)
        {
            listeners.remove(&self.submission);
        }
    }
}
