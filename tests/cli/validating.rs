//! `judge validate`: break one thing in a sound problem, and expect the right complaint.

use serde_json::Value;

use crate::generating::sum_problem;
use crate::harness::Folder;

const YAML: &str = "problems/sum/problem.yaml";

/// The findings, a line each, after a run that exits with `code`.
#[track_caller]
fn findings(folder: &Folder, code: i32) -> String {
    let report = folder.judge("validate --json").exits(code).json();
    assert_eq!(report["ok"], code == 0);
    let line = |finding: &Value| {
        format!(
            "{}: {}\n",
            finding["level"].as_str().unwrap(),
            finding["message"].as_str().unwrap()
        )
    };
    report["problems"][0]["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

#[track_caller]
fn finds(folder: &Folder, code: i32, finding: &str) {
    let found = findings(folder, code);
    assert!(found.contains(finding), "{found}");
}

/// A C solution that first spends so many milliseconds of CPU.
fn slow(millis: u32) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main() {{ int a, b; while (clock() < {millis} * (CLOCKS_PER_SEC / 1000)); scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}"
    )
}

#[test]
fn a_sound_problem_passes_with_a_table() {
    needs!("gcc", "python3");
    let folder = sum_problem(
        "groups:\n- { name: zero, points: 40, where: { b: 0 }, tests: [edge] }\n- { name: any, points: 60, tests: [edge] }\n\
         solutions: { sum.c: AC, first.py: { zero: AC, any: [WA, TLE] } }",
    );
    folder.write("problems/sum/first.py", "print(input().split()[0])");
    let ran = folder.judge("validate --strict").exits(0);
    let row: Vec<_> = ran
        .stdout
        .lines()
        .find(|line| line.contains("first.py"))
        .unwrap()
        .split_whitespace()
        .collect();
    assert_eq!([row[0], row[2], row[4], row[6]], ["ok", "AC", "WA", "40"]);
    folder.edit(YAML, "zero: AC", "zero: WA");
    finds(
        &folder,
        1,
        "error: first.py is declared zero: WA, any: WA or TLE but gets AC in the group zero",
    );
    folder.edit(YAML, "{ zero: WA, any: [WA, TLE] }", "AC");
    finds(
        &folder,
        1,
        "error: first.py is declared AC but gets WA on any/",
    );
    let solution = &folder.judge("validate --json").json()["problems"][0]["solutions"][1];
    assert_eq!(
        [
            &solution["submission"],
            &solution["expected"],
            &solution["verdict"]
        ],
        ["first.py", "AC", "WA"]
    );
    assert_eq!(solution["ok"], false);
}

#[test]
fn a_group_is_judged_even_where_its_needs_fail() {
    needs!("gcc");
    let folder = sum_problem(
        "groups: [{ name: a, tests: [input: 1 2] }, { name: b, needs: a, tests: [input: 0 0] }]\nsolutions: { zero.c: { a: WA, b: AC } }",
    );
    folder.write(
        "problems/sum/zero.c",
        "#include <stdio.h>\nint main() { puts(\"0\"); }",
    );
    assert_eq!(
        folder.judge("validate --json").exits(0).json()["problems"][0]["solutions"][0]["result"]["score"],
        0
    );
}

#[test]
fn samples_and_groups_are_held_to_the_rules() {
    needs!("gcc");
    finds(
        &sum_problem("samples: [{ input: 1 2, answer: 4 }]\ntests: [edge]"),
        1,
        "disagrees with the reference",
    );
    finds(
        &sum_problem("groups: [{ name: low, where: { a: ..9 }, tests: [input: 10 0] }]"),
        1,
        "..9",
    );
}

#[test]
fn an_answer_forged_along_with_its_manifest_is_found() {
    needs!("gcc");
    let folder = sum_problem("tests: [{ name: one, input: 1 2 }]");
    folder.judge("generate").exits(0);
    let hash = |text: &str| blake3::hash(text.as_bytes()).to_hex();
    folder.write("testdata/sum/main/one.ans", "4\n").edit(
        "testdata/sum/manifest.json",
        &hash("3\n"),
        &hash("4\n"),
    );
    finds(
        &folder,
        1,
        "error: the reference does not give the stored answer to main/one",
    );
}

#[test]
fn weak_data_is_warned_of() {
    needs!("gcc");
    let folder = sum_problem(
        "tests: [{ name: p, input: 0 3 }, { name: q, input: 1 2 }, { name: r, input: 1 2 }]",
    );
    let found = findings(&folder, 0);
    for expected in [
        "warning: group main: `a` never",
        "warning: duplicate tests: main/r = main/q",
        "every test has the same answer",
        "no solution is declared AC",
    ] {
        assert!(found.contains(expected), "{found}");
    }
    assert_eq!(
        folder.judge("validate --json --strict").exits(1).json()["problems"][0]["answers"],
        serde_json::json!([{"answer": "3", "count": 3}])
    );
}

#[test]
fn generators_must_follow_their_seed_and_nothing_else() {
    needs!("gcc", "python3");
    let folder = sum_problem("tests: [{ program: gen.py, args: ['{seed}'], count: 2 }]");
    folder.write(
        "problems/sum/gen.py",
        "import time\nprint(int(time.time()) % 1000, 1)",
    );
    finds(
        &folder,
        1,
        "error: a generator is not deterministic: main/gen-1",
    );
    folder.write("problems/sum/gen.py", "print(1, 1)");
    finds(&folder, 0, "warning: gen.py ignores its seed");
    folder.write(
        "problems/sum/gen.py",
        "import sys\nprint(int(sys.argv[1]) % 1000, 1)",
    );
    assert!(!findings(&folder, 0).contains("gen.py"));
}

#[test]
fn the_time_limit_is_weighed_against_both_sides() {
    needs!("gcc");
    let folder = sum_problem(
        "limits: { time: 500ms }\ntests: [input: 1 2]\nsolutions: { near.c: AC, slow.c: TLE }",
    );
    folder
        .write("problems/sum/near.c", slow(300))
        .write("problems/sum/slow.c", slow(5000));
    let found = findings(&folder, 0);
    assert!(
        found.contains("over half the time limit of 500ms")
            && found.contains("suggested time limit: 1s"),
        "{found}"
    );
    folder.write("problems/sum/slow.c", slow(700));
    finds(
        &folder,
        0,
        "warning: no time limit parts the solutions safely",
    );
}

#[test]
fn a_missing_toolchain_is_not_a_compile_error() {
    needs!("gcc");
    let folder = sum_problem("tests: [input: 1 2]\nsolutions: { sum.c: AC, sum.pas: AC }");
    folder.write("problems/sum/sum.pas", "begin end.").write(
        "judge.toml",
        "[languages.pascal]\ncompile = \"no-such-compiler -o {program}\"\n",
    );
    finds(&folder, 0, "warning: sum.pas was not run");
    let ran = folder
        .judge("grade sum problems/sum/sum.pas --json")
        .exits(3)
        .says("not run");
    assert_eq!(
        (
            &ran.json()["results"][0]["verdict"],
            &ran.json()["results"][0]["score"]
        ),
        (&"JE".into(), &Value::Null)
    );
}

#[test]
fn a_checker_is_probed() {
    needs!("gcc", "python3");
    let folder =
        sum_problem("compare: { program: check.py, protocol: kattis }\ntests: [input: 1 2]");
    let checker = |test: &str| {
        let source = format!(
            "import sys\nwant, got = open(sys.argv[2], 'rb').read().split(), sys.stdin.buffer.read().split()\nexit(42 if {test} else 43)"
        );
        folder.write("problems/sum/check.py", source)
    };
    folder.edit("problems/sum/sum.c", "%d\\n", "sum %d\\n");
    assert!(!findings(checker("want == got"), 0).contains("checker"));
    finds(
        checker("False"),
        1,
        "error: the checker does not accept the reference answer",
    );
    finds(
        checker("len(got) > 0"),
        1,
        "error: the checker accepts junk",
    );
    finds(
        checker("int(got[1]) == 3"),
        1,
        "error: the checker fails on junk",
    );
    let found = findings(checker("all(a == b for a, b in zip(want, got))"), 1);
    assert!(
        found.contains("error: the checker accepts empty output")
            && found.contains("accepts truncated output"),
        "{found}"
    );
}

#[test]
fn inputs_from_elsewhere_get_line_column_and_constraint() {
    let folder = sum_problem("groups: [{ name: low, where: { a: ..9 }, tests: [edge] }]");
    folder
        .write("good", "10 2\n")
        .write("windows", "1 2\r\n")
        .write("bad", "1 1001\n");
    folder
        .judge("validate sum --input good windows")
        .exits(0)
        .says("only its layout differs");
    folder
        .judge("validate sum --strict --input windows")
        .exits(1);
    folder
        .judge("validate sum --group low --input good")
        .exits(1)
        .says("..9");
    let ran = folder
        .judge("validate sum --input good bad")
        .exits(1)
        .says("bad:1:3")
        .says("0..1000")
        .says("^^^^");
    assert_eq!(ran.stdout, "  valid good\ninvalid bad\n");
}
