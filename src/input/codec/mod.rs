//! Reads, writes and checks the text of one input.

pub(crate) mod check;
pub(crate) mod elements;
pub(crate) mod read;
pub(crate) mod tally;
pub(crate) mod write;
