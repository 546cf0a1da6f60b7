//! Counts how often each answer occurs, to show data that a single guess would pass.

use std::collections::BTreeMap;

use super::{Audit, Level};
use crate::base::error::{Doing, Error};
use crate::base::{printable, text, units};
use crate::problem::Problem;
use crate::sandbox::Data;
use crate::testdata::{self, Test};

const MOST_BARS: usize = 12;
/// Only the start of each answer is counted.
const HEAD: u64 = 64 * units::KIB;
const LONGEST_LABEL: usize = 30;
const FEWEST_TO_JUDGE_VARIETY: usize = 10;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct AnswerStart {
    shown: String,
    hash: String,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bar {
    /// One line of an answer, or a range of numbers.
    pub answer: String,
    pub count: u64,
}

pub(super) fn of_answers(
    problem: &Problem,
    tests: &[Test],
    audit: &mut Audit,
) -> Result<(), Error> {
    if problem.task.is_interactive() {
        return Ok(());
    }
    let mut counts = BTreeMap::new();
    let mut answers = Vec::new();
    let secret = tests
        .iter()
        .filter(|test| !problem.groups[test.group].is_samples());
    for path in secret.filter_map(|test| test.answer.as_ref()) {
        let head =
            testdata::head(Data::File(path), HEAD).doing(|| format!("read {}", path.display()))?;
        let is_cut = head.len() as u64 == HEAD;
        let head = text::normalise(&head);
        let whole_lines = match memchr::memrchr(b'\n', &head) {
            Some(last_end) if is_cut => &head[..last_end],
            _ => &head[..],
        };
        count_lines(whole_lines, &mut counts);
        answers.push(AnswerStart {
            hash: testdata::hash(head.trim_ascii()),
            shown: printable::head(head.trim_ascii(), LONGEST_LABEL),
        });
    }
    if !counts.is_empty()
        && let Some(warning) = lack_of_variety(answers)
    {
        audit.add(Level::Warning, warning);
    }
    audit.answers_repeat = has_common_answers(&counts);
    audit.answers = bars(counts);
    Ok(())
}

/// One bar says nothing, and neither do the bars of answers that nearly all differ.
fn has_common_answers(counts: &BTreeMap<String, u64>) -> bool {
    let total: u64 = counts.values().sum();
    let commonest = counts.values().copied().max().unwrap_or(0);
    counts.len() > 1 && commonest > 2 && 10 * commonest >= total
}

/// Says why a program could pass most of the tests without solving them.
fn lack_of_variety(mut answers: Vec<AnswerStart>) -> Option<String> {
    let total = answers.len();
    answers.sort_unstable();
    let equal_ones: Vec<_> = answers.chunk_by(PartialEq::eq).collect();
    let commonest = equal_ones.iter().max_by_key(|equal| equal.len())?;
    if commonest.len() == total && total > 2 {
        return Some(
            "every test has the same answer, so a program that only prints it is accepted"
                .to_owned(),
        );
    }
    if total < FEWEST_TO_JUDGE_VARIETY {
        return None;
    }
    let cure = "the recipe `tricky`, or a `where` with an `answer`, finds other answers";
    if 10 * commonest.len() >= 9 * total {
        let count = commonest.len();
        let answer = &commonest[0].shown;
        return Some(format!(
            "{count} of {total} tests have the answer {answer:?}; {cure}"
        ));
    }
    // A task that prints -1 for "impossible" has many answers when it is possible.
    if let [first, second] = equal_ones[..]
        && (first[0].shown == "-1" || second[0].shown == "-1")
    {
        let [first, second] = [&first[0].shown, &second[0].shown];
        return Some(format!("every answer is {first:?} or {second:?}; {cure}"));
    }
    None
}

fn count_lines(text: &[u8], counts: &mut BTreeMap<String, u64>) {
    for line in text.split(|&byte| byte == b'\n') {
        let line = line.trim_ascii();
        if !line.is_empty() {
            *counts
                .entry(printable::head(line, LONGEST_LABEL))
                .or_default() += 1;
        }
    }
}

fn bars(counts: BTreeMap<String, u64>) -> Vec<Bar> {
    let numbers: Option<Vec<(i128, u64)>> = counts
        .iter()
        .map(|(text, count)| Some((text.parse().ok()?, *count)))
        .collect();
    if let Some(numbers) = numbers {
        return ranges(numbers);
    }
    let mut bars: Vec<_> = counts
        .into_iter()
        .map(|(answer, count)| Bar { answer, count })
        .collect();
    bars.sort_by_key(|bar| std::cmp::Reverse(bar.count));
    if bars.len() > MOST_BARS {
        let rest = bars.split_off(MOST_BARS - 1);
        bars.push(Bar {
            answer: format!("({} others)", rest.len()),
            count: rest.iter().map(|bar| bar.count).sum(),
        });
    }
    bars
}

/// A way to put numbers into bins by their absolute value.
#[derive(Clone, Copy)]
enum Binning {
    /// Each bin spans this many values.
    Values(i128),
    /// Each bin spans this many lengths in digits.
    Digits(u32),
}

/// These go from the finest to the coarsest.
const BINNINGS: [Binning; 6] = [
    Binning::Values(1),
    Binning::Values(5),
    Binning::Values(10),
    Binning::Digits(1),
    Binning::Digits(3),
    Binning::Digits(9),
];

impl Binning {
    fn bin_of(self, value: i128) -> (i128, i128) {
        // These two often have a special meaning, so each gets its own bin.
        if value == -1 || value == 0 {
            return (value, -1);
        }
        let bin = match self {
            Self::Values(width) => value.abs() / width,
            Self::Digits(width) => i128::from(value.abs().ilog10() / width),
        };
        (value.signum(), bin)
    }
}

/// Uses the finest binning that needs at most [`MOST_BARS`]. Each number comes with its count.
fn ranges(mut numbers: Vec<(i128, u64)>) -> Vec<Bar> {
    numbers.sort_unstable();
    let mut bars = Vec::new();
    for binning in BINNINGS {
        let bins = numbers.chunk_by(|(a, _), (b, _)| binning.bin_of(*a) == binning.bin_of(*b));
        bars = bins.map(bar_of_bin).collect();
        if bars.len() <= MOST_BARS {
            break;
        }
    }
    bars
}

fn bar_of_bin(bin: &[(i128, u64)]) -> Bar {
    let (low, _) = bin[0];
    let (high, _) = bin[bin.len() - 1];
    let answer = if low == high {
        low.to_string()
    } else {
        format!("{low}..{high}")
    };
    let count = bin.iter().map(|(_, count)| count).sum();
    Bar { answer, count }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(answers: impl IntoIterator<Item = impl ToString>) -> String {
        let bars = bars(
            answers
                .into_iter()
                .map(|answer| (answer.to_string(), 1))
                .collect(),
        );
        bars.iter()
            .map(|bar| format!("{}:{}", bar.answer, bar.count))
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn answers_that_hardly_vary_are_told_from_ones_that_do() {
        let warning = |counts: &[(&str, usize)]| {
            let texts = counts.iter().flat_map(|&(text, count)| vec![text; count]);
            let answers = texts.map(|text| AnswerStart {
                shown: text.to_owned(),
                hash: text.to_owned(),
            });
            lack_of_variety(answers.collect()).unwrap_or_default()
        };
        assert!(warning(&[("No", 9), ("Yes", 1)]).starts_with("9 of 10 tests"));
        assert!(warning(&[("-1", 6), ("1", 6)]).starts_with("every answer is"));
        assert_eq!(warning(&[("No", 8), ("Yes", 2)]), "");
        assert_eq!(warning(&[("No", 8), ("Yes", 1)]), "");
        assert_eq!(warning(&[("-1", 6), ("0", 1), ("1", 6)]), "");
    }

    #[test]
    fn numbers_are_binned_and_words_are_counted() {
        assert_eq!(shown([10, 9, -1]), "-1:1 9:1 10:1");
        assert_eq!(shown(-1..15), "-1:1 0:1 1..4:4 5..9:5 10..14:5");
        assert_eq!(shown(1..=1000), "1..9:9 10..99:90 100..999:900 1000:1");
        assert!(shown('a'..='z').ends_with("k:1 (15 others):15"));
    }
}
