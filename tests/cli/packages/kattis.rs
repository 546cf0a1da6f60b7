//! Reading Kattis packages.

use super::{
    add_tests, assert_outcomes, off_by, outcomes, reading_n, right, test_names, with_solutions,
};
use crate::harness::{Folder, Transcript};

const NEW: &str =
    "problem_format_version: 2025-09\nname: {sv: Dubbel, en: Double}\nlimits: {time_limit: 2}\n";

fn package(metadata: &str) -> Folder {
    let folder = with_solutions();
    folder.write("k/problem.yaml", metadata);
    add_tests(&folder, "k/data/sample/", "ans", [9]);
    folder
}

fn with_groups(metadata: &str) -> Folder {
    let folder = package(metadata);
    add_tests(&folder, "k/data/secret/a/", "ans", [1, 2]);
    add_tests(&folder, "k/data/secret/b/", "ans", [3, 4]);
    add_tests(&folder, "k/data/secret/c/", "ans", [5, 6]);
    folder.write("k/.timelimit", "2\n");
    folder
}

#[test]
fn a_legacy_package_derives_its_time_limit_and_checks_its_submissions() {
    needs!("gcc", "python3");
    let folder = package("name: Double\r\nlimits: {time_multiplier: 10, memory: 128}\r\n");
    add_tests(&folder, "k/data/secret/", "ans", [10, 2]);
    let busy = "import time\nn = int(input())\n\
                while n == 2 and time.process_time() < 0.31: pass\nprint(2 * n)\n";
    folder
        .write("k/submissions/accepted/busy.py", busy)
        .write(
            "k/submissions/accepted/parts/main.py",
            "import twice\nprint(twice.of(int(input())))\n",
        )
        .write(
            "k/submissions/accepted/parts/twice.py",
            "def of(n): return 2 * n\n",
        )
        .write(
            "k/submissions/wrong_answer/busy.py",
            "print(int(input()))\n",
        )
        .write(
            "k/submissions/run_time_error/greedy.py",
            "x = b'x' * (200 << 20)\n",
        )
        .write("k/submissions/odd/one.c", right())
        .write(
            "k/submissions/accepted/old.py",
            "#!/usr/bin/env python2\nprint 2 * input()\n",
        )
        .write("k/submissions/accepted/rare.pl", "main :- halt.\n")
        .write(
            "k/input_validators/range.py",
            "exit(42 if int(input()) <= 10 else 43)\n",
        )
        .write("k/input_validators/range.ctd", "INT(1,10) NEWLINE\n");
    let ran = folder
        .judge("validate k --json")
        .exits(0)
        .says("s is 10 times the slowest")
        .says("range.ctd is not run");
    let solutions = ran
        .says("odd/one.c is left out")
        .says("not known: submissions/accepted/old.py, submissions/accepted/rare.pl")
        .json()["problems"][0]["solutions"]
        .take();
    let verdicts: Vec<_> = solutions
        .as_array()
        .unwrap()
        .iter()
        .map(|solution| solution["verdict"].clone())
        .collect();
    assert_eq!(verdicts, ["AC", "AC", "MLE", "WA"]);
    assert_eq!(
        test_names(&folder, "k"),
        ["sample/9", "secret/10", "secret/2"]
    );

    folder.judge("import k").exits(0).says("original/ keeps");
    assert_eq!(
        test_names(&folder, "problems/k"),
        ["sample/1-9", "secret/01-10", "secret/02-2"]
    );
    let imported = folder.read("problems/k/problem.yaml");
    assert!((4..=6).any(|seconds| imported.contains(&format!("time: {seconds}s"))));
    assert_eq!(
        folder.judge("validate k --json").exits(0).json()["problems"][0]["solutions"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    folder.judge("import ./k").exits(2).snapshot();

    add_tests(&folder, "k/data/secret/", "ans", [11]);
    folder
        .write("k/.timelimit", "2")
        .judge("validate ./k")
        .exits(1)
        .says("secret/11");
}

#[test]
fn the_default_validator_takes_each_groups_flags() {
    needs!("gcc");
    let folder = with_groups("validator_flags: float_absolute_tolerance 0.1\n");
    folder.write(
        "k/data/secret/b/testdata.yaml",
        "output_validator_flags: float_absolute_tolerance 1\n",
    );
    folder.write("close.c", reading_n(r#"printf("%.2f\n", 2 * n + 0.05);"#));
    assert_outcomes(
        &folder,
        "./k",
        "close.c near3.c near1.c near5.c near9.c",
        "AC 100, AC 100, WA 0, WA 0, WA 0",
    );
    folder.write(
        "k/data/secret/b/testdata.yaml",
        "output_validator_flags: loosely\n",
    );
    folder.judge("grade ./k right.c").exits(2).snapshot();
}

#[test]
fn new_scoring_follows_aggregation_dependencies_and_the_validators_multiplier() {
    needs!("gcc");
    let folder = with_groups(&format!("{NEW}type: scoring\nconstants: {{half: 0.5}}\n"));
    let validator = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    int output = 0, answer = 0;
    char path[4096];
    scanf("%d", &output);
    fscanf(fopen(argv[2], "r"), "%d", &answer);
    strcat(strcpy(path, argv[3]), "score_multiplier.txt");
    if (output == answer + 1) fputs("{{half}}", fopen(path, "w"));
    return output <= answer + 1 ? 42 : 43;
}
"#;
    folder
        .write("k/output_validator/check.c", validator)
        .write("k/data/secret/a/test_group.yaml", "max_score: 20\n")
        .write(
            "k/data/secret/b/test_group.yaml",
            "max_score: 30\nscore_aggregation: min\nrequire_pass: secret/a\n",
        )
        .write(
            "k/data/secret/c/test_group.yaml",
            "max_score: 50\nscore_aggregation: sum\n",
        );
    let submissions = "right.c wrong1.c near3.c near5.c wrong6.c wrong9.c";
    assert_outcomes(
        &folder,
        "./k",
        submissions,
        "AC 100, WA 50, AC 85, AC 87.5, WA 75, WA 100",
    );
    folder.write("k/data/secret/c/test_group.yaml", "max_score: unbounded\n");
    folder.judge("grade ./k right.c").exits(2).snapshot();
}

#[test]
fn legacy_scoring_follows_the_default_grader() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = with_groups("type: scoring\n");
    folder
        .write(
            "k/data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample\n",
        )
        .write(
            "k/data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted\n",
        )
        .write(
            "k/data/secret/a/testdata.yaml",
            "grader_flags: min\naccept_score: 20\non_reject: break\n",
        )
        .write(
            "k/data/secret/b/testdata.yaml",
            "grader_flags: avg always_accept\naccept_score: 30\n",
        )
        .write(
            "k/data/secret/c/testdata.yaml",
            "accept_score: 25\non_reject: break\n",
        );
    let submissions = "right.c wrong2.c wrong3.c wrong5.c wrong6.c";
    assert_outcomes(
        &folder,
        "./k",
        submissions,
        "AC 100, WA 80, WA 85, WA 50, WA 75",
    );
    for settings in ["grading: custom", "reject_score: 1"] {
        folder
            .write("k/data/secret/c/testdata.yaml", settings)
            .judge("grade ./k right.c")
            .exits(2)
            .record(&mut transcript);
    }

    let strict = with_groups("type: scoring\n");
    assert_eq!(outcomes(&strict, "k", "right.c wrong6.c"), "AC 7, WA 0");
}

#[test]
fn submissions_yaml_sets_the_expected_verdicts() {
    needs!("gcc");
    let folder = with_groups(&format!("{NEW}type: scoring\n"));
    for group in ["a", "b", "c"] {
        folder.write(
            format!("k/data/secret/{group}/test_group.yaml"),
            "max_score: 10\n",
        );
    }
    let rules = "'other/{x,y}.c':\n  secret/a: {permitted: [AC]}\n  secret/[bc]: {permitted: \
                 [AC, WA]}\n  secret/b: {required: [WA]}\n";
    folder
        .write("k/submissions/submissions.yaml", rules)
        .write("k/submissions/accepted/a.c", right());
    folder
        .write("k/submissions/other/x.c", off_by(3, 1))
        .write("k/submissions/other/y.c", off_by(1, 1));
    let solutions =
        folder.judge("validate k --json").exits(1).json()["problems"][0]["solutions"].take();
    assert_eq!(
        solutions
            .as_array()
            .unwrap()
            .iter()
            .map(|own| own["ok"].clone())
            .collect::<Vec<_>>(),
        [true, true, false]
    );
    assert_eq!(solutions[1]["expected"], "a: AC, b: WA, c: AC or WA");
}

#[test]
fn interactive_and_multi_pass_packages_run() {
    needs!("gcc", "python3");
    let folder =
        with_groups("problem_format_version: 2023-07-draft\ntype: [pass-fail, interactive]\n");
    let interactor = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int n = 0, reply = 0;
    fscanf(fopen(argv[1], "r"), "%d", &n);
    printf("%d\n", n);
    fflush(stdout);
    scanf("%d", &reply);
    return reply == 2 * n ? 42 : 43;
}
"#;
    folder.write("k/output_validator/talk/talk.c", interactor);
    assert_outcomes(&folder, "./k", "right.c wrong4.c", "AC 100, WA 0");

    let folder = package(&format!("{NEW}type: multi-pass\n"));
    add_tests(&folder, "k/data/secret/", "ans", [1]);
    let again = "import sys
n = int(open(sys.argv[1]).read())
if int(input()) != 2 * n: sys.exit(43)
if n == 1: open(sys.argv[3] + 'nextpass.in', 'w').write('7\\n')
sys.exit(42)
";
    folder.write("k/output_validator/again.py", again);
    assert_outcomes(&folder, "./k", "right.c wrong7.c", "AC 100, WA 0");
}

#[test]
fn what_would_change_a_verdict_is_refused() {
    let mut transcript = Transcript::default();
    for (file, content) in [
        ("k/problem.yaml", "problem_format_version: 2031-01\n"),
        ("k/problem.yaml", "validation: custom\n"),
        ("k/problem.yaml", "type: scored\n"),
        ("k/data/secret/a/1.yaml", "args: [fast]\n"),
        ("k/data/secret/a/1.files/x", ""),
        ("k/data/secret/a/7.in", "7\n"),
        ("k/static_validator/v.py", ""),
        ("k/output_validator/build", ""),
    ] {
        transcript.heading(&format!("{file} holds {content:?}"));
        let folder = with_groups(NEW);
        folder
            .write(file, content)
            .judge("import k")
            .exits(2)
            .record(&mut transcript);
        assert!(!folder.path("problems/k").exists());
    }
}
