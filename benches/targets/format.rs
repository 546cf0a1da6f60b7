//! Benchmarks of format.

pub fn run() {}
