//! What a checker leaves behind and what that means, with the parsing that all protocols share.

use num_rational::BigRational;
use num_traits::Signed;

use crate::base::printable;
use crate::checker::decimal::parse_decimal;

const LONGEST_MESSAGE: usize = 1000;
const LONGEST_QUOTE: usize = 40;

/// The exit code and the output of a checker or interactor that was not killed.
pub(crate) struct CheckerOutput<'a> {
    pub code: i32,
    pub stdout: &'a [u8],
    pub stderr: &'a [u8],
    /// One entry for each of [`super::Call::collect`]. It is `None` if there is no such file.
    pub collected: &'a [Option<Vec<u8>>],
    /// A testlib `quitp` value is given back as points, for the caller to interpret.
    pub raw_points: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct CheckerResult {
    pub verdict: CheckerVerdict,
    pub message: String,
    /// The input of a multi-pass task's next pass.
    pub next_pass: Option<Vec<u8>>,
    /// What a testlib interactor wrote for the checker.
    pub interactor_output: Option<Vec<u8>>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum CheckerVerdict {
    Accepted,
    Wrong,
    /// A share of the test's points, from 0 to 1.
    Fraction(BigRational),
    /// Points are never negative. Only the caller knows whether they exceed the test's points.
    Points(BigRational),
}

impl CheckerOutput<'_> {
    pub(super) fn files<const N: usize>(&self) -> [Option<&[u8]>; N] {
        std::array::from_fn(|index| self.collected.get(index)?.as_deref())
    }
}

impl CheckerResult {
    /// If the checker is at fault, its own `message` is added to the error.
    pub(super) fn new(
        verdict: Result<CheckerVerdict, String>,
        message: String,
    ) -> Result<Self, String> {
        match verdict {
            Ok(verdict) => Ok(Self {
                verdict,
                message,
                next_pass: None,
                interactor_output: None,
            }),
            Err(fault) if message.is_empty() => Err(fault),
            Err(fault) => Err(format!("{fault}: {message}")),
        }
    }
}

/// `source` says where the checker wrote `text`, for the error message.
pub(super) fn parse_score(source: &str, text: &[u8]) -> Result<BigRational, String> {
    match str::from_utf8(text).ok().and_then(parse_decimal) {
        Some(score) if !score.is_negative() => Ok(score),
        _ => Err(format!(
            "wrote {} in {source}, which is not a score of 0 or more",
            quote(text)
        )),
    }
}

pub(super) fn split_first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let end = text.iter().position(u8::is_ascii_whitespace);
    text.split_at(end.unwrap_or(text.len()))
}

/// The first of `texts` that is not blank, made short and printable.
pub(super) fn first_message(texts: &[Option<&[u8]>]) -> String {
    let mut trimmed = texts.iter().flatten().map(|text| text.trim_ascii());
    let message = trimmed.find(|text| !text.is_empty());
    printable::head(message.unwrap_or_default(), LONGEST_MESSAGE)
}

pub(super) fn quote(text: &[u8]) -> String {
    format!("`{}`", printable::head(text.trim_ascii(), LONGEST_QUOTE))
}
