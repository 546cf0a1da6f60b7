//! Draws boards on a terminal.
