//! `judge harden`: wrong solutions, mutants and the tests that stop them.

use serde_json::Value;

use super::{AMPLE, sum_problem, summing};
use crate::harness::{Folder, Transcript, items};

fn mutants(report: &Value, fate: &str) -> Vec<String> {
    let of_fate = report["mutants"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|mutant| mutant["fate"] == fate);
    of_fate
        .map(|mutant| mutant["diff"].as_str().unwrap().to_owned())
        .collect()
}

/// What became of each wrong solution of `max-subarray`.
fn fates(folder: &Folder, flags: &str) -> Vec<Value> {
    let words = format!("harden max-subarray --no-mutants --json {AMPLE} {flags}");
    let report = folder.judge(&words).exits(0).json();
    items(&report["wrong"])
        .iter()
        .map(|wrong| wrong["fate"].clone())
        .collect()
}

#[test]
fn weak_tests_are_extended_until_every_wrong_solution_fails() {
    needs!("g++", "rustc", "python3");
    let folder = Folder::bundled(&["max-subarray"]);
    let path = "problems/max-subarray/problem.yaml";
    let whole = folder.read(path);
    let groups = whole.find("groups:").unwrap();
    let solutions = whole.find("solutions:").unwrap();
    let bare = "groups:\n  - { name: small, where: { n: ..100 }, \
                tests: [input: \"1\\n1\\n7\"] }\n  \
                - { name: full, tests: [input: \"1\\n1\\n7\"] }\n";
    folder.write(
        path,
        format!("{}{bare}{}", &whole[..groups], &whole[solutions..]),
    );
    std::fs::remove_dir_all(folder.path("problems/max-subarray/tests")).ok();
    assert_eq!(fates(&folder, "--save"), ["caught"; 3]);
    assert_eq!(fates(&folder, ""), ["stopped"; 3]);
    let validated = folder.judge("validate max-subarray --json").json();
    let solutions = validated["problems"][0]["solutions"].as_array().unwrap();
    assert_eq!(solutions.len(), 5, "{validated}");
    assert!(
        solutions.iter().all(|solution| solution["ok"] == true),
        "{validated}"
    );
}

#[track_caller]
fn harden(folder: &Folder, flags: &str, code: i32) -> Value {
    let words = format!("harden sum --json --tries 60 {AMPLE} {flags}");
    folder.judge(&words).exits(code).json()
}

#[test]
fn mutants_are_stopped_caught_or_left_and_saving_closes_the_gap() {
    needs!("gcc");
    let folder = sum_problem("tests: [input: \"2\\n1 2\"]\n", "");
    folder.write("problems/sum/right.c", summing("\n  if (x > 9) x = 9;\n"));
    let before = harden(&folder, "", 1);
    assert!(
        mutants(&before, "stopped").contains(&"sum [-+=-]{+-=+} x; }".to_owned()),
        "{before}"
    );
    let caught = [
        "[-if (x > 9) x = 9;-]",
        "if (x > [-9-]{+10+}) x = 9;",
        "if (x > 9) [-x = 9;-]",
        "if (x > 9) x = [-9-]{+10+};",
        "if (x > 9) x = [-9-]{+8+};",
    ];
    assert_eq!(mutants(&before, "caught"), caught);
    assert!(
        mutants(&before, "survived").contains(&"if (x [->-]{+>=+} 9) x = 9;".to_owned()),
        "{before}"
    );
    assert_eq!(before["tests"].as_array().unwrap().len(), 1);
    assert_eq!(before["tests"][0]["input"], "1\n10\n");

    assert_eq!(
        harden(&folder, "--save --jobs 1", 0)["tests"][0]["saved"],
        "main/harden-1"
    );
    let after = harden(&folder, "", 0);
    assert_eq!(
        mutants(&after, "stopped").len(),
        mutants(&before, "stopped").len() + caught.len()
    );
    assert_eq!(mutants(&after, "survived"), mutants(&before, "survived"));
}

#[test]
fn a_sample_and_an_accepted_solution_are_enough_to_start_from() {
    needs!("gcc");
    let folder = sum_problem(
        "samples: [{ input: \"1\\n1\", answer: 1 }]\nsolutions: { right.c: AC, wrong.c: WA }\n",
        "",
    );
    folder.edit(
        "problems/sum/problem.yaml",
        "answer: { program: right.c }\n",
        "",
    );
    folder.write("problems/sum/wrong.c", summing("if (x > 3) x++;"));
    folder
        .judge(&format!("harden sum --no-mutants --save {AMPLE}"))
        .exits(0)
        .snapshot();
    assert_eq!(folder.grade("sum problems/sum/wrong.c")["verdict"], "WA");
    assert_eq!(folder.grade("sum problems/sum/right.c")["score"], 100);
}

#[test]
fn a_solution_that_nothing_stops_is_reported() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem(
        "tests: [input: \"1\\n1\"]\nsolutions: { same.c: WA, crash.c: WA }\n",
        "",
    );
    folder
        .write("problems/sum/same.c", summing(""))
        .write("problems/sum/crash.c", summing("if (x > 1) abort();"));
    let words = format!("harden sum --no-mutants --tries 10 --save {AMPLE}");
    folder.judge(&words).exits(1).record(&mut transcript);
    folder
        .judge("harden sum smae.c")
        .exits(2)
        .record(&mut transcript);
}

#[test]
fn being_near_the_time_limit_makes_no_test() {
    needs!("gcc");
    let folder = sum_problem(
        "limits: { time: 200ms }\ntests: [input: \"1\\n1\"]\nsolutions: { slow.c: TLE }\n",
        "",
    );
    let words = format!("harden sum --no-mutants --tries 2 --json {AMPLE}");
    for (millis, fate) in [(260, "survived"), (900, "caught")] {
        let spin = format!(
            "#include <time.h>\n{}",
            summing(&format!(
                "while ((n > 1 || x != 1) && clock() < {millis}000);"
            ))
        );
        folder.write("problems/sum/slow.c", spin);
        let report = folder.judge(&words).exits(1).json();
        assert_eq!(report["wrong"][0]["fate"], fate);
    }
}

#[test]
fn the_duration_bounds_the_work_and_what_is_left_is_counted() {
    needs!("gcc");
    let folder = sum_problem("tests: [edge]\n", "");
    folder
        .judge("harden sum --duration 1ms")
        .exits(0)
        .says("not reached within --duration");
}
