//! Checks the streaming comparisons against their definitions, applied to whole strings.

use std::io::{self, Read};
use std::iter::zip;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::checker::{Side, compare};

const SPACES: [char; 6] = [' ', '\t', '\n', '\r', '\x0B', '\x0C'];

fn lines(text: &str) -> String {
    let trimmed: Vec<_> = text
        .split('\n')
        .map(|line| line.trim_end_matches([' ', '\t', '\r']))
        .collect();
    trimmed.join("\n").trim_end_matches('\n').to_owned()
}

fn tokens(text: &str) -> Vec<&str> {
    text.split(SPACES)
        .filter(|token| !token.is_empty())
        .collect()
}

fn words(text: &str) -> Vec<Vec<&str>> {
    let lines = text.trim_end_matches(SPACES).split('\n');
    lines.map(tokens).collect()
}

fn strict_lines(text: &str) -> Vec<Vec<&str>> {
    let mut lines = Vec::new();
    for line in text.split_terminator('\n') {
        // A run of CRs inside a line counts as one.
        let pieces = line.trim_end_matches('\r').split('\r').enumerate();
        let kept = pieces.filter(|(index, piece)| *index == 0 || !piece.is_empty());
        lines.push(kept.map(|(_, piece)| piece).collect());
    }
    lines
}

/// Each run of white space becomes `gap`, except at the end of a line.
fn diff_lines(text: &str, gap: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.split_terminator('\n') {
        let mut words = tokens(line);
        if !words.is_empty() && line.starts_with(SPACES) {
            words.insert(0, "");
        }
        lines.push(words.join(gap));
    }
    lines
}

fn not_blank(mut lines: Vec<String>) -> Vec<String> {
    lines.retain(|line| !line.is_empty());
    lines
}

fn tokens_agree(answer: &str, output: &str, agree: impl Fn(&str, &str) -> bool) -> bool {
    let answer = tokens(answer);
    let output = tokens(output);
    answer.len() == output.len() && zip(answer, output).all(|(a, o)| agree(a, o))
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

fn near(answer: &str, output: &str, allowed: impl Fn(f64) -> f64) -> bool {
    number(answer)
        .zip(number(output))
        .is_some_and(|(answer, output)| (answer - output).abs() <= allowed(answer.abs()))
}

/// The runs of white space before, between and after the tokens.
fn space_runs(text: &str) -> Vec<String> {
    let padded = format!(" {text} ");
    let runs = padded.split(|c| !SPACES.contains(&c));
    runs.filter(|run| !run.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The output may leave out a CR that the answer has before an LF.
fn space_run_agrees(answer: &str, output: &str) -> bool {
    let answer: Vec<_> = answer.split_inclusive('\n').collect();
    let output: Vec<_> = output.split_inclusive('\n').collect();
    answer.len() == output.len()
        && zip(answer, output).all(|(a, o)| a == o || a.replace("\r\n", "\n") == o)
}

fn spacing_agrees(answer: &str, output: &str) -> bool {
    zip(space_runs(answer), space_runs(output)).all(|(a, o)| space_run_agrees(&a, &o))
}

/// The generated numbers never differ by almost exactly 0.137, so rounding cannot change a verdict.
fn verdicts(answer: &str, output: &str) -> [(&'static str, bool); 12] {
    [
        ("words", words(answer) == words(output)),
        ("strict", strict_lines(answer) == strict_lines(output)),
        (
            "diff:-b",
            diff_lines(answer, " ") == diff_lines(output, " "),
        ),
        ("diff:-w", diff_lines(answer, "") == diff_lines(output, "")),
        (
            "diff:-bB",
            not_blank(diff_lines(answer, " ")) == not_blank(diff_lines(output, " ")),
        ),
        ("exact", answer == output),
        ("lines", lines(answer) == lines(output)),
        ("tokens", tokens_agree(answer, output, |a, o| a == o)),
        (
            "float:0.137",
            tokens_agree(answer, output, |a, o| {
                a == o || near(a, o, |size| 0.137 * size.max(1.0))
            }),
        ),
        (
            "kattis",
            tokens_agree(answer, output, |a, o| a.eq_ignore_ascii_case(o)),
        ),
        (
            "kattis:case_sensitive float_relative_tolerance 0.137",
            tokens_agree(answer, output, |a, o| {
                a == o || near(a, o, |size| 0.137 * size)
            }),
        ),
        (
            "kattis:space_change_sensitive float_absolute_tolerance 0.137",
            tokens_agree(answer, output, |a, o| {
                a.eq_ignore_ascii_case(o) || near(a, o, |_| 0.137)
            }) && spacing_agrees(answer, output),
        ),
    ]
}

/// Returns at most `step` bytes from each read, so that tokens cross buffer boundaries.
struct ShortReads<'a> {
    bytes: &'a [u8],
    step: usize,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = into.len().min(self.step);
        self.bytes.read(&mut into[..count])
    }
}

const CHARACTERS: &[&str] = &[
    "", "1", "0", ".", "-", "e", "E", "宫", "\0", " ", "\n", "\r", "\t", "\x0C",
];
const LINE_ENDS: &[&str] = &["\n", "\r\n", " \n", "\n\n", " ", ""];
const NUMBERS: &[&str] = &["1", "1.0", "1.1", "1.2", "10e-1", "1E0"];

fn one_of(choices: &'static [&str]) -> impl Strategy<Value = String> {
    prop::sample::select(choices).prop_map(str::to_owned)
}

fn twice(piece: String) -> (String, String) {
    (piece.clone(), piece)
}

/// A piece of the answer and the matching piece of the output. Most pairs are equal or nearly so.
fn piece() -> impl Strategy<Value = (String, String)> {
    prop_oneof![
        8 => one_of(CHARACTERS).prop_map(twice),
        1 => (0..700usize).prop_map(|count| twice("ab 1\n".repeat(count / 5))),
        3 => (one_of(LINE_ENDS), one_of(LINE_ENDS)),
        2 => (one_of(NUMBERS), one_of(NUMBERS)),
        1 => (one_of(&["a", "A"]), one_of(&["a", "A"])),
        1 => (one_of(CHARACTERS), one_of(CHARACTERS)),
    ]
}

proptest! {
    #![proptest_config(Config {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn streaming_agrees_with_the_definitions(
        pieces in prop::collection::vec(piece(), 0..10),
        steps in prop::array::uniform2(prop::sample::select(&[1, 2, 3, 7, 300, usize::MAX][..])),
    ) {
        let (answer, output): (String, String) = pieces.into_iter().unzip();
        for (name, accepted) in verdicts(&answer, &output) {
            let comparison = name.parse().unwrap();
            let answer = answer.as_bytes();
            let output = output.as_bytes();
            let found = compare(
                &comparison,
                || Ok(ShortReads { bytes: answer, step: steps[0] }),
                || Ok(ShortReads { bytes: output, step: steps[1] }),
            ).unwrap();
            prop_assert_eq!(found.is_none(), accepted, "{}: {:?}", name, found);
            let in_one_read = compare(&comparison, || Ok(answer), || Ok(output)).unwrap();
            prop_assert_eq!(&found, &in_one_read);
            if let Some(mismatch) = found {
                prop_assert!(mismatch.diff.iter().any(|line| line.side != Side::Same));
            }
        }
    }
}
