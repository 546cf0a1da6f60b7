//! `judge serve` and `judge worker`, as real processes on loopback.

mod api;
mod chaos;
mod client;
mod fixtures;
mod kinds;
mod lifecycle;
mod processes;
mod workers;
