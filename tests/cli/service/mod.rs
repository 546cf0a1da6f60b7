//! `judge serve` and `judge worker`, as real processes on loopback.

mod api;
mod chaos;
pub mod client;
mod fixtures;
mod kinds;
mod lifecycle;
pub mod processes;
mod workers;
