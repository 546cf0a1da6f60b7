//! The streams, consumers and object store that a server keeps on the broker.

use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, pull};
use async_nats::jetstream::object_store;
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};

use super::broker::{Broker, PATIENCE};
use super::wire;
use crate::base::error::{Doing, Error};
use crate::service::job::MOST_ATTEMPTS;

/// An object that is wanted after this time is simply sent again.
const OBJECT_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
const SETTING_UP: &str = "set up JetStream (is nats-server running with --jetstream?)";

/// Makes what is missing. Streams that exist keep their settings, so an operator may give them replicas.
pub(super) async fn set_up(
    broker: &Broker,
    languages: &[String],
    deadline: Duration,
) -> Result<(), Error> {
    let subjects = vec![
        wire::REPORT_SUBJECT.to_owned(),
        format!("{}*", wire::EXHAUSTED_SUBJECT),
    ];
    let reports = work_queue(broker, wire::REPORTS, subjects).await?;
    add_consumer(
        &reports,
        wire::COLLECTOR,
        pull::Config {
            ack_wait: PATIENCE,
            ..Default::default()
        },
    )
    .await?;
    let jobs = work_queue(broker, wire::JOBS, vec![format!("{}*", wire::JOB_SUBJECT)]).await?;
    for route in languages.iter().map(|language| wire::route(language)) {
        let config = pull::Config {
            filter_subject: format!("{}{route}", wire::JOB_SUBJECT),
            ack_wait: deadline,
            max_deliver: MOST_ATTEMPTS.into(),
            max_ack_pending: -1,
            ..Default::default()
        };
        add_consumer(&jobs, &route, config).await?;
    }
    if broker.objects().await.is_err() {
        let bucket = object_store::Config {
            bucket: wire::OBJECTS.into(),
            max_age: OBJECT_LIFE,
            ..Default::default()
        };
        broker
            .jetstream
            .create_object_store(bucket)
            .await
            .doing(|| SETTING_UP)?;
    }
    Ok(())
}

async fn work_queue(broker: &Broker, name: &str, subjects: Vec<String>) -> Result<Stream, Error> {
    let (name, retention) = (name.to_owned(), RetentionPolicy::WorkQueue);
    let config = stream::Config {
        name,
        subjects,
        retention,
        ..Default::default()
    };
    broker
        .jetstream
        .get_or_create_stream(config)
        .await
        .doing(|| SETTING_UP)
}

async fn add_consumer(stream: &Stream, name: &str, config: pull::Config) -> Result<(), Error> {
    let config = pull::Config {
        durable_name: Some(name.to_owned()),
        ack_policy: AckPolicy::Explicit,
        ..config
    };
    let consumer = stream
        .create_consumer(config.clone())
        .await
        .doing(|| SETTING_UP)?;
    // After a power cut a stream can end before the place that its consumer had reached, which would skip new messages.
    let end = stream
        .get_info()
        .await
        .doing(|| SETTING_UP)?
        .state
        .last_sequence;
    if consumer.cached_info().delivered.stream_sequence > end {
        stream.delete_consumer(name).await.doing(|| SETTING_UP)?;
        stream.create_consumer(config).await.doing(|| SETTING_UP)?;
    }
    Ok(())
}

/// Whether the consumer has nothing to deliver and awaits no acknowledgement. `false` if it cannot be asked.
pub(super) async fn is_drained(broker: &Broker, stream: &str, consumer: &str) -> bool {
    let Ok(stream) = broker.jetstream.get_stream_no_info(stream).await else {
        return false;
    };
    stream
        .consumer_info(consumer)
        .await
        .is_ok_and(|info| info.num_pending == 0 && info.num_ack_pending == 0)
}
