//! Runs the `judge` binary as its users do. One test binary links faster than many.

#[macro_use]
mod harness;
mod hints;

mod bundled;
mod changing;
mod checkers;
mod commands;
mod contest;
mod debugging;
mod faults;
mod generating;
mod grading;
mod interaction;
mod language;
mod layers;
mod limits;
mod logging;
mod mistakes;
mod output;
mod packages;
mod proving;
mod puzzle;
mod regressions;
mod released;
mod repairing;
mod round;
mod sandbox;
mod scoring;
mod service;
mod statement;
mod stress;
mod tasks;
mod temporary;
mod tricky;
mod tutorial;
mod validating;
