//! The sanitizers name the line at fault.

use super::{RIGHT, desk};
use crate::harness::{Folder, items};

const PLANTED: &str = include_str!("planted.cpp");

#[test]
fn each_planted_bug_gets_its_line_in_both_tiers() {
    needs!("g++");
    let folder = Folder::empty();
    folder.write("a.cpp", PLANTED);
    for bug in 1..=20 {
        folder
            .write(format!("p/{bug}.in"), format!("{bug}\n"))
            .write(format!("p/{bug}.ans"), "right\n");
    }
    for tier in ["namespaces", "landlock"] {
        if folder
            .judge(&format!("grade p a.cpp --test 1 --isolation {tier}"))
            .code
            == Some(3)
        {
            crate::harness::skip(&format!("this machine has no {tier} tier"));
            continue;
        }
        for bug in 1..=20 {
            let line = 1 + PLANTED
                .lines()
                .position(|line| line.ends_with(&format!("// {bug}")))
                .unwrap();
            let flags = format!(
                "--test {bug} --explain --isolation {tier} --memory-limit 64MiB --time-limit 300ms"
            );
            folder
                .judge(&format!("grade p a.cpp {flags}"))
                .exits(1)
                .says(&format!("cause: a.cpp:{line}: "));
        }
    }
}

#[test]
fn the_verdict_is_the_ordinary_runs_and_the_cause_is_in_words() {
    needs!("gcc");
    let folder = desk();
    folder.write(
        "a.c",
        "#include <stdio.h>\nint a[4], n;\nint main() {\nscanf(\"%d\", \
         &n);\na[n + 1] = 1;\nputs(\"49\");\n}\n",
    );
    let document = folder.judge("test a.c --json").exits(1).json();
    let tests = items(&document["tests"]);
    assert_eq!(tests[0]["verdict"], "WA");
    assert_eq!(
        tests[0]["cause"],
        "a.c:5: writes past the end of an array of 4 ints, at index 4"
    );
    assert_eq!(tests[1]["verdict"], "AC");
}

#[test]
fn rust_gets_overflow_checks_and_stress_gets_the_cause() {
    needs!("gcc", "rustc");
    let folder = desk();
    folder.write(
        "a.rs",
        "fn main() {\nlet n = std::env::args().count() as u8;\nprintln!(\"{}\", n + 255);\n}\n",
    );
    folder
        .judge("test a.rs")
        .exits(1)
        .says("cause: a.rs:3: panics: attempt to add with overflow");
    folder
        .write("1.in", "2\n2000000000 1\n")
        .write("1.ans", "2000000001\n");
    folder.write("a.c", RIGHT.replace("sum += x", "sum = (int)sum + (int)x"));
    folder
        .judge("stress a.c brute.c")
        .exits(1)
        .says("cause: a.c:5: ");
}

#[test]
fn a_right_program_passes_with_the_users_own_sanitizer_flags() {
    needs!("gcc");
    let folder = desk();
    folder.write(
        "judge.toml",
        "[languages.c]\nflags = '-g -fsanitize=address'\n",
    );
    folder.judge("test brute.c").exits(0);
}
