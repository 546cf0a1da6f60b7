//! `judge stress` and `judge harden`.

mod classes;
mod climbing;
mod hardening;
mod planted;
mod saving;
mod searching;

use serde_json::Value;

use crate::harness::Folder;

/// Time enough under any load. Tests end by a finding or by `--tries`.
const AMPLE: &str = "--duration 5m";

const SUM: &str = "\
input:
  lines: [n, a]
  vars:
    n: 1..50
    a: { array: n, of: 0..1000 }
answer: { program: right.c }
";

/// A C program that sums an array, and runs `step` on each `x` first.
fn summing(step: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n\
         int main(void) {{\n  int n, x, sum = 0;\n  scanf(\"%d\", &n);\n  \
         while (scanf(\"%d\", &x) > 0) {{ {step} sum += x; }}\n  printf(\"%d\\n\", sum);\n}}\n"
    )
}

/// A workspace with the problem `sum`, whose `problem.yaml` ends in `rest`, and `wrong.c`, which
/// runs `step`.
fn sum_problem(rest: &str, step: &str) -> Folder {
    let folder = Folder::workspace();
    folder.write("problems/sum/problem.yaml", format!("{SUM}{rest}"));
    folder
        .write("problems/sum/right.c", summing(""))
        .write("wrong.c", summing(step));
    folder
}

#[track_caller]
fn found(folder: &Folder, words: &str) -> Value {
    let report = folder
        .judge(&format!("stress --json {AMPLE} {words}"))
        .exits(1)
        .json();
    assert_eq!(report["found"], true);
    report
}
