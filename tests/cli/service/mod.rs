//! `judge serve` and `judge worker`, as real processes on loopback.

mod api;
mod chaos;
pub mod client;
mod connections;
mod fixtures;
mod kinds;
mod lifecycle;
pub mod processes;
mod recovery;
mod workers;
