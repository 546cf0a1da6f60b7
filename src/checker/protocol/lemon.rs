//! Reads the result of a Lemon special judge: its score file and its message file.

use super::result::{
    CheckerOutput, CheckerResult, CheckerVerdict, first_message, parse_score, split_first_word,
};

pub(super) const FILES: [&str; 2] = ["score", "message"];

pub(super) fn interpret(output: &CheckerOutput<'_>) -> Result<CheckerResult, String> {
    let [score, message] = output.files();
    let verdict = match (output.code, score) {
        (0, Some(score)) => {
            // Lemon reads only the first word.
            let (points, _) = split_first_word(score.trim_ascii());
            parse_score("its score file", points).map(CheckerVerdict::Points)
        }
        (0, None) => {
            Err("wrote no score file; the Lemon protocol gives its name as argument 5".to_owned())
        }
        (code, _) => Err(format!("exited with code {code}")),
    };
    let message = first_message(&[message, Some(output.stderr), Some(output.stdout)]);
    CheckerResult::new(verdict, message)
}
