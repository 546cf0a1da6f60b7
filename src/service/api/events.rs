//! One submission's progress as server-sent events.

use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{ConnectInfo, Path, State};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::stream;

use super::error::ApiError;
use super::{SharedState, submissions};
use crate::service::connections::{Busy, Connection};
use crate::service::job::TestProgress;
use crate::service::state::Subscription;
use crate::service::store::{Status, SubmissionRecord};

/// The status is also polled, because no update is sent when the lease of a dead worker ends.
const POLL_INTERVAL: Duration = Duration::from_secs(5);

type EventResult = Result<Event, axum::Error>;

pub(super) async fn follow(
    State(api): SharedState,
    ConnectInfo(connection): ConnectInfo<Connection>,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let Path(id) = id?;
    submissions::find(&api.server, &id).await?;
    let events = EventStream {
        subscription: api.server.subscribe(&id),
        read_revision: None,
        sent_status: None,
        sent_test: None,
        _busy: connection.busy(),
    };
    let events = stream::unfold(events, async |mut events| {
        let event = events.next().await?;
        Some((event, events))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

/// Remembers what one client was sent, so that no event is repeated.
struct EventStream {
    subscription: Subscription,
    /// The revision at which the status was last read from the store.
    read_revision: Option<u64>,
    /// The round and its status.
    sent_status: Option<(u32, Status)>,
    /// The round and the test's number.
    sent_test: Option<(u32, usize)>,
    _busy: Busy,
}

impl EventStream {
    /// Returns `None` after the event `done`, or when the server stops.
    async fn next(&mut self) -> Option<EventResult> {
        while !matches!(self.sent_status, Some((_, Status::Done))) {
            let update = self.subscription.updates.borrow_and_update().clone();
            if let Some((round, progress)) = update.progress
                && let Some(event) = self.progress_event(round, progress)
            {
                return Some(event);
            }
            if self.read_revision != Some(update.revision) {
                self.read_revision = Some(update.revision);
                let id = &self.subscription.submission;
                let record = submissions::find(&self.subscription.server, id).await;
                if let Some(event) = self.status_event(record.ok()?) {
                    return Some(event);
                }
            }
            tokio::select! {
                _ = self.subscription.updates.changed() => {}
                is_serving = self.subscription.server.shutdown.sleep(POLL_INTERVAL) => {
                    if !is_serving {
                        return None;
                    }
                    self.read_revision = None;
                }
            }
        }
        None
    }

    /// Progress is sent only after the client has been told that its round is running.
    fn progress_event(&mut self, round: u32, progress: TestProgress) -> Option<EventResult> {
        let test = Some((round, progress.number));
        if self.sent_status != Some((round, Status::Running)) || self.sent_test == test {
            return None;
        }
        self.sent_test = test;
        Some(Event::default().event("progress").json_data(progress))
    }

    fn status_event(&mut self, record: SubmissionRecord) -> Option<EventResult> {
        let status = Some((record.round, record.status));
        if self.sent_status == status {
            return None;
        }
        self.sent_status = status;
        let name = match record.status {
            Status::Queued | Status::Running => "status",
            Status::Done => "done",
        };
        Some(Event::default().event(name).json_data(record))
    }
}
