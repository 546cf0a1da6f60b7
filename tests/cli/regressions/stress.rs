//! Stress testing agrees with grading.
