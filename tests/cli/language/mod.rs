//! The input language, as a setter meets it.

mod conditions;
mod constants;
mod examples;

use crate::harness::{Folder, Transcript};

/// With a checker, a problem needs no reference, and generating it runs no program.
fn problem(yaml: &str) -> Folder {
    let folder = Folder::workspace();
    folder.write(
        "problems/p/problem.yaml",
        format!("{yaml}\ncompare: {{ program: any.py, protocol: kattis }}\n"),
    );
    folder.write(
        "problems/p/any.py",
        "import sys\nsys.exit(43 if sys.stdin.buffer.read() else 42)\n",
    );
    folder
}

const PAIRS: &str = "
input:
  lines: [k n, a]
  vars: { n: 1..50, k: 1..n, a: { array: n, of: 0..9 } }
groups:
  - { name: small, where: { n: ..2, a: { shape: rising } }, tests: [exhaustive] }
  - { name: full, tests: [edge, random: 6] }
";

#[test]
fn a_bad_file_gets_a_location_and_the_constraint_as_written() {
    let mut transcript = Transcript::default();
    let folder = problem(PAIRS);
    folder
        .write("good.in", "1 2\n5 4\n")
        .write("bad.in", "3 2\n5 4\n");
    folder.judge("validate p --input good.in").exits(0);
    folder
        .judge("validate p --input bad.in")
        .exits(1)
        .record(&mut transcript);
    folder
        .judge("validate p --input good.in --group small")
        .exits(1)
        .record(&mut transcript);
}

#[test]
fn the_data_is_the_same_with_any_number_of_jobs_and_reaches_every_bound() {
    needs!("python3");
    let folder = problem(PAIRS);
    folder.judge("generate p --jobs 1").exits(0);
    folder.judge("generate p --check --jobs 4").exits(0);
    let report = folder.judge("validate p").exits(0);
    assert!(!report.stdout.contains("never reach"), "{report:#?}");
    assert!(!report.stderr.contains("never reach"), "{report:#?}");
    folder.edit(
        "problems/p/problem.yaml",
        "[edge, random: 6]",
        "[input: \"1 1\\n0\"]",
    );
    folder.judge("validate p").snapshot();
}

#[test]
fn an_impossible_group_is_refused_where_it_is_written() {
    let folder = problem(&PAIRS.replace("n: ..2,", "n: ..2, k: 3,"));
    folder.judge("generate p").exits(2).snapshot();
}
