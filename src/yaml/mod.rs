//! YAML as a tree that keeps each value's text as it was typed, and knows each node's location.
//!
//! serde_yaml is archived upstream, so nothing outside this module names it.

mod mistakes;
mod node;
mod outline;
mod parse;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use node::{Fields, Node, Shape};
pub(crate) use write::{quote, write};
