//! The interface that every type implements, and the parts that types are built from.

pub(crate) mod candidates;
pub(crate) mod digits;
pub(crate) mod draw;
pub(crate) mod factor;
pub(crate) mod interface;
pub(crate) mod latex;
pub(crate) mod limit;
pub(crate) mod options;
pub(crate) mod range;
pub(crate) mod set;
pub(crate) mod shape;
