//! The text in which the parts of a problem are hashed into stored keys.

use super::{Files, Limits, Question};
use crate::cache::key_text::{KeyText, record};

impl KeyText for Limits {
    fn key_text(&self) -> String {
        let Self {
            time,
            memory,
            output,
        } = self;
        record(
            "Limits",
            &[("time", time), ("memory", memory), ("output", output)],
        )
    }
}

impl KeyText for Files {
    fn key_text(&self) -> String {
        let Self {
            input,
            output,
            stdio,
        } = self;
        record(
            "Files",
            &[("input", input), ("output", output), ("stdio", stdio)],
        )
    }
}

impl KeyText for Question {
    fn key_text(&self) -> String {
        let name = match self {
            Self::Reachable => "Reachable",
            Self::MinMoves => "MinMoves",
        };
        name.to_owned()
    }
}
