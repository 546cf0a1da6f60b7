//! An online-judge grader and test generator.
//!
//! The library offers the sliding-puzzle [`solver`] and [`main`], the entry point of the `judge` binary.

mod atomic;
mod checker;
mod cli;
mod config;
mod contest;
mod context;
mod diagnostic;
mod error;
mod format;
mod generator;
mod grader;
mod harden;
mod natural;
mod package;
mod parallel;
mod printable;
mod problem;
mod program;
mod progress;
mod report;
mod rng;
mod sandbox;
mod score;
mod service;
pub mod solver;
mod stress;
mod testdata;
mod text;
mod units;
mod validate;
mod verdict;
mod yaml;

pub use cli::main;
