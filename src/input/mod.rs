//! The input language: one description gives the validator, the generator and the statement's constraints.
//!
//! [`model`] is the description and [`value`] one input. Each type in [`types`] reads, writes, checks and samples
//! itself. Integers are chosen first, from intervals that [`propagate`] keeps consistent; the rest follows from them.

mod bounds;
mod codec;
mod emit;
mod generate;
mod shrink;
mod spec;
#[cfg(test)]
mod tests;
pub(crate) mod types;

pub(crate) use codec::value::Input;
pub(crate) use emit::schema::{input_schema, where_schema};
pub(crate) use emit::validator;
pub(crate) use spec::model::Format;

use crate::solver::{Board, Solver};
use codec::value::{Env, Value};
use types::Kind;

/// The most numbers and characters in a generated input, and the largest size in any.
pub(crate) const LARGEST_INPUT: usize = 50_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// One blank between words, a line feed after every line, and nothing else.
    Strict,
    /// As a person types it.
    Lenient,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Scale {
    /// Near-maximum, tiny and log-uniform sizes in turn, by the number of the repetition.
    Mixed(u64),
    /// Sizes of about this much at most.
    Upto(u64),
}

/// A board in an input, for display.
pub(crate) struct Drawing {
    pub variable: String,
    pub board: Board,
    pub goal: Board,
    /// How each tile is written, by its number. The blank's is first.
    pub labels: Vec<String>,
}

impl Format {
    /// Whether `name` is a board, and with `needs_distance` one of a size that the solver can answer.
    pub fn check_board_variable(&self, name: &str, needs_distance: bool) -> Result<(), String> {
        let boards = self
            .vars
            .iter()
            .enumerate()
            .filter_map(|(id, var)| match &var.kind {
                Kind::Board(puzzle) => Some((id, var.name.as_str(), puzzle)),
                _ => None,
            });
        let Some((id, _, puzzle)) = boards.clone().find(|(_, known, _)| *known == name) else {
            let known: Vec<_> = boards.map(|(_, known, _)| format!("`{known}`")).collect();
            let known = if known.is_empty() {
                "it has none".to_owned()
            } else {
                format!("it has {}", known.join(", "))
            };
            return Err(format!("`{name}` is not a board of the input; {known}"));
        };
        let smallest = puzzle.smallest(
            &self
                .intervals_round(id)
                .map_err(|refusal| refusal.message)?,
        );
        match smallest.filter(|&size| needs_distance && !Solver::supports(size)) {
            Some(size) => Err(crate::solver::SolveError::Unsupported(size).to_string()),
            None => Ok(()),
        }
    }

    /// Each value of the board `name` with its goal, in input order.
    pub fn boards(&self, input: &Input, name: &str) -> Vec<(Board, Board)> {
        let mut boards = Vec::new();
        self.visit(input, &mut |id, value, env| {
            if let (Kind::Board(puzzle), true) = (&self.vars[id].kind, self.vars[id].name == name) {
                boards.push((
                    value.board().clone(),
                    puzzle.goal_of(value.board().size(), env),
                ));
            }
        });
        boards
    }

    /// Every board, in input order.
    pub fn drawings(&self, input: &Input) -> Vec<Drawing> {
        let mut drawings = Vec::new();
        self.visit(input, &mut |id, value: &Value, env: &Env| {
            if let Kind::Board(puzzle) = &self.vars[id].kind {
                let board = value.board().clone();
                drawings.push(Drawing {
                    variable: self.vars[id].name.clone(),
                    goal: puzzle.goal_of(board.size(), env),
                    labels: (0..board.tiles().len() as u32)
                        .map(|tile| puzzle.tiles.label(tile))
                        .collect(),
                    board,
                });
            }
        });
        drawings
    }
}
