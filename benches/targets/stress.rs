//! Benchmarks of stress.

pub fn run() {}
