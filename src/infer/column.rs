//! Guesses a variable's type and bounds from the words that the samples have for it.

use std::collections::BTreeSet;

use crate::yaml;

/// A size or a length may be this large, even if the samples' are smaller.
pub(super) const SMALLEST_TOP_SIZE: i64 = 8;
/// With more letters than this in the samples, a string may have any letter of their kind.
const FEW_LETTERS: usize = 4;
const MOST_WORDS: usize = 6;
/// So many values would come near their bound.
const MANY_VALUES: usize = 200;

/// An integer that may bound other values or be a length, with its value in each record.
pub(super) struct Known {
    pub name: String,
    pub values: Vec<i64>,
    pub is_size: bool,
}

/// The words of one variable, each with the index of its record.
pub(super) struct Column<'a>(pub Vec<(usize, &'a str)>);

impl Column<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, word)| *word)
    }

    pub fn integers(&self) -> Option<Vec<i64>> {
        let plain = |word: &str| {
            word.parse::<i64>()
                .ok()
                .filter(|number| number.to_string() == word)
        };
        self.words().map(plain).collect()
    }

    /// The type of a variable that is not a size.
    pub fn spec(&self, known: &[Known]) -> String {
        let length = self.stated_length(known);
        if let Some(numbers) = self.integers().filter(|_| !self.is_digit_string(known)) {
            return self.integer_spec(&numbers, known);
        }
        if let Some(spec) = self.real_spec() {
            return spec;
        }
        let distinct: BTreeSet<&str> = self.words().collect();
        let is_repeated = distinct.len() <= MOST_WORDS && 2 * distinct.len() <= self.0.len();
        if length.is_none() && is_repeated && distinct.iter().any(|word| word.len() > 2) {
            let quoted: Vec<String> = distinct.into_iter().map(yaml::quote).collect();
            return format!("{{ word: [{}] }}", quoted.join(", "));
        }
        let length = length.map_or_else(|| self.length_range(), |known| known.name.clone());
        format!("{{ string: {length}, of: {} }}", self.alphabet())
    }

    /// Whether the words are numbers only in their looks, as in a string of `n` binary digits.
    pub fn is_digit_string(&self, known: &[Known]) -> bool {
        if self
            .words()
            .all(|word| word.len() > 4 && word.trim_matches(['0', '1']).is_empty())
            && self.words().any(|word| word[1..].contains('1'))
        {
            return true;
        }
        self.stated_length(known).is_some()
            && self.words().all(|word| !word.starts_with('-'))
            && self.words().any(|word| word.len() > 2)
    }

    /// The first variable that gives every word's length.
    pub fn stated_length<'k>(&self, known: &'k [Known]) -> Option<&'k Known> {
        let fits = |known: &&Known| {
            self.0
                .iter()
                .all(|&(record, word)| known.values[record] == word.len() as i64)
        };
        let fitting: Vec<&Known> = known.iter().filter(fits).collect();
        let unused = fitting.iter().find(|known| !known.is_size);
        unused
            .or(fitting.first())
            .copied()
            .filter(|_| self.words().any(|word| word.len() > 1))
    }

    pub fn length_range(&self) -> String {
        let shortest = self.words().map(str::len).min().unwrap_or(1);
        let longest = self.words().map(str::len).max().unwrap_or(1);
        if shortest == longest && (self.0.len() > 2 || longest == 1) {
            return longest.to_string();
        }
        format!("1..{}", SMALLEST_TOP_SIZE.max(longest as i64))
    }

    pub fn alphabet(&self) -> String {
        let mut seen: BTreeSet<char> = self.words().flat_map(str::chars).collect();
        let mut ranges = String::new();
        for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
            if seen.range(first..=last).count() > FEW_LETTERS {
                seen.retain(|letter| !(first..=last).contains(letter));
                ranges += &format!("{first}-{last}");
            }
        }
        // Anywhere but at the end, a hyphen would make a range.
        let hyphen = seen.take(&'-');
        ranges.extend(seen.into_iter().chain(hyphen));
        yaml::quote(&ranges)
    }

    fn integer_spec(&self, numbers: &[i64], known: &[Known]) -> String {
        let distinct: BTreeSet<i64> = numbers.iter().copied().collect();
        let lowest = distinct.first().copied().unwrap_or(1);
        let highest = distinct.last().copied().unwrap_or(1);
        let span = highest.abs_diff(lowest).saturating_add(1);
        if distinct.iter().eq(&[-1, 1]) && numbers.len() > 3 {
            return "[-1, 1]".to_owned();
        }
        if span <= 3 && numbers.len() as u64 >= 3 * span && lowest <= 1 && span > 1 {
            return format!("{lowest}..{highest}");
        }
        let bounds: Vec<String> = known
            .iter()
            .filter_map(|known| self.bound(numbers, known))
            .collect();
        match &bounds[..] {
            [] => {}
            [only] => return format!("{}..{only}", lowest.min(1)),
            // The samples cannot tell which one the statement has.
            [first, second, ..] => return format!("\"{}..min({first}, {second})\"", lowest.min(1)),
        }
        if lowest < 0 {
            let top = rounded_up(highest.max(lowest.saturating_neg()));
            return format!("{}..{top}", lowest.min(-top));
        }
        format!("{}..{}", lowest.min(1), rounded_up(highest))
    }

    /// `known` or one less, if none of the `numbers` is above it or negative.
    fn bound(&self, numbers: &[i64], known: &Known) -> Option<String> {
        let pairs = || {
            self.0
                .iter()
                .zip(numbers)
                .map(|(&(record, _), &number)| (number, known.values[record]))
        };
        let is_telling = known.is_size || numbers.len() > known.values.len() + 2;
        let is_reached =
            numbers.len() < MANY_VALUES || pairs().any(|(number, top)| number >= top - top / 20);
        if !is_telling || !is_reached || !pairs().all(|(number, top)| (0..=top).contains(&number)) {
            return None;
        }
        let counts_from_zero = numbers.contains(&0) && pairs().all(|(number, top)| number < top);
        Some(format!(
            "{}{}",
            known.name,
            if counts_from_zero { "-1" } else { "" }
        ))
    }

    fn real_spec(&self) -> Option<String> {
        let mut digits = 0;
        let mut lowest: f64 = 0.0;
        let mut highest: f64 = 1.0;
        for word in self.words() {
            let (whole, fraction) = word.split_once('.').unwrap_or((word, ""));
            whole.parse::<i32>().ok()?;
            let number: f64 = word
                .parse()
                .ok()
                .filter(|_| fraction.bytes().all(|byte| byte.is_ascii_digit()))?;
            digits = digits.max(fraction.len());
            lowest = lowest.min(number.floor());
            highest = highest.max(number.ceil());
        }
        (digits > 0).then(|| format!("{{ real: {lowest}..{highest}, digits: {digits} }}"))
    }
}

/// The next number that has one digit before its zeros, and at least 9.
fn rounded_up(number: i64) -> i64 {
    let number = number.max(9);
    let unit = 10_i64.pow(number.ilog10());
    ((number - 1) / unit + 1)
        .checked_mul(unit)
        .unwrap_or(i64::MAX)
}

pub(super) fn size_range(values: &[i64]) -> String {
    let lowest = values.iter().copied().fold(1, i64::min);
    let highest = values.iter().copied().fold(SMALLEST_TOP_SIZE, i64::max);
    format!("{lowest}..{highest}")
}
