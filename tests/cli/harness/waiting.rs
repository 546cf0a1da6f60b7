//! Waiting for another process by polling, so that no test depends on a fixed sleep.

use std::time::{Duration, Instant};

/// Far more than anything takes, even on a busy machine.
pub const TIMEOUT: Duration = Duration::from_secs(240);
const FIRST_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(40);

/// Calls `poll` until it gives a value.
#[track_caller]
pub fn eventually<T>(what: &str, poll: impl FnMut() -> Option<T>) -> T {
    within(TIMEOUT, what, poll)
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}

/// Calls `poll` until it gives a value, which must be before `timeout`.
#[track_caller]
pub fn within<T>(timeout: Duration, what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < timeout, "gave up waiting for {what}");
        std::thread::sleep(pause);
        pause = LONGEST_PAUSE.min(2 * pause);
    }
}
