//! `judge stress` with no problem, and `judge new --from`.

use super::{RIGHT, desk};
use crate::harness::Folder;

const GENERATOR: &str = "#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
    unsigned seed = atoi(argv[argc - 1]);
    srand(seed);
    int n = 200 + rand() % 100;
    printf(\"%d\\n\", n);
    while (n--) printf(\"%d \", 1 + rand() % 90);
}
";

/// `a.c` leaves out a number for which `condition` holds.
fn with_bug(condition: &str) -> Folder {
    let folder = desk();
    folder.write(
        "a.c",
        RIGHT.replace("sum += x", &format!("if (!({condition})) sum += x")),
    );
    folder.write("gen.c", GENERATOR);
    folder
}

#[test]
fn the_input_is_inferred_from_the_samples_however_it_is_asked_for() {
    needs!("gcc");
    let folder = with_bug("x > 50 && x < 56");
    folder.judge("stress a.c brute.c").exits(1).snapshot();
    for words in [
        "a.c --against brute.c",
        ". a.c --against brute.c",
        ". a.c brute.c",
    ] {
        let document = folder
            .judge(&format!("stress {words} --json"))
            .exits(1)
            .json();
        assert_eq!(
            document["input"]
                .as_str()
                .unwrap()
                .split_whitespace()
                .count(),
            3,
            "{words}"
        );
    }
    folder
        .judge("stress a.c")
        .exits(2)
        .says("there is no brute force");
}

#[test]
fn a_size_that_no_sample_has_is_tried_last_and_named() {
    needs!("gcc");
    let folder = with_bug("n == 0 && sum == 0");
    let ran = folder
        .judge("stress a.c brute.c --tries 50 --json")
        .exits(1)
        .says("a size of 1, as no sample does");
    assert_eq!(ran.json()["input"], "1\n1\n");
}

#[test]
fn the_brute_force_is_checked_and_its_failures_are_passed_over() {
    needs!("gcc");
    let folder = with_bug("0");
    folder.write(
        "brute.c",
        RIGHT.replace("sum += x", "if (x == 1) return 1; sum += x"),
    );
    folder
        .judge("stress a.c brute.c --tries 60")
        .exits(0)
        .says("with no answer");
    folder.write("2.ans", "50\n");
    folder
        .judge("stress a.c brute.c --tries 9")
        .says("brute.c gives a wrong answer for ./2.in");
}

#[test]
fn a_large_generators_failure_is_shrunk() {
    needs!("gcc");
    for (condition, length) in [("x == 90", 2), ("n == 250", 251)] {
        let folder = with_bug(condition);
        for words in ["--gen gen.c", "gen.c"] {
            let document = folder
                .judge(&format!("stress a.c brute.c {words} --json"))
                .exits(1)
                .json();
            let input = document["input"].as_str().unwrap();
            assert_eq!(
                input.lines().next(),
                Some(&*length.to_string()),
                "{condition}"
            );
        }
    }
}

#[test]
fn a_generator_may_seed_itself_but_one_input_is_no_pass() {
    needs!("gcc");
    let folder = with_bug("0");
    folder.write(
        "gen.c",
        GENERATOR
            .replace("srand(seed)", "srand(1)")
            .replace("200 + rand() % 100", "2"),
    );
    folder
        .judge("stress a.c brute.c --gen gen.c --tries 20")
        .exits(2)
        .says("only one input was judged, and 19 thrown away");
    folder.write(
        "gen.c",
        GENERATOR.replace("srand(seed)", "getentropy(&seed, 4); srand(seed)"),
    );
    folder.write(
        "problem.yaml",
        "answer: {program: brute.c}\ntests: [program: gen.c]",
    );
    assert_eq!(
        folder
            .judge("stress . a.c --tries 20 --json")
            .exits(0)
            .json()["runs"],
        20
    );
}

#[test]
fn against_needs_no_answer_and_no_tests() {
    needs!("gcc");
    let folder = with_bug("x == 3");
    let input = "input: {lines: [n, a], vars: {n: 1..3, a: {array: n, of: 1..3}}}\n";
    for more in ["", "tests: [edge]"] {
        folder.write("problem.yaml", format!("{input}{more}"));
        let ran = folder
            .judge("stress . a.c --against brute.c --json")
            .exits(1);
        assert_eq!(ran.json()["input"], "1\n3\n");
    }
}

#[test]
fn a_new_problem_starts_from_the_samples() {
    needs!("gcc");
    let folder = with_bug("x == 3");
    folder.write("judge.toml", "");
    folder.judge("new sum --from .").exits(0);
    assert!(
        folder
            .read("problems/sum/problem.yaml")
            .contains("a: { array: n, of: 1..60 } # guessed\n")
    );
    assert_eq!(folder.read("problems/sum/samples/1.in"), "3\n5 60 7\n");
    folder.judge("stress sum a.c --against brute.c").exits(1);
    folder.write("empty/notes.txt", "");
    folder
        .judge("new other --from empty")
        .exits(2)
        .says("no sample input");
    assert!(!folder.path("problems/other").exists());
}
