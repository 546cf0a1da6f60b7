//! Benchmarks of solver.

pub fn run() {}
