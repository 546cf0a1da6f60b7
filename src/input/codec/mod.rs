//! Reads, writes and checks the text of one input.

pub(crate) mod check;
pub(crate) mod cursor;
pub(crate) mod read;
pub(crate) mod value;
pub(crate) mod write;
