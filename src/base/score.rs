//! Points as exact fractions, rounded only when they are shown.

use std::fmt;
use std::ops::{Add, Div, Mul};
use std::str::FromStr;

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Serialize, Serializer};

const MOST_DIGITS: usize = 400;
/// Numbers that were printed with six decimals may add up to one part in so many too much.
const PRINTED_PRECISION: usize = 100_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub BigRational);

impl Score {
    pub fn zero() -> Self {
        Self::default()
    }

    pub fn one() -> Self {
        Self(BigRational::one())
    }

    pub fn whole(points: usize) -> Self {
        Self(BigRational::from_integer(points.into()))
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether it is above `bound` by more than the rounding of printed numbers explains.
    pub fn exceeds(&self, bound: &Self) -> bool {
        let margin = bound.max(&Self::one()) / PRINTED_PRECISION;
        *self > bound + &margin
    }

    pub fn rounded(&self, decimals: u32) -> f64 {
        let scale = Self::whole(10usize.pow(decimals)).0;
        ((&self.0 * &scale).round() / scale)
            .to_f64()
            .unwrap_or(f64::MAX)
    }

    /// Text that reads back as exactly this value: `30`, `12.5` or `100/3`.
    pub fn exact(&self) -> String {
        let decimal = self.rounded(6).to_string();
        if decimal.parse().as_ref() == Ok(self) {
            decimal
        } else {
            self.0.to_string()
        }
    }
}

impl FromStr for Score {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
        match (parse_decimal(top), parse_decimal(bottom)) {
            (Some(top), Some(bottom)) if bottom.is_positive() => Ok(Self(top / bottom)),
            _ => Err(format!(
                "`{text}` is not a number of points; write 30, 12.5 or 100/3"
            )),
        }
    }
}

/// Reads digits with an optional decimal point.
fn parse_decimal(text: &str) -> Option<BigRational> {
    let text = text.trim();
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = format!("{whole}{fraction}");
    if digits.is_empty() || digits.len() > MOST_DIGITS {
        return None;
    }
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let zeros = "0".repeat(fraction.len());
    format!("{digits}/1{zeros}").parse().ok()
}

/// Shows two decimals at most.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.rounded(2).to_string())
    }
}

/// A JSON number with six decimals at most.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.is_integer()
            && let Some(whole) = self.0.to_u64()
        {
            return serializer.serialize_u64(whole);
        }
        serializer.serialize_f64(self.rounded(6))
    }
}

/// For `#[serde(with)]`, where a score is stored to be added up later.
pub(crate) mod exactly {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Score;

    pub fn serialize<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&score.0.to_string())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Score, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map(Score)
            .map_err(D::Error::custom)
    }
}

/// As [`exactly`], for a score that may be absent.
pub(crate) mod optional_exactly {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Score;

    pub fn serialize<S: Serializer>(
        score: &Option<Score>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        score.as_ref().map(Score::exact).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Score>, D::Error> {
        let text = Option::<String>::deserialize(deserializer)?;
        let score = text.as_deref().map(str::parse).transpose();
        score.map_err(D::Error::custom)
    }
}

impl Add for &Score {
    type Output = Score;

    fn add(self, other: Self) -> Score {
        Score(&self.0 + &other.0)
    }
}

impl Mul for &Score {
    type Output = Score;

    fn mul(self, other: Self) -> Score {
        Score(&self.0 * &other.0)
    }
}

/// The divisor must not be 0.
impl Div<usize> for &Score {
    type Output = Score;

    fn div(self, parts: usize) -> Score {
        Score(&self.0 / Score::whole(parts).0)
    }
}

impl<'a> std::iter::Sum<&'a Score> for Score {
    fn sum<I: Iterator<Item = &'a Score>>(scores: I) -> Self {
        scores.fold(Self::zero(), |total, score| &total + score)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirds_add_up_to_the_whole() {
        let third: Score = "100/3".parse().unwrap();
        assert_eq!(
            (third.to_string(), third.exact()),
            ("33.33".into(), "100/3".into())
        );
        assert_eq!(
            serde_json::to_string(&[&third; 3].into_iter().sum::<Score>()).unwrap(),
            "100"
        );
        assert_eq!(
            serde_json::to_string(&(&third + &third)).unwrap(),
            "66.666667"
        );
        assert_eq!("12.50".parse::<Score>().unwrap().exact(), "12.5");
    }

    #[test]
    fn refuses_what_is_not_points() {
        for text in ["", "-1", "1/0", "1e3", "nan", "1,5", ".", "30%"] {
            assert!(text.parse::<Score>().is_err(), "{text}");
        }
    }
}
