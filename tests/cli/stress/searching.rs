//! `judge stress`: finding a failing input and shrinking it.

use serde_json::Value;

use super::{AMPLE, found, sum_problem, summing};
use crate::harness::{Folder, Transcript};

const EDGE: &str = "tests: [edge]\n";

/// The fields of a finding that must not depend on timing.
fn repeatable_fields(folder: &Folder, words: &str) -> [Value; 5] {
    let report = found(folder, words);
    ["runs", "input", "answer", "output", "reproduce"].map(|field| report[field].clone())
}

#[test]
fn the_result_does_not_depend_on_jobs_and_the_command_repeats_it() {
    needs!("gcc");
    let folder = sum_problem(EDGE, "if (n > 14 && x % 7 == 3) x++;");
    let alone = repeatable_fields(&folder, "sum wrong.c --seed 5 --jobs 1");
    assert!(alone[0].as_u64().unwrap() > 5);
    assert_eq!(alone[1].as_str().unwrap().len(), "15\n".len() + 30);
    assert_eq!(
        repeatable_fields(&folder, "sum wrong.c --seed 5 --jobs 7"),
        alone
    );
    let again = alone[4].as_str().unwrap().strip_prefix("judge ").unwrap();
    let shown = folder.judge(again).exits(1).snapshot();
    assert!(shown.stdout.contains(&format!("WA  on input {}", alone[0])));
}

#[test]
fn a_crash_stays_a_crash_while_it_shrinks() {
    needs!("gcc");
    let folder = sum_problem(EDGE, "if (x > 500) abort(); if (x < 300) x++;");
    let report = found(
        folder.write("big.in", "\u{feff}4 \r\n1 900 2 3\r\n\r\n"),
        "sum wrong.c --from big.in --out small.in",
    );
    assert_eq!(report["verdict"], "RE");
    assert_eq!(report["input"], "1\n501\n");
    assert_eq!(folder.read("small.in"), "1\n501\n");
}

#[test]
fn a_slow_run_is_reported_as_it_is() {
    needs!("gcc");
    let folder = sum_problem(
        "tests: [{ name: three, input: \"3\\n7 8 9\" }]\n",
        "for (volatile int on = 1; on;);",
    );
    let report = found(&folder, "sum wrong.c --from main/three --time-limit 100ms");
    assert_eq!(report["verdict"], "TLE");
    assert_eq!(report["input"], "3\n7 8 9\n");
    assert_eq!(report["shrinking"], "too-slow");
}

#[test]
fn a_group_keeps_to_its_own_inputs_and_can_be_exhausted() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let groups = "groups:\n  - { name: tiny, where: { n: ..2, a: { of: ..3 } }, tests: [edge] }\n  \
                  - { name: long, where: { n: 10.. }, tests: [edge] }\n";
    let folder = sum_problem(groups, "if (x > 3) x++;");
    let report = folder
        .judge(&format!("stress sum wrong.c --group tiny --json {AMPLE}"))
        .exits(0)
        .json();
    assert_eq!(report["found"], false);
    assert_eq!(report["exhausted"], true);
    assert_eq!(report["runs"], 4 + 16);
    folder
        .judge(&format!("stress sum wrong.c --group tiny {AMPLE}"))
        .exits(0)
        .record(&mut transcript);
    assert!(
        found(&folder, "sum wrong.c --group long")["input"]
            .as_str()
            .unwrap()
            .starts_with("10\n")
    );
    let report = folder
        .judge("stress sum problems/sum/right.c --tries 20 --json")
        .exits(0)
        .json();
    assert_eq!(report["found"], false);
    assert_eq!(report["exhausted"], false);
    folder
        .judge("stress sum wrong.c --group tiyn")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn every_row_of_a_small_domain_is_known_to_have_been_tried() {
    needs!("g++");
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["letter-slide"]);
    let words =
        format!("stress letter-slide problems/letter-slide/solutions/flood-fill.cpp {AMPLE}");
    folder
        .judge(&format!("{words} --tries 300"))
        .exits(0)
        .record(&mut transcript);
    folder
        .judge(&format!("{words} --tries 30"))
        .exits(0)
        .record(&mut transcript);
}

#[test]
fn a_brute_force_is_the_reference_where_it_answers() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem(EDGE, "if (x > 3) x++;");
    folder.write("brute.c", summing("if (x > 3) x++; if (n > 2) abort();"));
    folder
        .judge(&format!(
            "stress sum wrong.c --against brute.c --tries 40 {AMPLE}"
        ))
        .exits(0)
        .record(&mut transcript);
    assert_eq!(
        found(&folder, "sum problems/sum/right.c --against brute.c")["answer"],
        "5\n"
    );
    folder.write("broken.c", summing("abort();"));
    folder
        .judge("stress sum wrong.c --against broken.c --tries 3")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn an_outside_generator_is_enough_and_a_validator_lets_it_shrink() {
    needs!("gcc");
    let folder = sum_problem("", "if (x > 40) x++;");
    let generator = "#include <stdio.h>\n#include <stdlib.h>\n\
                     int main(int c, char **v) { srand(atoi(v[1]));\n\
                     int n = 5 + rand() % 20; printf(\"%d\\n\", n); \
                     while (n--) printf(n ? \"%d \" : \"%d\\n\", rand() % 99); }\n";
    let validator = "#include <stdio.h>\n\
                     int main(void) { int n, x; scanf(\"%d\", &n); if (getchar() != 10) return 1;\n\
                     while (scanf(\"%d\", &x) > 0) n--; return !!n; }\n";
    let yaml = "answer: { program: right.c }\ntests: [{ program: make.c, args: [\"{seed}\"] }]\n";
    folder
        .write("problems/sum/make.c", generator)
        .write("problems/sum/valid.c", validator);
    let report = found(
        folder.write("problems/sum/problem.yaml", yaml),
        "sum wrong.c",
    );
    assert!(
        report["input"].as_str().unwrap().starts_with("5\n"),
        "{report}"
    );
    assert_eq!(report["shrinking"], "undescribed");
    folder.write(
        "problems/sum/problem.yaml",
        format!("input: {{ validator: valid.c }}\n{yaml}"),
    );
    assert_eq!(found(&folder, "sum wrong.c")["input"], "1\n41\n");
}

#[test]
fn an_interactive_task_is_judged_by_its_interactor() {
    needs!("g++");
    let folder = Folder::bundled(&["guess-number"]);
    let report = found(
        &folder,
        "guess-number problems/guess-number/solutions/off-by-one.cpp",
    );
    assert!(
        report["input"].as_str().unwrap().len() <= "10 10\n".len(),
        "{report}"
    );
    assert!(report["output"].is_null(), "{report}");
}

#[test]
fn what_cannot_be_stressed_is_refused_with_a_fix() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem(EDGE, "not C");
    folder
        .judge("stress sum wrong.c")
        .exits(2)
        .says("wrong.c does not compile");
    folder
        .judge("stress sum problems/sum/right.c --from nowhere")
        .exits(2)
        .record(&mut transcript);
    folder
        .write("bad.in", "2\n5 1001\n")
        .judge("stress sum problems/sum/right.c --from bad.in")
        .exits(2)
        .record(&mut transcript);
    folder
        .write("plain/1.in", "1\n1\n")
        .write("plain/1.ans", "1\n");
    folder
        .judge("stress plain wrong.c")
        .exits(2)
        .record(&mut transcript);

    folder
        .judge("stress plain wrong.c --save")
        .exits(2)
        .record(&mut transcript);
    folder
        .write("wrong.c", summing(""))
        .write("problems/sum/right.c", summing("abort();"));
    folder
        .judge("stress sum wrong.c")
        .exits(2)
        .record(&mut transcript);
}
