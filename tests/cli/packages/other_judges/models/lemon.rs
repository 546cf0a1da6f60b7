//! How LemonLime scores a task, after `taskjudger.cpp`, `judgingthread.cpp`,
//! `subtaskdependencelib.h` and `detaildialog.cpp`.

use std::path::Path;

use serde_json::Value;

use super::output_of;
use crate::harness::items;

const FULL_STATUS: i64 = 1_000_000;
const FAILED_STATUS: i64 = -1;
const DEPENDENCY: &str = "_lemon_SUbtaskDEPENDENCE_fLAg";

/// What a special judge writes, given the output and the full score. A Lemon one writes its score
/// file, and a testlib one its stderr.
pub type SpecialJudge = fn(&str, i64) -> String;

pub fn score(task: &Value, data: &Path, special: SpecialJudge, submission: usize) -> i64 {
    let read = |name: &Value| std::fs::read_to_string(data.join(name.as_str().unwrap())).unwrap();
    let mut statuses: Vec<i64> = Vec::new();
    let mut total = 0;
    for case in items(&task["testCases"]) {
        let full = case["fullScore"].as_i64().unwrap();
        let mut needed = FULL_STATUS;
        for name in items(&case["inputFiles"]) {
            if let Some(number) = name.as_str().unwrap().strip_suffix(DEPENDENCY) {
                needed = needed.min(statuses[number.parse::<usize>().unwrap() - 1]);
            }
        }
        let mut status = needed;
        // LemonLime adds a score above the full one to the total. `judge` states that it does not.
        let mut lowest = full * needed.max(0) / FULL_STATUS;
        for (input, answer) in items(&case["inputFiles"])
            .iter()
            .zip(items(&case["outputFiles"]))
        {
            let (is_correct, score) = match output_of(submission, &read(input)) {
                Some(output) => judge(task, special, &read(answer), &output, full),
                None => (false, 0),
            };
            lowest = lowest.min(score);
            if !is_correct && score == 0 {
                status = FAILED_STATUS;
            } else if !is_correct {
                status = status.min(FULL_STATUS * score / full);
            }
        }
        statuses.push(status);
        total += lowest;
    }
    total
}

/// Whether the result is `CorrectAnswer`, and the score.
fn judge(
    task: &Value,
    special: SpecialJudge,
    answer: &str,
    output: &str,
    full: i64,
) -> (bool, i64) {
    let mode = task["comparisonMode"].as_u64().unwrap();
    if mode >= 4 {
        let written = special(output, full);
        let score = if mode == 4 {
            written.split('.').next().unwrap().parse().unwrap()
        } else {
            testlib_score(&written, full)
        };
        return (score >= full, score);
    }
    let is_correct = match mode {
        0 => line_by_line(answer, output),
        1 => ignoring_spaces(answer, output),
        _ => real_numbers(answer, output, task["realPrecision"].as_i64().unwrap()),
    };
    (is_correct, if is_correct { full } else { 0 })
}

fn testlib_score(stderr: &str, full: i64) -> i64 {
    if let Some(rest) = stderr.strip_prefix("partially correct (") {
        let percent: i64 = rest.split(')').next().unwrap().parse().unwrap();
        return percent * full / 100;
    }
    if let Some(rest) = stderr.strip_prefix("points ") {
        let share: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
        return (share * full as f64) as i64;
    }
    if stderr.starts_with("ok") { full } else { 0 }
}

/// `BufferedStreamReader`, for lines and words of fewer than 32 bytes.
struct Reader<'a> {
    rest: &'a [u8],
    /// This is set only by looking past the last byte.
    is_at_end: bool,
    line: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            rest: text.as_bytes(),
            is_at_end: false,
            line: 1,
        }
    }

    fn peek(&mut self) -> Option<u8> {
        self.is_at_end = self.rest.is_empty();
        self.rest.first().copied()
    }

    fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn skip_line_end(&mut self) -> bool {
        let has_return = self.skip(b'\r');
        let has_ended = self.skip(b'\n') || has_return;
        self.line += usize::from(has_ended);
        has_ended
    }

    fn until(&mut self, ends: &[u8]) -> Vec<u8> {
        let mut taken = Vec::new();
        while let Some(byte) = self.peek()
            && !ends.contains(&byte)
        {
            taken.push(byte);
            self.skip(byte);
        }
        taken
    }

    fn next_line(&mut self) -> Vec<u8> {
        self.skip_line_end();
        self.until(b"\r\n")
    }

    fn next_word(&mut self) -> Vec<u8> {
        while self.skip(b' ') || self.skip_line_end() {}
        self.until(b" \r\n")
    }
}

fn line_by_line(answer: &str, output: &str) -> bool {
    let mut answer = Reader::new(answer);
    let mut output = Reader::new(output);
    loop {
        if output.next_line() != answer.next_line() || (output.is_at_end && !answer.is_at_end) {
            return false;
        }
        if output.is_at_end {
            return true;
        }
    }
}

fn ignoring_spaces(answer: &str, output: &str) -> bool {
    let mut answer = Reader::new(answer);
    let mut output = Reader::new(output);
    loop {
        if output.next_word() != answer.next_word() {
            return false;
        }
        if output.is_at_end && answer.is_at_end {
            return true;
        }
        if output.line != answer.line {
            return false;
        }
    }
}

fn real_numbers(answer: &str, output: &str, precision: i64) -> bool {
    let numbers = |text: &str| -> Option<Vec<f64>> {
        text.split_whitespace()
            .map(|word| word.parse().ok())
            .collect()
    };
    let (Some(answer), Some(output)) = (numbers(answer), numbers(output)) else {
        return false;
    };
    let allowed = 0.1f64.powi(precision as i32);
    let are_near = |(b, a): (&f64, &f64)| (a - b).abs() <= allowed * b.abs().max(1.0);
    answer.len() == output.len() && answer.iter().zip(&output).all(are_near)
}
