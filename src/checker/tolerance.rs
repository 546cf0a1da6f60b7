//! When two numbers are near enough.

use num_rational::BigRational;
use num_traits::{One, Signed};

use super::decimal::parse_decimal;

#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    /// Absolute or relative, on the numbers as written: 0.100001 is within 1e-6 of 0.1.
    Decimal(f64),
    /// On the nearest doubles, so that verdicts at the edge are Kattis's.
    Double {
        absolute: Option<f64>,
        relative: Option<f64>,
    },
}

impl Tolerance {
    /// Whether both tokens are finite numbers, and near enough.
    pub fn accepts(self, answer: &[u8], output: &[u8]) -> bool {
        let (Some((answer, expected)), Some((output, actual))) = (number(answer), number(output))
        else {
            return false;
        };
        let error = (expected - actual).abs();
        match self {
            Self::Double { absolute, relative } => {
                absolute.is_some_and(|allowed| error <= allowed)
                    || relative.is_some_and(|allowed| error <= allowed * expected.abs())
            }
            Self::Decimal(tolerance) => {
                let allowed = tolerance * expected.abs().max(1.0);
                let rounding = 4.0 * f64::EPSILON * expected.abs().max(actual.abs()).max(allowed);
                let too_close_to_call = (error - allowed).abs() <= rounding;
                too_close_to_call
                    .then(|| exactly(answer, output, tolerance))
                    .flatten()
                    .unwrap_or(error <= allowed)
            }
        }
    }
}

fn number(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token).ok()?;
    text.parse()
        .ok()
        .filter(|value: &f64| value.is_finite())
        .map(|value| (text, value))
}

fn exactly(answer: &str, output: &str, tolerance: f64) -> Option<bool> {
    let (expected, actual) = (parse_decimal(answer)?, parse_decimal(output)?);
    let allowed =
        parse_decimal(&format!("{tolerance:e}"))? * expected.abs().max(BigRational::one());
    Some((expected - actual).abs() <= allowed)
}
