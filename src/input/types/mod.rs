//! The types of variables, other than integers and rows.
//!
//! Each has a table of options and implements `Domain`. `spec::kind` registers it.

mod array;
mod array_fit;
mod board;
mod board_check;
mod board_options;
mod board_sample;
mod board_tiles;
pub(crate) mod brackets;
mod components;
mod convex;
mod convex_sample;
mod edge_list;
mod graph;
mod graph_bipartite;
mod graph_check;
mod graph_sample;
mod graph_walks;
mod grid;
mod grid_cells;
mod letters;
mod permutation;
mod real;
mod string;
mod tree;
mod tree_root;
mod tree_sample;
mod word;

pub(crate) use array::Array;
pub(crate) use array_fit::Totals;
pub(crate) use board::{Goal, Puzzle};
pub(crate) use board_tiles::Tiles;

pub(crate) use convex::Convex;
pub(crate) use graph::Graph;
pub(crate) use grid::{Grid, GridContent};
pub(crate) use grid_cells::FixedCells;
pub(crate) use letters::Letters;
pub(crate) use permutation::Permutation;
pub(crate) use real::Real;
pub(crate) use string::Text;
pub(crate) use tree::Tree;

pub(crate) use word::Choice;
