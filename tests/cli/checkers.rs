//! Checkers under each protocol, and what happens when one is at fault.

use serde_json::Value;

use crate::grading::{column, plain};
use crate::harness::Folder;

/// One group of 40 points with a test for each input; `echo.c` prints the input, and the checker is
/// Python.
fn checked(protocol: &str, scoring: &str, inputs: &[&str], checker: &str) -> Folder {
    let folder = plain(&[]);
    for (index, input) in inputs.iter().enumerate() {
        folder
            .write(format!("data/{index}.in"), input)
            .write(format!("data/{index}.ans"), "answer");
    }
    let group = format!("{{ name: g, points: 40, scoring: {scoring}, tests: [files: '*.in'] }}");
    folder.write(
        "data/problem.yaml",
        format!("compare: {{ program: check.py, protocol: {protocol} }}\ngroups: [{group}]"),
    );
    folder.write(
        "data/check.py",
        format!("import sys\nargs = sys.argv[1:]\n{checker}\n"),
    );
    folder
}

#[test]
fn testlib_codes_and_points() {
    needs!("gcc", "python3");
    let checker = "assert open(args[2]).read() == 'answer'\n\
                   code, said = open(args[1]).read().split(' ', 1)\n\
                   print(said, file=sys.stderr)\nexit(int(code))";
    let inputs = [
        "0 ok fine",
        "1 wrong answer too small",
        "2 wrong output format x",
        "7 points 0.5 half",
        "3 partially correct (3) a bit",
    ];
    let result = checked("testlib", "sum", &inputs, checker).grade("data echo.c");
    assert_eq!(column(&result, "tests", "verdict"), "AC WA WA WA WA");
    assert_eq!(column(&result, "tests", "share"), "1 0 0 1/2 3/100");
    assert_eq!(result["score"], 12.24);
    assert_eq!(result["tests"][1]["message"], "too small");
}

#[test]
fn a_long_quotation_of_the_output_does_not_hide_the_report() {
    needs!("gcc", "python3");
    let checker = "before, after, code, said = open(args[1]).read().split(' ', 3)\n\
                   sys.stderr.write('a note\\n' * int(before) + said)\n\
                   sys.stderr.write('\\npoints 1\\npartially correct (100)' * int(after))\n\
                   exit(int(code))";
    let inputs = [
        "0 1 1 wrong answer x",
        "0 9000 1 wrong answer x",
        "0 9000 7 points 0.25 x",
        "20000 1000 7 points 0.5 x",
    ];
    let result = checked("testlib", "sum", &inputs, checker).grade("data echo.c");
    assert_eq!(column(&result, "tests", "share"), "0 0 1/4 1/2");
}

#[test]
fn kattis_codes_and_scores() {
    needs!("gcc", "python3");
    let checker = "code, name, text = sys.stdin.read().split()\n\
                   open(args[2] + name, 'w').write(text)\nexit(int(code))";
    let inputs = [
        "42 other x",
        "43 judgemessage.txt why",
        "42 score.txt 2.5",
        "42 score_multiplier.txt 0.5",
    ];
    let result = checked("kattis", "sum", &inputs, checker).grade("data echo.c");
    assert_eq!(column(&result, "tests", "share"), "1 0 1/4 1/2");
    assert_eq!(result["score"], 17.5);
    assert_eq!(result["tests"][1]["message"], "why");
}

#[test]
fn lemon_scores_out_of_the_full_points() {
    needs!("gcc", "python3");
    let checker = "open(args[4], 'w').write(str(int(args[3]) * float(open(args[1]).read())))\n\
                   open(args[5], 'w').write('seen')";
    let result = checked("lemon", "sum", &["1", "0.5", "0"], checker).grade("data echo.c");
    assert_eq!(column(&result, "tests", "share"), "1 1/2 0");
    assert_eq!(result["score"], 20);
    assert_eq!(
        checked("lemon", "min", &["0.5", "1"], checker).grade("data echo.c")["score"],
        20
    );
    assert_eq!(
        checked("lemon", "all", &["1", "0.5"], checker).grade("data echo.c")["score"],
        0
    );
}

#[test]
fn a_faulty_checker_is_the_judges_error() {
    needs!("gcc", "python3");
    for (protocol, checker, why) in [
        ("kattis", "exit(0)", "exited with code 0"),
        (
            "kattis",
            "open(args[2] + 'score.txt', 'w').write('41'); exit(42)",
            "41 points to a test worth 40",
        ),
        ("testlib", "import os; os.abort()", "SIGABRT"),
        ("testlib", "1 / 0", "ZeroDivisionError"),
        ("testlib", "while True: pass", "CPU time"),
        ("lemon", "open(args[4], 'w').write('-1')", "not a score"),
    ] {
        let folder = checked(protocol, "sum", &["1"], checker);
        folder.write("judge.toml", "[limits]\nchecker_time = \"500ms\"\n");
        let result = folder
            .judge("grade data echo.c --json")
            .exits(3)
            .says(why)
            .json()["results"][0]
            .take();
        assert_eq!(result["verdict"], "JE");
        assert_eq!(result["score"], Value::Null);
    }
}

#[test]
fn a_checker_that_no_longer_compiles_is_never_the_old_one() {
    needs!("gcc");
    let folder = checked("testlib", "sum", &["1"], "");
    folder
        .edit("data/problem.yaml", "check.py", "check.c")
        .write(
            "data/check.c",
            "#include \"code.h\"\nint main() { return CODE; }",
        );
    for (header, verdict) in [
        ("#define CODE 0", "AC"),
        ("#define CODE 1", "WA"),
        ("#error broken", "JE"),
    ] {
        assert_eq!(
            folder.write("data/code.h", header).grade("data echo.c")["verdict"],
            verdict
        );
    }
}

#[test]
fn a_checkers_bytes_are_escaped() {
    needs!("gcc", "python3");
    let result = checked(
        "testlib",
        "sum",
        &["1"],
        "sys.stderr.buffer.write(b'wrong answer \\xfe\\x1b[0m'); exit(1)",
    )
    .grade("data echo.c");
    assert_eq!(result["tests"][0]["message"], r"\xFE\x1B[0m");
}

#[test]
fn passes_share_only_what_the_checker_hands_on() {
    needs!("gcc", "python3");
    let checker = "import os\nout, state = int(sys.stdin.read()), args[2] + 'state'\n\
        seen = int(open(state).read()) if os.path.exists(state) else 0\n\
        open(state, 'w').write(str(seen + 1))\n\
        if out != 3 - seen: exit(43)\n\
        if out > 1: open(args[2] + 'nextpass.in', 'w').write(str(out - 1))\nexit(42)";
    let folder = checked("kattis", "sum", &["3"], checker);
    folder
        .edit("data/problem.yaml", "groups", "passes: 3\ngroups")
        .write("three.py", "print(3)");
    assert_eq!(
        column(
            &folder.judge("grade data echo.c three.py --json").json(),
            "results",
            "verdict"
        ),
        "AC WA"
    );
    folder
        .edit("data/problem.yaml", "passes: 3", "passes: 2")
        .judge("grade data echo.c")
        .exits(3)
        .snapshot();
}
