//! Makes inputs: random ones, edge cases, and all of a small domain.

pub(crate) mod coverage;
pub(crate) mod edges;
pub(crate) mod exhaustive;
pub(crate) mod guide;
pub(crate) mod plan;
pub(crate) mod sample;
pub(crate) mod sample_rows;
mod size;
