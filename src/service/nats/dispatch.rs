//! Runs the server's side of remote grading, and restarts each of its tasks when it fails.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use super::address::Address;
use super::broker::Broker;
use super::collect;
use super::dispatcher::Dispatcher;
use super::throttle::WarningThrottle;
use crate::base::error::{Error, Failure};
use crate::service::runtime::{RETRY_DELAY, lock};
use crate::service::state::ServerState;

pub(crate) struct Remote {
    pub address: Address,
    /// If a worker does not respond for this long, its job is given out again.
    pub deadline: Duration,
}

pub(in crate::service) async fn dispatch(
    server: Arc<ServerState>,
    remote: Remote,
) -> Result<(), Failure> {
    lock(&server.metrics).broker_up = Some(false);
    let progress = &server.context.progress;
    let Some(broker) = Broker::connect(&remote.address, progress, &server.shutdown).await? else {
        return Ok(());
    };
    let dispatcher = &Dispatcher::new(server, broker, remote.deadline)?;
    let warnings = &WarningThrottle::default();
    let notices = restart_on_error(dispatcher, warnings, || collect::notices(dispatcher));
    let jobs = restart_on_error(dispatcher, warnings, || dispatcher.run());
    // Reports are collected even while no job can be sent, because that frees a full broker.
    let reports = async {
        dispatcher.wait_until_set_up().await;
        restart_on_error(dispatcher, warnings, || collect::reports(dispatcher)).await
    };
    tokio::select! {
        never = notices => match never {},
        never = jobs => match never {},
        never = reports => match never {},
        // Every step can be interrupted and repeated, so a shutdown need not wait for any.
        () = track_connection_until_shutdown(dispatcher) => Ok(()),
    }
}

async fn restart_on_error<F: Future<Output = Result<Infallible, Error>>>(
    dispatcher: &Dispatcher,
    warnings: &WarningThrottle,
    task: impl Fn() -> F,
) -> Infallible {
    loop {
        let Err(error) = dispatcher.broker.while_connected(task()).await;
        warnings.warn(&*dispatcher.server.context.progress, &error);
        tokio::time::sleep(RETRY_DELAY).await;
    }
}

async fn track_connection_until_shutdown(dispatcher: &Dispatcher) {
    let server = &dispatcher.server;
    while server.shutdown.sleep(RETRY_DELAY).await {
        lock(&server.metrics).broker_up = Some(dispatcher.broker.is_connected());
    }
}
