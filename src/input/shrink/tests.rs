use std::sync::Arc;

use crate::base::rng::Rng;
use crate::input::{Format, Reading, Scale};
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

/// Shrinks several random inputs that fail, and gives the distinct results.
fn results(input: &str, fails: impl Fn(&str) -> bool) -> Vec<String> {
    let (format, mut rng) = (format(input), Rng::new(0, &[input]));
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    let samples = (0..2000).map(|_| format.sample(&mut rng, Scale::Upto(14)).unwrap());
    let shrink = |start| {
        let (mut last, mut runs) = (text(&format.write(&start)), 0);
        let mut judge = |bytes: &[u8]| {
            runs += 1;
            format
                .read(bytes, "a step", Reading::Strict)
                .map(|_| fails(&text(bytes)).then(|| last = text(bytes)).is_some())
        };
        format.shrink(start, &mut judge).unwrap();
        assert!(runs < 3000, "{runs} runs to reach {last:?}");
        last
    };
    let mut results: Vec<_> = samples
        .filter(|start| fails(&text(&format.write(start))))
        .take(6)
        .map(shrink)
        .collect();
    assert!(!results.is_empty(), "nothing fails");
    results.sort();
    results.dedup();
    results
}

#[test]
fn numbers_go_to_their_threshold() {
    assert_eq!(
        results("{lines: [x], vars: {x: -10^18..10^18}}", |text| numbers(
            text
        )[0][0]
            < -12345),
        ["-12346\n"]
    );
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
fn arrays_of_one_length_lose_the_same_places() {
    let input =
        "{lines: [n, a, b], vars: {n: 1..99, a: {array: n, of: 0..99}, b: {array: n, of: 0..99}}}";
    let fails = |text: &str| {
        numbers(text)[1]
            .iter()
            .zip(&numbers(text)[2])
            .any(|(a, b)| *a > 60 && *b > 70)
    };
    assert_eq!(results(input, fails), ["1\n61\n71\n"]);
}

#[test]
fn equal_values_fall_together_and_options_hold() {
    let input = "{lines: [n k, a], vars: {n: 1..99, k: 0..30, a: {array: n, of: 0..30, distinct: true, sorted: true}}}";
    assert_eq!(
        results(input, |text| numbers(text)[1][1..]
            .contains(&numbers(text)[0][1])),
        ["2 1\n0 1\n"]
    );
}

#[test]
fn places_follow_what_they_point_at() {
    let input = "{lines: [n q, a, asks], vars: {n: 1..99, q: 1..99, a: {array: n, of: 0..9}, \
                 asks: {rows: q, lines: [l r], vars: {l: 1..n, r: l..n}}}}";
    let fails = |text: &str| {
        let lines = numbers(text);
        lines[2..]
            .iter()
            .any(|ask| lines[1][ask[0] as usize - 1] > lines[1][ask[1] as usize - 1] + 4)
    };
    assert_eq!(results(input, fails), ["2 1\n5 0\n1 2\n"]);
}

#[test]
fn cases_and_strings_lose_all_but_the_fault() {
    let input = "{cases: {t: 1..50, total: {n: 200}}, lines: [n, s], vars: {n: 1..99, s: {string: n, of: a-d}}}";
    assert_eq!(results(input, |text| text.contains("db")), ["1\n2\ndb\n"]);
}

#[test]
fn permutations_are_ranked_again() {
    let falls_twice = |text: &str| {
        numbers(text)[1]
            .windows(3)
            .any(|run| run[0] > run[1] && run[1] > run[2])
    };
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
    let input = "{lines: [h w, g], vars: {h: 1..20, w: 1..20, g: {grid: [h, w], of: '.#S', exactly: {S: 1}}}}";
    assert_eq!(results(input, |text| text.contains("#S")), ["1 2\n#S\n"]);
}

#[test]
fn trees_contract_however_they_are_written() {
    let parents = "{lines: [n, t], vars: {n: 1..99, t: {tree: n, write: parents}}}";
    let has_triplets = |text: &str| {
        numbers(text)[1].iter().any(|one| {
            numbers(text)[1]
                .iter()
                .filter(|other| one == *other)
                .count()
                > 2
        })
    };
    assert_eq!(results(parents, has_triplets), ["4\n1 1 1\n"]);
    let edges = "{lines: [n, c, t], vars: {n: 1..99, c: {array: n, of: 0..9}, t: {tree: n}}}";
    let joins_high_colours = |text: &str| {
        let lines = numbers(text);
        lines[2..]
            .iter()
            .any(|ends| ends.iter().all(|&end| lines[1][end as usize - 1] > 6))
    };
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
    let input = "{lines: [a, b], vars: {b: {board: [2, 3], tiles: ABCDE, blank: _}, a: {board: [2, 3], tiles: ABCDE, blank: _, toward: b}}}";
    let blanks_differ = |text: &str| text.find('_').unwrap() + 7 != text.rfind('_').unwrap();
    for result in results(input, blanks_differ) {
        assert!(
            ["AB_DEC\nABCDE_\n", "ABCD_E\nABCDE_\n"].contains(&&*result),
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
    let (mut last, mut runs) = (Vec::new(), 0);
    let mut fails = |bytes: &[u8]| {
        runs += 1;
        Ok::<_, ()>(
            (bytes.iter().filter(|byte| **byte == b' ').count() >= 1000)
                .then(|| last = bytes.to_vec())
                .is_some(),
        )
    };
    format
        .shrink(
            format.read(start.as_bytes(), "", Reading::Strict).unwrap(),
            &mut fails,
        )
        .unwrap();
    assert_eq!(
        String::from_utf8(last).unwrap(),
        format!("1001\n{}0\n", "0 ".repeat(1000))
    );
    assert!(runs < 600, "{runs}");
}

#[test]
fn small_domains_are_listed_and_large_ones_are_not() {
    let listed = |input: &str| {
        format(input)
            .listing()
            .map(|listing| (listing.inputs.len(), listing.is_whole))
    };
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

/// With every input failing, nothing stands in the way, so the result must be as short as the least edge case.
/// With an arbitrary half failing, each repair meets values that no sensible fault would leave.
#[test]
fn every_mix_of_options_shrinks_to_its_least_input() {
    let words = |bytes: &[u8]| {
        bytes
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .count()
    };
    let mut stuck = Vec::new();
    for input in crate::input::tests::properties::FORMATS {
        let (format, mut rng) = (format(input), Rng::new(1, &[input]));
        let least = format
            .edges(&mut rng)
            .unwrap()
            .iter()
            .map(|(_, edge)| words(&format.write(edge)))
            .min()
            .unwrap();
        for always in [true, false, true, false] {
            let start = format.sample(&mut rng, Scale::Upto(9)).unwrap();
            let mut last = format.write(&start);
            let mut fails = |bytes: &[u8]| {
                format.read(bytes, input, Reading::Strict)?;
                let fails = always || blake3::hash(bytes).as_bytes()[0] < 128;
                Ok::<_, crate::base::diagnostic::Diagnostic>(
                    fails.then(|| last = bytes.to_vec()).is_some(),
                )
            };
            format.shrink(start, &mut fails).unwrap();
            // A row keeps its form, even where another is shorter.
            if always && !input.contains("forms") && words(&last) > least {
                stuck.push(format!("{input}\n{}", String::from_utf8_lossy(&last)));
            }
        }
    }
    assert!(stuck.is_empty(), "{}", stuck.join("\n"));
}
