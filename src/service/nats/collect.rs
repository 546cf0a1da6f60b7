//! The server's side: hears from the workers.

use std::time::Duration;

use async_nats::jetstream::Message;
use async_nats::jetstream::consumer::PullConsumer;
use futures_util::StreamExt;

use super::dispatch::{Link, Never};
use super::wire::{self, Exhausted, Notice, Order, Report};
use crate::base::error::{Doing, Error};
use crate::service::job::Outcome;

const BATCH: usize = 32;
/// A request that a restarted broker has forgotten is noticed only when it runs out.
const REQUEST_LIFE: Duration = Duration::from_secs(1);

/// A report is acknowledged only when the store has it.
pub(super) async fn reports(link: &Link) -> Result<Never, Error> {
    let what = || "collect results";
    let consumer: PullConsumer = link
        .broker
        .jetstream
        .get_consumer_from_stream(wire::COLLECTOR, wire::REPORTS)
        .await
        .doing(what)?;
    loop {
        let mut batch = consumer
            .batch()
            .max_messages(BATCH)
            .expires(REQUEST_LIFE)
            .messages()
            .await
            .doing(what)?;
        while let Some(message) = batch.next().await {
            let message = message.doing(what)?;
            act_on(link, &message).await?;
            message.ack().await.doing(what)?;
        }
    }
}

async fn act_on(link: &Link, message: &Message) -> Result<(), Error> {
    if message.subject.starts_with(wire::EXHAUSTED_SUBJECT)
        && let Ok(Exhausted { stream_seq }) = serde_json::from_slice(&message.payload)
    {
        return give_up(link, stream_seq).await;
    }
    match serde_json::from_slice(&message.payload) {
        Ok(Report::Graded { job, outcome }) => match link.broker.unwrap(&outcome).await? {
            Some(outcome) => link.desk.record(job, outcome).await?,
            None => drop(link.send_again(job).await?),
        },
        Ok(Report::Returned {
            job,
            bundle,
            copy,
            why,
        }) => {
            link.desk
                .warn(&format!("submission {} came back: {why}", job.submission));
            link.distrust(&bundle, &copy).await?;
            link.send_again(job).await?;
        }
        Err(error) => link
            .desk
            .warn(&format!("dropped a report that cannot be read: {error}")),
    }
    Ok(())
}

/// JetStream leaves a message that it will not deliver again in the stream.
async fn give_up(link: &Link, sequence: u64) -> Result<(), Error> {
    let jobs = link
        .broker
        .jetstream
        .get_stream(wire::JOBS)
        .await
        .doing(|| "look at the queue")?;
    // If the message is gone, a late worker has finished the job after all.
    let Ok(message) = jobs.get_raw_message(sequence).await else {
        return Ok(());
    };
    if let Ok(Order { job, .. }) = serde_json::from_slice(&message.payload)
        && let Some(job) = link.desk.store.unfinished(job).await?
    {
        link.desk
            .record(job.id, Outcome::given_up(&job.entry, &link.desk.name))
            .await?;
    }
    jobs.delete_message(sequence)
        .await
        .map(drop)
        .doing(|| "remove a job that was given up")
}

pub(super) async fn notices(link: &Link) -> Result<Never, Error> {
    let mut notices = link
        .broker
        .client
        .subscribe(wire::NOTICE_SUBJECT)
        .await
        .doing(|| "listen to the workers")?;
    while let Some(message) = notices.next().await {
        match serde_json::from_slice(&message.payload) {
            Ok(Notice::Running { job, worker }) => {
                link.desk.begin(&job, &worker, Some(link.deadline)).await?
            }
            Ok(Notice::Step { job, step }) => link.desk.step(&job, step),
            Err(_) => {}
        }
    }
    Err(Error::new("the connection to NATS is closed"))
}
