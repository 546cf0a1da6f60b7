//! Decides whether two numbers are within a tolerance of each other.

use num_rational::BigRational;
use num_traits::{One, Signed};

use super::decimal::parse_decimal;

#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    /// Absolute or relative, on the numbers as written: 0.100001 is within 1e-6 of 0.1.
    Decimal(f64),
    /// On the nearest doubles, so that borderline verdicts match those of Kattis.
    Double {
        absolute: Option<f64>,
        relative: Option<f64>,
    },
}

impl Tolerance {
    /// Whether both tokens are finite numbers, and near enough.
    pub fn accepts(self, answer: &[u8], output: &[u8]) -> bool {
        let Some((answer, expected)) = number(answer) else {
            return false;
        };
        let Some((output, actual)) = number(output) else {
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
                // Exact arithmetic is slow, so it is used only where rounding could decide.
                if (error - allowed).abs() <= rounding
                    && let Some(accepted) = accepts_exactly(answer, output, tolerance)
                {
                    return accepted;
                }
                error <= allowed
            }
        }
    }
}

fn number(token: &[u8]) -> Option<(&str, f64)> {
    let text = str::from_utf8(token).ok()?;
    let value: f64 = text.parse().ok()?;
    if !value.is_finite() {
        return None;
    }
    Some((text, value))
}

fn accepts_exactly(answer: &str, output: &str, tolerance: f64) -> Option<bool> {
    let expected = parse_decimal(answer)?;
    let actual = parse_decimal(output)?;
    let tolerance = parse_decimal(&format!("{tolerance:e}"))?;
    let allowed = tolerance * expected.abs().max(BigRational::one());
    Some((expected - actual).abs() <= allowed)
}
