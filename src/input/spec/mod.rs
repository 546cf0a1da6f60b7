//! The description of an input, and how it is read from `problem.yaml`.
//!
//! [`model`] is the description, made of [`kind`], [`rows`] and [`block`]. The other modules build
//! it and draw conclusions from it.

pub(crate) mod answer_range;
pub(crate) mod block;
mod declare;
pub(crate) mod derive;
pub(crate) mod difference;
pub(crate) mod kind;
mod layout;
pub(crate) mod list;
pub(crate) mod model;
pub(crate) mod narrow;
mod options;
pub(crate) mod parse;
mod require;
pub(crate) mod rows;
mod rules;
mod schedule;
mod separators;
pub(crate) mod summary;
mod summary_rules;
