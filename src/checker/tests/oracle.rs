//! The streaming comparison against the definitions, applied to whole strings.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::checker::compare;

const SPACES: [char; 6] = [' ', '\t', '\n', '\r', '\x0B', '\x0C'];

fn lines(text: &str) -> String {
    let trimmed: Vec<_> = text
        .split('\n')
        .map(|line| line.trim_end_matches([' ', '\t', '\r']))
        .collect();
    trimmed.join("\n").trim_end_matches('\n').to_owned()
}

fn tokens_agree(answer: &str, output: &str, agree: impl Fn(&str, &str) -> bool) -> bool {
    let tokens = |text| {
        str::split(text, SPACES)
            .filter(|token| !token.is_empty())
            .collect::<Vec<_>>()
    };
    let (answer, output) = (tokens(answer), tokens(output));
    answer.len() == output.len()
        && answer
            .iter()
            .zip(output)
            .all(|(answer, output)| agree(answer, output))
}

fn near(answer: &str, output: &str, allowed: impl Fn(f64) -> f64) -> bool {
    let number = |text: &str| text.parse().ok().filter(|value: &f64| value.is_finite());
    number(answer)
        .zip(number(output))
        .is_some_and(|(answer, output)| (answer - output).abs() <= allowed(answer.abs()))
}

/// The runs of white space before, between and after the tokens. The answer's CR before LF may be left out.
fn spacing_agrees(answer: &str, output: &str) -> bool {
    let runs = |text: &str| -> Vec<String> {
        let padded = format!(" {text} ");
        padded
            .split(|c| !SPACES.contains(&c))
            .filter(|run| !run.is_empty())
            .map(str::to_owned)
            .collect()
    };
    let run_agrees = |(answer, output): (&String, &String)| {
        let pieces = |run| str::split_inclusive(run, '\n').collect::<Vec<_>>();
        let (answer, output) = (pieces(answer), pieces(output));
        answer.len() == output.len()
            && answer
                .iter()
                .zip(output)
                .all(|(a, o)| *a == o || a.replace("\r\n", "\n") == o)
    };
    runs(answer).iter().zip(&runs(output)).all(run_agrees)
}

/// No error made of the pieces below is within rounding of 0.137, so doubles decide as exact numbers do.
fn verdicts(answer: &str, output: &str) -> [(&'static str, bool); 7] {
    let by = |agree: &dyn Fn(&str, &str) -> bool| tokens_agree(answer, output, agree);
    [
        ("exact", answer == output),
        ("lines", lines(answer) == lines(output)),
        ("tokens", by(&|a, o| a == o)),
        (
            "float:0.137",
            by(&|a, o| a == o || near(a, o, |size| 0.137 * size.max(1.0))),
        ),
        ("kattis", by(&|a, o| a.eq_ignore_ascii_case(o))),
        (
            "kattis:case_sensitive float_relative_tolerance 0.137",
            by(&|a, o| a == o || near(a, o, |size| 0.137 * size)),
        ),
        (
            "kattis:space_change_sensitive float_absolute_tolerance 0.137",
            by(&|a, o| a.eq_ignore_ascii_case(o) || near(a, o, |_| 0.137))
                && spacing_agrees(answer, output),
        ),
    ]
}

struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = into.len().min(self.1);
        self.0.read(&mut into[..count])
    }
}

/// A piece of the answer and what stands for it in the output: mostly the same, or nearly.
fn piece() -> impl Strategy<Value = (String, String)> {
    let one_of = |choices: &'static [&str]| prop::sample::select(choices).prop_map(str::to_owned);
    let any = move || {
        one_of(&[
            "", "1", "0", ".", "-", "e", "E", "宫", "\0", " ", "\n", "\r", "\t", "\x0C",
        ])
    };
    let end = move || one_of(&["\n", "\r\n", " \n", "\n\n", " ", ""]);
    let number = move || one_of(&["1", "1.0", "1.1", "1.2", "10e-1", "1E0"]);
    prop_oneof![
        8 => any().prop_map(|piece| (piece.clone(), piece)),
        1 => (0..700usize).prop_map(|count| ("ab 1\n".repeat(count / 5), "ab 1\n".repeat(count / 5))),
        3 => (end(), end()),
        2 => (number(), number()),
        1 => (one_of(&["a", "A"]), one_of(&["a", "A"])),
        1 => (any(), any()),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn streaming_agrees_with_the_definitions(
        pieces in prop::collection::vec(piece(), 0..10),
        steps in prop::array::uniform2(prop::sample::select(&[1, 2, 3, 7, 300, usize::MAX][..])),
    ) {
        let (answer, output): (String, String) = pieces.into_iter().unzip();
        for (name, accepted) in verdicts(&answer, &output) {
            let comparison = name.parse().unwrap();
            let (answer, output) = (answer.as_bytes(), output.as_bytes());
            let found = compare(&comparison, || Ok(Trickle(answer, steps[0])), || Ok(Trickle(output, steps[1]))).unwrap();
            prop_assert_eq!(found.is_none(), accepted, "{}: {:?}", name, found);
            prop_assert_eq!(&found, &compare(&comparison, || Ok(answer), || Ok(output)).unwrap());
            prop_assert!(found.is_none_or(|found| found.diff.iter().any(|line| line.side != crate::checker::Side::Same)));
        }
    }
}
