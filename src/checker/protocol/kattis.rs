//! Reads the result of a Kattis output validator: its exit code and its feedback files.

use num_rational::BigRational;
use num_traits::One;

use super::result::{
    CheckerOutput, CheckerResult, CheckerVerdict, first_message, parse_score, quote,
};

const ACCEPTED: i32 = 42;
const REJECTED: i32 = 43;

/// The only feedback file that is not kept for the next pass.
pub(crate) const NEXT_PASS_FILE: &str = "feedback/nextpass.in";

pub(super) const FILES: [&str; 5] = [
    "feedback/judgemessage.txt",
    "feedback/teammessage.txt",
    "feedback/score.txt",
    "feedback/score_multiplier.txt",
    NEXT_PASS_FILE,
];

pub(super) fn interpret(output: &CheckerOutput<'_>) -> Result<CheckerResult, String> {
    let [for_judges, for_team, score, multiplier, next_pass] = output.files();
    let verdict = match output.code {
        ACCEPTED => accepted(score, multiplier),
        REJECTED if next_pass.is_some() => {
            Err("rejected the output but wrote nextpass.in".to_owned())
        }
        // Older versions of the format allow a score with a rejection. The score is ignored.
        REJECTED => Ok(CheckerVerdict::Wrong),
        code => Err(format!(
            "exited with code {code}, but the Kattis protocol expects 42 (accepted) or 43 (wrong)"
        )),
    };
    let message = first_message(&[for_judges, for_team, Some(output.stderr)]);
    let mut result = CheckerResult::new(verdict, message)?;
    result.next_pass = next_pass.map(<[u8]>::to_vec);
    Ok(result)
}

fn accepted(score: Option<&[u8]>, multiplier: Option<&[u8]>) -> Result<CheckerVerdict, String> {
    match (score, multiplier) {
        (None, None) => Ok(CheckerVerdict::Accepted),
        (Some(score), None) => parse_score("score.txt", score).map(CheckerVerdict::Points),
        (None, Some(multiplier)) => parse_multiplier(multiplier).map(CheckerVerdict::Fraction),
        (Some(_), Some(_)) => Err("wrote both score.txt and score_multiplier.txt".to_owned()),
    }
}

fn parse_multiplier(text: &[u8]) -> Result<BigRational, String> {
    let share = parse_score("score_multiplier.txt", text)?;
    if share > BigRational::one() {
        return Err(format!(
            "wrote {} in score_multiplier.txt, which is more than 1",
            quote(text)
        ));
    }
    Ok(share)
}
