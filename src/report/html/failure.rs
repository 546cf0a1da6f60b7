//! What a page shows of one failed test: its messages, its input and its first difference.

use std::sync::OnceLock;

use crate::base::printable;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::checker::Side;
use crate::grader::{self, TestResult};
use crate::report::Style;
use crate::sandbox::Data;
use crate::testdata::{self, Test};

const INPUT_LINES: usize = 12;
const INPUT_WIDTH: usize = 120;
const INPUT_READ: u64 = 64 << 10;

/// The start of each test's input. It is read once, however many pages show it.
pub(super) struct TestInputs<'a> {
    tests: &'a [Test],
    excerpts: Vec<OnceLock<Option<String>>>,
}

pub(super) struct Failure {
    pub message: String,
    /// Each text to show below the message, under its heading.
    pub texts: Vec<(String, String)>,
    pub diff: Vec<DiffRow>,
    pub hint: String,
}

/// `same` is followed by `different`, which starts where the two sides first differ.
pub(super) struct DiffRow {
    pub side: Side,
    pub line: u64,
    pub same: String,
    pub different: String,
}

impl<'a> TestInputs<'a> {
    pub fn new(tests: &'a [Test]) -> Self {
        let excerpts = tests.iter().map(|_| OnceLock::new()).collect();
        Self { tests, excerpts }
    }

    pub fn excerpt(&self, index: usize) -> Option<&str> {
        let read = || testdata::head(Data::File(&self.tests[index].input), INPUT_READ).ok();
        let cached = self
            .excerpts
            .get(index)?
            .get_or_init(|| read().map(|head| excerpt(&head)));
        cached.as_deref()
    }
}

fn excerpt(bytes: &[u8]) -> String {
    let bytes = text::normalise(bytes);
    printable::first_lines(bytes.trim_ascii_end(), INPUT_LINES, INPUT_WIDTH).join("\n")
}

impl Failure {
    /// `input` is `None` where it is secret.
    pub fn new(test: &TestResult, input: Option<&str>, style: Style) -> Self {
        let mut texts = Vec::new();
        for (heading, text) in [
            (style.say("Input", "输入"), input.unwrap_or_default()),
            (
                style.say(
                    "The judge (<) and the program (>) said",
                    "评测程序（<）与程序（>）的对话",
                ),
                &test.transcript,
            ),
            (
                style.say("The program's stderr", "程序的标准错误输出"),
                &test.stderr,
            ),
            (style.say("Cause", "原因"), &test.finding),
        ] {
            if !text.is_empty() {
                texts.push((heading.to_owned(), style.text(text)));
            }
        }
        let hint = match grader::translated_hint(&test.hint, style.locale) {
            "" => usual_cause(test.verdict, style),
            hint => hint,
        };
        let is_only_the_verdict = test.reason == test.verdict.meaning();
        Self {
            message: if is_only_the_verdict {
                style.meaning(&test.verdict).to_owned()
            } else {
                style.text(&test.reason)
            },
            texts,
            diff: diff_rows(test, style),
            hint: hint.to_owned(),
        }
    }
}

fn usual_cause(verdict: Verdict, style: Style) -> &'static str {
    match verdict {
        Verdict::Tle => style.say(
            "look for an endless loop, or for a faster method",
            "请检查是否有死循环，或改用更快的算法",
        ),
        Verdict::Mle => style.say(
            "look for arrays that are larger than they need to be",
            "请检查是否有过大的数组",
        ),
        Verdict::Ole => style.say(
            "look for a loop that prints without end",
            "请检查是否有不停输出的循环",
        ),
        Verdict::Re => style.say(
            "look for an index outside an array, a division by zero, or an uncaught exception",
            "请检查是否有数组越界、除以零或未捕获的异常",
        ),
        Verdict::Ac | Verdict::Wa | Verdict::Ce | Verdict::Je | Verdict::Skip => "",
    }
}

fn diff_rows(test: &TestResult, style: Style) -> Vec<DiffRow> {
    let first_of = |side: Side| test.diff.iter().position(|line| line.side == side);
    let texts: Vec<String> = test
        .diff
        .iter()
        .map(|line| style.text(&line.text))
        .collect();
    let pair = first_of(Side::Expected).zip(first_of(Side::Actual));
    let mut rows = Vec::new();
    for (index, (line, text)) in test.diff.iter().zip(&texts).enumerate() {
        let same_length = match pair {
            Some((expected, actual)) if index == expected || index == actual => {
                common_start(&texts[expected], &texts[actual])
            }
            _ => text.len(),
        };
        let (same, different) = text.split_at(same_length);
        rows.push(DiffRow {
            side: line.side,
            line: line.line,
            same: same.to_owned(),
            different: different.to_owned(),
        });
    }
    rows
}

/// The length of the whole words with which both start.
fn common_start(first: &str, second: &str) -> usize {
    let pairs = first.split_inclusive(' ').zip(second.split_inclusive(' '));
    pairs
        .take_while(|(a, b)| a == b)
        .map(|(word, _)| word.len())
        .sum()
}
