//! Decimal numbers, read exactly.

use num_rational::BigRational;

/// Both limits are more than a printed double needs, and they keep the arithmetic fast.
const MAX_DIGITS: usize = 1100;
const MAX_EXPONENT: u32 = 400;

/// Reads `30`, `-0.25`, `.5` or `1e-3`, with optional white space around it.
pub(crate) fn parse_decimal(text: &str) -> Option<BigRational> {
    let text = text.trim();
    let (number, exponent) = match text.split_once(['e', 'E']) {
        Some((number, exponent)) => (number, exponent.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if whole.len() + fraction.len() > MAX_DIGITS || exponent.unsigned_abs() > MAX_EXPONENT {
        return None;
    }
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scale = BigRational::from_integer(10.into()).pow(exponent - fraction.len() as i32);
    let size = scale * BigRational::from_integer(digits.parse().ok()?);
    Some(if number.starts_with('-') { -size } else { size })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_exactly() {
        for (text, value) in [
            ("30", "30"),
            ("0.1", "1/10"),
            (" -.25\r\n", "-1/4"),
            ("+5.", "5"),
            ("1E-3", "1/1000"),
            ("2.5e+2", "250"),
        ] {
            assert_eq!(parse_decimal(text).unwrap().to_string(), value);
        }
    }

    #[test]
    fn refuses_malformed_and_oversized_numbers() {
        let long = "1".repeat(5000);
        for text in [
            "",
            ".",
            "-",
            "--1",
            "1e",
            "e1",
            "1.2.3",
            "1_0",
            "1 2",
            "nan",
            "inf",
            "0x1",
            "1e999999999",
            &long,
        ] {
            assert_eq!(parse_decimal(text), None, "{text}");
        }
    }
}
