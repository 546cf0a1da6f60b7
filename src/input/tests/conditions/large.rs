//! At sizes where rejection would never succeed, the data is large and varied.

use std::collections::HashSet;

use super::oracles::{all_differ, is_prime};
use super::*;

/// The lines of a random test near the largest sizes.
fn large(description: &str) -> Vec<Vec<i64>> {
    numbers(&texts(&format(description), Scale::Mixed, 1)[0])
}

fn large_array(options: &str, rules: &str) -> Vec<i64> {
    let vars = format!("{{n: 1..5000, a: {{array: n, {options}}}}}");
    large(&format!(
        "{{lines: [n, a], vars: {vars}, require: [{rules}]}}"
    ))
    .remove(1)
}

fn different(numbers: &[i64]) -> usize {
    numbers.iter().collect::<HashSet<_>>().len()
}

#[test]
fn a_sum_is_met_exactly_and_is_shared() {
    let a = large_array("of: 1..10^9", "sum(a) <= 10^6");
    assert!(a.len() > 4800 && a.iter().sum::<i64>() == 1_000_000);
    let a = large_array(
        "of: -10^15..10^15, distinct: true",
        "sum(a) == 7, max(a) == 10^14",
    );
    assert!(a.len() > 4800 && a.iter().map(|&x| i128::from(x)).sum::<i128>() == 7);
    assert!(all_differ(&a) && a.iter().max() == Some(&10i64.pow(14)));
    assert_eq!(large_array("of: 2..9", "sum(a) <= 1000").len() / 50, 9);
}

#[test]
fn a_total_of_sums_is_reached() {
    let lines = large(
        "{cases: {t: 1..50, total: {sum(a): 10^5}}, lines: [n, a], \
         vars: {n: 1..100, a: {array: n, of: 1..10^9}}}",
    );
    let sums = lines[2..].iter().step_by(2).map(|a| a.iter().sum::<i64>());
    assert_eq!(sums.sum::<i64>(), 100_000);
}

#[test]
fn a_rising_array_spreads_over_its_range() {
    let a = large_array("of: 1..10^9", "'a[i+1] - a[i] >= 5'");
    assert!(a.len() > 4800 && a.is_sorted_by(|x, y| y - x >= 5));
    assert!((400_000_000..600_000_000).contains(&a[a.len() / 2]));
}

#[test]
fn a_length_is_lowered_to_what_the_conditions_allow() {
    let all: Vec<_> = (1..=100).collect();
    assert_eq!(large_array("of: 1..100", "'a[i] < a[i+1]'"), all);
    assert_eq!(large_array("of: 1..10^9", "'a[i] >= 2 * a[i-1]'").len(), 30);
}

#[test]
fn a_chain_of_divisors_has_many_values() {
    let a = large_array("of: 1..10^9", "'a[i+1] % a[i] == 0'");
    assert!(a.is_sorted_by(|x, y| y % x == 0) && different(&a) > 6);
}

#[test]
fn a_walk_takes_every_step_and_comes_back() {
    let a = large_array(
        "of: 0..10^9",
        "'abs(a[i] - a[i-1]) <= 1', 'a[1] == 0', 'a[n] == 0'",
    );
    let steps: Vec<_> = a.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(a.len() > 4800 && a[0] == 0 && a[a.len() - 1] == 0);
    assert!(different(&steps) == 3 && different(&a) > 10);
}

#[test]
fn primes_are_found_in_a_wide_range() {
    let a = large_array("of: 1..10^7", "'prime(a[i])'");
    assert!(different(&a) > 4700 && a.iter().all(|&number| is_prime(number)));
    let prime = format("{lines: [p], vars: {p: 1..10^18}, require: prime(p)}");
    let edges = edge_texts(&prime);
    assert_eq!(
        [&edges["min"], &edges["max"]],
        ["2\n", "999999999999999989\n"]
    );
}

#[test]
fn rows_in_order_spread_over_their_range() {
    for (vars, rule) in [
        ("{x: 1..10^9, y: x..10^9}", "y[i-1] < x"),
        ("{x: 1..10^9, y: 1..10^9}", "x[i-1] + y[i-1] <= x"),
        (
            "{x: 1..10^9, y: 1..10^9}",
            "x[i-1] < x or x[i-1] == x and y[i-1] < y",
        ),
    ] {
        let rows = format!("{{rows: n, lines: [x y], vars: {vars}, require: ['{rule}']}}");
        let lines = large(&format!(
            "{{lines: [n, s], vars: {{n: 1..3000, s: {rows}}}}}"
        ));
        let middle = lines[lines.len() / 2][0];
        assert!(lines.len() > 2900, "{rule}");
        assert!(
            (350_000_000..650_000_000).contains(&middle),
            "{rule}: {middle}"
        );
    }
}

#[test]
fn distinct_words_fill_their_total() {
    // 26 words have one letter and 676 have two, so 2000 letters allow 909 words.
    for (total, fewest) in [(2000, 909), (4000, 980)] {
        let words =
            format!("{{array: n, of: {{string: 1..9, of: a-z}}, distinct: true, total: {total}}}");
        let format = format(&format!(
            "{{lines: [n, a], vars: {{n: 1..1000, a: {words}}}}}"
        ));
        // The fourth test has the most elements.
        let text = &texts(&format, Scale::Mixed, 4)[3];
        let words: Vec<_> = text.split_whitespace().skip(1).collect();
        assert!(
            words.len() >= fewest && all_differ(&words),
            "{}",
            words.len()
        );
        assert!((total - 2..=total).contains(&words.concat().len()));
    }
}

#[test]
fn an_array_is_shortened_to_the_distinct_values_that_exist() {
    // 1 + 2 + 5 balanced strings have up to six characters.
    let format =
        single("{array: 1..200, of: {string: 1..6, of: (), balanced: true}, distinct: true}");
    assert_eq!(texts(&format, Scale::Mixed, 1)[0].split(' ').count(), 8);
}

#[test]
fn a_single_value_in_a_list_is_not_rare() {
    let a = large_array("of: [-1, 1..10^9]", "");
    let missing = a.iter().filter(|&&number| number == -1).count();
    assert!((400..900).contains(&missing) && different(&a) > 3800);
}

#[test]
fn a_polygon_has_many_vertices_even_in_a_small_square() {
    for (side, fewest) in [("10^18", 4800), ("10^5", 4800), ("1000", 345)] {
        let vars = format!("{{n: 3..5000, p: {{convex: n, of: 0..{side}}}}}");
        let lines = large(&format!("{{lines: [n, p], vars: {vars}}}"));
        assert!(
            lines.len() > fewest && all_differ(&lines),
            "{}",
            lines.len()
        );
    }
}

#[test]
fn the_largest_bipartite_graph_is_complete() {
    let graph = "{graph: n, edges: m, bipartite: true, connected: true}";
    let format = format(&format!(
        "{{lines: [n m, g], vars: {{n: 1..61, m: 0..9999, g: {graph}}}}}"
    ));
    let lines = numbers(&edge_texts(&format)["max"]);
    assert_eq!(lines[0], [61, 30 * 31]);
}

#[test]
fn a_tree_reaches_its_bound_on_children() {
    let tree = "{tree: n, write: parents, ordered: true, children: 3}";
    let edges = edge_texts(&format(&format!(
        "{{lines: [n, t], vars: {{n: 1..13, t: {tree}}}}}"
    )));
    assert_eq!(edges["max"], "13\n1 1 1 2 2 2 3 3 3 4 4 4\n");
    assert_eq!(edges["t-star"], "5\n1 2 2 2\n");
    assert_eq!(edges["t-caterpillar"], "13\n1 1 3 3 5 5 7 7 9 9 11 11\n");
}

#[test]
fn brackets_are_flat_and_nested_at_full_length() {
    let edges = edge_texts(&single("{string: 1..7, of: (), balanced: true}"));
    assert_eq!([&edges["max"], &edges["v-flat"]], ["((()))\n", "()()()\n"]);
}
