//! Shares the items of an iterator among threads.

use std::sync::{Mutex, PoisonError};

/// Runs `work` on `threads` threads, this one included. Each draws from `items` until none is left.
pub(super) fn share<T>(
    items: impl Iterator<Item = T> + Send,
    threads: usize,
    work: impl Fn(&mut dyn Iterator<Item = T>) + Sync,
) {
    let items = Mutex::new(items);
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot start, the others do its share.
            drop(std::thread::Builder::new().spawn_scoped(scope, || consume(&items, &work)));
        }
        consume(&items, &work);
    });
}

fn consume<T>(items: &Mutex<impl Iterator<Item = T>>, work: &impl Fn(&mut dyn Iterator<Item = T>)) {
    let mut shared =
        std::iter::from_fn(|| items.lock().unwrap_or_else(PoisonError::into_inner).next());
    work(&mut shared);
}
