//! Makes inputs: random ones, edge cases, and all of a small domain.

mod chain;
pub(crate) mod coverage;
pub(crate) mod edges;
pub(crate) mod exhaustive;
mod free_words;
pub(crate) mod guide;
mod mend_elements;
pub(crate) mod plan;
mod prepared;
pub(crate) mod sample;
mod sample_arrays;
pub(crate) mod sample_rows;
mod size;
mod size_caps;
mod steer_rows;
