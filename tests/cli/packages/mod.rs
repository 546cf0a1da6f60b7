//! Tests of packages. Every fixture is the same task: read a number and print its double.

mod adapters;
mod differential;
mod export_formats;
mod exporting;
mod kattis;
mod layouts;
mod other_judges;
mod polygon_scores;
mod real_tools;
mod round_trip;
mod tars;
mod task_flags;
mod zips;

use crate::harness::{Folder, items};

/// Accepts the double, and gives half the points for one more than it.
const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int output = 0, answer = 0;
    fscanf(fopen(argv[2], "r"), "%d", &output);
    fscanf(fopen(argv[3], "r"), "%d", &answer);
    if (output == answer) return fputs("ok fine", stderr), 0;
    if (output == answer + 1) return fputs("points 0.5 near", stderr), 7;
    return fputs("wrong answer far", stderr), 1;
}
"#;

/// A program that reads `n` and then runs `body`. These tests start thousands of programs, and C
/// starts fastest.
fn reading_n(body: &str) -> String {
    format!("#include <stdio.h>\nint main() {{ int n = 0; scanf(\"%d\", &n); {body} }}\n")
}

fn right() -> String {
    reading_n(r#"printf("%d\n", 2 * n);"#)
}

/// A folder with `right.c`, and for each digit a `wrongN.c` that is far off for N and a
/// `nearN.c` that is one off.
fn with_solutions() -> Folder {
    let folder = Folder::workspace();
    folder.write("right.c", right());
    for n in 1..10 {
        folder
            .write(format!("wrong{n}.c"), off_by(n, 50))
            .write(format!("near{n}.c"), off_by(n, 1));
    }
    folder
}

fn off_by(input: u32, error: u32) -> String {
    reading_n(&format!(
        r#"printf("%d\n", 2 * n + {error} * (n == {input}));"#
    ))
}

/// Writes `PREFIX{n}.in` and its answer for each of `inputs`.
fn add_tests(folder: &Folder, prefix: &str, ending: &str, inputs: impl IntoIterator<Item = u32>) {
    for n in inputs {
        folder.write(format!("{prefix}{n}.in"), format!("{n}\n"));
        folder.write(format!("{prefix}{n}.{ending}"), format!("{}\n", 2 * n));
    }
}

/// Each submission's verdict and score, as in `WA 30, AC 100`.
#[track_caller]
fn outcomes(folder: &Folder, problem: &str, submissions: &str) -> String {
    let ran = folder.judge(&format!("grade --json {problem} {submissions}"));
    let document = ran.json();
    assert!(document["results"].is_array(), "{ran:#?}");
    let mut outcomes = Vec::new();
    for result in items(&document["results"]) {
        let verdict = result["verdict"].as_str().unwrap();
        outcomes.push(format!("{verdict} {}", result["score"]));
    }
    outcomes.join(", ")
}

/// The package gives `expected`, both in place and once it is imported.
#[track_caller]
fn assert_outcomes(folder: &Folder, package: &str, submissions: &str, expected: &str) {
    assert_eq!(outcomes(folder, package, submissions), expected, "in place");
    let name = format!(
        "imported{}",
        std::fs::read_dir(folder.path("problems")).map_or(0, Iterator::count)
    );
    folder
        .judge(&format!("import {package} --name {name}"))
        .exits(0);
    assert_eq!(outcomes(folder, &name, submissions), expected, "imported");
}

#[track_caller]
fn test_names(folder: &Folder, problem: &str) -> Vec<String> {
    let result = folder.grade(&format!("{problem} right.c"));
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}
