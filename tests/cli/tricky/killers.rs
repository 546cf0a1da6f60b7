//! `tricky` makes naive algorithms slow or wrong. Each reference here is such an algorithm, and
//! prints how many steps it took, so that no test depends on a clock.

use super::{generate, problem};

/// Gives the reference's source with its file's name.
macro_rules! program {
    ($file:literal) => {
        [$file, include_str!(concat!("programs/", $file))]
    };
}

/// Asserts that for each number of the answer, some test reaches its entry of `least`.
fn reaches(input: &str, reference: [&str; 2], least: &[u64]) {
    let tests = generate(&problem(input, reference, "[tricky]"), "");
    for (column, least) in least.iter().enumerate() {
        let counts = tests.values().map(|test| {
            let count = test.answer.split_whitespace().nth(column).unwrap();
            count.parse::<u64>().unwrap()
        });
        let most = counts.max().unwrap();
        assert!(most >= *least, "column {column}: {most} is below {least}");
    }
}

#[test]
fn strings_defeat_naive_matching_and_a_hash_that_overflows() {
    needs!("g++");
    let input = "{lines: [s, t], vars: {s: {string: 1..4096, of: a-z}, \
                 t: {string: 1..len(s), of: a-z}}}";
    reaches(input, program!("strings.cpp"), &[2048 * 2048, 1]);
}

#[test]
fn trees_have_two_long_arms_and_queries_at_the_hub_and_the_far_ends() {
    needs!("g++");
    let input = "{lines: [n q, t, r], vars: {n: 2..2000, q: 1..2000, t: {tree: n}, \
                 r: {rows: q, lines: [u v], vars: {u: 1..n, v: 1..n}}}}";
    reaches(input, program!("tree.cpp"), &[999, 1_400_000, 3_000_000]);
}

#[test]
fn graphs_are_reachable_and_defeat_spfa_and_stale_entries() {
    needs!("g++");
    let input = "{lines: [n m s, g], vars: {n: 2..4000, m: 1..8000, s: 1..n, \
                 g: {graph: n, edges: m, directed: true, weight: 0..10^9}}}";
    reaches(input, program!("graph.cpp"), &[4000, 2_000_000, 2_000_000]);
}

#[test]
fn pairs_make_a_union_find_deep_whichever_root_it_keeps() {
    needs!("g++");
    let input = "{lines: [n q, r], vars: {n: 2..8000, q: 1..8000, \
                 r: {rows: q, lines: [u v], vars: {u: 1..n, v: 1..n}}}}";
    reaches(input, program!("union_find.cpp"), &[7_000_000, 7_000_000]);
}

#[test]
fn versions_are_deep_and_far_apart_and_are_used_again() {
    needs!("g++");
    let input = "{lines: [q, r], vars: {q: 1..2000, \
                 r: {rows: q, forms: [0 t, 1 t], vars: {t: 0..q-1}, require: [t < i]}}}";
    reaches(
        input,
        program!("versions.cpp"),
        &[900_000, 1_400_000, 490_000],
    );
}

#[test]
fn a_queue_is_long_when_it_is_asked_about() {
    needs!("g++");
    let input = "{lines: [q, r], vars: {q: 1..20000, \
                 r: {rows: q, forms: [push x, pop, sum], vars: {x: 0..9}}}}";
    reaches(input, program!("queue.cpp"), &[30_000_000]);
}

#[test]
fn arrays_defeat_unordered_map_and_a_middle_pivot() {
    needs!("g++");
    let input = "{lines: [n, a], vars: {n: 1..16000, a: {array: n, of: 1..10^9}}}";
    reaches(input, program!("array.cpp"), &[5000, 10_000_000]);
}
