//! Makes random scored Kattis packages.
//!
//! An input has one word for each submission, which prints its own word or crashes on `crash`. So
//! the same few programs behave as random submissions on every package, and are compiled once.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::harness::Folder;

/// For each submission, on how many tests in a hundred it is rejected.
pub const REJECTION_PERCENTAGES: [usize; 3] = [4, 15, 40];
const DEEPEST: usize = 3;
const POINTS: [&str; 8] = ["0", "1", "2", "5", "12.5", "20", "33.333333333333336", "40"];

/// Rejects `wrong`, accepts `right` with no score, and gives any other word as the score.
pub const VALIDATOR: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    char word[64] = "wrong", path[4096];
    if (scanf("%63s", word) != 1 || !strcmp(word, "wrong")) return 43;
    if (strcmp(word, "right")) fputs(word, fopen(strcat(strcpy(path, argv[3]), "score.txt"), "w"));
    return 42;
}
"#;

pub fn submission(index: usize) -> String {
    format!(
        r#"#include <stdio.h>
#include <string.h>
int main() {{
    char word[64] = "";
    for (int i = 0; i <= {index}; i++) if (scanf("%63s", word) != 1) return 1;
    puts(word);
    return !strcmp(word, "crash");
}}
"#
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Validation {
    Default,
    /// Legacy `custom score`, in which every accepted test has a score.
    AlwaysScores,
    /// `2023-07-draft`, in which an accepted test may have one.
    MayScore,
}

/// The settings that a folder passes on to those in it.
#[derive(Clone, Copy)]
struct Inherited {
    aggregation: &'static str,
    accept_score: f64,
    /// A folder inside must set its own flags.
    ignores_sample: bool,
}

struct PackageWriter<'a> {
    folder: &'a Folder,
    rng: ChaCha8Rng,
    validation: Validation,
}

pub fn write(folder: &Folder, name: &str, seed: u64) {
    let mut writer = PackageWriter {
        folder,
        rng: ChaCha8Rng::seed_from_u64(seed),
        validation: Validation::Default,
    };
    let validations = [
        Validation::Default,
        Validation::AlwaysScores,
        Validation::MayScore,
    ];
    writer.validation = writer.pick(&validations);
    let metadata = match writer.validation {
        Validation::Default => "",
        Validation::AlwaysScores => {
            folder.write(format!("{name}/output_validators/scores.c"), VALIDATOR);
            "validation: custom score\n"
        }
        Validation::MayScore => {
            folder.write(format!("{name}/output_validator/scores.c"), VALIDATOR);
            "problem_format_version: 2023-07-draft\n"
        }
    };
    let metadata = format!("name: Random\ntype: scoring\n{metadata}");
    folder.write(format!("{name}/problem.yaml"), metadata);
    folder.write(format!("{name}/.timelimit"), "10\n");
    let defaults = Inherited {
        aggregation: "sum",
        accept_score: 1.0,
        ignores_sample: false,
    };
    writer.write_folder(&format!("{name}/data"), 0, defaults);
}

impl PackageWriter<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound
    }

    fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Returns a score that nothing in the folder can pass.
    fn write_folder(&mut self, dir: &str, depth: usize, mut inherited: Inherited) -> f64 {
        let mut settings = self.settings(depth, &mut inherited);
        let mut bounds = Vec::new();
        if depth == 0 {
            if self.chance(75) {
                bounds.push(self.write_folder(&format!("{dir}/sample"), DEEPEST, inherited));
            }
            bounds.push(self.write_folder(&format!("{dir}/secret"), 1, inherited));
        } else {
            // Most folders hold only tests or only folders, and some hold both.
            let folder_percent = match depth {
                1 => self.pick(&[0, 50, 100, 100]),
                DEEPEST => 0,
                _ => self.pick(&[0, 0, 0, 50, 100]),
            };
            for index in 0..=self.below(3) {
                let path = format!("{dir}/{index}");
                bounds.push(if self.chance(folder_percent) {
                    self.write_folder(&path, depth + 1, inherited)
                } else {
                    self.write_test(&path, inherited.accept_score)
                });
            }
        }
        let sum = bounds.iter().sum();
        let highest = bounds.iter().copied().fold(0.0, f64::max);
        let bound = if inherited.aggregation == "sum" {
            sum
        } else {
            highest
        };
        let needs_range = depth == 0 && self.validation != Validation::Default;
        if needs_range || self.chance(60) {
            // A range that is too narrow makes the package faulty, which must not go unnoticed.
            let end = if self.chance(3) { bound / 2.0 } else { bound };
            settings += &format!("range: 0 {}\n", (end * 1e3).ceil() / 1e3);
        }
        self.folder.write(format!("{dir}/testdata.yaml"), settings);
        bound
    }

    fn settings(&mut self, depth: usize, inherited: &mut Inherited) -> String {
        let mut settings = String::new();
        let mut on_reject = self.pick(&["", "break", "continue", "continue"]);
        if inherited.ignores_sample || self.chance(75) {
            inherited.aggregation = self.pick(&["sum", "sum", "sum", "min", "min", "max", "avg"]);
            inherited.ignores_sample = depth == 0 && self.chance(60);
            let mode = self.pick(&[
                "",
                "first_error",
                "always_accept",
                "accept_if_any_accepted",
                "always_accept worst_error",
                "first_error accept_if_any_accepted",
            ]);
            let mut flags = format!("{} {mode}", inherited.aggregation);
            if inherited.ignores_sample {
                flags += " ignore_sample";
                // After a break at the samples, problemtools takes their score for the secret one,
                // against the format's text.
                if mode == "always_accept" {
                    on_reject = "continue";
                }
            }
            settings += &format!("grader_flags: {flags}\n");
        }
        if !on_reject.is_empty() {
            settings += &format!("on_reject: {on_reject}\n");
        }
        if self.chance(60) {
            let points = self.pick(&POINTS);
            inherited.accept_score = points.parse().unwrap();
            settings += &format!("accept_score: {points}\n");
        }
        settings
    }

    /// Returns the most that the test gives.
    fn write_test(&mut self, path: &str, accept_score: f64) -> f64 {
        let full: f64 = self.pick(&POINTS).parse().unwrap();
        let mut words = Vec::new();
        for percent in REJECTION_PERCENTAGES {
            let gives_score = match self.validation {
                Validation::Default => false,
                Validation::AlwaysScores => true,
                Validation::MayScore => self.chance(70),
            };
            words.push(if self.chance(percent) {
                self.pick(&["wrong", "wrong", "crash"]).to_owned()
            } else if gives_score {
                (full * self.pick(&[1.0, 1.0, 1.0, 0.9, 0.5, 0.1, 0.0])).to_string()
            } else {
                "right".to_owned()
            });
        }
        self.folder
            .write(format!("{path}.in"), words.join(" ") + "\n");
        self.folder.write(format!("{path}.ans"), "right\n");
        match self.validation {
            Validation::Default => accept_score,
            Validation::AlwaysScores => full,
            Validation::MayScore => full.max(accept_score),
        }
    }
}
