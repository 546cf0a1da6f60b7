//! Reads the result of a Lemon special judge: its score file and its message file.

use super::ruling::{Ended, Outcome, Ruling, first_message, parse_score, split_first_word};

pub(super) const FILES: [&str; 2] = ["score", "message"];

pub(super) fn interpret(ended: &Ended<'_>) -> Result<Ruling, String> {
    let [score, message] = ended.files();
    let outcome = match (ended.code, score) {
        (0, Some(score)) => {
            // Lemon reads only the first word.
            let (points, _) = split_first_word(score.trim_ascii());
            parse_score("its score file", points).map(Outcome::Points)
        }
        (0, None) => {
            Err("wrote no score file, which is its fifth argument in the Lemon protocol".to_owned())
        }
        (code, _) => Err(format!("exited with code {code}")),
    };
    let message = first_message(&[message, Some(ended.stderr), Some(ended.stdout)]);
    Ruling::new(outcome, message)
}
