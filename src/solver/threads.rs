//! Shares the items of an iterator among threads.

use std::sync::{Mutex, PoisonError};

/// Runs `work` on `threads` threads, this one included. Each draws from `items` until none is left.
pub(super) fn share<T>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = T>) + Sync,
) {
    let items = Mutex::new(items);
    let run = || {
        work(&mut std::iter::from_fn(|| {
            items.lock().unwrap_or_else(PoisonError::into_inner).next()
        }))
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // The others do the share of a thread that cannot start.
            drop(std::thread::Builder::new().spawn_scoped(scope, run));
        }
        run();
    });
}
