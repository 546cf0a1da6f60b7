//! `exhaustive` lists as many values as are known to exist.

use super::oracles::all_differ;
use super::*;

#[test]
fn each_constraint_leaves_its_known_count() {
    let rising = "{rows: 3, lines: [x], vars: {x: 1..6}, require: 'x[i-1] < x'}";
    for (domain, rules, count) in [
        // The compositions of 7 into 3 parts.
        ("{array: 3, of: 1..9}", "sum(v) == 7", 15),
        ("{array: 3, of: 1..5}", "min(v) == 2, max(v) == 4", 12),
        ("{array: 4, of: 1..3}", "'v[i] != v[i+1]'", 24),
        ("{permutation: 5}", "'v[i] != i'", 44),
        ("{string: 3, of: 0-9}", "\"v[1] != '0'\"", 900),
        (rising, "", 20),
        ("1..100", "prime(v)", 25),
        ("1..36", "'gcd(v, 36) == 1'", 12),
        ("[-10^18, 3..5, 4, 10^18]", "", 5),
        ("{array: 2, of: [1, 10, 10^9], sorted: true}", "", 6),
        ("{grid: [2, 2], of: [-1, 1]}", "", 16),
        ("{tree: 3, weight: [1, 10^9]}", "", 12),
        ("{real: [0.25, 0.5..0.7], digits: 2}", "", 22),
        ("{word: [a, bb, c]}", "", 3),
        // Catalan and Motzkin numbers.
        ("{string: 10, of: (), balanced: true}", "", 42),
        ("{string: 6, of: (.), balanced: true}", "", 51),
        ("{string: 4, of: '()[]', balanced: true}", "", 8),
        ("{tree: 5, children: 1}", "", 24),
        ("{tree: 4, children: 2, root: 3, directed: true}", "", 15),
        // All 20 sets of three edges, but for the 4 triangles.
        ("{graph: 4, edges: 3, bipartite: true}", "", 16),
        // The 76 triangles of a 3x3 grid, each from 3 vertices.
        ("{convex: 3, of: 0..2}", "", 228),
        (
            "{array: 2, of: {real: 0..1, digits: 1}, sorted: true}",
            "",
            66,
        ),
        (
            "{array: 2, of: {string: 1..2, of: ab}, distinct: true}",
            "",
            30,
        ),
        ("{array: 0..2, of: {word: [L, R]}}", "", 7),
        ("{tree: 4, smaller_first: true}", "", 16),
        ("{tree: 3, weight: 1..3, distinct_weights: true}", "", 18),
        ("{string: 3, of: a-e, distinct: true}", "", 60),
        // The functions from 4 places onto 3 letters.
        ("{string: 4, of: abc, includes: abc}", "", 36),
        ("{grid: [3, 4], of: abc, border: a}", "", 9),
        (
            "{grid: [2, 2], of: ab, cells: [[1, 2, a]], includes: b}",
            "",
            7,
        ),
        ("{rows: 3, forms: [a, b], includes: b, vars: {}}", "", 7),
        (
            "{rows: 2, lines: [x y], distinct: [x], vars: {x: 1..3, y: 0..1}}",
            "",
            24,
        ),
    ] {
        println!("{domain} {rules}");
        let format = format(&format!(
            "{{lines: [v], vars: {{v: {domain}}}, require: [{rules}]}}"
        ));
        let inputs = format.exhaustive().unwrap();
        let texts: Vec<_> = inputs
            .iter()
            .map(|input| checked_text(&format, input))
            .collect();
        assert!(all_differ(&texts));
        assert_eq!(texts.len(), count);
    }
}

#[test]
fn a_summary_can_bound_and_count_later_values() {
    let format = format(
        "{lines: [a k/d, b], vars: {a: {array: 2, of: 1..2}, k: 1..max(a), d: 7, \
         b: {array: sum(a), of: 0}}}",
    );
    let inputs = format.exhaustive().unwrap();
    let mut texts: Vec<_> = inputs
        .iter()
        .map(|input| checked_text(&format, input))
        .collect();
    texts.sort();
    assert_eq!(texts.len(), 7);
    assert_eq!(
        [&texts[0], &texts[6]],
        ["1 1 1/7\n0 0\n", "2 2 2/7\n0 0 0 0\n"]
    );
    assert_eq!(super::texts(&format, scale, 20).len(), 20);
}
