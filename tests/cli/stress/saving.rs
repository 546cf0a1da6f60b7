//! `judge stress --save`: where a failing input is written.

use super::{SUM, found, sum_problem};

const YAML: &str = "problems/sum/problem.yaml";

/// The problem's YAML with `rest` at its end, as an editor on Windows saves it.
fn windows(rest: &str) -> String {
    format!("\u{feff}# Sums.\n{SUM}{rest}").replace('\n', "\r\n")
}

#[test]
fn a_saved_input_fails_the_submission_and_the_file_keeps_its_form() {
    needs!("gcc");
    let head = "tests: # few\n    - input: \"1\\n1\"   # one\n";
    let tail = "\n# The end.\n";
    let folder = sum_problem("", "if (x > 3) x++;");
    folder.write(YAML, windows(&format!("{head}{tail}")));
    assert_eq!(folder.grade("sum wrong.c")["verdict"], "AC");
    for _ in 0..2 {
        assert_eq!(
            found(&folder, "sum wrong.c --save")["saved"],
            "main/stress-1"
        );
        assert_eq!(
            folder.read(YAML),
            windows(&format!(
                "{head}    - {{ name: stress-1, input: \"1\\n4\\n\" }}\n{tail}"
            ))
        );
    }
    let graded = folder.grade("sum wrong.c");
    assert_eq!(graded["tests"][1]["name"], "main/stress-1");
    assert_eq!(graded["tests"][1]["verdict"], "WA");
}

#[test]
fn a_long_input_goes_into_a_file_of_the_most_general_group() {
    needs!("gcc");
    let groups = "groups:\n  - { name: a, where: { n: ..48 }, \
                  tests: [input: \"1\\n1\"] }\n  - { name: b, tests: [input: \"1\\n1\"] }\n";
    let folder = sum_problem(groups, "if (n > 44) x++;");
    folder.write("problems/sum/tests/stress-1.in", "the setter's");
    assert_eq!(found(&folder, "sum wrong.c --save")["saved"], "b/stress-2");
    assert_eq!(
        folder.read("problems/sum/tests/stress-1.in"),
        "the setter's"
    );
    assert!(
        folder
            .read("problems/sum/tests/stress-2.in")
            .starts_with("45\n0 0 ")
    );
    let graded = folder.grade("sum wrong.c");
    assert_eq!(graded["groups"][0]["verdict"], "AC");
    assert_eq!(graded["groups"][1]["verdict"], "WA");
}

#[test]
fn a_new_file_stays_clear_of_the_setters_patterns() {
    needs!("gcc");
    let folder = sum_problem("tests: [files: \"tests/*.in\"]\n", "if (n > 44) x++;");
    found(
        folder.write("problems/sum/tests/a.in", "1\n1\n"),
        "sum wrong.c --save",
    );
    assert!(
        folder
            .read(YAML)
            .ends_with("{ name: stress-1, files: found/stress-1.in }]\n")
    );
    assert_eq!(
        folder.grade("sum wrong.c")["tests"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn without_a_reference_the_brute_forces_answer_is_saved() {
    needs!("gcc");
    let folder = sum_problem(
        "tests: [{ input: \"1\\n1\", answer: 1 }]\n",
        "if (x > 3) x++;",
    );
    found(
        folder.edit(YAML, "answer: { program: right.c }\n", ""),
        "sum wrong.c --against problems/sum/right.c --save",
    );
    assert_eq!(folder.grade("sum wrong.c")["verdict"], "WA");
    assert_eq!(folder.grade("sum problems/sum/right.c")["verdict"], "AC");
}

#[test]
fn a_save_that_cannot_be_made_leaves_nothing_behind() {
    needs!("gcc");
    let groups = "groups:\n  - { name: a, tests: &all [edge] }\n  - { name: b, tests: *all }\n";
    let folder = sum_problem(groups, "if (n > 44) x++;");
    folder
        .judge("stress sum wrong.c --save --duration 5m")
        .exits(2)
        .snapshot();
    assert_eq!(folder.read(YAML), format!("{SUM}{groups}"));
    assert!(!folder.path("problems/sum/tests").exists());
}
