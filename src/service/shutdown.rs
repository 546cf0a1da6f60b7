//! Graceful shutdown: the request to finish the running jobs and to start no more.

use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use crate::base::error::{Doing, Error};

/// Holds the number of SIGTERM and SIGINT signals so far.
#[derive(Clone)]
pub(super) struct Shutdown(watch::Receiver<u32>);

impl Shutdown {
    pub fn on_signals() -> Result<Self, Error> {
        let mut terminate = signal(SignalKind::terminate()).doing(|| "listen for signals")?;
        let mut interrupt = signal(SignalKind::interrupt()).doing(|| "listen for signals")?;
        let (sender, receiver) = watch::channel(0);
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    _ = terminate.recv() => {}
                    _ = interrupt.recv() => {}
                }
                sender.send_modify(|count| *count += 1);
            }
        });
        Ok(Self(receiver))
    }

    pub fn is_requested(&self) -> bool {
        *self.0.borrow() > 0
    }

    /// Waits for the first signal.
    pub async fn requested(&self) {
        self.wait_for_signals(1).await;
    }

    /// Waits for the second signal, which means that even running jobs are abandoned.
    pub async fn forced(&self) {
        self.wait_for_signals(2).await;
    }

    /// Returns `false` if a shutdown cut the sleep short.
    pub async fn sleep(&self, time: Duration) -> bool {
        tokio::time::timeout(time, self.requested()).await.is_err()
    }

    async fn wait_for_signals(&self, signals: u32) {
        // This cannot fail, because the sender lives as long as the runtime.
        let _ = self.0.clone().wait_for(|count| *count >= signals).await;
    }
}
