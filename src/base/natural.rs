//! The order in which people count: 1, 2, 10.

use std::cmp::Ordering;

pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

/// Runs of digits, ordered by value, and runs of anything else, ordered without case.
fn pieces(text: &str) -> impl Iterator<Item = (bool, usize, Vec<u8>)> {
    text.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(|run| {
            if run[0].is_ascii_digit() {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                (false, digits.len(), digits.to_vec())
            } else {
                (true, 0, run.to_ascii_lowercase())
            }
        })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_value() {
        let mut names = [
            "b1",
            "10",
            "A10",
            "2",
            "a2",
            "01",
            "1",
            "100000000000000000000000",
        ];
        names.sort_by(|a, b| super::compare(a, b));
        assert_eq!(
            names,
            [
                "01",
                "1",
                "2",
                "10",
                "100000000000000000000000",
                "a2",
                "A10",
                "b1"
            ]
        );
    }
}
