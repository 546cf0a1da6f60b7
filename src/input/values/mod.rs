//! The values of an input, and the words and lines that they are read from and written to.

pub(crate) mod cursor;
pub(crate) mod fault;
pub(crate) mod seen;
pub(crate) mod value;
pub(crate) mod writer;
