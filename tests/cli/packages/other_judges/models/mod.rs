//! Hydro and LemonLime cannot run here, so their rules are written out from their sources, and
//! random problems must get the same scores from those models as from `judge`.
//!
//! A test's input has a line for each submission, which says what that submission prints.

mod hydro;
mod hydro_cases;
mod lemon;
mod lemon_cases;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::harness::{Folder, items};

const SUBMISSIONS: usize = 6;
/// The line with which a submission ends with a run-time error.
const CRASH: &str = "!";

/// Set `JUDGE_TEST_MODEL_ROUNDS` to try more problems than `usual`.
fn rounds(usual: u64) -> std::ops::Range<u64> {
    let wanted = std::env::var("JUDGE_TEST_MODEL_ROUNDS").ok();
    0..wanted.map_or(usual, |count| count.parse().unwrap())
}

struct Dice(ChaCha8Rng);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Submission 0 always prints `right`, and the later ones more often print one of `others`.
    fn input(&mut self, right: &str, others: &[&str]) -> String {
        let mut input = String::new();
        for submission in 0..SUBMISSIONS {
            let strays = self.below(SUBMISSIONS + 3) < submission;
            input += if strays { self.pick(others) } else { right };
            input += "\n";
        }
        input
    }
}

/// `_` stands for a space, `|` for a line feed and `<` for a carriage return.
fn unescape(line: &str) -> String {
    line.replace('_', " ").replace('|', "\n").replace('<', "\r")
}

/// What `submission` prints on `input`. It is `None` after a run-time error.
fn output_of(submission: usize, input: &str) -> Option<String> {
    let line = input.lines().nth(submission).unwrap();
    if line == CRASH {
        None
    } else {
        Some(unescape(line))
    }
}

/// A C program that does what [`output_of`] says.
fn source_of(submission: usize) -> String {
    format!(
        r#"#include <stdio.h>
int main(void) {{
    char line[200];
    for (int skipped = 0; skipped <= {submission}; skipped++) fgets(line, sizeof line, stdin);
    for (char *c = line; *c && *c != '\n'; c++) {{
        if (*c == '!') return 1;
        putchar(*c == '_' ? ' ' : *c == '|' ? '\n' : *c == '<' ? '\r' : *c);
    }}
}}
"#
    )
}

/// Each submission's score on `problem`, from `judge grade`.
#[track_caller]
fn our_scores(folder: &Folder, problem: &str) -> Vec<f64> {
    let mut command = format!("grade --json {problem}");
    for submission in 0..SUBMISSIONS {
        folder.write(format!("s{submission}.c"), source_of(submission));
        command += &format!(" s{submission}.c");
    }
    let ran = folder.judge(&command);
    assert!(ran.json()["results"].is_array(), "{ran:#?}");
    let mut scores = Vec::new();
    for result in items(&ran.json()["results"]) {
        let score = result["score"].as_f64();
        scores.push(score.unwrap_or_else(|| panic!("{result:#}")));
    }
    scores
}
