//! Small types and functions that any other module may use.

pub(crate) mod diagnostic;
pub(crate) mod dialogue;
pub(crate) mod error;
pub(crate) mod locale;
pub(crate) mod natural;
pub(crate) mod parallel;
pub(crate) mod printable;
pub(crate) mod progress;
pub(crate) mod rng;
pub(crate) mod score;
pub(crate) mod shown_paths;
pub(crate) mod text;
pub(crate) mod time;
pub(crate) mod units;
pub(crate) mod verdict;
