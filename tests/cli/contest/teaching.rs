//! What a student learns from a handout, and what it must not give away.

use super::{OVERFLOWS, RIGHT, one_problem, run};
use crate::harness::Folder;

const PROBLEM: &str = "input: {lines: [a b], vars: {a: 1..4000000000, b: 1..4000000000}}
answer: {program: right.c}
samples: [input: '11 22']
groups:
  - {name: small, points: 40, tests: [{input: '1234 4321'}]}
  - {name: large, points: 60, hint: Mind the range of int., tests: [{input: '3999999991 3999999992'}]}
";

fn class_with_secrets(source: &str) -> Folder {
    let folder = Folder::empty();
    folder
        .write("sum/problem.yaml", PROBLEM)
        .write("sum/right.c", RIGHT);
    folder.write("class/ada/sum.c", source);
    folder
}

#[test]
fn a_failure_shows_its_input_unless_that_is_secret() {
    needs!("gcc");
    let folder = class_with_secrets(OVERFLOWS);
    run(&folder, "--problems ./sum --explain", 0);
    let handout = folder.read("out/handouts/ada.html");
    assert!(
        folder
            .read("out/pages/sum/ada.html")
            .contains("3999999991 3999999992")
    );
    assert!(!handout.contains("3999999991"));
    assert!(handout.contains("Mind the range of int."));
    assert!(handout.contains("A small input on which the program fails"));

    folder.write("class/ada/sum.c", "int main() {}\n");
    run(&folder, "--problems ./sum", 0);
    assert!(folder.read("out/handouts/ada.html").contains("11 22"));
}

#[test]
fn a_secret_test_is_never_the_small_input() {
    needs!("gcc");
    let folder = class_with_secrets(&RIGHT.replace("a + b", "a + b + (a == 1 && b == 1)"));
    folder.edit("sum/problem.yaml", "1234 4321", "1 1");
    folder.edit(
        "sum/problem.yaml",
        "a: 1..4000000000, b: 1..4000000000",
        "a: 1..3, b: 1..3",
    );
    folder.edit("sum/problem.yaml", "11 22", "2 2");
    folder.edit("sum/problem.yaml", "3999999991 3999999992", "3 3");
    run(&folder, "--problems ./sum --explain", 0);
    let handout = folder.read("out/handouts/ada.html");
    assert!(!handout.contains("A small input") && !handout.contains("Mind the range"));
}

#[test]
fn pages_are_chinese_and_show_gbk_when_asked() {
    needs!("gcc");
    let folder = one_problem(&[]);
    let (source, ..) =
        encoding_rs::GBK.encode("// 求和\n#include <stdio.h>\nint main() { puts(\"没有\"); }\n");
    folder.write("class/ada/sum.c", source);
    run(&folder, "--problems sum --lang zh --encoding gbk", 0);
    let page = folder.read("out/pages/sum/ada.html");
    for text in ["lang=\"zh", "答案错误", "// 求和", "没有"] {
        assert!(page.contains(text), "{text}");
    }
    assert!(!page.contains("\\x"));
    assert!(folder.read("out/results.csv").contains("总分"));
}
