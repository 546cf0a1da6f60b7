//! Data that no longer fits its problem is not called fresh.

use crate::harness::{Folder, Ran};

const PROBLEM: &str = "problems/pair/problem.yaml";

/// A problem in which `a` and `b` cannot both be 9, with its data generated.
fn generated(group: &str) -> Folder {
    let folder = Folder::workspace();
    // A problem with a checker needs no reference, and generating never runs the checker.
    folder.write("problems/pair/check.py", "");
    folder.write(
        PROBLEM,
        format!(
            "input: {{ lines: [a b], vars: {{ a: 1..9, b: 1..9 }}, require: [a + b <= 10] }}\n\
             compare: {{ program: check.py, protocol: kattis }}\n\
             groups: [{{ name: g, {group} }}]\n"
        ),
    );
    folder.judge("generate").exits(0);
    folder
}

fn freshness(folder: &Folder) -> String {
    let listed = folder.judge("list --json").exits(0).json();
    listed["problems"][0]["data"].as_str().unwrap().to_owned()
}

fn generate_with_log(folder: &Folder) -> Ran {
    let mut command = folder.command();
    command.arg("generate").env("JUDGE_LOG", "debug");
    Ran::from(command.output().unwrap()).exits(0)
}

#[track_caller]
fn assert_reordering_makes_the_test_again(group: &str, test: &str) {
    let folder = generated(group);
    let input = format!("testdata/pair/g/{test}.in");
    assert_eq!(folder.read(&input), "9 1\n");
    assert_eq!(freshness(&folder), "fresh");

    folder.edit(PROBLEM, "a: max, b: max", "b: max, a: max");
    assert_eq!(freshness(&folder), "stale");
    generate_with_log(&folder).says("it is no longer valid");
    assert_eq!(folder.read(&input), "1 9\n");
    assert_eq!(freshness(&folder), "fresh");
    folder.judge("generate --check").exits(0);
}

#[test]
fn reordering_the_where_of_a_group_makes_its_data_stale() {
    assert_reordering_makes_the_test_again(
        "where: { a: max, b: max }, tests: [random: 1]",
        "random-1",
    );
}

#[test]
fn reordering_the_where_of_a_recipe_makes_its_data_stale() {
    assert_reordering_makes_the_test_again(
        "tests: [{ random: 1, name: top, where: { a: max, b: max } }]",
        "top-1",
    );
}

#[test]
fn reordering_the_where_of_a_group_reaches_a_recipe_with_its_own() {
    assert_reordering_makes_the_test_again(
        "where: { a: max, b: max }, tests: [{ random: 1, name: top, where: { a: 1.. } }]",
        "top-1",
    );
}

#[test]
fn a_typed_input_that_a_reordered_where_forbids_is_refused() {
    let folder = generated("where: { a: max, b: max }, tests: [input: 9 1]");
    folder.edit(PROBLEM, "a: max, b: max", "b: max, a: max");
    assert_eq!(freshness(&folder), "stale");
    folder.judge("generate").exits(2).says("(which is 1)");
}

#[test]
fn data_is_not_read_again_where_the_order_cannot_matter() {
    let folder = generated("where: { a: min, b: max }, tests: [random: 1]");
    folder.edit(PROBLEM, "a: min, b: max", "b: max, a: min");
    let ran = generate_with_log(&folder).says("is fresh");
    assert!(!ran.stderr.contains("validating"), "{}", ran.stderr);
}

#[test]
fn the_log_says_why_a_file_is_made_again() {
    let folder = generated("tests: [random: 2]");
    folder.edit(PROBLEM, "random: 2", "random: 3");
    std::fs::remove_file(folder.path("testdata/pair/g/random-2.ans")).unwrap();
    generate_with_log(&folder)
        .says("reusing the input of g/random-1")
        .says("reusing the answer of g/random-1")
        .says("the answer of g/random-2: its file is missing")
        .says("the input of g/random-3: the manifest has no entry for it");

    folder.edit(PROBLEM, "input:", "seed: 1\ninput:");
    generate_with_log(&folder).says("the input of g/random-1: the seed has changed");
}
