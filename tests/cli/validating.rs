//! `judge validate`: break one thing in a valid problem, and expect the right finding.

use serde_json::Value;

use crate::generating::sum_problem;
use crate::harness::{Folder, Transcript, items};

const YAML: &str = "problems/sum/problem.yaml";

/// The findings, a line each, after a run that exits with `code`.
#[track_caller]
fn findings(folder: &Folder, code: i32) -> String {
    let report = folder.judge("validate --json").exits(code).json();
    assert_eq!(report["ok"], code == 0);
    let mut lines = String::new();
    for finding in items(&report["problems"][0]["findings"]) {
        let level = finding["level"].as_str().unwrap();
        let message = finding["message"].as_str().unwrap();
        lines += &format!("{level}: {message}\n");
    }
    lines
}

/// A C solution that first spends so many milliseconds of CPU.
fn slow(millis: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\n\
         int main() {{ int a, b; while (clock() < {millis} * (CLOCKS_PER_SEC / 1000)); \
         scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}"
    )
}

#[test]
fn a_valid_problem_passes_with_a_table() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder = sum_problem(
        "groups:\n- { name: zero, points: 40, where: { b: 0 }, tests: [edge] }\n\
         - { name: any, points: 60, tests: [edge] }\n\
         solutions: { sum.c: AC, first.py: { zero: AC, any: [WA, TLE] } }",
    );
    folder.write("problems/sum/first.py", "print(input().split()[0])");
    folder
        .judge("validate --strict")
        .exits(0)
        .record(&mut transcript);
    folder.edit(YAML, "zero: AC", "zero: WA");
    transcript.add(&findings(&folder, 1));
    folder.edit(YAML, "{ zero: WA, any: [WA, TLE] }", "AC");
    transcript.add(&findings(&folder, 1));
    let solution = &folder.judge("validate --json").json()["problems"][0]["solutions"][1];
    assert_eq!(solution["submission"], "first.py");
    assert_eq!(solution["expected"], "AC");
    assert_eq!(solution["verdict"], "WA");
    assert_eq!(solution["ok"], false);
}

#[test]
fn a_group_is_judged_even_where_its_needs_fail() {
    needs!("gcc");
    let folder = sum_problem(
        "groups: [{ name: a, tests: [input: 1 2] }, { name: b, needs: a, tests: [input: 0 0] }]\n\
         solutions: { zero.c: { a: WA, b: AC } }",
    );
    folder.write(
        "problems/sum/zero.c",
        "#include <stdio.h>\nint main() { puts(\"0\"); }",
    );
    let report = folder.judge("validate --json").exits(0).json();
    assert_eq!(report["problems"][0]["solutions"][0]["result"]["score"], 0);
}

#[test]
fn samples_and_groups_are_validated() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    transcript.add(&findings(
        &sum_problem("samples: [{ input: 1 2, answer: 4 }]\ntests: [edge]"),
        1,
    ));
    transcript.add(&findings(
        &sum_problem("groups: [{ name: low, where: { a: ..9 }, tests: [input: 10 0] }]"),
        1,
    ));
}

#[test]
fn an_answer_forged_along_with_its_manifest_is_found() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem("tests: [{ name: one, input: 1 2 }]");
    folder.judge("generate").exits(0);

    folder.write("testdata/sum/main/one.ans", "4\n").edit(
        "testdata/sum/manifest.json",
        &blake3::hash(b"3\n").to_hex(),
        &blake3::hash(b"4\n").to_hex(),
    );
    transcript.add(&findings(&folder, 1));
}

#[test]
fn weak_data_is_warned_of() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem(
        "tests: [{ name: p, input: 0 3 }, { name: q, input: 1 2 }, { name: r, input: 1 2 }]",
    );
    transcript.add(&findings(&folder, 0));
    assert_eq!(
        folder.judge("validate --json --strict").exits(1).json()["problems"][0]["answers"],
        serde_json::json!([{"answer": "3", "count": 3}])
    );
}

#[test]
fn generators_must_follow_their_seed_and_nothing_else() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder = sum_problem("tests: [{ program: gen.py, args: ['{seed}'], count: 2 }]");
    folder.write(
        "problems/sum/gen.py",
        "import time\nprint(int(time.time()) % 1000, 1)",
    );
    // The other findings quote the inputs, which come from the clock here.
    let found = findings(&folder, 1);
    assert!(
        found.contains("error: a generator is not deterministic: main/gen-1"),
        "{found}"
    );
    folder.write("problems/sum/gen.py", "print(1, 1)");
    transcript.add(&findings(&folder, 0));
    folder.write(
        "problems/sum/gen.py",
        "import sys\nprint(int(sys.argv[1]) % 1000, 1)",
    );
    assert!(!findings(&folder, 0).contains("gen.py"));
}

#[test]
fn the_time_limit_is_compared_with_fast_and_slow_solutions() {
    needs!("gcc");
    let folder = sum_problem(
        "limits: { time: 500ms }\ntests: [input: 1 2]\nsolutions: { near.c: AC, slow.c: TLE }",
    );
    folder
        .write("problems/sum/near.c", slow(300))
        .write("problems/sum/slow.c", slow(5000));
    let found = findings(&folder, 0);
    assert!(
        found.contains("over half the time limit of 500ms"),
        "{found}"
    );
    assert!(found.contains("suggested time limit: 1s"), "{found}");
    folder.write("problems/sum/slow.c", slow(700));
    let found = findings(&folder, 0);
    assert!(
        found.contains(
            "warning: no time limit safely separates the fast solutions from the slow ones"
        ),
        "{found}"
    );
}

#[test]
fn a_missing_toolchain_is_not_a_compile_error() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem("tests: [input: 1 2]\nsolutions: { sum.c: AC, sum.pas: AC }");
    folder.write("problems/sum/sum.pas", "begin end.").write(
        "judge.toml",
        "[languages.pascal]\ncompile = \"no-such-compiler -o {program}\"\n",
    );
    transcript.add(&findings(&folder, 0));
    let ran = folder
        .judge("grade sum problems/sum/sum.pas --json")
        .exits(3)
        .record(&mut transcript);
    assert_eq!(ran.json()["results"][0]["verdict"], "JE");
    assert_eq!(ran.json()["results"][0]["score"], Value::Null);
}

/// Writes a checker that accepts when the Python expression `condition` holds.
fn with_checker<'a>(folder: &'a Folder, condition: &str) -> &'a Folder {
    let source = format!(
        "import sys\nwant, got = open(sys.argv[2], 'rb').read().split(), \
         sys.stdin.buffer.read().split()\nexit(42 if {condition} else 43)"
    );
    folder.write("problems/sum/check.py", source)
}

#[test]
fn a_checker_is_probed() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder =
        sum_problem("compare: { program: check.py, protocol: kattis }\ntests: [input: 1 2]");
    folder.edit("problems/sum/sum.c", "%d\\n", "sum %d\\n");
    assert!(!findings(with_checker(&folder, "want == got"), 0).contains("checker"));
    transcript.add(&findings(with_checker(&folder, "False"), 1));
    transcript.add(&findings(with_checker(&folder, "len(got) > 0"), 1));
    // This finding quotes a traceback, which depends on the version of Python.
    let found = findings(with_checker(&folder, "int(got[1]) == 3"), 1);
    assert!(
        found.contains("error: the checker fails on junk"),
        "{found}"
    );
    let prefix = "all(a == b for a, b in zip(want, got))";
    transcript.add(&findings(with_checker(&folder, prefix), 1));
}

#[test]
fn inputs_from_elsewhere_get_line_column_and_constraint() {
    let mut transcript = Transcript::default();
    let folder = sum_problem("groups: [{ name: low, where: { a: ..9 }, tests: [edge] }]");
    folder
        .write("good", "10 2\n")
        .write("windows", "1 2\r\n")
        .write("bad", "1 1001\n");
    folder
        .judge("validate sum --input good windows")
        .exits(0)
        .record(&mut transcript);
    folder
        .judge("validate sum --strict --input windows")
        .exits(1);
    folder
        .judge("validate sum --group low --input good")
        .exits(1)
        .record(&mut transcript);
    let ran = folder
        .judge("validate sum --input good bad")
        .exits(1)
        .record(&mut transcript);
    assert_eq!(ran.stdout, "  valid good\ninvalid bad\n");
}
