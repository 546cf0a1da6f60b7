//! Constraints for the statement, coverage for the audit, and the schema.

use super::*;

const QUERIES: &str = "
cases: {t: 1..10^4, total: {n: 2*10^5}}
lines: [n max_k, a, s, queries]
vars:
  n: 1..200000
  max_k: 0..n*(n-1)/2
  a: {array: n, of: -1e9..1e9, distinct: true}
  s: {string: 1..5, of: a-z0}
  queries: {rows: 2, forms: [1 x, '? x y'], vars: {x: 1..n, y: {real: 0..0.5, digits: 2}}}
require: 0 <= max_k < 100 or n == 1
";

#[test]
fn constraints_read_as_in_a_statement() {
    let expected = [
        r"$1 \le t \le 10^{4}$",
        r"$1 \le n \le 2 \cdot 10^{5}$",
        r"$0 \le \mathit{max\_k} \le \lfloor n \cdot (n - 1) / 2 \rfloor$",
        r"$-10^{9} \le a_i \le 10^{9}$",
        r"The elements of $a$ are distinct",
        r"$1 \le |s| \le 5$",
        r"$s$ consists of `a` to `z`, `0`",
        r"$1 \le x \le n$",
        r"$0 \le y \le 0.5$, with at most 2 digits after the point",
        r"$0 \le \mathit{max\_k} < 100$ or $n = 1$",
        r"The sum of $n$ over all cases is at most $2 \cdot 10^{5}$",
    ];
    assert_eq!(crate::input::tests::constraints(&format(QUERIES)), expected);
}

#[test]
fn a_group_shows_only_what_it_adds() {
    let whole = format(QUERIES);
    assert!(crate::input::tests::narrowing(&whole).is_empty());
    let group = narrow(
        &whole,
        "{n: ..100, t: max, a: {of: ..-1, shape: rising}, s: {string: 2}, queries: {only: '?'}}",
    );
    let expected = [
        r"$t = 10^{4}$",
        r"$1 \le n \le 100$",
        r"$-10^{9} \le a_i \le -1$",
        r"$a$ never decreases",
        r"$|s| = 2$",
        r"All rows of $\mathit{queries}$ start with `?`",
    ];
    assert_eq!(crate::input::tests::narrowing(&group), expected);
}

#[test]
fn coverage_names_the_bounds_that_no_test_reaches() {
    let format = format(
        "{cases: {t: 1..2, total: {n: 5}}, lines: [n k, a], vars: {n: 1..100, k: 1..n, \
         a: {array: n, of: 0..9}}}",
    );
    let mut coverage = format.coverage();
    for text in ["1\n1 1\n3\n", "2\n2 2\n9 4\n1 1\n5\n"] {
        coverage.add(&format.read(text.as_bytes(), "in", Reading::Strict).unwrap());
    }
    let expected = [
        "`n` never reaches its maximum 5 (the largest is 2)",
        "`a` never reaches its minimum 0 (the smallest is 3)",
        "`total: {n: 5}` is never reached (the largest sum is 3)",
    ];
    assert_eq!(coverage.unreached(), expected);
    for (_, input) in format.edges(&mut rng(0)).unwrap() {
        coverage.add(&input);
    }
    assert_eq!(coverage.unreached(), [""; 0]);
}

#[test]
fn one_case_above_the_mean_is_no_shortfall() {
    let format = format("{cases: {t: 2, total: {n: 10}}, lines: [n], vars: {n: 1..10}}");
    let mut coverage = format.coverage();
    coverage.add(&format.read(b"2\n9\n1\n", "in", Reading::Strict).unwrap());
    assert_eq!(coverage.unreached(), [""; 0]);
}

#[test]
fn the_schema_describes_each_option_in_its_own_words() {
    let schema = crate::input::input_schema();
    let domains = schema["properties"]["vars"]["additionalProperties"]["anyOf"]
        .as_array()
        .unwrap();
    assert_eq!(domains.len(), 13);
    for (key, option) in domains
        .iter()
        .filter_map(|domain| domain["properties"].as_object())
        .flatten()
    {
        let speaks_of_moves = option["description"]
            .as_str()
            .is_some_and(|text| text.contains("fewest moves"));
        assert_eq!(speaks_of_moves, key == "distance", "{key}");
    }
}
