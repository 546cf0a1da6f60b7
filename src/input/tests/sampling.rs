//! What random tests and edge cases aim for.

use std::collections::BTreeSet;

use super::*;

/// Pearson's statistic over 60 draws for each of the `classes` that `class` should give equally
/// often.
fn chi_square<T: Ord>(domain: &str, classes: usize, class: impl Fn(Vec<Vec<i64>>) -> T) -> f64 {
    let format = single(domain);
    let mut rng = rng(3);
    let mut counts = BTreeMap::<T, f64>::new();
    for _ in 0..60 * classes {
        let text = format.write(&format.sample(&mut rng, Scale::Mixed(0)).unwrap());
        let lines = numbers(str::from_utf8(&text).unwrap());
        *counts.entry(class(lines)).or_default() += 1.0;
    }
    assert_eq!(counts.len(), classes, "{domain}");
    counts
        .values()
        .map(|count| (count - 60.0).powi(2) / 60.0)
        .sum()
}

fn edge_set(rows: Vec<Vec<i64>>) -> BTreeSet<(i64, i64)> {
    rows.iter()
        .map(|row| (row[0].min(row[1]), row[0].max(row[1])))
        .collect()
}

/// The bounds are the 99.9th percentiles for one degree of freedom fewer than the classes.
#[test]
fn small_permutations_trees_and_graphs_are_uniform() {
    assert!(chi_square("{permutation: 4}", 24, |rows| rows) < 49.7);
    assert!(chi_square("{permutation: 5, shape: cycle}", 24, |rows| rows) < 49.7);
    assert!(chi_square("{array: 2, of: 1..5, distinct: true}", 20, |rows| rows) < 43.8);
    assert!(chi_square("{tree: 5, shape: uniform}", 125, edge_set) < 178.4);
    assert!(chi_square("{tree: 4, write: parents}", 16, |rows| rows) < 37.7);
    assert!(chi_square("{graph: 4, edges: 3}", 20, edge_set) < 43.8);
    assert!(chi_square("{graph: 4, edges: 4}", 15, edge_set) < 36.1);
    assert!(
        chi_square(
            "{board: [2, 2], tiles: numbers, solvable: true}",
            12,
            |rows| rows
        ) < 31.3
    );
    // Three trees, two orders of their edges, and each edge either way round.
    assert!(chi_square("{tree: 3, shape: path}", 24, |rows| rows) < 49.7);
}

fn count_distinct(array: &[i64]) -> usize {
    array.iter().collect::<BTreeSet<_>>().len()
}

#[test]
fn three_random_tests_span_the_sizes_and_ties_occur() {
    let format = format("{lines: [n, a], vars: {n: 1..5000, a: {array: n, of: 1..10^9}}}");
    let arrays: Vec<_> = texts(&format, Scale::Mixed, 4)
        .iter()
        .map(|text| numbers(text).remove(1))
        .collect();

    assert!(arrays[0].len() >= 4900);
    assert!(count_distinct(&arrays[0]) > 4800);
    assert!(arrays[1].len() <= 8);
    assert!(arrays[3].len() >= 4900);
    assert!(count_distinct(&arrays[3]) <= 32);
    assert!(
        texts(&format, |_| Scale::Upto(5), 30)
            .iter()
            .all(|text| numbers(text)[0][0] <= 5)
    );
}

/// The first number of each case of two lines.
fn case_sizes(text: &str) -> Vec<i64> {
    let lines = numbers(text);
    lines[1..].chunks(2).map(|case| case[0][0]).collect()
}

#[test]
fn a_total_is_split_in_each_way() {
    let edges = edge_texts(&format(
        "{cases: {t: 1..50, total: {n: 1000}}, lines: [n, a], vars: {n: 1..1000, a: {array: n, \
         of: 0..9}}}",
    ));
    assert_eq!(case_sizes(&edges["max"]), [1000]);
    assert_eq!(case_sizes(&edges["most-cases"]), [20; 50]);
    let equal = case_sizes(&edges["equal-parts"]);
    let uneven = case_sizes(&edges["large-then-small"]);
    assert!(equal.len() > 1);
    assert!(equal.iter().sum::<i64>() == 1000);
    assert!(equal.iter().all(|size| (size - equal[0]).abs() <= 1));
    assert!(uneven.len() > 1);
    assert!(uneven.iter().sum::<i64>() == 1000);
    assert!(uneven[1..].iter().all(|&size| size == 1));
}

/// The different first lines of some random tests under a `where`.
fn first_lines(format: &Format, narrowing: &str) -> BTreeSet<Vec<i64>> {
    let texts = texts(&narrow(format, narrowing), Scale::Mixed, 9);
    texts.iter().map(|text| numbers(text).remove(0)).collect()
}

#[test]
fn max_and_min_are_the_feasible_extremes() {
    let graph = format(
        "{lines: [n m, g], vars: {n: 2..20, m: 0..190, g: {graph: n, edges: m, connected: true}}}",
    );
    assert_eq!(first_lines(&graph, "m: max"), [vec![20, 190]].into());
    assert_eq!(
        first_lines(&graph, "{m: max, n: ..10}"),
        [vec![10, 45]].into()
    );
    assert_eq!(
        first_lines(&graph, "{n: max, m: min}"),
        [vec![20, 19]].into()
    );
    assert_eq!(first_lines(&graph, "{m: n*n/4, n: 6}"), [vec![6, 9]].into());
    assert_eq!(
        first_lines(&graph, "{n: 20..max, m: ..19}"),
        [vec![20, 19]].into()
    );
    let cases = format("{cases: {t: 1..10, total: {n: 100}}, lines: [n], vars: {n: 1..100}}");
    assert_eq!(first_lines(&cases, "n: max"), [vec![1]].into());
    assert_eq!(
        texts(&narrow(&cases, "{t: max, n: max}"), Scale::Mixed, 1),
        ["10\n".repeat(11)]
    );
    let inner =
        format("{lines: [n, r], vars: {n: 1..9, r: {rows: 2, lines: [x], vars: {x: 1..n}}}}");
    assert_eq!(first_lines(&inner, "r: {x: max}"), [vec![9]].into());
}

#[test]
fn a_bounded_area_comes_in_many_proportions() {
    let format = format(
        "{lines: [n m, g], vars: {n: 1..900, m: 1..900, g: {grid: [n, m], of: 0..1}}, \
         require: n*m <= 900}",
    );
    let sides: Vec<_> = texts(&format, |seed| Scale::Mixed(3 * seed), 20)
        .iter()
        .map(|text| numbers(text).remove(0))
        .collect();
    assert!(
        sides.iter().all(|side| side[0] * side[1] > 450),
        "{sides:?}"
    );
    assert!(
        sides.iter().any(|side| side[0].min(side[1]) >= 10),
        "{sides:?}"
    );
    let edges = edge_texts(&format);
    assert_eq!(
        [
            &numbers(&edges["n-one-row"])[0],
            &numbers(&edges["m-one-column"])[0]
        ],
        [&[1, 900], &[900, 1]]
    );
}

#[test]
fn an_integer_has_its_ends_their_neighbours_and_the_units() {
    let values: BTreeSet<_> = edge_texts(&format("{lines: [x], vars: {x: -50..50}}"))
        .values()
        .map(|text| numbers(text)[0][0])
        .collect();
    assert_eq!(values, [-50, -49, -1, 0, 1, 49, 50].into());
}

#[test]
fn queries_span_the_whole_range_at_full_size() {
    let format = format(
        "{lines: [n q, r], vars: {n: 1..500, q: 1..300, r: {rows: q, lines: [l h], \
         vars: {l: 1..n, h: l..n}}}}",
    );
    assert_eq!(
        edge_texts(&format)["widest"],
        format!("500 300\n{}", "1 500\n".repeat(300))
    );
}

#[test]
fn the_edge_cases_are_capped_and_every_variable_has_its_turn() {
    let names: Vec<_> = (0..20).map(|index| format!("x{index}")).collect();
    let domains: Vec<_> = names
        .iter()
        .map(|name| format!("{name}: -99..99"))
        .collect();
    let edges = edge_texts(&format(&format!(
        "{{lines: [{}], vars: {{{}}}}}",
        names.join(" "),
        domains.join(", ")
    )));
    assert!(edges.len() == 64);
    assert!(edges.contains_key("x19-max"));
}

#[test]
fn the_farthest_board_depends_on_the_goal() {
    for (goal, moves) in [("12345678.", 31), ("1234.5678", 30)] {
        let board =
            format!("{{board: [3, 3], tiles: '12345678', blank: ., goal: {goal}, distance: max}}");
        let format = format(&format!("{{lines: [b], vars: {{b: {board}}}}}"));
        let (start, goal) =
            &format.boards(&format.sample(&mut rng(0), Scale::Mixed(0)).unwrap(), "b")[0];
        assert_eq!(SOLVER.distance(start, goal), Ok(Some(moves)));
    }
}

#[test]
fn on_one_row_the_order_of_the_tiles_decides() {
    let format =
        format("{lines: [b], vars: {b: {board: [1, 4], tiles: abc, blank: _, solvable: true}}}");
    let made: BTreeSet<_> = texts(&format, Scale::Mixed, 40).into_iter().collect();
    assert_eq!(
        made.into_iter().collect::<Vec<_>>(),
        ["_abc\n", "a_bc\n", "ab_c\n", "abc_\n"]
    );
    assert!(
        format.read(b"bca_\n", "in", Reading::Strict).is_err(),
        "an even permutation is not enough"
    );
}

#[test]
fn a_board_too_large_to_map_has_edges_without_the_solver() {
    let edges = edge_texts(&format(
        "{lines: [b], vars: {b: {board: [5, 5], tiles: numbers}}}",
    ));
    assert!(edges.contains_key("b-one-move"));
    assert!(edges.contains_key("b-unsolvable"));
    assert!(!edges.contains_key("b-farthest"));
}
