//! `exhaustive`, against counts that are known from elsewhere.

use std::collections::BTreeSet;

use super::*;

fn listed(input: &str) -> Vec<String> {
    let format = format(input);
    let all: Vec<_> = format
        .exhaustive()
        .unwrap()
        .iter()
        .map(|input| checked_text(&format, input))
        .collect();
    assert_eq!(
        all.iter().collect::<BTreeSet<_>>().len(),
        all.len(),
        "{input} repeats a value"
    );
    all
}

#[test]
fn each_type_has_its_known_count() {
    for (domain, count) in [
        ("{real: 0..1, digits: 1}", 11),
        ("{string: 0..3, of: ab}", 15),
        ("{string: 4, of: ab, exactly: {a: 2}}", 6),
        ("{string: 5, of: abc, shape: palindrome}", 27),
        ("{string: 4, of: ab, shape: periodic}", 4),
        ("{array: 3, of: 1..4, sorted: true}", 20),
        ("{array: 3, of: 1..4, distinct: true}", 24),
        ("{permutation: 5, shape: cycle}", 24),
        ("{grid: [2, 3], of: '.#'}", 64),
        ("{tree: 5}", 125),
        ("{tree: 5, shape: path}", 60),
        ("{tree: 5, shape: star}", 5),
        ("{tree: 3, weight: 1..2}", 12),
        ("{tree: 5, write: parents, ordered: true}", 24),
        ("{graph: 5, edges: 4, connected: true}", 125),
        ("{graph: 5, edges: 7}", 120),
        ("{graph: 5, edges: 5, shape: cycle}", 12),
        ("{graph: 4, edges: 2, acyclic: true}", 15),
        ("{graph: 4, edges: 4, directed: true, acyclic: true}", 186),
        ("{graph: 4, edges: 3, directed: true, from: 2}", 16),
        ("{graph: 2, edges: 2, loops: true, multi: true}", 6),
        ("{board: [2, 3], tiles: numbers, solvable: true}", 360),
        ("{board: [2, 3], tiles: numbers, distance: max}", 1),
        ("{rows: 2, distinct: true, lines: [x], vars: {x: 1..4}}", 12),
        ("{rows: 2, forms: [a x, b], vars: {x: 1..2}}", 9),
    ] {
        assert_eq!(
            listed(&format!("{{lines: [v], vars: {{v: {domain}}}}}")).len(),
            count,
            "{domain}"
        );
    }
}

#[test]
fn a_small_domain_is_listed_however_many_values_its_options_rule_out() {
    for (domain, count) in [
        ("{array: 8, of: 1..8, distinct: true, sorted: true}", 1),
        (
            "{array: 30, of: 1..32, distinct: true, shape: falling}",
            496,
        ),
        ("{array: 40, of: 0..2, sorted: true}", 861),
        ("{array: 50, of: 1..9, shape: equal}", 9),
        // A Fibonacci number.
        ("{array: 14, of: 0..1, shape: zigzag}", 987),
        ("{string: 60, of: ab, exactly: {a: 1}}", 60),
        ("{string: 30, of: abc, exactly: {c: 1, a: 28}}", 870),
        ("{string: 12, of: abc, shape: palindrome}", 729),
        ("{string: 99, of: a-z, shape: alternating}", 676),
        ("{string: 99, of: a-z, shape: one-letter}", 26),
        ("{grid: [5, 6], of: 'ST.', exactly: {S: 1, T: 1}}", 870),
        ("{grid: [9, 9], of: 1..5, shape: checkerboard}", 25),
        ("{permutation: 99, shape: reverse}", 1),
        ("{tree: 40, shape: star}", 40),
        ("{graph: 9, edges: 34}", 630),
        ("{graph: 2, edges: 30, loops: true, multi: true}", 496),
    ] {
        let input = format!("{{lines: [v], vars: {{v: {domain}}}}}");
        assert_eq!(listed(&input).len(), count, "{domain}");
    }
    for (domain, count) in [
        ("{tree: 9, write: parents, ordered: true}", 40_320),
        ("{array: 8, of: 1..8, distinct: true}", 40_320),
        (
            "{rows: 8, distinct: true, lines: [x], vars: {x: 1..8}}",
            40_320,
        ),
    ] {
        let input = format!("{{cases: {{t: 1..10^5}}, lines: [v], vars: {{v: {domain}}}}}");
        let packed = format(&input).exhaustive().unwrap();
        let cases: std::collections::HashSet<_> = packed[0].values[1].table().rows().collect();
        assert_eq!(cases.len(), count, "{domain}");
    }
}

#[test]
fn cases_are_packed_as_far_as_their_number_and_total_allow() {
    assert_eq!(
        listed("{cases: {t: 2..3}, lines: [x], vars: {x: 1..7}}"),
        ["3\n1\n2\n3\n", "3\n4\n5\n6\n", "2\n7\n1\n"]
    );
    let packed = listed(
        "{cases: {t: 1..99, total: {n: 20}}, lines: [n, s], vars: {n: 1..3, s: {string: n, \
         of: ab}}}",
    );
    let words: BTreeSet<_> = packed
        .iter()
        .flat_map(|text| text.lines().skip(2).step_by(2))
        .collect();
    assert_eq!(packed.len(), 2);
    assert_eq!(words.len(), 14);
}

#[test]
fn rows_that_depend_on_their_number_are_not_packed() {
    assert_eq!(
        listed("{lines: [n, r], vars: {n: 1..3, r: {rows: n, lines: [x], vars: {x: 1..n}}}}").len(),
        1 + 4 + 27
    );
}

#[test]
fn a_large_domain_is_refused() {
    for domain in [
        "1..10^18",
        "1..1001",
        "{array: 10^7, of: 0..1}",
        "{permutation: 30}",
        "{array: 10^5, of: 1..10^6, sorted: true}",
        "{array: 10^5, of: 1..10^6, distinct: true}",
        "{array: 10^6, of: 1..10^6, shape: equal}",
        "{string: 10^5, of: ab, exactly: {a: 9}}",
        "{graph: 10^5, edges: 9}",
    ] {
        let diagnostic = single(domain).exhaustive().unwrap_err();
        assert!(
            diagnostic.message.contains("too large for `exhaustive`"),
            "{domain}: {diagnostic}"
        );
    }
}
