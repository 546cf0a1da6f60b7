//! Shrinking keeps each constraint, and reaches a small input all the same.

use super::*;

/// Shrinks the first few random inputs that fail, and returns the results.
fn shrunk(description: &str, fails: impl Fn(&str) -> bool) -> Vec<String> {
    let format = format(description);
    let starts = texts(&format, Scale::Mixed, 30).into_iter();
    let mut results = Vec::new();
    for mut best in starts.filter(|start| fails(start)).take(3) {
        let start = format.read(best.as_bytes(), "in", Reading::Strict).unwrap();
        let mut keep_if_failing = |bytes: &[u8]| {
            let text = String::from_utf8(bytes.to_vec()).unwrap();
            let failed = fails(&text);
            if failed {
                best = text;
            }
            Ok::<_, ()>(failed)
        };
        format.shrink(start, &mut keep_if_failing).unwrap();
        results.push(best);
    }
    assert!(!results.is_empty(), "nothing fails");
    results.dedup();
    results
}

#[test]
fn every_step_is_valid_and_little_is_left() {
    for (description, oracle) in CASES {
        let results = shrunk(description, |text| {
            assert!(oracle(text), "{description}\n{text}");
            true
        });
        for result in results {
            let words = result.split_whitespace().count();
            assert!(words <= 7, "{description}\n{result}");
        }
    }
}

#[test]
fn a_fixed_sum_follows_the_elements() {
    let description = "{lines: [n m, a], vars: {n: 1..30, m: 1..999, a: {array: n, of: 1..99}}, \
                       require: sum(a) == m}";
    let has_large = |text: &str| numbers(text)[1].iter().any(|&number| number >= 40);
    assert_eq!(shrunk(description, has_large), ["1 40\n40\n"]);
}

#[test]
fn a_number_moves_down_its_list_or_to_a_prime() {
    let above = |text: &str| numbers(text)[0][0] > 700;
    assert_eq!(
        shrunk("{lines: [x], vars: {x: [1, 600, 990, 1000]}}", above),
        ["990\n"]
    );
    let prime = "{lines: [x], vars: {x: 1..10^9}, require: prime(x)}";
    assert_eq!(shrunk(prime, above), ["701\n"]);
}

#[test]
fn brackets_and_words_shrink_to_the_part_that_matters() {
    let brackets = "{lines: [s], vars: {s: {string: 2..60, of: '()[]', balanced: true}}}";
    assert_eq!(shrunk(brackets, |text| text.contains("([")), ["([])\n"]);
    let words = "{lines: [a], vars: {a: {array: 1..20, of: {word: [left, up, down]}}}}";
    assert_eq!(
        shrunk(words, |text| text.contains("down ")),
        ["down left\n"]
    );
    let reals = "{lines: [a], vars: {a: {array: 1..20, of: {real: 0..9, digits: 2}}}}";
    assert_eq!(shrunk(reals, |text| text.contains("7.")), ["7.00\n"]);
}

#[test]
fn a_polygon_loses_its_vertices_and_its_size() {
    let description = "{lines: [n, p], vars: {n: 3..40, p: {convex: n, of: -999..999}}}";
    for result in shrunk(description, |text| numbers(text)[0][0] >= 4) {
        let lines = numbers(&result);
        assert_eq!(lines[0], [4]);
        assert!(lines[1..].concat().iter().all(|x| x.abs() <= 3), "{result}");
    }
}
