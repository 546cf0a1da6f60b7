//! Reading Kattis packages.

use super::{
    add_tests, assert_outcomes, off_by, outcomes, reading_n, right, test_names, with_solutions,
};
use crate::harness::{Folder, Transcript, items};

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

/// Gives the output as the score.
const OUTPUT_IS_SCORE: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    char word[64], path[4096];
    scanf("%63s", word);
    fputs(word, fopen(strcat(strcpy(path, argv[3]), "score.txt"), "w"));
    return 42;
}
"#;

#[test]
fn a_legacy_validator_gives_scores_only_if_the_package_says_so() {
    needs!("gcc");
    let folder = with_groups("type: scoring\nvalidation: custom score\n");
    folder
        .write("k/output_validators/v.c", OUTPUT_IS_SCORE)
        .write("k/data/testdata.yaml", "range: 0 1e2\n")
        .write("k/submissions/accepted/a.c", off_by(1, 40))
        .write("k/submissions/partially_accepted/b.c", right());
    // The seven answers add up to 60.
    assert_outcomes(
        &folder,
        "./k",
        "right.c near3.c wrong2.c",
        "AC 60, AC 61, JE null",
    );
    let checks = folder.judge("validate ./k --json").json()["problems"][0]["solutions"].take();
    assert_eq!([&checks[0]["ok"], &checks[1]["ok"]], [true, true]);

    folder.edit("k/problem.yaml", "custom score", "custom");
    assert_eq!(outcomes(&folder, "./k", "right.c"), "JE null");
    let unused_helper = "/* score.txt */ int main() { return 42; }";
    folder.write("k/output_validators/v.c", unused_helper);
    assert_eq!(outcomes(&folder, "./k", "right.c"), "AC 7");
}

#[test]
fn common_legacy_scoring_is_imported_as_plain_groups() {
    needs!("gcc");
    let folder = with_groups("type: scoring\n");
    folder
        .write("k/data/testdata.yaml", "grader_flags: ignore_sample\n")
        .write("k/data/sample/testdata.yaml", "grader_flags: first_error\n")
        .write(
            "k/data/secret/testdata.yaml",
            "on_reject: continue\ngrader_flags: accept_if_any_accepted\n",
        )
        .write("k/submissions/accepted/most.c", off_by(3, 1));
    for group in ["a", "b", "c"] {
        let settings = "on_reject: break\ngrader_flags: min\naccept_score: 10\n";
        folder.write(format!("k/data/secret/{group}/testdata.yaml"), settings);
    }
    assert_outcomes(
        &folder,
        "./k",
        "right.c wrong3.c wrong9.c",
        "AC 30, WA 20, WA 0",
    );
    let description = folder.read("problems/imported0/problem.yaml");
    for key in ["total:", "stop:", "accept:"] {
        assert!(!description.contains(key), "{description}");
    }
    // Kattis accepts a submission that earns only some of the points.
    for problem in ["./k", "imported0"] {
        let ran = folder.judge(&format!("validate {problem}")).exits(0);
        ran.says("most.c is declared AC but gets WA");
    }
    folder.edit("k/data/secret/a/testdata.yaml", "min", "Min");
    let ran = folder
        .judge("grade ./k right.c")
        .exits(0)
        .says("40/40 points");
    ran.says("data/secret/a: the unknown grader flag `Min` is ignored");
}

#[test]
fn the_secret_score_can_be_the_lowest_of_its_groups() {
    needs!("gcc");
    let folder = with_groups(&format!("{NEW}type: scoring\n"));
    folder.write("k/data/secret/test_group.yaml", "score_aggregation: min\n");
    for (group, points) in [("a", 100), ("b", 120), ("c", 100)] {
        let settings = format!("max_score: {points}\nscore_aggregation: sum\n");
        folder.write(format!("k/data/secret/{group}/test_group.yaml"), settings);
    }
    assert_outcomes(
        &folder,
        "./k",
        "right.c wrong1.c wrong3.c",
        "AC 100, WA 50, WA 60",
    );
}

#[test]
fn a_submission_gets_only_the_included_files_of_its_language() {
    needs!("gcc", "python3");
    let folder = with_groups(NEW);
    folder
        .write("k/include/default/factor.h", "#define FACTOR 3\n")
        .write("k/include/default/zero.h", "#define ZERO 0\n")
        .write("k/include/c/factor.h", "#define FACTOR 2\n")
        .write("k/include/cpp/factor.h", "#define FACTOR 4\n")
        .write("k/include/cpp/other.h", "")
        .write("k/include/python3/lib/util.py", "FACTOR = 2\n")
        .write(
            "a.py",
            "from lib.util import FACTOR\nprint(FACTOR * int(input()))\n",
        )
        .write("other.c", format!("#include \"other.h\"\n{}", right()));
    let headers = "#include \"factor.h\"\n#include \"zero.h\"\n";
    let body = reading_n(r#"printf("%d\n", FACTOR * n + ZERO);"#);
    folder.write("a.c", format!("{headers}{body}"));
    assert_outcomes(&folder, "./k", "a.c a.py other.c", "AC 100, AC 100, CE 0");
}

#[test]
fn feedback_files_last_between_passes() {
    needs!("gcc", "python3");
    let folder = package(&format!("{NEW}type: [scoring, multi-pass]\n"));
    add_tests(&folder, "k/data/secret/", "ans", [1]);
    let again = "import sys
if open(sys.argv[1]).read() == '1\\n':
    open(sys.argv[3] + 'score_multiplier.txt', 'w').write('0.5')
    open(sys.argv[3] + 'nextpass.in', 'w').write('7\\n')
sys.exit(42)
";
    folder.write("k/output_validator/again.py", again);
    assert_outcomes(&folder, "./k", "right.c", "AC 50");
}

#[test]
fn the_validator_gets_the_time_that_the_package_asks_for() {
    needs!("gcc");
    let folder = with_solutions();
    add_tests(&folder, "k/data/secret/", "ans", [1]);
    let slow = "#include <time.h>\nint main() { while (clock() < CLOCKS_PER_SEC / 4); return 42; }";
    folder
        .write("judge.toml", "[limits]\nchecker_time = \"50ms\"\n")
        .write(
            "k/problem.yaml",
            NEW.replace("2}", "2, validation_time: 20}"),
        )
        .write("k/output_validator/slow.c", slow);
    assert_outcomes(&folder, "./k", "right.c", "AC 100");
    folder.edit("problems/imported0/problem.yaml", "time: 20s", "time: 50ms");
    assert_eq!(outcomes(&folder, "imported0", "right.c"), "JE null");
}

#[test]
fn the_rules_for_submissions_say_which_runs_bound_the_time_limit() {
    needs!("gcc");
    // A slow run gives a limit of 100 s or more, and a quick one 50 s.
    let metadata = "problem_format_version: 2025-09\nname: Double\n\
                    limits: {time_resolution: 50, time_multipliers: {ac_to_time_limit: 500}}\n";
    let slow = reading_n("while (n == 1 && clock() < CLOCKS_PER_SEC / 8); puts(\"0\");");
    let folder = package(metadata);
    add_tests(&folder, "k/data/secret/", "ans", [1]);
    folder.write("k/submissions/accepted/a.c", right()).write(
        "k/submissions/wrong_answer/slow.c",
        format!("#include <time.h>\n{slow}"),
    );
    let opt_out = "wrong_answer: {use_for_time_limit: false}\n";
    for (rules, counts) in [
        (String::new(), true),
        (opt_out.to_owned(), false),
        (
            "wrong_answer/slow.c: {use_for_time_limit: false}".to_owned(),
            true,
        ),
        (
            format!("{opt_out}'*/slow.c': {{sample: {{permitted: [WA]}}}}"),
            false,
        ),
        (
            format!("{opt_out}'*/slow.c': {{secret: {{permitted: [WA]}}}}"),
            true,
        ),
        (
            format!("{opt_out}'*/slow.c': {{use_for_time_limit: lower}}"),
            true,
        ),
    ] {
        folder.write("k/submissions/submissions.yaml", &rules);
        let ran = folder
            .judge("grade ./k right.c")
            .exits(0)
            .says("states no time limit");
        assert_eq!(
            !ran.stderr.contains("; 50s is"),
            counts,
            "{rules}: {}",
            ran.stderr
        );
    }
    let ran = folder.judge("grade ./k right.c --time-limit 3s").exits(0);
    assert!(!ran.stderr.contains("time limit"), "{}", ran.stderr);
}

#[test]
fn a_legacy_submission_may_fail_in_more_ways_and_may_hold_links() {
    needs!("gcc");
    let folder = with_groups("name: Double\n");
    folder
        .write("k/submissions/accepted/a.c", right())
        .write("k/submissions/time_limit_exceeded/b.c", off_by(1, 1))
        .write("k/submissions/run_time_error/c.c", off_by(1, 1));
    let linked = folder.path("k/submissions/accepted/linked");
    std::fs::create_dir(&linked).unwrap();
    for (target, name) in [("../a.c", "main.c"), ("gone", "stale"), (".", "loop")] {
        std::os::unix::fs::symlink(target, linked.join(name)).unwrap();
    }
    let ran = folder.judge("validate ./k --json").exits(0);
    let checks = ran.json()["problems"][0]["solutions"].take();
    let verdicts: Vec<_> = items(&checks).iter().map(|own| &own["verdict"]).collect();
    assert_eq!(verdicts, ["AC", "AC", "WA", "WA"]);
    std::fs::remove_file(linked.join("stale")).unwrap();
    std::fs::remove_file(linked.join("loop")).unwrap();
    folder.judge("import ./k").exits(0);
    folder.judge("validate problems/k").exits(0);
}
