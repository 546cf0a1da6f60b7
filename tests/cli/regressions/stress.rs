//! Stress testing agrees with grading.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;

use crate::harness::Folder;

const YAML: &str = "problems/echo/problem.yaml";
const RIGHT: &str = "problems/echo/right.py";
const CHECKER: &str = "problems/echo/check.py";
/// The runs end with a failing input or with `--tries`, however busy the machine is.
const LIMITS: &str = "--tries 4 --duration 5m";

/// The answer is the input. One `sum` group of 100 points has the tests of `recipes`.
fn echo_problem(protocol: &str, checker: &str, recipes: &str) -> Folder {
    let folder = Folder::workspace();
    let yaml = format!(
        "input: {{ lines: [n], vars: {{ n: 1..1000000 }} }}
answer: {{ program: right.py }}
compare: {{ program: check.py, protocol: {protocol} }}
groups:
  - {{ name: main, points: 100, scoring: sum, tests: [{recipes}] }}
"
    );
    folder.write(YAML, yaml);
    folder.write(CHECKER, checker);
    folder.write(RIGHT, "print(input())\n");
    folder.write("wrong.py", "print(0)\n");
    folder
}

/// For a right output, this checker writes `score` to the feedback file `file`.
fn kattis_checker(file: &str, score: &str) -> String {
    format!(
        "import sys
if sys.stdin.read().split() != open(sys.argv[2]).read().split():
    sys.exit(43)
open(sys.argv[3] + '{file}', 'w').write('{score}')
sys.exit(42)
"
    )
}

/// The problem has four tests, and its checker awards 25 points for each.
fn fixed_points_problem() -> Folder {
    echo_problem("kattis", &kattis_checker("score.txt", "25"), "random: 4")
}

#[track_caller]
fn assert_full_score(folder: &Folder, tests: usize) {
    let graded = folder.grade(&format!("echo {RIGHT}"));
    assert_eq!(graded["verdict"], "AC");
    assert_eq!(graded["score"], 100);
    assert_eq!(graded["tests"].as_array().unwrap().len(), tests);
}

#[track_caller]
fn assert_stress_passes(folder: &Folder) {
    let before = folder.read(YAML);
    let ran = folder.judge(&format!("stress --json echo {RIGHT} {LIMITS} --save"));
    assert_eq!(ran.exits(0).json()["verdict"], "AC");
    assert_eq!(folder.read(YAML), before);
}

#[test]
fn a_right_program_passes_when_the_checker_awards_points() {
    needs!("python3");
    let folder = fixed_points_problem();
    assert_stress_passes(&folder);
    assert_full_score(&folder, 4);
}

#[test]
fn edge_cases_count_towards_the_worth_of_an_input() {
    needs!("python3");
    let folder = echo_problem(
        "kattis",
        &kattis_checker("score_multiplier.txt", "1"),
        "edge",
    );
    let graded = folder.grade(&format!("echo {RIGHT}"));
    let tests = graded["tests"].as_array().unwrap().len();
    assert!(tests > 1);
    folder.edit(YAML, "points: 100", &format!("points: {}", 7 * tests));
    folder.write(CHECKER, kattis_checker("score.txt", "7"));
    assert_stress_passes(&folder);
}

#[test]
fn shrinking_keeps_to_inputs_that_really_fail() {
    needs!("python3");
    let folder = fixed_points_problem();
    folder.write("wrong.py", "print(min(int(input()), 5))\n");
    folder.write("large.in", "40\n");
    let ran = folder.judge("stress --json echo wrong.py --from large.in --duration 5m");
    assert_eq!(ran.exits(1).json()["input"], "6\n");
}

#[test]
fn harden_finds_no_failure_of_a_right_program() {
    needs!("python3");
    let folder = fixed_points_problem();
    folder.write("problems/echo/same.py", "print(int(input()))\n");
    folder.edit(YAML, "groups:", "solutions: { same.py: WA }\ngroups:");
    let ran = folder.judge(&format!("harden --json echo --no-mutants {LIMITS}"));
    let report = ran.exits(1).json();
    assert_eq!(report["wrong"][0]["fate"], "survived");
    assert_eq!(report["tests"], serde_json::json!([]));
}

#[test]
fn validate_accepts_a_checker_that_awards_points() {
    needs!("python3");
    let folder = fixed_points_problem();
    folder.edit(YAML, "groups:", "solutions: { right.py: AC }\ngroups:");
    let report = folder.judge("validate --json echo").exits(0).json();
    for finding in report["problems"][0]["findings"].as_array().unwrap() {
        let message = finding["message"].as_str().unwrap();
        assert!(!message.contains("checker"), "{message}");
    }
}

#[test]
fn a_test_is_not_saved_if_fixed_points_would_no_longer_fit() {
    needs!("python3");
    let folder = fixed_points_problem();
    folder.write(
        "problems/echo/weak.py",
        "n = int(input())\nprint(0 if n < 3 else n)\n",
    );
    folder.edit(
        YAML,
        "random: 4",
        "input: 11, input: 12, input: 13, input: 14",
    );
    folder.edit(YAML, "groups:", "solutions: { weak.py: WA }\ngroups:");
    let before = folder.read(YAML);
    for command in [
        format!("stress echo wrong.py {LIMITS} --save"),
        "harden echo --no-mutants --duration 5m --save".to_owned(),
    ] {
        folder.judge(&command).exits(2).says("from 25 to 20 points");
        assert_eq!(folder.read(YAML), before);
    }
    assert_full_score(&folder, 4);
}

#[test]
fn a_test_is_saved_if_the_checker_follows_the_worth() {
    needs!("python3");
    let lemon_checker = "import sys
right = open(sys.argv[2]).read().split() == open(sys.argv[3]).read().split()
open(sys.argv[5], 'w').write(sys.argv[4] if right else '0')
";
    for (protocol, checker) in [
        ("kattis", kattis_checker("score_multiplier.txt", "1")),
        ("lemon", lemon_checker.to_owned()),
    ] {
        let folder = echo_problem(protocol, &checker, "random: 4");
        let ran = folder.judge(&format!("stress --json echo wrong.py {LIMITS} --save"));
        assert_eq!(ran.exits(1).json()["saved"], "main/stress-1");
        assert_full_score(&folder, 5);
    }
}

#[test]
fn an_interactors_points_are_tried_with_an_accepted_solution() {
    needs!("python3");
    let interactor = "import sys
n = open(sys.argv[1]).read().strip()
print(n, flush=True)
if input() != n:
    sys.exit(43)
open(sys.argv[3] + 'score.txt', 'w').write('25')
sys.exit(42)
";
    let folder = echo_problem("kattis", interactor, "random: 4");
    folder.edit(YAML, "compare:", "interactor:");
    folder.edit(
        YAML,
        "answer: { program: right.py }",
        "solutions: { right.py: AC }",
    );
    folder.write("wrong.py", "input()\nprint(0)\n");
    assert_stress_passes(&folder);
    let save = format!("stress echo wrong.py {LIMITS} --save");
    folder.judge(&save).exits(2).says("from 25 to 20 points");

    // With no right solution to try, the test is saved with a warning.
    folder.edit(YAML, "solutions: { right.py: AC }", "");
    folder
        .judge(&save)
        .exits(1)
        .says("warning: saving changes the worth");
}

#[test]
fn saving_keeps_the_mode_of_the_problem_file() {
    needs!("python3");
    for mode in [0o664, 0o600] {
        let folder = echo_problem(
            "kattis",
            &kattis_checker("score_multiplier.txt", "1"),
            "random: 1",
        );
        std::fs::set_permissions(folder.path(YAML), Permissions::from_mode(mode)).unwrap();
        folder
            .judge(&format!("stress echo wrong.py {LIMITS} --save"))
            .exits(1);
        assert!(folder.read(YAML).contains("stress-1"));
        let metadata = folder.path(YAML).metadata().unwrap();
        assert_eq!(metadata.permissions().mode() & 0o777, mode);
    }
}
