//! How the answers are spread, which shows data that one guess would pass.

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

#[derive(Debug, PartialEq, serde::Serialize)]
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
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    let (mut hashes, secret) = (
        Vec::new(),
        tests
            .iter()
            .filter(|test| !problem.groups[test.group].is_samples()),
    );
    for path in secret
        .filter_map(|test| test.answer.as_ref())
        .filter(|_| !problem.task.is_interactive())
    {
        let head =
            testdata::head(Data::File(path), HEAD).doing(|| format!("read {}", path.display()))?;
        let (is_cut, head) = (head.len() as u64 == HEAD, text::normalise(&head));
        let whole = if is_cut {
            memchr::memrchr(b'\n', &head).unwrap_or(head.len())
        } else {
            head.len()
        };
        for line in head[..whole]
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
        {
            *counts
                .entry(printable::head(line, LONGEST_LABEL))
                .or_default() += 1;
        }
        hashes.push(testdata::hash(head.trim_ascii()));
    }
    if !counts.is_empty() && hashes.len() > 2 && hashes.iter().all(|hash| *hash == hashes[0]) {
        audit.find(
            Level::Warning,
            "every test has the same answer, so a program that only prints it is accepted",
        );
    }
    audit.answers = bars(counts);
    Ok(())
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

/// Numbers are binned as finely as fits: singly, by fives or tens, or by their count of digits. -1 and 0 often have
/// a meaning of their own, so they stay apart.
fn ranges(mut numbers: Vec<(i128, u64)>) -> Vec<Bar> {
    numbers.sort_unstable();
    let digits = |size: i128| i128::from(size.ilog10());
    let binnings: [&dyn Fn(i128) -> i128; 6] = [
        &|size| size,
        &|size| size / 5,
        &|size| size / 10,
        &digits,
        &|size| digits(size) / 3,
        &|size| digits(size) / 9,
    ];
    let mut bars = Vec::new();
    for bin in binnings {
        let key = |value: i128| {
            if (-1..=0).contains(&value) {
                (value, -1)
            } else {
                (value.signum(), bin(value.abs()))
            }
        };
        let bar = |run: &[(i128, u64)]| {
            let (low, high) = (run[0].0, run[run.len() - 1].0);
            let answer = if low == high {
                low.to_string()
            } else {
                format!("{low}..{high}")
            };
            Bar {
                answer,
                count: run.iter().map(|(_, count)| count).sum(),
            }
        };
        bars = numbers
            .chunk_by(|a, b| key(a.0) == key(b.0))
            .map(bar)
            .collect();
        if bars.len() <= MOST_BARS {
            break;
        }
    }
    bars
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
    fn numbers_are_binned_and_words_are_counted() {
        assert_eq!(shown([10, 9, -1]), "-1:1 9:1 10:1");
        assert_eq!(shown(-1..15), "-1:1 0:1 1..4:4 5..9:5 10..14:5");
        assert_eq!(shown(1..=1000), "1..9:9 10..99:90 100..999:900 1000:1");
        assert!(shown('a'..='z').ends_with("k:1 (15 others):15"));
    }
}
