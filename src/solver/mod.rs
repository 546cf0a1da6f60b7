//! Optimal solutions to sliding puzzles.
