//! One submission's progress as server-sent events.

use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::stream;

use super::{Refusal, Shared, submissions};
use crate::service::desk::Listener;
use crate::service::store::Status;

/// A worker that dies tells no one: its job merely stops counting as running.
const LOOK_AGAIN: Duration = Duration::from_secs(5);

pub(super) async fn follow(
    State(api): Shared,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let Path(id) = id?;
    submissions::find(&api.desk, &id).await?;
    let follower = Follower {
        listener: api.desk.listen(&id),
        shown: None,
        changes: None,
        step: None,
    };
    let events = stream::unfold(follower, async |mut follower| {
        follower.next().await.map(|event| (event, follower))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()))
}

/// What one client has been told so far.
struct Follower {
    listener: Listener,
    /// With the round.
    shown: Option<(u32, Status)>,
    changes: Option<u64>,
    /// The round and the test's number.
    step: Option<(u32, usize)>,
}

impl Follower {
    /// `None` ends the stream: after `done`, or when the server stops.
    async fn next(&mut self) -> Option<Result<Event, axum::Error>> {
        let Listener {
            news,
            desk,
            submission,
        } = &mut self.listener;
        while !matches!(self.shown, Some((_, Status::Done))) {
            let latest = news.borrow_and_update().clone();
            if let Some((round, step)) = latest
                .step
                .filter(|(round, _)| self.shown == Some((*round, Status::Running)))
                && self.step.replace((round, step.number)) != Some((round, step.number))
            {
                return Some(Event::default().event("progress").json_data(step));
            }
            if self.changes.replace(latest.changes) != Some(latest.changes) {
                let record = submissions::find(desk, submission).await.ok()?;
                if self.shown.replace((record.round, record.status)) != self.shown {
                    let name = if record.status == Status::Done {
                        "done"
                    } else {
                        "status"
                    };
                    return Some(Event::default().event(name).json_data(record));
                }
            }
            tokio::select! {
                _ = news.changed() => {}
                still_serving = desk.stop.sleep(LOOK_AGAIN) => {
                    still_serving.then_some(())?;
                    self.changes = None;
                }
            }
        }
        None
    }
}
