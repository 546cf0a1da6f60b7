//! The request to finish what has been begun and take on nothing more.

use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use crate::base::error::{Doing, Error};

/// Counts SIGTERM and SIGINT.
#[derive(Clone)]
pub(super) struct Stop(watch::Receiver<u32>);

impl Stop {
    pub fn on_signals() -> Result<Self, Error> {
        let listen = |kind| signal(kind).doing(|| "listen for signals");
        let (mut terminate, mut interrupt) = (
            listen(SignalKind::terminate())?,
            listen(SignalKind::interrupt())?,
        );
        let (count, stop) = watch::channel(0);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    _ = terminate.recv() => {}
                    _ = interrupt.recv() => {}
                }
                count.send_modify(|count| *count += 1);
            }
        });
        Ok(Self(stop))
    }

    pub fn is_asked(&self) -> bool {
        *self.0.borrow() > 0
    }

    pub async fn asked(&self) {
        self.reached(1).await;
    }

    /// A second signal: do not wait for anything.
    pub async fn insisted(&self) {
        self.reached(2).await;
    }

    /// `false` if the sleep was cut short.
    pub async fn sleep(&self, time: Duration) -> bool {
        tokio::time::timeout(time, self.asked()).await.is_err()
    }

    async fn reached(&self, signals: u32) {
        // The sender lives as long as the runtime.
        let _ = self.0.clone().wait_for(|count| *count >= signals).await;
    }
}
