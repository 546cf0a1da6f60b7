//! `judge harden --submissions`.

use super::{AMPLE, sum_problem, summing};
use crate::harness::{Folder, items};

/// The only test is too weak to stop `bob` and `cat`. `dan` fails it, and `eve` does not compile.
fn class() -> Folder {
    let folder = sum_problem("tests: [input: \"1\\n7\"]", "");
    for (name, step) in [
        ("ann", ""),
        ("bob", "if (x == 0) break;"),
        ("cat", "if (x > 999) continue;"),
        ("dan", "x++;"),
        ("eve", "typo"),
    ] {
        folder.write(format!("class/{name}/sum.c"), summing(step));
    }
    folder
}

#[test]
fn the_saved_tests_stop_the_wrong_programs_of_a_class() {
    needs!("gcc");
    let folder = class();
    let words = format!("harden sum --submissions class --tries 200 --save --json {AMPLE}");
    let report = folder.judge(&words).exits(0).json();
    let submissions = items(&report["submissions"]).iter();
    let fates: Vec<_> = submissions.map(|item| &item["fate"]).collect();
    assert_eq!(fates, ["survived", "caught", "caught", "stopped"]);
    assert_eq!(report["out_of_time"], false);
    for (name, verdict) in [("ann", "AC"), ("bob", "WA"), ("cat", "WA")] {
        let result = folder.grade(&format!("sum class/{name}/sum.c"));
        assert_eq!(result["verdict"], verdict, "{name}");
    }
}

#[test]
fn a_failure_that_most_of_a_class_shares_is_doubted() {
    needs!("gcc");
    let folder = sum_problem("tests: [input: \"1\\n7\"]", "");
    for name in ["a", "b", "c"] {
        let step = format!("if (x == 0) x++; /* {name} */");
        folder.write(format!("flat/{name}.c"), summing(&step));
    }
    let words = format!("harden sum --submissions flat {AMPLE}");
    folder.judge(&words).exits(1).snapshot();
}

#[test]
fn running_out_of_time_is_said_first() {
    needs!("gcc");
    let ran = class().judge("harden sum --submissions class --duration 1ms");
    assert!(ran.stdout.starts_with("The time ran out"), "{ran:#?}");
    assert!(!ran.stdout.contains("no known difference"), "{ran:#?}");
}
