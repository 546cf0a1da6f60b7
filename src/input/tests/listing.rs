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
        "{graph: 10^5, edges: 9}",
    ] {
        let diagnostic = single(domain).exhaustive().unwrap_err();
        assert!(
            diagnostic.message.contains("too large for `exhaustive`"),
            "{domain}: {diagnostic}"
        );
    }
}
