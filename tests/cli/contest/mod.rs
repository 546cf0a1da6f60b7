//! Grading a class, and the reports.

mod browser;
mod downloads;
mod exam;
mod files;
mod gradebooks;
mod pages;
mod resuming;
mod roster;
mod similarity;
mod teaching;

use serde_json::Value;

use crate::harness::{Folder, items};

const RUN: &str = "contest class --out out";
const RIGHT: &str = "#include <stdio.h>\n\
                     int main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", \
                     a + b); }\n";
/// Fails the last of the four tests.
const OVERFLOWS: &str = "#include <stdio.h>\n\
    int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }\n";
const BROKEN: &str = "int main() { return undeclared; }\n";
const SECRET_ANSWER: &str = "7000000013";

/// A class that brings two problems, `sum` and `plus`, each with four tests worth 25 points.
fn class(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::empty();
    for problem in ["sum", "plus"] {
        add_tests(&folder, &format!("class/problems/{problem}"));
    }
    for (name, content) in files {
        folder.write(format!("class/{name}"), content);
    }
    folder
}

/// A class with the problem `sum` beside it.
fn one_problem(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::empty();
    add_tests(&folder, "sum");
    for (name, content) in files {
        folder.write(format!("class/{name}"), content);
    }
    folder
}

fn add_tests(folder: &Folder, problem: &str) {
    for (test, (input, answer)) in (1..).zip([
        ("1 2", "3"),
        ("5 5", "10"),
        ("-4 4", "0"),
        ("7000000006 7", SECRET_ANSWER),
    ]) {
        folder.write(format!("{problem}/{test}.in"), format!("{input}\n"));
        folder.write(format!("{problem}/{test}.ans"), format!("{answer}\n"));
    }
}

#[track_caller]
fn run(folder: &Folder, more: &str, code: i32) -> Value {
    folder
        .judge(&format!("{RUN} --json {more}"))
        .exits(code)
        .json()
}

/// Each row as `RANK NAME TOTAL`, then each problem's verdict or status.
fn standings(document: &Value) -> Vec<String> {
    let mut lines = Vec::new();
    for row in items(&document["standings"]) {
        let contestant = row["contestant"].as_str().unwrap();
        let mut line = format!("{} {contestant} {}", row["rank"], row["score"]);
        for entry in items(&row["problems"]) {
            let word = entry["verdict"].as_str().or(entry["status"].as_str());
            line += &format!(" {}", word.unwrap());
        }
        lines.push(line);
    }
    lines
}
