//! Interactive tasks: whose fault the ending was.

use crate::grading::column;
use crate::harness::Folder;

const HEADERS: &str =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n";
/// Sends the input's number and wants its double.
const DOUBLER: &str =
    "int n, got; fscanf(fopen(argv[1], \"r\"), \"%d\", &n); printf(\"%d\\n\", n); fflush(stdout);";
const CHECK_REPLY: &str = "return scanf(\"%d\", &got) == 1 && got == 2 * n ? 42 : 43;";
const RIGHT: &str = "int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n);";

fn program(body: &str) -> String {
    format!("{HEADERS}int main(int argc, char **argv) {{ {body} }}\n")
}

/// A task in `task` with so many tests, and its solution `a.c`.
fn task(tests: usize, interactor: &str, solution: &str) -> Folder {
    let folder = Folder::empty();
    let group = "groups: [{ name: g, scoring: sum, tests: [files: '*.in'] }]";
    folder.write(
        "task/problem.yaml",
        format!(
            "limits: {{ time: 300ms }}\ninteractor: {{ program: talk.c, protocol: kattis }}\n\
                 {group}"
        ),
    );
    folder
        .write("task/talk.c", program(interactor))
        .write("a.c", program(solution));
    for test in 0..tests {
        folder.write(format!("task/{test}.in"), test.to_string());
    }
    folder
}

#[track_caller]
fn assert_every_verdict(verdict: &str, tests: usize, interactor: &str, solution: &str) {
    let result = task(tests, interactor, solution).grade("task a.c --jobs 4");
    assert_eq!(
        column(&result, "tests", "verdict"),
        vec![verdict; tests].join(" "),
        "{}",
        result["tests"][0]
    );
}

#[test]
fn a_right_reply_is_accepted_and_a_wrong_one_is_not() {
    needs!("gcc");
    assert_every_verdict("AC", 3, &format!("{DOUBLER} {CHECK_REPLY}"), RIGHT);
    assert_every_verdict("WA", 3, &format!("{DOUBLER} {CHECK_REPLY}"), "puts(\"1\");");
}

#[test]
fn whoever_ends_first_decides() {
    needs!("gcc");
    let interactor = format!("{DOUBLER} {CHECK_REPLY}");
    assert_every_verdict(
        "WA",
        200,
        &interactor,
        "puts(\"1\"); fflush(stdout); while (getchar() != EOF); abort();",
    );
    assert_every_verdict("RE", 200, &interactor, "abort();");
    assert_every_verdict(
        "WA",
        1,
        &interactor,
        "puts(\"1\"); fflush(stdout); while (getchar() != EOF); for (;;);",
    );
    assert_every_verdict(
        "RE",
        20,
        &interactor,
        &format!("{RIGHT} fflush(stdout); while (getchar() != EOF); abort();"),
    );
}

#[test]
fn a_closed_pipe_never_decides() {
    needs!("gcc");
    let flood = "for (int i = 0; i < 100000; i++) puts(\"0123456789\"); fflush(stdout);";
    assert_every_verdict("WA", 20, &format!("{flood} return 43;"), "");
    assert_every_verdict("WA", 20, "return 43;", flood);
}

#[test]
fn a_query_without_a_flush_gets_a_hint() {
    needs!("gcc");
    let result = task(
        1,
        &format!("{DOUBLER} {CHECK_REPLY}"),
        &format!("{RIGHT} scanf(\"%d\", &n);"),
    )
    .grade("task a.c");
    assert_eq!(result["verdict"], "TLE");
    assert!(
        result["tests"][0]["message"]
            .as_str()
            .unwrap()
            .contains("flush")
    );
}

#[test]
fn each_side_has_its_own_budget() {
    needs!("gcc");
    assert_every_verdict(
        "AC",
        1,
        &format!("while (clock() < 2 * CLOCKS_PER_SEC); {DOUBLER} {CHECK_REPLY}"),
        RIGHT,
    );
    assert_every_verdict("TLE", 1, &format!("{DOUBLER} {CHECK_REPLY}"), "for (;;);");
    let result = task(
        1,
        "for (;;) { if (getchar() == EOF) return 43; puts(\"more\"); }",
        "for (;;) puts(\"1\");",
    )
    .grade("task a.c");
    assert!(
        ["TLE", "OLE"].contains(&result["verdict"].as_str().unwrap()),
        "{result}"
    );
}

#[test]
fn a_crashed_interactor_is_the_judges_error() {
    needs!("gcc");
    assert_every_verdict("JE", 20, "abort();", "while (getchar() != EOF); abort();");
}

#[test]
fn a_testlib_interactor_leaves_its_output_to_the_checker() {
    needs!("gcc");
    let interactor = format!(
        "{DOUBLER} if (scanf(\"%d\", &got) != 1) return 1; fprintf(fopen(argv[2], \"w\"), \
         \"%d\", got - 2 * n);"
    );
    let folder = task(2, &interactor, RIGHT);
    folder.edit(
        "task/problem.yaml",
        "kattis }",
        "testlib }\ncompare: { program: check.c, protocol: testlib }",
    );
    folder.write(
        "task/check.c",
        program("return fgetc(fopen(argv[2], \"r\")) != '0';"),
    );
    folder
        .write("off.c", program("puts(\"5\");"))
        .write("silent.c", program(""));
    assert_eq!(
        column(
            &folder.judge("grade task a.c off.c silent.c --json").json(),
            "results",
            "verdict"
        ),
        "AC WA WA"
    );
}
