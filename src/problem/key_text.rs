//! The text in which the parts of a problem are hashed into stored keys.

use super::{CheckerProgram, Files, Limits, Question, Scores};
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

impl CheckerProgram {
    /// The text of all that decides its verdicts, except the program itself.
    pub fn settings_key_text(&self) -> String {
        let Self {
            protocol,
            args,
            scores,
            accepts_partial,
            as_in,
            program: _,
            // These only stop it, and that failure is never stored.
            time: _,
            memory: _,
        } = self;
        let mut text = format!("{protocol} {}", args.key_text());
        // `None` only makes a faulty checker fail, so results that were stored without it stand.
        if !matches!(scores, Scores::Unstated | Scores::None) {
            text += &format!(" scores: {}", scores.name());
        }
        if *accepts_partial {
            text += " partial: accepted";
        }
        if let Some(judge) = as_in {
            text += &format!(" as_in: {}", judge.name());
        }
        text
    }
}
