//! `judge grade`: verdicts, scores and what is shown of them.

use serde_json::{Value, json};

use crate::harness::{Folder, JUDGE, Ran, Transcript, items};

pub const ECHO: &str =
    "#include <stdio.h>\nint main() { for (int c; (c = getchar()) != EOF;) putchar(c); }\n";

/// A plain folder `data` of these tests, each a name, an input and an answer, and `echo.c` to grade
/// on it.
pub fn plain(tests: &[(&str, &str, &str)]) -> Folder {
    let folder = Folder::empty();
    for (name, input, answer) in tests {
        folder
            .write(format!("data/{name}.in"), input)
            .write(format!("data/{name}.ans"), answer);
    }
    folder.write("echo.c", ECHO);
    folder
}

/// The values of `field` in the result's `list`, with blanks between.
pub fn column(result: &Value, list: &str, field: &str) -> String {
    let values: Vec<_> = items(&result[list])
        .iter()
        .map(|item| item[field].to_string().replace('"', ""))
        .collect();
    values.join(" ")
}

/// A problem in `data` whose tests `ok` and `no` pass and fail under `echo.c`.
fn with_groups(groups: &str) -> Folder {
    let folder = plain(&[
        ("ok1", "1\n", "1\n"),
        ("ok2", "2\n", "2\n"),
        ("no", "1\n", "2\n"),
    ]);
    folder.write("data/problem.yaml", format!("groups:\n{groups}"));
    folder
}

#[test]
fn a_plain_folder_needs_no_set_up() {
    needs!("gcc");
    let folder = plain(&[
        ("1", "a\n", "a\n"),
        ("10", "b\n", "b\n"),
        ("2", "c\n", "d\n"),
    ]);
    folder.write("data/3.in", "e").write("data/3.OUT", "e");
    let ran = folder.judge("grade data echo.c --json").exits(1);
    let result = &ran.json()["results"][0];
    assert_eq!(ran.json()["schema"], 1);
    assert_eq!(
        column(result, "tests", "name"),
        "main/1 main/2 main/3 main/10"
    );
    assert_eq!(column(result, "tests", "verdict"), "AC WA AC AC");
    for (field, value) in [
        ("problem", json!("data")),
        ("submission", json!("echo.c")),
        ("language", json!("c")),
        ("score", json!(75)),
        ("max_score", json!(100)),
    ] {
        assert_eq!(result[field], value);
    }
}

#[test]
fn a_wrong_answer_shows_input_diff_and_a_command_that_works() {
    needs!("gcc");
    let folder = plain(&[("1", "1\n", "1\n"), ("2", "1 2 \n3", "1 2\n3\n")]);
    folder.write("it's.c", ECHO);
    let ran = folder
        .judge("grade data it's.c --compare exact")
        .exits(1)
        .snapshot();
    let (_, rest) = ran.stdout.split_once("to run it again: judge ").unwrap();
    let command = rest.lines().next().unwrap();
    let script = format!("exec \"$0\" {command} --json");
    let again = Ran::of(folder.program("sh").args(["-c", &script, JUDGE]));
    let result = again.exits(1).json();
    assert_eq!(column(&result["results"][0], "tests", "verdict"), "SKIP WA");
}

#[test]
fn the_result_does_not_depend_on_jobs() {
    needs!("gcc");
    let folder = plain(&[
        ("g/1", "0", "0"),
        ("g/2", "300", "1"),
        ("g/3", "-1", "1"),
        ("g/4", "0", "0"),
    ]);
    let source = "#include <stdio.h>\n#include <unistd.h>\n\
                  int main() { int n; scanf(\"%d\", &n); if (n < 0) return 1; usleep(n * 1000); \
                  puts(\"0\"); }";
    folder.write("late.c", source);
    for jobs in [1, 2, 8] {
        let result = folder.grade(&format!("data late.c --jobs {jobs}"));
        assert_eq!(column(&result, "tests", "verdict"), "AC WA SKIP SKIP");
        assert_eq!(result["verdict"], "WA");
    }
    assert_eq!(
        column(&folder.grade("data late.c --all"), "tests", "verdict"),
        "AC WA RE AC"
    );
}

#[test]
fn results_keep_the_order_of_the_arguments() {
    needs!("gcc");
    let folder = plain(&[("1", "1\n", "1\n")]);
    folder
        .write("broken.c", "int main( {")
        .write("silent.c", "int main() {}");
    Ran::of(folder.program("gcc").args(["echo.c", "-o", "ready"])).exits(0);
    let results = folder
        .judge("grade data silent.c broken.c ready echo.c --json")
        .exits(1)
        .json();
    assert_eq!(column(&results, "results", "verdict"), "WA CE AC AC");
    assert_eq!(column(&results, "results", "score"), "0 0 100 100");
    folder.judge("grade data broken.c").exits(1).snapshot();
}

#[test]
fn points_are_exact_and_rounded_once() {
    needs!("gcc");
    let folder = with_groups(
        "- { name: a, tests: [files: ok1.in] }\n- { name: b, tests: [files: ok1.in] }\n\
         - { name: c, tests: [files: ok2.in] }",
    );
    assert_eq!(folder.grade("data echo.c")["score"], json!(100));
    folder.edit("data/problem.yaml", "ok2", "no");
    assert_eq!(folder.grade("data echo.c")["score"], json!(66.666667));
}

#[test]
fn a_failing_group_worth_nothing_is_not_accepted() {
    needs!("gcc");
    let result = with_groups(
        "- { name: a, points: 0, tests: [files: no.in] }\n\
         - { name: b, points: 100, tests: [files: ok1.in] }",
    )
    .grade("data echo.c");
    assert_eq!(result["verdict"], "WA");
    assert_eq!(result["score"], 100);
}

#[test]
fn a_group_scores_only_when_its_needs_pass() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = with_groups(
        "- { name: a, points: 30, scoring: sum, tests: [files: '*.in'] }\n\
         - { name: b, points: 70, needs: [a], tests: [files: ok1.in] }",
    );
    for (flag, verdicts) in [("", "WA SKIP"), ("--all", "WA AC")] {
        let result = folder.grade(&format!("data echo.c {flag}"));
        assert_eq!(column(&result, "groups", "verdict"), verdicts);
        assert_eq!(column(&result, "groups", "score"), "20 0");
    }
    folder.judge("grade data echo.c").record(&mut transcript);
}

#[test]
fn data_saved_in_other_forms_gives_the_same_verdicts() {
    needs!("gcc");
    let utf16: Vec<u8> = "\u{FEFF}7 8\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [&b"7 8\r\n"[..], b"\xEF\xBB\xBF7 8\n", &utf16] {
        let folder = plain(&[("in", "", "7 8\n"), ("ans", "7 8\n", "")]);
        folder
            .write("data/in.in", saved)
            .write("data/ans.ans", saved);
        assert_eq!(
            column(&folder.grade("data echo.c"), "tests", "verdict"),
            "AC AC"
        );
        assert_eq!(
            column(
                &folder.grade("data echo.c --compare exact"),
                "tests",
                "verdict"
            ),
            "WA WA"
        );
    }
}

#[test]
fn hostile_output_stays_text() {
    needs!("gcc");
    let folder = plain(&[("1", "", "ok\n")]);
    folder.write("data/1.in", b"ok\n\0\xFE\x1B[2J");
    let ran = folder.judge("grade data echo.c").exits(1).snapshot();
    assert!(!ran.stdout.contains(['\0', '\x1B']));
    assert_eq!(folder.grade("data echo.c")["verdict"], "WA");
}

#[test]
fn endless_or_huge_output_gives_a_short_report() {
    needs!("gcc");
    let folder = plain(&[("1", "", "ok\n")]);
    folder.write(
        "endless.c",
        "#include <stdio.h>\nint main() { for (;;) puts(\"yyyyyyyyyyyyyyyyyyyyyyyy\
         yyyyyyyyyyyyyyyyyyyyyyyy\"); }",
    );
    folder.write(
        "long.c",
        "#include <stdio.h>\n\
            int main() { for (int i = 0; i < 1000000; i++) printf(\"%050d\", 0); }",
    );
    assert_eq!(
        folder.grade("data endless.c --time-limit 5s")["verdict"],
        "OLE"
    );
    let ran = folder
        .judge("grade data long.c --time-limit 5s")
        .exits(1)
        .snapshot();
    assert!(ran.stdout.len() < 2000);
}
