//! One job on a worker, from its delivery to its acknowledgement.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use tokio::runtime::Handle;

use super::broker::Broker;
use super::cache::{CachedProblem, Lookup, ProblemCache};
use super::wire::{self, JobMessage, JobNotice, JobReport};
use crate::base::error::Error;
use crate::base::progress::Event;
use crate::context::Context;
use crate::service::job::{Job, JobId, JobResult, TestProgress};
use crate::service::runtime::RETRY_DELAY;
use crate::service::shutdown::Shutdown;
use crate::service::{faults, grading};

/// After this many failed calls to the broker, the job is left to be delivered again.
const MAX_CALLS: usize = 5;
const HEARTBEATS_PER_DEADLINE: u32 = 4;

/// A worker's state under one version of the server's settings.
pub(super) struct WorkerState {
    pub context: Arc<Context>,
    pub broker: Broker,
    pub cache: Arc<ProblemCache>,
    pub shutdown: Shutdown,
    pub name: String,
    pub deadline: Duration,
    pub settings_hash: String,
}

impl WorkerState {
    fn warn(&self, message: &dyn Display) {
        let message = message.to_string();
        self.context.progress.send(Event::Warning(&message));
    }

    /// Repeats a failed call. Waiting for the broker to reconnect uses up no calls.
    async fn retry<T, F: Future<Output = Result<T, Error>>>(
        &self,
        call: impl Fn() -> F,
    ) -> Result<T, Error> {
        for _ in 1..MAX_CALLS {
            let result = self.broker.while_connected(call()).await;
            if result.is_ok() || self.shutdown.is_requested() {
                return result;
            }
            self.wait_for_connection().await;
        }
        self.broker.while_connected(call()).await
    }

    /// Waits for at least one [`RETRY_DELAY`], except on shutdown.
    async fn wait_for_connection(&self) {
        while self.shutdown.sleep(RETRY_DELAY).await {
            if self.broker.is_connected() {
                break;
            }
        }
    }
}

/// Grades the job in `delivery`, reports its result, and acknowledges it.
pub(super) async fn process(
    worker: Arc<WorkerState>,
    delivery: Message,
    message: serde_json::Result<JobMessage>,
) {
    let message = match message {
        Ok(message) => message,
        Err(error) => {
            worker.warn(&format!("skipped a job that cannot be read: {error}"));
            return;
        }
    };
    let job = &message.job;
    log::debug!("the worker {} takes {job}", worker.name);
    let reported = tokio::select! {
        biased;
        never = send_heartbeats(&worker, &delivery, job) => match never {},
        reported = grade_and_report(&worker, &message) => reported,
    };
    match reported {
        Ok(()) => {
            // If this is lost, the job is graded again and the second result is discarded.
            let _ = delivery.ack().await;
        }
        // The broker delivers the job again after the deadline, to this worker or to another.
        Err(error) => worker.warn(&format!(
            "could not finish submission {}: {error}",
            job.submission
        )),
    }
}

/// Heartbeats keep the job from timing out, however long its grading takes.
async fn send_heartbeats(worker: &WorkerState, delivery: &Message, job: &JobId) -> Infallible {
    let broker = &worker.broker;
    tokio::time::sleep(grading::PROGRESS_INTERVAL).await;
    loop {
        let notice = JobNotice::Running {
            job: job.clone(),
            worker: worker.name.clone(),
        };
        send_notice(broker, &notice).await;
        tokio::time::sleep(worker.deadline / HEARTBEATS_PER_DEADLINE).await;
        if broker.is_connected() {
            let _ = delivery.ack_with(AckKind::Progress).await;
        }
    }
}

async fn send_notice(broker: &Broker, notice: &JobNotice) {
    let subject = wire::NOTICE_SUBJECT.to_owned();
    broker.send_best_effort(subject, notice).await;
}

async fn grade_and_report(worker: &Arc<WorkerState>, message: &JobMessage) -> Result<(), Error> {
    let report = make_report(worker, message).await?;
    worker
        .retry(|| worker.broker.send(wire::REPORT_SUBJECT.to_owned(), &report))
        .await
}

async fn make_report(worker: &Arc<WorkerState>, message: &JobMessage) -> Result<JobReport, Error> {
    let broker = &worker.broker;
    let Some(input) = worker.retry(|| broker.read_payload(&message.input)).await? else {
        let reason = "the broker does not have its source";
        return Ok(returned(message, "", reason));
    };
    let hash = &message.bundle_hash;
    let problem = match worker.retry(|| worker.cache.get(broker, hash)).await? {
        Lookup::Found(problem) => problem,
        Lookup::BadBundle(reason) => return Ok(returned(message, &message.upload_id, reason)),
    };
    let grading = RemoteGrading {
        worker: worker.clone(),
        runtime: Handle::current(),
        problem,
        job: Job {
            id: message.job.clone(),
            input,
        },
    };
    let result = Arc::new(grading).run_despite_faults().await?;
    Ok(JobReport::Graded {
        job: message.job.clone(),
        result: worker.retry(|| broker.make_payload(result.clone())).await?,
    })
}

fn returned(message: &JobMessage, damaged_upload_id: &str, reason: impl ToString) -> JobReport {
    JobReport::Returned {
        job: message.job.clone(),
        bundle_hash: message.bundle_hash.clone(),
        upload_id: damaged_upload_id.to_owned(),
        reason: reason.to_string(),
    }
}

/// All that the blocking thread needs to grade a job.
struct RemoteGrading {
    worker: Arc<WorkerState>,
    runtime: Handle,
    problem: CachedProblem,
    job: Job,
}

impl RemoteGrading {
    /// After an error the job is delivered again, perhaps to a worker that has no fault.
    async fn run_despite_faults(self: Arc<Self>) -> Result<JobResult, Error> {
        let WorkerState {
            context, shutdown, ..
        } = &*self.worker;
        let attempt = || {
            let this = self.clone();
            grading::retry_until_trusted(move || this.run().map(Some))
        };
        let graded = faults::retry(context, shutdown, attempt, grading::may_pass).await;
        let result = graded.ok_or_else(|| Error::new("the worker is stopping"))??;
        if result.may_pass {
            faults::check_machine_async(context).await?;
        }
        Ok(result)
    }

    fn run(&self) -> Result<JobResult, Error> {
        let version = &self.problem.version;
        let result = grading::grade(
            &self.worker.context,
            &version.value,
            &self.job.input,
            &self.worker.name,
            &|progress| self.send_progress(progress),
        )?;
        if !version.fingerprint.is_current() {
            return Err(Error::new(
                "the files of the cached problem changed during grading",
            ));
        }
        Ok(result)
    }

    fn send_progress(&self, progress: TestProgress) {
        let broker = self.worker.broker.clone();
        let notice = JobNotice::Progress {
            job: self.job.id.clone(),
            progress,
        };
        self.runtime
            .spawn(async move { send_notice(&broker, &notice).await });
    }
}
