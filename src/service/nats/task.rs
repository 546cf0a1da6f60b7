//! One job on a worker, from its delivery to its acknowledgement.

use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};

use super::broker::Broker;
use super::cache::Cache;
use super::wire::{self, Notice, Order, Report};
use crate::base::error::Error;
use crate::base::progress::Event;
use crate::context::Context;
use crate::service::stop::Stop;
use crate::service::{RETRY, grading};

/// How often a call to the broker is made before the job is left to be delivered again.
const MOST_CALLS: usize = 5;
const BEATS_IN_A_DEADLINE: u32 = 4;

/// A worker under one version of the server's settings.
pub(super) struct Shift {
    pub context: Arc<Context>,
    pub broker: Broker,
    pub cache: Arc<Cache>,
    pub stop: Stop,
    pub name: String,
    pub deadline: Duration,
}

impl Shift {
    pub fn warn(&self, message: &dyn Display) {
        self.context
            .progress
            .send(Event::Warning(&message.to_string()));
    }

    /// Waits out an absence of the broker, which costs none of the tries.
    async fn persist<T, F: Future<Output = Result<T, Error>>>(
        &self,
        call: impl Fn() -> F,
    ) -> Result<T, Error> {
        for _ in 1..MOST_CALLS {
            match self.broker.while_up(call()).await {
                Err(_) if !self.stop.is_asked() => {
                    while self.stop.sleep(RETRY).await && !self.broker.is_up() {}
                }
                outcome => return outcome,
            }
        }
        self.broker.while_up(call()).await
    }
}

pub(super) async fn carry_out(shift: Arc<Shift>, message: Message, order: Order) {
    // However long a grading takes, only silence loses the job.
    let heartbeat = async {
        tokio::time::sleep(grading::BETWEEN_STEPS).await;
        loop {
            let notice = Notice::Running {
                job: order.job.clone(),
                worker: shift.name.clone(),
            };
            shift
                .broker
                .mention(wire::NOTICE_SUBJECT.to_owned(), &notice)
                .await;
            tokio::time::sleep(shift.deadline / BEATS_IN_A_DEADLINE).await;
            if shift.broker.is_up() {
                drop(message.ack_with(AckKind::Progress).await);
            }
        }
    };
    let work = async {
        let report = report(&shift, &order).await?;
        shift
            .persist(|| shift.broker.send(wire::REPORT_SUBJECT.to_owned(), &report))
            .await
    };
    let reported: Result<(), Error> = tokio::select! {
        biased;
        never = heartbeat => never,
        reported = work => reported,
    };
    match reported {
        // If this is lost, the job is graded again and the second result is dropped.
        Ok(()) => drop(message.ack().await),
        // It comes again after the deadline, by when this machine may be well or another may take it.
        Err(error) => shift.warn(&format!(
            "left submission {}: {error}",
            order.job.submission
        )),
    }
}

pub(super) async fn hand_back(message: &Message) {
    drop(message.ack_with(AckKind::Nak(None)).await);
}

async fn report(shift: &Arc<Shift>, order: &Order) -> Result<Report, Error> {
    let Order {
        job,
        bundle,
        copy,
        entry,
        ..
    } = order;
    let returned = |copy: &str, why| {
        Ok(Report::Returned {
            job: job.clone(),
            bundle: bundle.clone(),
            copy: copy.to_owned(),
            why,
        })
    };
    let Some(entry) = shift.persist(|| shift.broker.unwrap(entry)).await? else {
        return returned("", "the broker does not have its source".to_owned());
    };
    let held = match shift
        .persist(|| shift.cache.get(&shift.broker, bundle))
        .await?
    {
        Ok(held) => held,
        Err(why) => return returned(copy, why.to_string()),
    };
    let (runtime, own, id) = (
        tokio::runtime::Handle::current(),
        shift.clone(),
        job.clone(),
    );
    let attempt = move || {
        let tell = |step| {
            let (broker, notice) = (
                own.broker.clone(),
                Notice::Step {
                    job: id.clone(),
                    step,
                },
            );
            runtime.spawn(async move {
                broker
                    .mention(wire::NOTICE_SUBJECT.to_owned(), &notice)
                    .await
            });
        };
        let edition = held.edition();
        let outcome = grading::grade(&own.context, &edition.value, &entry, &own.name, &tell)?;
        edition
            .stamp
            .holds()
            .then_some(Some(outcome))
            .ok_or_else(|| Error::new("the cached problem was disturbed"))
    };
    let outcome = grading::undisturbed(attempt).await?;
    Ok(Report::Graded {
        job: job.clone(),
        outcome: shift.persist(|| shift.broker.wrap(outcome.clone())).await?,
    })
}
