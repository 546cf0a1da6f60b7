//! Exported checkers, interactors and validators rule as they did before they were wrapped.

use super::{outcomes, with_solutions};
use crate::harness::{Folder, items};

const CAT: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c); }";

/// These exit with the output's first line, after writing the rest to stderr. They fail unless
/// they get exactly their own arguments.
const TESTLIB_PUPPETS: [(&str, &str); 2] = [
    (
        "c.cpp",
        r#"#include <cstdio>
#include <cstdlib>
#include <string>
int link;
signed main(int argc, char *argv[]) {
    if (argc != 5 || argv[4] != std::string("a \"b\" \\")) return 3;
    FILE *output = fopen(argv[2], "r");
    int code;
    fscanf(output, "%d%*c", &code);
    for (int c; (c = getc(output)) >= 0;) putc(c, stderr);
    if (code) std::exit(code);
}
"#,
    ),
    (
        "c.py",
        r#""""A docstring, and a \\ in it."""
from __future__ import annotations
import sys
assert __name__ == '__main__' and sys.argv[4:] == ['a "b" \\']
code, report = open(sys.argv[2]).read().split('\n', 1)
sys.stderr.write(report)
raise SystemExit(int(code))
"#,
    ),
];

/// Each is an exit code with a report, and the share of the points that they give.
const REPORTS: [(&str, &str); 14] = [
    ("0\n", "1"),
    ("0\nok fine", "1"),
    ("0\nok got\nwrong answer x", "1"),
    ("1\n", "0"),
    ("2\nwrong output format x", "0"),
    ("7\npoints 0.5 x", "0.5"),
    ("7\npoints 25 x", "0.25"),
    ("30\npartially correct (30) x", "0.3"),
    ("80\npartially correct (30) x", "0.3"),
    ("1\nwrong answer got\npartially correct (100) x", "0"),
    ("1\nwrong answer got\npoints 1\nok x", "0"),
    ("1\npoints 1\nwrong answer x", "0"),
    ("7\npoints 0.5 got\npoints 1", "0.5"),
    ("7\npoints 1\npoints 0.5 x", "0.5"),
];

/// A problem with a group of one point for each of `inputs`, and a solution that prints its input.
fn puppet_problem(compare: &str, inputs: &[&str]) -> Folder {
    let mut yaml = format!("compare: {compare}\ngroups:\n");
    for (index, input) in inputs.iter().enumerate() {
        let tests = format!("[{{input: {input:?}, answer: x}}]");
        yaml += &format!("  - {{name: g{index:02}, points: 1, scoring: sum, tests: {tests}}}\n");
    }
    let folder = Folder::workspace();
    folder
        .write("problems/p/problem.yaml", yaml)
        .write("cat.c", CAT);
    folder
}

/// The score of each group.
fn scores(folder: &Folder, problem: &str) -> Vec<String> {
    let result = folder.grade(&format!("{problem} cat.c"));
    items(&result["groups"])
        .iter()
        .map(|group| group["score"].to_string())
        .collect()
}

#[test]
fn no_quoted_line_changes_a_wrapped_testlib_ruling() {
    needs!("gcc", "g++", "python3");
    let expected = REPORTS.map(|(_, share)| share);
    for (name, code) in TESTLIB_PUPPETS {
        let compare =
            format!(r#"{{program: {name}, protocol: testlib, scores: true, args: ['a "b" \']}}"#);
        let folder = puppet_problem(&compare, &REPORTS.map(|(report, _)| report));
        folder.write(format!("problems/p/{name}"), code);
        assert_eq!(scores(&folder, "p"), expected, "{name}");
        // The second export finds the first one's adapter, and replaces it.
        for (from, format) in [("p", "kattis"), ("./kattis", "polygon")] {
            folder
                .judge(&format!("export {from} --format {format} --out {format}"))
                .exits(0);
            assert_eq!(
                scores(&folder, &format!("./{format}")),
                expected,
                "{name}, {format}"
            );
        }
    }
}

#[test]
fn a_wrapped_checker_gets_none_of_the_judges_flags_and_a_crash_is_no_rejection() {
    needs!("python3");
    let (name, code) = TESTLIB_PUPPETS[1];
    let compare = format!(r#"{{program: {name}, protocol: testlib, args: ['a "b" \']}}"#);
    let folder = puppet_problem(&compare, &["0\n"]);
    folder
        .write("problems/p/c.py", code)
        .write("feedback/.keep", "");
    folder
        .judge("export p --format kattis --pass-fail --out o")
        .exits(0);
    for (output, code) in [
        ("0\n", 42),
        ("1\n", 43),
        ("7\npoints 0.5", 43),
        ("3\n", 1),
        ("x", 1),
    ] {
        folder.write("output", output);
        let mut command = folder.program("python3");
        command.args([
            "o/output_validator/c.py",
            "in",
            "ans",
            "feedback",
            "case_sensitive",
        ]);
        command.stdin(std::fs::File::open(folder.path("output")).unwrap());
        assert_eq!(command.status().unwrap().code(), Some(code), "{output}");
    }
}

#[test]
fn a_kattis_checker_in_python_keeps_its_points_and_its_message_forges_nothing() {
    needs!("gcc", "python3");
    let checker = "import os, sys\ncode, points, message = sys.stdin.read().split('\\n', 2)\n\
        notes = open(sys.argv[3] + 'judgemessage.txt', 'w')\nnotes.write(message)\n\
        if points:\n    score = open(sys.argv[3] + 'score.txt', 'w')\n    score.write(points)\n\
        sys.exit(int(code))\n";
    let inputs = [
        "42\n\nx",
        "42\n0.25\nx\npoints 0.1",
        "43\n\nx\nok x",
        "42\n1\nx\nFAIL x",
    ];
    let folder = puppet_problem("{program: c.py, protocol: kattis, scores: true}", &inputs);
    folder.write("problems/p/c.py", checker);
    folder.judge("export p --format polygon --out o").exits(0);
    for problem in ["p", "./o"] {
        assert_eq!(
            scores(&folder, problem),
            ["1", "0.25", "0", "1"],
            "{problem}"
        );
    }
}

#[test]
fn interactors_in_python_are_wrapped_with_their_arguments() {
    needs!("gcc", "g++", "python3");
    for (protocol, codes, formats) in [
        ("testlib", "0 if right else 1", ["kattis", "domjudge"]),
        ("kattis", "42 if right else 43", ["polygon", "domjudge"]),
    ] {
        let interactor = format!(
            "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
             right = int(input()) == n * int(sys.argv[4])\nsys.exit({codes})\n"
        );
        let yaml = format!(
            "interactor: {{program: i.py, protocol: {protocol}, args: ['2']}}\n\
             tests: [{{input: 3}}, {{input: 4}}]\n"
        );
        let folder = with_solutions();
        folder
            .write("problems/p/problem.yaml", yaml)
            .write("problems/p/i.py", interactor);
        for format in formats {
            folder
                .judge(&format!("export p --format {format} --out {format}"))
                .exits(0);
            let graded = outcomes(&folder, &format!("./{format}"), "right.c wrong4.c");
            assert_eq!(graded, "AC 100, WA 0", "{protocol}, {format}");
        }
        // DOMjudge would not pass them to an interactor.
        assert!(
            !folder
                .read("domjudge/problem.yaml")
                .contains("validator_flags")
        );
    }
}

#[test]
fn validators_keep_each_groups_rules() {
    needs!("g++", "python3");
    let yaml = "input:
  lines: [n]
  vars: {n: 1..90}
  validator: {program: v.py, args: ['{group}']}
groups:
  - {name: even, where: {n: ..10}, tests: [{input: 2, answer: 4}]}
  - {name: odd, tests: [{input: 33, answer: 66}]}
";
    let validator = "import sys\nassert int(input()) % 2 == ['even', 'odd'].index(sys.argv[1])\n";
    for (format, file) in [
        ("kattis", "data/secret/even/01-input-b9a1a3.in"),
        ("polygon", "tests/01"),
    ] {
        let folder = Folder::workspace();
        folder
            .write("problems/p/problem.yaml", yaml)
            .write("problems/p/v.py", validator);
        folder
            .judge(&format!("export p --format {format} --out o"))
            .exits(0);
        assert_eq!(folder.read(format!("o/{file}")), "2\n");
        if format == "kattis" {
            let settings = folder.read("o/data/secret/odd/test_group.yaml");
            assert!(settings.contains("- odd"), "{settings}");
        }
        for (input, is_valid) in [("4\n", true), ("3\n", false), ("12\n", false)] {
            folder.write(format!("o/{file}"), input);
            let ran = folder.judge("validate ./o");
            assert_eq!(ran.code == Some(0), is_valid, "{format} {input}{ran:#?}");
        }
    }
}

#[test]
fn a_program_that_the_adapter_breaks_is_refused() {
    needs!("g++");
    let folder = puppet_problem("{program: c.cpp, protocol: testlib}", &["0\n"]);
    folder.write("problems/p/c.cpp", "int gridjudge;\nint main() {}\n");
    let ran = folder.judge("export p --format kattis --out o").exits(2);
    ran.says("c.cpp does not compile with the adapter in front");
    assert!(!folder.path("o").exists());
}
