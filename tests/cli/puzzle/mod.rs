//! Tests of puzzle.
