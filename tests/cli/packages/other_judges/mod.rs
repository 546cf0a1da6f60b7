//! Reading Polygon, Hydro, Luogu and Lemon.

mod hydro_luogu;
mod models;

use serde_json::json;

use super::{
    TESTLIB_CHECKER, add_tests, assert_outcomes, off_by, outcomes, right, test_names,
    with_solutions,
};
use crate::harness::{Folder, Transcript};

const WITH_FILES: &str = r#"#include <stdio.h>
int main() {
    int n = 0;
    fscanf(fopen("twice.in", "r"), "%d", &n);
    fprintf(fopen("twice.out", "w"), "%d", 2 * n);
}
"#;

/// A testlib checker that awards no points.
const POLYGON_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int output, answer;
    char rest;
    fscanf(fopen(argv[3], "r"), "%d", &answer);
    return fscanf(fopen(argv[2], "r"), "%d %c", &output, &rest) != 1 || output != answer;
}
"#;

fn polygon(tests: &[&str], groups: &str) -> Folder {
    let folder = with_solutions();
    for n in 1..=tests.len() {
        folder
            .write(format!("p/tests/0{n}"), format!("{n}\r\n"))
            .write(format!("p/tests/0{n}.a"), format!("{}\r\n", 2 * n));
    }
    let tests: String = tests
        .iter()
        .map(|attributes| format!("<test {attributes}/>"))
        .collect();
    let xml = format!(
        r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="double"><names><name language="english" value="Double &amp; Co"/></names>
<judging input-file="" output-file=""><testset name="tests">
<time-limit>1500</time-limit><memory-limit>268435456</memory-limit>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups></testset></judging>
<assets><checker type="testlib"><source path="files/check.c"/></checker>
<validators><validator><source path="files/valid.py"/></validator></validators>
<solutions><solution tag="wrong-answer"><source path="solutions/bad.c"/></solution>
<solution tag="main"><source path="solutions/main.c"/></solution>
<solution tag="do-not-run"><source path="files/valid.py"/></solution>
</solutions></assets></problem>"#
    );

    folder
        .write("p/problem.xml", xml)
        .write("p/files/check.c", POLYGON_CHECKER)
        .write(
            "p/files/valid.py",
            "import sys\nassert int(input()) <= (3 if sys.argv[-1] == '1' else 9)\n",
        )
        .write("p/solutions/main.c", right())
        .write("p/solutions/bad.c", off_by(2, 50));
    folder
}

#[test]
fn polygon_without_points_is_all_or_nothing() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder = polygon(&["sample='true'", "", ""], "");
    assert_eq!(
        test_names(&folder, "p"),
        ["sample/01", "tests/02", "tests/03"]
    );
    folder.judge("validate p").exits(0).record(&mut transcript);
    assert_outcomes(
        &folder,
        "p",
        "right.c wrong1.c wrong3.c",
        "AC 100, WA 0, WA 0",
    );
    let description = folder.read("problems/imported0/problem.yaml");
    assert!(description.contains("Double & Co"), "{description}");
    assert!(description.contains("time: 1.5s"), "{description}");
    std::fs::remove_file(folder.path("p/tests/03")).unwrap();
    folder
        .judge("grade p right.c")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn polygon_groups_keep_their_points_and_dependencies() {
    needs!("gcc", "python3");
    let tests = [
        "group='0' points='0.0' sample='true'",
        "group='1' points='30.0'",
        "group='1' points='0.0'",
        "group='2' points='25.0'",
        "group='2' points='45.0'",
    ];
    let groups = "<group name='0' points-policy='each-test'/>\
        <group name='1' points='30.0' points-policy='complete-group'/>
        <group name='2' points-policy='each-test'>\
        <dependencies><dependency group='0'/></dependencies></group>";
    let folder = polygon(&tests, groups);
    folder.judge("validate p").exits(0);
    assert_outcomes(
        &folder,
        "p",
        "right.c wrong1.c wrong3.c wrong5.c",
        "AC 100, WA 30, WA 70, WA 55",
    );
}

#[test]
fn hydro_subtasks_are_scored_as_hydro_does() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = with_solutions();
    add_tests(&folder, "h/", "out", 1..=8);
    let config = "time: 1500
memory: 128m
checker_type: testlib
checker: {file: check.c, lang: c}
langs: [cc]
subtasks:
  - {id: 1, score: 20, if: [3], cases: [{input: 1.in, output: 1.out}, {input: 2.in, output: 2.out}]}
  - id: 2
    type: max
    score: 19
    cases: [{input: 3.in, output: 3.out}, {input: 4.in, output: 4.out}]
  - id: 3
    type: sum
    score: 0
    time: 2s
    cases: [{input: 5.in, output: 5.out}, {input: 6.in, output: 6.out}]
  - {id: 4, type: sum, cases: [{input: 7.in, output: 7.out}, {input: 8.in, output: 8.out}]}
";
    folder
        .write("h/config.yaml", config)
        .write("h/check.c", TESTLIB_CHECKER);
    folder
        .judge("grade h right.c")
        .exits(0)
        .record(&mut transcript);
    // The 61 points that are left go 30 and 31, and the 31 go 15 and 16.
    let submissions = "right.c near1.c wrong3.c wrong5.c wrong7.c wrong8.c";
    assert_outcomes(
        &folder,
        "h",
        submissions,
        "AC 100, WA 90, WA 100, WA 65, WA 85, WA 84",
    );
    for (old, new) in [
        ("if: [3]", "if: [9]"),
        ("input: 1.in", "input: ../right.c"),
        ("testlib", "syzoj"),
    ] {
        folder
            .edit("h/config.yaml", old, new)
            .judge("grade h right.c")
            .exits(2)
            .record(&mut transcript);
        folder.edit("h/config.yaml", new, old);
    }
}

#[test]
fn a_whole_hydro_problem_finds_its_cases_by_name() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "h/testdata/a1-", "out", [1, 2]);
    add_tests(&folder, "h/testdata/a2-", "ans", [3]);
    folder
        .write("h/problem.yaml", "pid: P1\ntitle: 加倍\n")
        .write("h/problem_zh.md", "输出两倍。\n");
    assert_outcomes(&folder, "h", "right.c wrong2.c", "AC 100, WA 50");
    assert_eq!(
        folder.read("problems/imported0/statement.md"),
        "输出两倍。\n"
    );
    folder
        .write("h/testdata/config.yaml", "filename: twice\n")
        .write("files.c", WITH_FILES);
    assert_outcomes(&folder, "h", "files.c", "AC 100");
}

fn luogu_config([first, second, third]: [u32; 3]) -> String {
    format!(
        "game1.in: {{score: {first}, subtaskId: 1}}\n\
         game2.out: {{score: {second}, subtaskId: 1, memoryLimit: 65536}}\n\
         game3.in: {{score: {third}, subtaskId: 2, timeLimit: 2000}}\n"
    )
}

#[test]
fn luogu_scores_by_sum_or_by_the_worst_test() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "l/game", "out", 1..=3);
    folder.write("l/config.yml", luogu_config([10, 30, 60]));
    assert_outcomes(&folder, "l", "wrong1.c wrong2.c", "WA 90, WA 70");
    assert!(
        folder
            .read("problems/imported0/problem.yaml")
            .contains("memory: 64MiB")
    );
    folder.write("l/config.yml", luogu_config([40, 40, 60]));
    assert_outcomes(
        &folder,
        "l",
        "right.c wrong1.c wrong2.c",
        "AC 100, WA 60, WA 60",
    );
    folder
        .edit("l/config.yml", "game3", "game4")
        .judge("grade l right.c")
        .exits(2)
        .snapshot();
}

/// Lemon writes a dependency on another case as one more input file.
fn lemon_case(score: u32, tests: &[u32], needs: &[&str]) -> serde_json::Value {
    let mut inputs: Vec<_> = tests.iter().map(|n| format!("twice\\t{n}.in")).collect();
    for case in needs {
        inputs.push(format!("{case}_lemon_SUbtaskDEPENDENCE_fLAg"));
    }
    let outputs: Vec<_> = tests.iter().map(|n| format!("twice\\t{n}.ans")).collect();
    json!({
        "fullScore": score, "timeLimit": 2000, "memoryLimit": 256,
        "inputFiles": inputs, "outputFiles": outputs,
    })
}

#[test]
fn a_lemon_contest_gives_each_task() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder = with_solutions();
    add_tests(&folder, "exam/data/Twice/t", "ans", 1..=5);
    let cases = [
        lemon_case(10, &[1], &[]),
        lemon_case(10, &[2], &[]),
        lemon_case(30, &[3, 4], &[]),
        lemon_case(50, &[5], &["3"]),
    ];
    let contest = json!({"version": "1.0", "contestTitle": "期末", "tasks": [
        {"problemTitle": "加倍", "sourceFileName": "twice",
         "inputFileName": "twice.in", "outputFileName": "twice.out",
         "comparisonMode": 1, "testCases": cases},
        {"problemTitle": "Judged", "sourceFileName": "judged",
         "standardInputCheck": true, "standardOutputCheck": true,
         "comparisonMode": 4, "specialJudge": "spj.exe", "testCases": cases},
    ]});
    let checker = "import sys
error = int(open(sys.argv[2]).read()) - int(open(sys.argv[3]).read())
open(sys.argv[5], 'w').write(str({0: int(sys.argv[4]), 1: 4}.get(error, 0)))
";
    folder
        .write("exam/exam.cdf", contest.to_string())
        .write("exam/data/spj.exe", "MZ")
        .write("files.c", WITH_FILES);
    folder
        .judge("grade exam/judged right.c")
        .exits(2)
        .record(&mut transcript);
    folder.write("exam/data/spj.py", checker);
    folder
        .judge("grade exam right.c")
        .exits(2)
        .record(&mut transcript);
    folder
        .judge("grade exam/twise right.c")
        .exits(2)
        .record(&mut transcript);
    assert_outcomes(
        &folder,
        "exam/judged",
        "right.c near1.c wrong4.c wrong5.c",
        "AC 100, WA 94, WA 20, WA 50",
    );
    folder.judge("import exam").exits(0).record(&mut transcript);
    assert_eq!(outcomes(&folder, "twice", "files.c"), "AC 100");
    assert_eq!(
        outcomes(&folder, "exam/exam.cdf/twice", "files.c"),
        "AC 100"
    );
}
