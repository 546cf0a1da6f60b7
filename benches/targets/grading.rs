//! Benchmarks of grading.

pub fn run() {}
