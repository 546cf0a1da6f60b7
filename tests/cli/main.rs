//! Runs the `judge` binary as its users do. One test binary links faster than many.

#[macro_use]
mod harness;

mod contest;
mod language;
mod packages;
mod puzzle;
mod sandbox;
mod service;
mod stress;
