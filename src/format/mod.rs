//! The input language: one description gives the validator, the generator and the statement's constraints.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::rng::Rng;
use crate::solver::{Board, Solver};
use crate::yaml::Node;

#[derive(Clone)]
pub(crate) struct Format;

/// The values of one whole input.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Input;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    /// Byte for byte what [`Format::write`] gives.
    Strict,
    /// As a person types it.
    Lenient,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Scale {
    /// Tiny, log-uniform and near-maximum sizes in turn, by the number of the repetition.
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

/// Which bounds a set of inputs has reached.
pub(crate) struct Coverage;

impl Coverage {
    pub fn add(&mut self, _input: &Input) {}

    /// Such as "`n` never reaches its maximum 100 (the largest is 97)".
    pub fn unreached(&self) -> Vec<String> {
        Vec::new()
    }
}

fn unbuilt<T>() -> Result<T, Diagnostic> {
    Err(Diagnostic::new("this build has no input language"))
}

impl Format {
    /// Reads the `input` node, passing over its `validator` key.
    pub fn parse(_input: &Node, _solver: Arc<Solver>) -> Result<Self, Diagnostic> {
        unbuilt()
    }

    /// Applies a `where` node, passing over its `answer` key.
    pub fn narrow(&self, _narrowing: &Node) -> Result<Self, Diagnostic> {
        unbuilt()
    }

    /// `file` is what messages call `text`.
    pub fn read(&self, _text: &[u8], _file: &str, _reading: Reading) -> Result<Input, Diagnostic> {
        unbuilt()
    }

    pub fn write(&self, _input: &Input) -> Vec<u8> {
        Vec::new()
    }

    pub fn sample(&self, _rng: &mut Rng, _scale: Scale) -> Result<Input, Diagnostic> {
        unbuilt()
    }

    /// Each with a label that is unique and fit for a file name.
    pub fn edges(&self, _rng: &mut Rng) -> Result<Vec<(String, Input)>, Diagnostic> {
        unbuilt()
    }

    pub fn exhaustive(&self) -> Result<Vec<Input>, Diagnostic> {
        unbuilt()
    }

    /// Whether `name` is a board, and with `needs_distance` one of a size that the solver can answer.
    pub fn check_board_variable(&self, _name: &str, _needs_distance: bool) -> Result<(), String> {
        Ok(())
    }

    /// Each value of the board `name` with its goal, in input order.
    pub fn boards(&self, _input: &Input, _name: &str) -> Vec<(Board, Board)> {
        Vec::new()
    }

    /// Every board, in input order.
    pub fn drawings(&self, _input: &Input) -> Vec<Drawing> {
        Vec::new()
    }

    /// A line of Markdown with `$maths$` for each constraint.
    pub fn constraints(&self) -> Vec<String> {
        Vec::new()
    }

    /// As [`Self::constraints`], for what `where` has added.
    pub fn narrowing(&self) -> Vec<String> {
        Vec::new()
    }

    pub fn coverage(&self) -> Coverage {
        Coverage
    }
}

/// The JSON Schema of `input`: an object with `properties`.
pub(crate) fn input_schema() -> serde_json::Value {
    serde_json::json!({"type": "object", "properties": {}})
}

pub(crate) fn where_schema() -> serde_json::Value {
    serde_json::json!({"type": "object"})
}
