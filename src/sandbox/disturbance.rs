//! Events outside a run that can change how it ends.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A process that works every few milliseconds was not running if this much time has passed.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// Every wall time limit has more slack than this.
const HARMLESS_PAUSES: Duration = Duration::from_millis(500);

/// A reason not to trust a run until it has been repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Disturbance {
    Killed,
    Paused,
    Stopped,
    Stalled,
    LowDisk,
}

impl fmt::Display for Disturbance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Killed => "it was ended by a signal that the judge did not send",
            Self::Paused => "the machine or the judge was paused",
            Self::Stopped => "it was stopped by a signal",
            Self::Stalled => "it reached the wall-clock limit, but was not sleeping",
            Self::LowDisk => "its disk was nearly full",
        })
    }
}

/// The result of a run.
pub(crate) trait MaybeDisturbed {
    fn disturbance(&self) -> Option<Disturbance>;
}

/// Measures the time in which this process was not running, from the gaps between its ticks.
pub(super) struct PauseMeter {
    last_tick: Instant,
    total: Duration,
}

impl PauseMeter {
    pub fn since(start: Instant) -> Self {
        Self {
            last_tick: start,
            total: Duration::ZERO,
        }
    }

    /// Returns the time since the last tick, or zero if that time was a pause.
    pub fn tick(&mut self) -> Duration {
        let now = Instant::now();
        let gap = now - self.last_tick;
        self.last_tick = now;
        if gap < SHORTEST_PAUSE {
            return gap;
        }
        self.total += gap;
        Duration::ZERO
    }

    pub fn total(&self) -> Duration {
        self.total
    }

    pub fn was_paused(&self) -> bool {
        self.total > HARMLESS_PAUSES
    }
}
