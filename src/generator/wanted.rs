//! Tells whether an answer is the one that a `where` asks for.

use std::ops::RangeInclusive;

/// `wanted` is the answer's text, or a range in which either end may be left out.
pub(super) fn is_wanted(wanted: &str, answer: &[u8]) -> bool {
    let answer = String::from_utf8_lossy(answer);
    if let Some(range) = parse_range(wanted)
        && let Ok(value) = answer.trim().parse()
        && range.contains(&value)
    {
        return true;
    }
    wanted.split_whitespace().eq(answer.split_whitespace())
}

fn parse_range(text: &str) -> Option<RangeInclusive<f64>> {
    let (low, high) = text.split_once("..")?;
    Some(parse_bound(low, f64::MIN)?..=parse_bound(high, f64::MAX)?)
}

fn parse_bound(text: &str, default: f64) -> Option<f64> {
    match text.trim() {
        "" => Some(default),
        number => number.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::is_wanted;

    #[test]
    fn an_answer_is_picked_by_text_or_range() {
        assert!(is_wanted("-1", b"-1\n"));
        assert!(is_wanted("YES 2", b"YES\n2\n"));
        assert!(is_wanted("..#", b"..#\n"));
        assert!(is_wanted("3..5", b"5\n"));
        assert!(is_wanted("..-1", b"-7\n"));
        assert!(is_wanted("10..", b"11\n"));
        assert!(!is_wanted("1", b"-1\n"));
        assert!(!is_wanted("3..5", b"6\n"));
        assert!(!is_wanted("3..", b"NO\n"));
    }
}
