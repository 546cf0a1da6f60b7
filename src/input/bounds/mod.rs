//! The intervals in which integer variables can lie.

pub(crate) mod interval;
pub(crate) mod propagate;
