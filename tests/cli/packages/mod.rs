//! Tests of packages. Every fixture is the same task: read a number and print its double.

mod exporting;
mod kattis;
mod other_judges;
mod real_tools;
mod zips;

use crate::harness::Folder;

const RIGHT: &str = "print(2 * int(input()))\n";
/// Accepts the double, and gives half the points for one more than it.
const TESTLIB_CHECKER: &str = "import sys
output, answer = (int(open(name).read()) for name in sys.argv[2:4])
report, code = {0: ('ok fine', 0), 1: ('points 0.5 near', 7)}.get(output - answer, ('wrong answer far', 1))
print(report, file=sys.stderr)
sys.exit(code)
";

/// A folder with `right.py`, and for each digit a `wrongN.py` that is far off for N and a `nearN.py` that is one off.
fn with_solutions() -> Folder {
    let folder = Folder::workspace();
    folder.write("right.py", RIGHT);
    for n in 1..10 {
        folder
            .write(format!("wrong{n}.py"), off_by(n, 50))
            .write(format!("near{n}.py"), off_by(n, 1));
    }
    folder
}

fn off_by(input: u32, error: u32) -> String {
    format!("n = int(input())\nprint(2 * n + {error} * (n == {input}))\n")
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
    let outcome = |result: &serde_json::Value| {
        format!(
            "{} {}",
            result["verdict"].as_str().unwrap(),
            result["score"]
        )
    };
    let results = ran.json()["results"].take();
    results
        .as_array()
        .unwrap_or_else(|| panic!("{ran:#?}"))
        .iter()
        .map(outcome)
        .collect::<Vec<_>>()
        .join(", ")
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
    let result = folder.grade(&format!("{problem} right.py"));
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}
