//! Benchmarks of service.

pub fn run() {}
