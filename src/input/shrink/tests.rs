//! Shrinks random inputs against known faults, and checks the results.

use std::sync::Arc;

use crate::base::diagnostic::Diagnostic;
use crate::base::rng::Rng;
use crate::input::{Format, Input, Reading, Scale};
use crate::solver::Solver;
use crate::yaml::Node;

fn format(input: &str) -> Format {
    Format::parse(
        &Node::parse("input", input).unwrap(),
        Arc::new(Solver::new()),
    )
    .unwrap()
}

fn numbers(text: &str) -> Vec<Vec<i64>> {
    text.lines()
        .map(|line| {
            line.split_whitespace()
                .map(|word| word.parse().unwrap())
                .collect()
        })
        .collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

/// The result of shrinking `start`, and how many candidates were tested. Each must be valid.
fn shrink(format: &Format, start: Input, fails: impl Fn(&str) -> bool) -> (String, usize) {
    let mut last = text(&format.write(&start));
    let mut runs = 0;
    let shrunk = format.shrink(start, &mut |bytes| {
        runs += 1;
        format.read(bytes, "a step", Reading::Strict)?;
        let candidate = text(bytes);
        let failed = fails(&candidate);
        if failed {
            last = candidate;
        }
        Ok::<_, Diagnostic>(failed)
    });
    shrunk.unwrap();
    (last, runs)
}

/// Shrinks several random inputs that fail, and gives the distinct results.
fn results(input: &str, fails: impl Fn(&str) -> bool) -> Vec<String> {
    let format = format(input);
    let mut rng = Rng::new(0, &[input]);
    let samples = (0..2000).map(|_| format.sample(&mut rng, Scale::Upto(14)).unwrap());
    let failing = samples.filter(|start| fails(&text(&format.write(start))));
    let mut results = Vec::new();
    for start in failing.take(6) {
        let (result, runs) = shrink(&format, start, &fails);
        assert!(runs < 3000, "{runs} runs to reach {result:?}");
        results.push(result);
    }
    assert!(!results.is_empty(), "nothing fails");
    results.sort();
    results.dedup();
    results
}

#[test]
fn numbers_go_to_their_threshold() {
    let integer = "{lines: [x], vars: {x: -10^18..10^18}}";
    let found = results(integer, |text| numbers(text)[0][0] < -12345);
    assert_eq!(found, ["-12346\n"]);
    assert_eq!(
        results(
            "{lines: [l r], vars: {l: 5..10^9, r: l..10^9}}",
            |text| numbers(text)[0][1] - numbers(text)[0][0] > 70
        ),
        ["5 76\n"]
    );
    let real = "{lines: [x], vars: {x: {real: -1000..1000, digits: 6}}}";
    assert_eq!(
        results(real, |text| text.trim().parse::<f64>().unwrap() > 2.34567),
        ["3.000000\n"]
    );
}

#[test]
fn arrays_of_one_length_lose_the_same_positions() {
    let input =
        "{lines: [n, a, b], vars: {n: 1..99, a: {array: n, of: 0..99}, b: {array: n, of: 0..99}}}";
    fn fails(text: &str) -> bool {
        numbers(text)[1]
            .iter()
            .zip(&numbers(text)[2])
            .any(|(a, b)| *a > 60 && *b > 70)
    }
    assert_eq!(results(input, fails), ["1\n61\n71\n"]);
}

#[test]
fn equal_values_fall_together_and_options_hold() {
    let input = "{lines: [n k, a], vars: {n: 1..99, k: 0..30, a: {array: n, of: 0..30, \
        distinct: true, sorted: true}}}";
    assert_eq!(
        results(input, |text| numbers(text)[1][1..]
            .contains(&numbers(text)[0][1])),
        ["2 1\n0 1\n"]
    );
}

#[test]
fn indexes_follow_what_they_point_at() {
    let input = "{lines: [n q, a, asks], vars: {n: 1..99, q: 1..99, a: {array: n, of: 0..9}, \
                 asks: {rows: q, lines: [l r], vars: {l: 1..n, r: l..n}}}}";
    fn fails(text: &str) -> bool {
        let lines = numbers(text);
        lines[2..]
            .iter()
            .any(|ask| lines[1][ask[0] as usize - 1] > lines[1][ask[1] as usize - 1] + 4)
    }
    assert_eq!(results(input, fails), ["2 1\n5 0\n1 2\n"]);
}

#[test]
fn cases_and_strings_lose_all_but_the_fault() {
    let input = "{cases: {t: 1..50, total: {n: 200}}, lines: [n, s], vars: {n: 1..99, \
        s: {string: n, of: a-d}}}";
    assert_eq!(results(input, |text| text.contains("db")), ["1\n2\ndb\n"]);
}

#[test]
fn permutations_are_ranked_again() {
    fn falls_twice(text: &str) -> bool {
        numbers(text)[1]
            .windows(3)
            .any(|run| run[0] > run[1] && run[1] > run[2])
    }
    assert_eq!(
        results(
            "{lines: [n, p], vars: {n: 1..99, p: {permutation: n, base: 0}}}",
            falls_twice
        ),
        ["3\n2 1 0\n"]
    );
}

#[test]
fn grids_keep_their_exact_counts() {
    let input = "{lines: [h w, g], vars: {h: 1..20, w: 1..20, g: {grid: [h, w], of: '.#S', \
        exactly: {S: 1}}}}";
    assert_eq!(results(input, |text| text.contains("#S")), ["1 2\n#S\n"]);
}

#[test]
fn trees_contract_however_they_are_written() {
    let parents = "{lines: [n, t], vars: {n: 1..99, t: {tree: n, write: parents}}}";
    fn has_three_siblings(text: &str) -> bool {
        numbers(text)[1].iter().any(|one| {
            numbers(text)[1]
                .iter()
                .filter(|other| one == *other)
                .count()
                > 2
        })
    }
    assert_eq!(results(parents, has_three_siblings), ["4\n1 1 1\n"]);
    let edges = "{lines: [n, c, t], vars: {n: 1..99, c: {array: n, of: 0..9}, t: {tree: n}}}";
    fn joins_high_colours(text: &str) -> bool {
        let lines = numbers(text);
        lines[2..]
            .iter()
            .any(|ends| ends.iter().all(|&end| lines[1][end as usize - 1] > 6))
    }
    assert_eq!(results(edges, joins_high_colours), ["2\n7 7\n1 2\n"]);
}

#[test]
fn a_connected_graph_stays_connected() {
    let input =
        "{lines: [n m, g], vars: {n: 1..99, m: 0..300, g: {graph: n, edges: m, connected: true}}}";
    for result in results(input, |text| numbers(text)[0][1] >= numbers(text)[0][0]) {
        assert_eq!(numbers(&result)[0], [3, 3]);
    }
}

#[test]
fn a_goal_is_put_in_order_and_a_board_brought_near() {
    let input = "{lines: [a, b], vars: {b: {board: [2, 3], tiles: ABCDE, blank: _}, \
        a: {board: [2, 3], tiles: ABCDE, blank: _, toward: b}}}";
    fn blanks_differ(text: &str) -> bool {
        text.find('_').unwrap() + 7 != text.rfind('_').unwrap()
    }
    for result in results(input, blanks_differ) {
        assert!(
            ["AB_DEC\nABCDE_\n", "ABCD_E\nABCDE_\n"].contains(&result.as_str()),
            "{result}"
        );
    }
    let sized = "{lines: [r c, b], vars: {r: 2..6, c: 2..6, b: {board: [r, c], tiles: numbers}}}";
    assert_eq!(
        results(sized, |text| numbers(text)[0][1] > 2),
        ["2 3\n1 2 3\n4 5 0\n"]
    );
}

#[test]
fn a_large_input_that_must_stay_large_takes_few_runs() {
    let format = format("{lines: [n, a], vars: {n: 1..5000, a: {array: n, of: 0..10^9}}}");
    let start = format!("5000\n{}7\n", "123456 ".repeat(4999));
    let start = format.read(start.as_bytes(), "", Reading::Strict).unwrap();
    let (result, runs) = shrink(&format, start, |text| text.matches(' ').count() >= 1000);
    assert_eq!(result, format!("1001\n{}0\n", "0 ".repeat(1000)));
    assert!(runs < 600, "{runs}");
}

/// How many inputs are listed, and whether they are all.
fn listed(input: &str) -> Option<(usize, bool)> {
    let listing = format(input).listing()?;
    Some((listing.inputs.len(), listing.is_whole))
}

#[test]
fn small_domains_are_listed_and_large_ones_are_not() {
    assert_eq!(
        listed("{lines: [n, a], vars: {n: 1..3, a: {array: n, of: 0..2}}}"),
        Some((3 + 9 + 27, true))
    );
    assert_eq!(
        listed("{lines: [n, a], vars: {n: 1..30, a: {array: n, of: 0..2}}}"),
        None
    );
    assert_eq!(
        listed("{cases: {t: 1..99}, lines: [a b], vars: {a: 1..9, b: 1..9}, require: [a < b]}"),
        Some((36, false))
    );
    assert_eq!(
        listed("{cases: {t: 1..2}, lines: [a], vars: {a: 1..3}}"),
        Some((3 + 9, true))
    );
}

fn count_words(text: &str) -> usize {
    text.split_ascii_whitespace().count()
}

/// With every input failing, the result must be as short as the least edge case.
/// With an arbitrary half failing, each repair meets values that no sensible fault would leave.
#[test]
fn every_mix_of_options_shrinks_to_its_least_input() {
    let mut stuck = Vec::new();
    for input in crate::input::tests::properties::FORMATS {
        let format = format(input);
        let mut rng = Rng::new(1, &[input]);
        let edges = format.edges(&mut rng).unwrap();
        let lengths = edges
            .iter()
            .map(|(_, edge)| count_words(&text(&format.write(edge))));
        let least = lengths.min().unwrap();
        for always in [true, false, true, false] {
            let start = format.sample(&mut rng, Scale::Upto(9)).unwrap();
            let (result, _) = shrink(&format, start, |text| {
                always || blake3::hash(text.as_bytes()).as_bytes()[0] < 128
            });
            // A row keeps its form, even where another is shorter.
            if always && !input.contains("forms") && count_words(&result) > least {
                stuck.push(format!("{input}\n{result}"));
            }
        }
    }
    assert!(stuck.is_empty(), "{}", stuck.join("\n"));
}
