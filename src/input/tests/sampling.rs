//! What random tests and edge cases aim for.

use std::collections::BTreeSet;

use super::*;

/// Pearson's statistic over 60 draws for each of the `classes` that `class` should give equally often.
fn chi_square<T: Ord>(domain: &str, classes: usize, class: impl Fn(Vec<Vec<i64>>) -> T) -> f64 {
    let (format, mut rng) = (
        format(&format!("{{lines: [v], vars: {{v: {domain}}}}}")),
        rng(3),
    );
    let mut counts = BTreeMap::<T, f64>::new();
    for _ in 0..60 * classes {
        let text = format.write(&format.sample(&mut rng, Scale::Mixed(0)).unwrap());
        *counts
            .entry(class(rows(str::from_utf8(&text).unwrap())))
            .or_default() += 1.0;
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

#[test]
fn three_random_tests_span_the_sizes_and_ties_occur() {
    let format = format("{lines: [n, a], vars: {n: 1..5000, a: {array: n, of: 1..10^9}}}");
    let arrays: Vec<_> = texts(&format, Scale::Mixed, 4)
        .iter()
        .map(|text| rows(text).remove(1))
        .collect();
    let different = |at: usize| arrays[at].iter().collect::<BTreeSet<_>>().len();
    assert!(arrays[0].len() >= 4900 && different(0) > 4800 && arrays[1].len() <= 8);
    assert!(arrays[3].len() >= 4900 && different(3) <= 32);
    assert!(
        texts(&format, |_| Scale::Upto(5), 30)
            .iter()
            .all(|text| rows(text)[0][0] <= 5)
    );
}

#[test]
fn a_total_is_split_in_each_way() {
    let edges = edge_texts(&format(
        "{cases: {t: 1..50, total: {n: 1000}}, lines: [n, a], vars: {n: 1..1000, a: {array: n, of: 0..9}}}",
    ));
    let sizes = |label: &str| {
        rows(&edges[label])[1..]
            .chunks(2)
            .map(|case| case[0][0])
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (sizes("max"), sizes("most-cases")),
        (vec![1000], vec![20; 50])
    );
    let (equal, uneven) = (sizes("equal-parts"), sizes("large-then-small"));
    assert!(
        equal.len() > 1
            && equal.iter().sum::<i64>() == 1000
            && equal.iter().all(|size| (size - equal[0]).abs() <= 1)
    );
    assert!(
        uneven.len() > 1
            && uneven.iter().sum::<i64>() == 1000
            && uneven[1..].iter().all(|&size| size == 1)
    );
}

#[test]
fn max_and_min_are_the_feasible_extremes() {
    let first_lines = |format: &Format, narrowing| -> BTreeSet<_> {
        texts(&narrow(format, narrowing), Scale::Mixed, 9)
            .iter()
            .map(|text| rows(text).remove(0))
            .collect()
    };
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
        "{lines: [n m, g], vars: {n: 1..900, m: 1..900, g: {grid: [n, m], of: 0..1}}, require: n*m <= 900}",
    );
    let sides: Vec<_> = texts(&format, |seed| Scale::Mixed(3 * seed), 20)
        .iter()
        .map(|text| rows(text).remove(0))
        .collect();
    assert!(
        sides.iter().all(|it| it[0] * it[1] > 450) && sides.iter().any(|it| it[0].min(it[1]) >= 10),
        "{sides:?}"
    );
    let edges = edge_texts(&format);
    assert_eq!(
        [
            &rows(&edges["n-one-row"])[0],
            &rows(&edges["m-one-column"])[0]
        ],
        [&[1, 900], &[900, 1]]
    );
}

#[test]
fn an_integer_has_its_ends_their_neighbours_and_the_units() {
    let values: BTreeSet<_> = edge_texts(&format("{lines: [x], vars: {x: -50..50}}"))
        .values()
        .map(|text| rows(text)[0][0])
        .collect();
    assert_eq!(values, [-50, -49, -1, 0, 1, 49, 50].into());
}

#[test]
fn queries_span_the_whole_range_at_full_size() {
    let format = format(
        "{lines: [n q, r], vars: {n: 1..500, q: 1..300, r: {rows: q, lines: [l h], vars: {l: 1..n, h: l..n}}}}",
    );
    assert_eq!(
        edge_texts(&format)["widest"],
        format!("500 300\n{}", "1 500\n".repeat(300))
    );
}

#[test]
fn the_edge_cases_are_capped_and_every_variable_has_its_turn() {
    let names: Vec<_> = (0..20).map(|at| format!("x{at}")).collect();
    let domains: Vec<_> = names
        .iter()
        .map(|name| format!("{name}: -99..99"))
        .collect();
    let edges = edge_texts(&format(&format!(
        "{{lines: [{}], vars: {{{}}}}}",
        names.join(" "),
        domains.join(", ")
    )));
    assert!(edges.len() == 64 && edges.contains_key("x19-max"));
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
        Vec::from_iter(made),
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
    assert!(
        edges.contains_key("b-one-move")
            && edges.contains_key("b-unsolvable")
            && !edges.contains_key("b-farthest")
    );
}
