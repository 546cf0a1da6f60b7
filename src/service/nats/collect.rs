//! Receives the workers' reports and notices on the server.

use std::convert::Infallible;
use std::time::Duration;

use async_nats::jetstream::Message;
use futures_util::StreamExt;

use super::dispatcher::Dispatcher;
use super::wire::{self, JobMessage, JobNotice, JobReport, MaxDeliveriesAdvisory};
use crate::base::error::{Doing, Error};
use crate::service::job::JobResult;

const BATCH_SIZE: usize = 32;
/// This is short, because a request that a restarted broker forgot is noticed only when it expires.
const PULL_EXPIRY: Duration = Duration::from_secs(1);

/// A report is acknowledged only after the store has recorded it.
pub(super) async fn reports(dispatcher: &Dispatcher) -> Result<Infallible, Error> {
    let action = "collect results";
    let consumer = dispatcher
        .broker
        .consumer(wire::REPORT_STREAM, wire::REPORT_CONSUMER, action)
        .await?;
    loop {
        let request = consumer
            .batch()
            .max_messages(BATCH_SIZE)
            .expires(PULL_EXPIRY);
        let mut batch = request.messages().await.doing(|| action)?;
        while let Some(message) = batch.next().await {
            let message = message.doing(|| action)?;
            handle_message(dispatcher, &message).await?;
            message.ack().await.doing(|| action)?;
        }
    }
}

async fn handle_message(dispatcher: &Dispatcher, message: &Message) -> Result<(), Error> {
    if message.subject.starts_with(wire::MAX_DELIVERIES_PREFIX)
        && let Ok(MaxDeliveriesAdvisory { stream_seq }) = serde_json::from_slice(&message.payload)
    {
        return fail_undeliverable_job(dispatcher, stream_seq).await;
    }
    match serde_json::from_slice(&message.payload) {
        Ok(report) => handle_report(dispatcher, report).await?,
        Err(error) => {
            let warning = format!("dropped a report that cannot be read: {error}");
            dispatcher.server.warn(&warning);
        }
    }
    Ok(())
}

async fn handle_report(dispatcher: &Dispatcher, report: JobReport) -> Result<(), Error> {
    let server = &dispatcher.server;
    let broker = &dispatcher.broker;
    match report {
        JobReport::Graded { job, result } => {
            if let Some(result) = broker.read_payload(&result).await? {
                server.finish(job, result).await?;
            } else {
                log::debug!("sending {job} again: the broker has lost its result");
                dispatcher.send_again(job).await?;
            }
        }
        JobReport::Returned {
            job,
            bundle_hash,
            upload_id,
            reason,
        } => {
            let id = &job.submission;
            server.warn(&format!(
                "submission {id} was returned by a worker: {reason}"
            ));
            let uploads = &dispatcher.uploads;
            uploads.discard(broker, &bundle_hash, &upload_id).await?;
            dispatcher.send_again(job).await?;
        }
    }
    Ok(())
}

/// Gives JE to a job that has used up its deliveries, and deletes its message, which JetStream
/// would keep in the stream.
async fn fail_undeliverable_job(dispatcher: &Dispatcher, sequence: u64) -> Result<(), Error> {
    let server = &dispatcher.server;
    let jetstream = &dispatcher.broker.jetstream;
    let stream = jetstream.get_stream(wire::JOB_STREAM).await;
    let stream = stream.doing(|| "look at the queue")?;
    let Ok(message) = stream.get_raw_message(sequence).await else {
        // A late worker has finished the job after all.
        return Ok(());
    };
    if let Ok(JobMessage { job, .. }) = serde_json::from_slice(&message.payload)
        && let Some(job) = server.store.unfinished_job(job).await?
    {
        let result = JobResult::out_of_attempts(&job.input, &server.name);
        server.finish(job.id, result).await?;
    }
    let deleted = stream.delete_message(sequence).await;
    deleted.doing(|| "remove a job that has used all its attempts")?;
    Ok(())
}

pub(super) async fn notices(dispatcher: &Dispatcher) -> Result<Infallible, Error> {
    let server = &dispatcher.server;
    let client = &dispatcher.broker.client;
    let notices = client.subscribe(wire::NOTICE_SUBJECT).await;
    let mut notices = notices.doing(|| "listen to the workers")?;
    while let Some(message) = notices.next().await {
        match serde_json::from_slice(&message.payload) {
            Ok(JobNotice::Running { job, worker }) => {
                let lease = Some(dispatcher.deadline);
                server.mark_running(&job, &worker, lease).await?;
            }
            Ok(JobNotice::Progress { job, progress }) => server.report_progress(&job, progress),
            Err(_) => {}
        }
    }
    Err(Error::new("the connection to NATS is closed"))
}
