//! Reading Kattis packages.

use super::{RIGHT, add_tests, assert_outcomes, off_by, outcomes, test_names, with_solutions};
use crate::harness::Folder;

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
    needs!("python3");
    let folder = package("name: Double\r\nlimits: {time_multiplier: 10, memory: 128}\r\n");
    add_tests(&folder, "k/data/secret/", "ans", [10, 2]);
    let busy = "import time\nn = int(input())\nwhile n == 2 and time.process_time() < 0.31: pass\nprint(2 * n)\n";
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
        .write("k/submissions/wrong_answer/busy.py", off_by(2, 1))
        .write(
            "k/submissions/run_time_error/greedy.py",
            "x = b'x' * (200 << 20)\n",
        )
        .write("k/submissions/odd/one.py", RIGHT)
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
        .says("odd/one.py is left out")
        .says("knows: submissions/accepted/old.py, submissions/accepted/rare.pl")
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
    assert!((4..=6).any(|seconds| {
        folder
            .read("problems/k/problem.yaml")
            .contains(&format!("time: {seconds}s"))
    }));
    assert_eq!(
        folder.judge("validate k --json").exits(0).json()["problems"][0]["solutions"]
            .as_array()
            .unwrap()
            .len(),
        4
    );
    folder.judge("import ./k").exits(2).says("is already there");

    add_tests(&folder, "k/data/secret/", "ans", [11]);
    folder
        .write("k/.timelimit", "2")
        .judge("validate ./k")
        .exits(1)
        .says("secret/11");
}

#[test]
fn the_default_validator_takes_each_groups_flags() {
    needs!("python3");
    let folder = with_groups("validator_flags: float_absolute_tolerance 0.1\n");
    folder.write(
        "k/data/secret/b/testdata.yaml",
        "output_validator_flags: float_absolute_tolerance 1\n",
    );
    folder.write("close.py", "print(2 * int(input()) + 0.05)\n");
    assert_outcomes(
        &folder,
        "./k",
        "close.py near3.py near1.py near5.py near9.py",
        "AC 100, AC 100, WA 0, WA 0, WA 0",
    );
    folder.write(
        "k/data/secret/b/testdata.yaml",
        "output_validator_flags: loosely\n",
    );
    folder
        .judge("grade ./k right.py")
        .exits(2)
        .says("testdata.yaml:1")
        .says("loosely");
}

#[test]
fn new_scoring_follows_aggregation_dependencies_and_the_validators_multiplier() {
    needs!("python3");
    let folder = with_groups(&format!("{NEW}type: scoring\nconstants: {{half: 0.5}}\n"));
    let validator = "import sys
error = int(input()) - int(open(sys.argv[2]).read())
if error == 1: open(sys.argv[3] + 'score_multiplier.txt', 'w').write('{{half}}')
sys.exit(42 if error <= 1 else 43)
";
    folder
        .write("k/output_validator/check.py", validator)
        .write("k/data/secret/a/test_group.yaml", "max_score: 20\n")
        .write(
            "k/data/secret/b/test_group.yaml",
            "max_score: 30\nscore_aggregation: min\nrequire_pass: secret/a\n",
        )
        .write(
            "k/data/secret/c/test_group.yaml",
            "max_score: 50\nscore_aggregation: sum\n",
        );
    let submissions = "right.py wrong1.py near3.py near5.py wrong6.py wrong9.py";
    assert_outcomes(
        &folder,
        "./k",
        submissions,
        "AC 100, WA 50, WA 85, WA 87.5, WA 75, WA 100",
    );
    folder.write("k/data/secret/c/test_group.yaml", "max_score: unbounded\n");
    folder
        .judge("grade ./k right.py")
        .exits(2)
        .says("data/secret/c has no highest score");
}

#[test]
fn legacy_scoring_follows_the_default_grader() {
    needs!("python3");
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
    let submissions = "right.py wrong2.py wrong3.py wrong5.py wrong6.py";
    assert_outcomes(
        &folder,
        "./k",
        submissions,
        "AC 100, WA 80, WA 85, WA 50, WA 75",
    );
    for (settings, complaint) in [
        ("grading: custom", "custom grader"),
        ("reject_score: 1", "points for a rejected test"),
    ] {
        folder
            .write("k/data/secret/c/testdata.yaml", settings)
            .judge("grade ./k right.py")
            .exits(2)
            .says(complaint);
    }

    let strict = with_groups("type: scoring\n");
    assert_eq!(outcomes(&strict, "k", "right.py wrong6.py"), "AC 7, WA 0");
}

#[test]
fn submissions_yaml_sets_the_expected_verdicts() {
    needs!("python3");
    let folder = with_groups(&format!("{NEW}type: scoring\n"));
    for group in ["a", "b", "c"] {
        folder.write(
            format!("k/data/secret/{group}/test_group.yaml"),
            "max_score: 10\n",
        );
    }
    let rules = "'other/{x,y}.py':\n  secret/a: {permitted: [AC]}\n  secret/[bc]: {permitted: [AC, WA]}\n  secret/b: {required: [WA]}\n";
    folder
        .write("k/submissions/submissions.yaml", rules)
        .write("k/submissions/accepted/a.py", RIGHT);
    folder
        .write("k/submissions/other/x.py", off_by(3, 1))
        .write("k/submissions/other/y.py", off_by(1, 1));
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
    needs!("python3");
    let folder =
        with_groups("problem_format_version: 2023-07-draft\ntype: [pass-fail, interactive]\n");
    let interactor = "import sys
n = int(open(sys.argv[1]).read())
print(n, flush=True)
sys.exit(42 if int(input()) == 2 * n else 43)
";
    folder.write("k/output_validator/talk/talk.py", interactor);
    assert_outcomes(&folder, "./k", "right.py wrong4.py", "AC 100, WA 0");

    let folder = package(&format!("{NEW}type: multi-pass\n"));
    add_tests(&folder, "k/data/secret/", "ans", [1]);
    let again = "import sys
n = int(open(sys.argv[1]).read())
if int(input()) != 2 * n: sys.exit(43)
if n == 1: open(sys.argv[3] + 'nextpass.in', 'w').write('7\\n')
sys.exit(42)
";
    folder.write("k/output_validator/again.py", again);
    assert_outcomes(&folder, "./k", "right.py wrong7.py", "AC 100, WA 0");
}

#[test]
fn what_would_change_a_verdict_is_refused() {
    for (file, content, complaint) in [
        (
            "k/problem.yaml",
            "problem_format_version: 2031-01\n",
            "problem.yaml:1:25",
        ),
        (
            "k/problem.yaml",
            "validation: custom\n",
            "output_validators holds no program",
        ),
        ("k/problem.yaml", "type: scored\n", "unknown type `scored`"),
        (
            "k/data/secret/a/1.yaml",
            "args: [fast]\n",
            "cannot be given arguments",
        ),
        ("k/data/secret/a/1.files/x", "", "extra files"),
        ("k/data/secret/a/7.in", "7\n", "7.in has no answer"),
        ("k/static_validator/v.py", "", "static validator"),
        ("k/output_validator/build", "", "its own scripts"),
    ] {
        let folder = with_groups(NEW);
        folder
            .write(file, content)
            .judge("import k")
            .exits(2)
            .says(complaint);
        assert!(!folder.path("problems/k").exists());
    }
}
