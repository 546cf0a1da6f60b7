//! Natural sort order, in which numbers sort by value: 1, 2, 10.

use std::cmp::Ordering;

/// A run of digits or of other bytes. The derived order is the sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Run<'a> {
    /// `digits` has no leading zeros, so a longer number is a larger one.
    Number { length: usize, digits: &'a [u8] },
    /// In lower case.
    Text(Vec<u8>),
}

pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    runs(a).cmp(runs(b)).then_with(|| a.cmp(b))
}

fn runs(text: &str) -> impl Iterator<Item = Run<'_>> {
    text.as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
        .map(Run::new)
}

impl<'a> Run<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        if !bytes[0].is_ascii_digit() {
            return Self::Text(bytes.to_ascii_lowercase());
        }
        let zeros = bytes.iter().take_while(|&&digit| digit == b'0').count();
        let digits = &bytes[zeros..];
        Self::Number {
            length: digits.len(),
            digits,
        }
    }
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
