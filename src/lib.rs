//! An online-judge grader and test generator.
//!
//! The library offers the sliding-puzzle [`solver`] and [`main`], the entry point of the `judge` binary.

mod atomic;
mod checker;
mod cli;
mod diagnostic;
mod error;
mod format;
mod parallel;
mod printable;
mod program;
mod progress;
mod rng;
mod sandbox;
pub mod solver;
mod text;
mod units;
mod yaml;

pub use cli::main;
