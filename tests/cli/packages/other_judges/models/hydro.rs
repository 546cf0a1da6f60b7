//! How Hydro scores test data, after `flow.ts`, `testlib.ts`, `checkers.ts` and `subtask.ts`.
//! The data's checker is really built and run, with the commands that Hydro uses.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::output_of;
use crate::harness::Folder;

#[derive(Clone, Copy)]
struct CaseResult {
    is_accepted: bool,
    score: f64,
}

/// It keeps the checkers that it has built, and their results, for later problems.
pub struct Hydro {
    work: Folder,
    /// The command for each checker's source.
    commands: HashMap<String, Vec<String>>,
    results: HashMap<String, CaseResult>,
}

/// A number that JavaScript takes for true.
fn stated(value: &Value) -> Option<f64> {
    value.as_f64().filter(|number| *number != 0.0)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The `score` of each of `items`. Those that state none share what is left of `total`.
fn shared_scores(total: f64, items: &[Value]) -> Vec<f64> {
    let scores: Vec<_> = items.iter().map(|item| stated(&item["score"])).collect();
    let left = (total - scores.iter().flatten().sum::<f64>()).max(0.0);
    let count = scores.iter().filter(|score| score.is_none()).count() as f64;
    let mut index = 0.0;
    let mut next_share = || {
        index += 1.0;
        (left / count).floor() + f64::from(index - 1.0 >= count - left % count)
    };
    let filled = scores
        .iter()
        .map(|score| score.unwrap_or_else(&mut next_share));
    filled.collect()
}

impl Hydro {
    pub fn new() -> Self {
        Self {
            work: Folder::empty(),
            commands: HashMap::new(),
            results: HashMap::new(),
        }
    }

    pub fn score(&mut self, data: &Path, submission: usize) -> f64 {
        let config: Value = serde_yaml::from_str(&read(data, &"config.yaml".into())).unwrap();
        let subtasks = list(&config["subtasks"]);
        let mut failed = HashSet::new();
        let mut earned = Vec::new();
        for (subtask, full) in subtasks.iter().zip(shared_scores(100.0, subtasks)) {
            let kind = subtask["type"].as_str().unwrap_or("min");
            let cases = list(&subtask["cases"]);
            let mut score = if kind == "min" { full } else { 0.0 };
            for (case, share) in cases.iter().zip(shared_scores(full, cases)) {
                let is_cancelled = (kind == "min" && score == 0.0)
                    || (kind == "max" && score == full)
                    || list(&subtask["if"]).iter().any(|id| failed.contains(id));
                if is_cancelled {
                    continue;
                }
                let worth =
                    stated(&case["score"]).unwrap_or(if kind == "sum" { share } else { full });
                let result = self.judge_case(data, &config, case, worth, submission);
                score = match kind {
                    "min" => score.min(result.score),
                    "max" => score.max(result.score),
                    _ => score + result.score,
                };
                if !result.is_accepted {
                    failed.insert(&subtask["id"]);
                }
            }
            earned.push(score);
        }
        let mut total = 0.0;
        for (subtask, score) in subtasks.iter().zip(earned) {
            if list(&subtask["if"]).iter().any(|id| failed.contains(id)) {
                failed.insert(&subtask["id"]);
            } else {
                total += score;
            }
        }
        total
    }

    fn judge_case(
        &mut self,
        data: &Path,
        config: &Value,
        case: &Value,
        worth: f64,
        submission: usize,
    ) -> CaseResult {
        let Some(output) = output_of(submission, &read(data, &case["input"])) else {
            return whole(false, worth);
        };
        let answer = read(data, &case["output"]);
        let kind = config["checker_type"].as_str().unwrap_or("default");
        if kind == "default" {
            return whole(trimmed(&answer) == trimmed(&output), worth);
        }
        let command = self.build(data, &config["checker"]);
        // These checkers do not read the input.
        let key = format!("{command:?} {kind} {worth} {answer:?} {output:?}");
        let run = || check(&command, kind, &answer, &output, worth);
        *self.results.entry(key).or_insert_with(run)
    }

    fn build(&mut self, data: &Path, name: &Value) -> Vec<String> {
        let source = read(data, name);
        let folder: PathBuf = self.work.path(self.commands.len().to_string());
        let extension = name.as_str().unwrap().rsplit('.').next().unwrap();
        let command = self.commands.entry(source).or_insert_with_key(|source| {
            std::fs::create_dir(&folder).unwrap();
            std::fs::write(folder.join(format!("foo.{extension}")), source).unwrap();
            let words: &[&str] = match extension {
                "c" => &["gcc", "--std=c99", "-o", "foo", "foo.c", "-lm"],
                "cpp" => &["g++", "-std=c++14", "-o", "foo", "foo.cpp", "-lm"],
                _ => &[
                    "python3",
                    "-c",
                    "import py_compile; py_compile.compile('foo.py', 'foo')",
                ],
            };
            let mut compiler = Command::new(words[0]);
            let built = compiler
                .args(&words[1..])
                .current_dir(&folder)
                .output()
                .unwrap();
            assert!(built.status.success(), "{built:?}");
            let program = folder.join("foo").display().to_string();
            if extension == "py" {
                vec!["python3".into(), program]
            } else {
                vec![program]
            }
        });
        command.clone()
    }
}

fn read(data: &Path, name: &Value) -> String {
    std::fs::read_to_string(data.join(name.as_str().unwrap())).unwrap()
}

fn whole(is_accepted: bool, worth: f64) -> CaseResult {
    let score = if is_accepted { worth } else { 0.0 };
    CaseResult { is_accepted, score }
}

fn trimmed(text: &str) -> Vec<&str> {
    let lines = text.trim_end_matches(['\r', '\n']).split('\n');
    lines
        .map(|line| line.trim_end_matches([' ', '\t', '\r']))
        .collect()
}

fn check(command: &[String], kind: &str, answer: &str, output: &str, worth: f64) -> CaseResult {
    let folder = Folder::empty();
    folder
        .write("input", "")
        .write("answer", answer)
        .write("usrout", output);
    folder.write("feedback_dir/placeholder", "");
    let mut checker = folder.program(&command[0]);
    checker.args(&command[1..]);
    match kind {
        "testlib" => checker.args(["input", "usrout", "answer"]),
        "lemon" => checker.args([
            "input",
            "usrout",
            "answer",
            &worth.to_string(),
            "score",
            "message",
        ]),
        _ => checker
            .args(["input", "answer", "feedback_dir"])
            .stdin(Stdio::from(
                std::fs::File::open(folder.path("usrout")).unwrap(),
            )),
    };
    let ran = checker.output().unwrap();
    match kind {
        "testlib" => parse_report(&String::from_utf8(ran.stderr).unwrap(), worth),
        "lemon" => {
            let score = folder.read("score").parse::<f64>().unwrap().floor();
            CaseResult {
                is_accepted: score == worth,
                score,
            }
        }
        _ => {
            assert!(matches!(ran.status.code(), Some(42 | 43)), "{ran:?}");
            let mut result = whole(ran.status.code() == Some(42), worth);
            if !result.is_accepted && folder.path("feedback_dir/score.txt").exists() {
                result.score = folder
                    .read("feedback_dir/score.txt")
                    .trim()
                    .parse()
                    .unwrap();
            }
            result
        }
    }
}

/// Hydro ignores the exit code.
fn parse_report(stderr: &str, worth: f64) -> CaseResult {
    let share_in = |rest: &str| {
        let number: f64 = rest
            .split([' ', ')'])
            .next()
            .unwrap()
            .trim()
            .parse()
            .unwrap();
        if number > 1.0 { number / 100.0 } else { number }
    };
    let mut result = whole(stderr.starts_with("ok "), worth);
    let mut message = stderr;
    if let Some(rest) = stderr.strip_prefix("wrong answer ") {
        message = rest;
    } else if let Some(rest) = stderr.strip_prefix("partially correct (") {
        result.score = (worth * share_in(rest)).floor();
    } else if let Some(rest) = stderr.strip_prefix("points ") {
        result = whole(share_in(rest) == 1.0, worth);
        if !result.is_accepted {
            result.score = (worth * share_in(rest)).floor();
        }
    }
    obey_commands(message, &mut result);
    result
}

/// A line of the message that starts with `score(N)` or `status(N)` overrules the report.
fn obey_commands(message: &str, result: &mut CaseResult) {
    for line in message.split(['\n', '\r', '\u{2028}', '\u{2029}']) {
        let Some((name, rest)) = line.trim_start().split_once('(') else {
            continue;
        };
        let Some((number, rest)) = rest.split_once(')') else {
            continue;
        };
        match (name, number.parse::<u32>()) {
            ("score", Ok(score)) => result.score = score.into(),
            ("status", Ok(status)) => result.is_accepted = status == 1,
            _ => continue,
        }
        return obey_commands(rest, result);
    }
}
