//! Benchmarks of contest.

pub fn run() {}
