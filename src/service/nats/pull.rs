//! Pulls jobs from the queues of a worker's languages in turn, while the worker has capacity.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::task::JoinSet;
use tokio::time::{Instant, MissedTickBehavior};

use super::broker::{Broker, REQUEST_TIMEOUT};
use super::delivery::{self, WorkerState};
use super::wire::{self, JobMessage};
use crate::base::error::{Doing, Error};
use crate::service::job::RUN_ALONE_AFTER;

/// No wake message announces a redelivered job, so every queue is also polled.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
const SETTINGS_CHECK_INTERVAL: Duration = Duration::from_secs(30);

/// Returns on shutdown, or when the server's settings have changed.
pub(super) async fn pull_jobs(
    worker: &Arc<WorkerState>,
    languages: &[String],
    running: &mut JoinSet<()>,
) -> Result<(), Error> {
    let wake_subjects = format!("{}*", wire::WAKE_PREFIX);
    let wakes = worker.broker.client.subscribe(wake_subjects).await;
    let mut wakes = wakes.doing(|| "listen for jobs")?;
    let mut queues = Queues::open(&worker.broker, languages).await?;
    let mut poll = tokio::time::interval(POLL_INTERVAL);
    poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let mut last_settings_check = Instant::now();
    loop {
        let can_pull = running.len() < worker.context.jobs && !queues.ready.is_empty();
        tokio::select! {
            biased;
            () = worker.shutdown.requested() => return Ok(()),
            Some(_) = running.join_next() => {}
            Some(wake) = wakes.next() => queues.wake(&wake.subject),
            _ = poll.tick() => {
                queues.mark_all_ready();
                if last_settings_check.elapsed() > SETTINGS_CHECK_INTERVAL {
                    last_settings_check = Instant::now();
                    if settings_have_changed(worker).await {
                        return Ok(());
                    }
                }
            }
            () = async {}, if can_pull => {
                let Some(delivery) = queues.pull(&worker.broker).await? else {
                    continue;
                };
                if start_job(worker, delivery, running).await.is_break() {
                    return Ok(());
                }
            }
        }
    }
}

/// Breaks, and gives the job back to the broker, if the worker's settings are out of date.
async fn start_job(
    worker: &Arc<WorkerState>,
    delivery: Message,
    running: &mut JoinSet<()>,
) -> ControlFlow<()> {
    let message = serde_json::from_slice::<JobMessage>(&delivery.payload);
    let has_same_settings = match &message {
        Ok(message) => message.settings_hash == worker.settings_hash,
        Err(_) => false,
    };
    if !has_same_settings && settings_have_changed(worker).await {
        log::debug!("giving a job back: the server's settings have changed");
        let _ = delivery.ack_with(AckKind::Nak(None)).await;
        return ControlFlow::Break(());
    }
    let attempts = earlier_attempts(&delivery);
    let work = delivery::process(worker.clone(), delivery, message);
    if attempts < RUN_ALONE_AFTER.into() {
        running.spawn(work);
    } else {
        work.await;
    }
    ControlFlow::Continue(())
}

fn earlier_attempts(delivery: &Message) -> i64 {
    delivery.info().map_or(0, |info| info.delivered - 1)
}

/// Returns the encoded settings, or `None` if the broker has none or does not answer.
pub(super) async fn download_settings(broker: &Broker) -> Option<Vec<u8>> {
    let mut encoded = Vec::new();
    let download = broker.download(wire::SETTINGS_OBJECT, &mut encoded);
    match broker.while_connected(download).await {
        Ok(true) => Some(encoded),
        Ok(false) | Err(_) => None,
    }
}

async fn settings_have_changed(worker: &WorkerState) -> bool {
    match download_settings(&worker.broker).await {
        Some(encoded) => wire::settings_hash(&encoded) != worker.settings_hash,
        None => false,
    }
}

struct Queues {
    all: Vec<Queue>,
    /// The indices of the queues that may have a job, in the order in which they will be asked.
    ready: VecDeque<usize>,
}

struct Queue {
    name: String,
    consumer: PullConsumer,
}

impl Queues {
    async fn open(broker: &Broker, languages: &[String]) -> Result<Self, Error> {
        let mut all = Vec::new();
        for language in languages {
            let name = wire::queue_name(language);
            let lookup = broker.consumer(wire::JOB_STREAM, &name, "find the queues");
            let consumer = broker.while_connected(lookup).await?;
            all.push(Queue { name, consumer });
        }
        Ok(Self {
            all,
            ready: VecDeque::new(),
        })
    }

    fn wake(&mut self, subject: &str) {
        if let Some(name) = subject.strip_prefix(wire::WAKE_PREFIX)
            && let Some(index) = self.all.iter().position(|queue| queue.name == name)
        {
            self.mark_ready(index);
        }
    }

    fn mark_all_ready(&mut self) {
        for index in 0..self.all.len() {
            self.mark_ready(index);
        }
    }

    fn mark_ready(&mut self, index: usize) {
        if !self.ready.contains(&index) {
            self.ready.push_back(index);
        }
    }

    /// Asks the next ready queue for one job.
    async fn pull(&mut self, broker: &Broker) -> Result<Option<Message>, Error> {
        let Some(index) = self.ready.pop_front() else {
            return Ok(None);
        };
        let fetch = fetch_one(&self.all[index].consumer);
        let Some(delivery) = broker.while_connected(fetch).await? else {
            return Ok(None);
        };
        if may_have_more_jobs(&delivery) {
            self.ready.push_back(index);
        }
        Ok(Some(delivery))
    }
}

/// `pending` does not count the jobs that wait for redelivery, so one redelivery suggests more.
fn may_have_more_jobs(delivery: &Message) -> bool {
    match delivery.info() {
        Ok(info) => info.pending > 0 || info.delivered > 1,
        Err(_) => true,
    }
}

/// Returns the consumer's next message, without waiting for one to arrive.
async fn fetch_one(consumer: &PullConsumer) -> Result<Option<Message>, Error> {
    let action = "ask NATS for work";
    let request = consumer.fetch().max_messages(1);
    let mut batch = request.messages().await.doing(|| action)?;
    let answer = tokio::time::timeout(REQUEST_TIMEOUT, batch.next()).await;
    let message = answer.doing(|| action)?;
    message.transpose().doing(|| action)
}
