//! The types of variables, other than integers and rows.
//!
//! Each has a table of options and implements `Domain`. `spec::kind` registers it.

mod array;
mod board;
mod board_check;
mod board_options;
mod board_sample;
mod board_tiles;
mod components;
mod edge_list;
mod graph;
mod graph_check;
mod graph_sample;
mod graph_walks;
mod grid;
mod letters;
mod permutation;
mod real;
mod string;
mod tree;
mod tree_sample;

pub(crate) use array::Array;
pub(crate) use board::{Goal, Puzzle};
pub(crate) use board_tiles::Tiles;
pub(crate) use graph::Graph;
pub(crate) use grid::{Grid, GridContent};
pub(crate) use letters::Letters;
pub(crate) use permutation::Permutation;
pub(crate) use real::Real;
pub(crate) use string::Text;
pub(crate) use tree::Tree;
