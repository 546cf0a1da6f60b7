//! The streams, consumers and object store that a server keeps on the broker.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::object_store;
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};

use super::broker::{Broker, REQUEST_TIMEOUT};
use super::wire;
use crate::base::error::{Doing, Error};
use crate::service::job::MAX_ATTEMPTS;

/// An object that is needed after this time is uploaded again.
const OBJECT_LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const SET_UP_ACTION: &str = "set up JetStream (is nats-server running with --jetstream?)";

/// Creates what is missing. Existing streams keep their settings, so an operator may add replicas.
pub(super) async fn set_up(
    broker: &Broker,
    languages: &[String],
    deadline: Duration,
) -> Result<(), Error> {
    set_up_reports(broker).await?;
    set_up_jobs(broker, languages, deadline).await?;
    set_up_object_store(broker).await
}

async fn set_up_reports(broker: &Broker) -> Result<(), Error> {
    let subjects = vec![
        wire::REPORT_SUBJECT.to_owned(),
        format!("{}*", wire::MAX_DELIVERIES_PREFIX),
    ];
    let reports = work_queue(broker, wire::REPORT_STREAM, subjects).await?;
    let config = pull::Config {
        ack_wait: REQUEST_TIMEOUT,
        ..Default::default()
    };
    add_consumer(&reports, wire::REPORT_CONSUMER, config).await
}

async fn set_up_jobs(
    broker: &Broker,
    languages: &[String],
    deadline: Duration,
) -> Result<(), Error> {
    let subjects = vec![format!("{}*", wire::JOB_PREFIX)];
    let jobs = work_queue(broker, wire::JOB_STREAM, subjects).await?;
    for language in languages {
        let queue = wire::queue_name(language);
        let config = pull::Config {
            filter_subject: format!("{}{queue}", wire::JOB_PREFIX),
            ack_wait: deadline,
            max_deliver: MAX_ATTEMPTS.into(),
            max_ack_pending: -1,
            ..Default::default()
        };
        add_consumer(&jobs, &queue, config).await?;
    }
    Ok(())
}

async fn set_up_object_store(broker: &Broker) -> Result<(), Error> {
    if broker.object_store().await.is_ok() {
        return Ok(());
    }
    let config = object_store::Config {
        bucket: wire::OBJECT_STORE.into(),
        max_age: OBJECT_LIFETIME,
        ..Default::default()
    };
    let created = broker.jetstream.create_object_store(config).await;
    created.doing(|| SET_UP_ACTION)?;
    Ok(())
}

async fn work_queue(broker: &Broker, name: &str, subjects: Vec<String>) -> Result<Stream, Error> {
    let config = stream::Config {
        name: name.to_owned(),
        subjects,
        retention: RetentionPolicy::WorkQueue,
        ..Default::default()
    };
    let stream = broker.jetstream.get_or_create_stream(config).await;
    stream.doing(|| SET_UP_ACTION)
}

async fn add_consumer(stream: &Stream, name: &str, config: pull::Config) -> Result<(), Error> {
    let config = pull::Config {
        durable_name: Some(name.to_owned()),
        ack_policy: AckPolicy::Explicit,
        ..config
    };
    let consumer = stream.create_consumer(config.clone()).await;
    let consumer = consumer.doing(|| SET_UP_ACTION)?;
    let stream_info = stream.get_info().await.doing(|| SET_UP_ACTION)?;
    // After a power cut, a consumer can be ahead of its stream, and would then skip new messages.
    if consumer.cached_info().delivered.stream_sequence > stream_info.state.last_sequence {
        stream.delete_consumer(name).await.doing(|| SET_UP_ACTION)?;
        let recreated = stream.create_consumer(config).await;
        recreated.doing(|| SET_UP_ACTION)?;
    }
    Ok(())
}

/// Whether the consumer has nothing to deliver and waits for no acknowledgement.
/// Returns `false` if the broker does not answer.
pub(super) async fn is_drained(broker: &Broker, stream: &str, consumer: &str) -> bool {
    let Ok(stream) = broker.jetstream.get_stream_no_info(stream).await else {
        return false;
    };
    let Ok(info) = stream.consumer_info(consumer).await else {
        return false;
    };
    info.num_pending == 0 && info.num_ack_pending == 0
}
