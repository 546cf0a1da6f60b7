//! The async runtime, and the ways in which async code here blocks and locks.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::shutdown::Shutdown;
use crate::base::error::{Doing, Error, Failure};

/// The wait after the database or the broker has failed.
pub(super) const RETRY_DELAY: Duration = Duration::from_millis(500);

/// Runs `work` until it ends or a second signal arrives.
pub(super) fn run(work: impl AsyncFnOnce(Shutdown) -> Result<(), Failure>) -> Result<(), Failure> {
    // Threads are kept, because a sandbox's processes may die with the thread that started them.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .thread_keep_alive(Duration::from_secs(u32::MAX.into()))
        .build()
        .doing(|| "start the runtime")?;
    let result = runtime.block_on(async {
        let shutdown = Shutdown::on_signals()?;
        tokio::select! {
            result = work(shutdown.clone()) => result,
            () = shutdown.forced() => {
                Err(Error::new("stopped at once; the jobs that were running will be graded \
                    again").into())
            }
        }
    });
    runtime.shutdown_background();
    result
}

/// Runs `work` on a thread where it may block. A panic fails only that job or request.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let thread = tokio::task::spawn_blocking(work);
    thread.await.doing(|| "finish the work")?
}

/// Ignores poisoning, so that a panic in one job does not fail all later ones.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
