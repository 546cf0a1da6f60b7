//! Keeps a lasting failure from filling the log.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::base::error::Error;
use crate::base::progress::{Event, Progress};
use crate::service::runtime::lock;

/// The same warning is not repeated within this time.
const REPEAT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct WarningThrottle {
    /// The last warning, and when it was shown.
    last: Mutex<Option<(String, Instant)>>,
}

impl WarningThrottle {
    pub fn warn(&self, progress: &dyn Progress, error: &Error) {
        let warning = error.to_string();
        let mut last = lock(&self.last);
        if let Some((last_warning, shown_at)) = &*last
            && *last_warning == warning
            && shown_at.elapsed() <= REPEAT_INTERVAL
        {
            return;
        }
        progress.send(Event::Warning(&warning));
        *last = Some((warning, Instant::now()));
    }
}
