//! An online-judge grader and test generator.
//!
//! The library offers the sliding-puzzle [`solver`] and [`main`], the entry point of the `judge`
//! binary.

mod base;
mod cache;
mod checker;
mod cli;
mod config;
mod contest;
mod context;
mod fs;
mod generator;
mod grader;
mod harden;
mod infer;
mod input;
mod package;
mod problem;
mod program;
mod report;
mod reuse;
mod sandbox;
mod service;
mod similarity;
pub mod solver;
mod stress;
mod testdata;
mod validate;
mod yaml;

pub use cli::main;
