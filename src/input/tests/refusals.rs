//! The messages for an invalid description.

use super::*;

#[track_caller]
fn assert_all_contain(
    outcomes: impl IntoIterator<Item = (Result<Format, Diagnostic>, &'static str)>,
) {
    let mut wrong = Vec::new();
    for (outcome, expected) in outcomes {
        let message = match outcome {
            Ok(_) => "accepted".to_owned(),
            Err(diagnostic) if diagnostic.location.is_none() => "no location".to_owned(),
            Err(diagnostic) => diagnostic.to_string(),
        };
        if !message.contains(expected) {
            wrong.push((message, expected));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn with_n(domain: &str) -> Result<Format, Diagnostic> {
    try_format(&format!("lines: [n, v]\nvars:\n  n: 3..5\n  v: {domain}"))
}

#[test]
fn a_mistake_in_a_domain_has_its_location_and_a_suggested_fix() {
    let cases = [
        ("1..m", "p.yaml:4:6: unknown variable `m`"),
        ("1..", "`v: 1..` needs both ends"),
        ("9..1", "`v: 9..1` is empty"),
        ("1..2n", "write a product with `*`"),
        ("0.5..1", "`{ real: LO..HI }`"),
        ("1..(n", "expected `)`, found nothing"),
        ("1..10^19", "`10^19` overflows"),
        ("1..n^30", "can overflow 64 bits"),
        ("1..1/0", "divides by zero"),
        ("1..v+1", "`v` depends on `v`"),
        ("1..sqrt(n)", "unknown function `sqrt`"),
        ("{aray: n}", "did you mean `array`?"),
        ("{array: n}", "this `array` needs `of`"),
        (
            "{array: n, of: 1..9, distnct: true}",
            "did you mean `distinct`?",
        ),
        ("{string: n, of: z-a}", "`z-a` is in the wrong order"),
        (
            "{string: n, of: a..z}",
            "write a range of characters as `a-z`",
        ),
        (
            "{real: 0..0.001, digits: 2}",
            "`0.001` does not fit `digits: 2`",
        ),
        ("{real: 0..1e15}", "at most 18 digits"),
        ("{tree: 1..n}", "cannot be a range"),
        ("{tree: n, shape: pth}", "did you mean `path`?"),
        ("{grid: n, of: ab}", "the rows and the columns"),
        (
            "{board: [2, 2], tiles: aab, blank: _}",
            "tile `a` is repeated",
        ),
        ("{board: [2, 2], tiles: abc}", "need a `blank`"),
        (
            "{board: [2, 2], tiles: abc, blank: _, goal: abb_}",
            "`goal` has a repeated tile `b`",
        ),
        (
            "{board: [2, 2], tiles: numbers, toward: n}",
            "there is no board `n`",
        ),
        (
            "{rows: n, lines: [n], vars: {n: 1..2}}",
            "`n` is already a variable",
        ),
        (
            "{rows: n, forms: [x, 2 x], vars: {x: 1..2}}",
            "a fixed word of its own",
        ),
        (
            "{rows: n, forms: [1 x, 2 y], vars: {x: 1..2, y: 1..x}}",
            "which is missing from one of its forms",
        ),
    ];
    assert_all_contain(cases.map(|(domain, part)| (with_n(domain), part)));
}

#[test]
fn the_lines_must_be_readable_in_order() {
    let cases = [
        ("{lines: [n, m], vars: {n: 1..2}}", "`m` is not in `vars`"),
        (
            "{lines: [n], vars: {n: 1..2, m: 1..2}}",
            "`m` does not appear in `lines`",
        ),
        ("{lines: [n n], vars: {n: 1..2}}", "in the lines twice"),
        (
            "{lines: [a, n], vars: {n: 1..2, a: {array: n, of: 1..2}}}",
            "`a` depends on `n`, which comes after it",
        ),
        (
            "{lines: [n t], vars: {n: 1..2, t: {tree: n}}}",
            "`t` cannot share a line",
        ),
        (
            "{lines: [a n], vars: {n: 1..2, a: {array: 1..3, of: 1..2}}}",
            "must end its line",
        ),
        (
            "{lines: [r, n], vars: {n: 1..2, r: {rows: 2, lines: [x], vars: {x: 1..n}}}}",
            "which comes after it",
        ),
        (
            "{lines: [a b], vars: {a: 1..b, b: 1..a}}",
            "depend on each other in a circle",
        ),
        (
            "{cases: {total: {n: 5}}, lines: [n], vars: {n: 1..2}}",
            "exactly one variable",
        ),
    ];
    assert_all_contain(cases.map(|(input, part)| (try_format(input), part)));
}

#[test]
fn an_impossible_domain_is_refused_at_once_with_what_clashes() {
    let cases = [
        (
            "6..n",
            "no input is possible: `n: 3..5` clashes with `v: 6..n`",
        ),
        (
            "{array: n, of: 1..2, distinct: true}",
            "`n: 3..5` clashes with `v` (`distinct: true` needs",
        ),
        ("{array: n, of: 6..n}", "`n: 3..5` clashes with `of: 6..n`"),
        (
            "{array: n, of: 1..9, distinct: true, shape: equal}",
            "`shape: equal` clashes with `distinct: true`",
        ),
        ("{graph: n, edges: 11}", "without `multi: true`"),
        (
            "{graph: n, edges: 1, connected: true}",
            "`connected: true` needs at least n-1 edges",
        ),
        (
            "{graph: n, edges: n, acyclic: true}",
            "`acyclic: true` allows fewer",
        ),
        (
            "{string: n, of: ab, exactly: {a: 6}}",
            "the counts of `exactly` must fit",
        ),
        (
            "{board: [3, 3], tiles: abc, blank: _}",
            "a cell for each of its `tiles`",
        ),
        (
            "{board: [2, 2], tiles: numbers, solvable: false, distance: 1}",
            "`solvable: false` clashes with `distance`",
        ),
        (
            "{board: [4, 4], tiles: numbers, distance: max}",
            "known only up to 12 cells",
        ),
        (
            "{board: [5, 5], tiles: numbers, distance: 1..9}",
            "too large to solve",
        ),
        (
            "{rows: n, distinct: true, lines: [x], vars: {x: 0..1}}",
            "distinct rows need enough values",
        ),
        (
            "{rows: n, unique: x, lines: [x], vars: {x: 0..1}}",
            "clashes with `unique: [x]`",
        ),
        (
            "{rows: n, total: {x: 5}, lines: [x], vars: {x: 2..9}}",
            "`n: 3..5` and `x: 2..9` clashes with `total: {x: 5}`",
        ),
    ];
    assert_all_contain(cases.map(|(domain, part)| (with_n(domain), part)));
    let circle = "{lines: [a b], vars: {a: 1..10^18, b: a+1..10^18}, require: b < a}";
    assert_all_contain([(
        try_format(circle),
        "`b: a+1..10^18` clashes with `require: b < a`",
    )]);
}

#[test]
fn where_only_narrows() {
    let format = with_n("{graph: n, edges: n, connected: true}").unwrap();
    let cases = [
        ("n: 6..", "`n: 3..5` clashes with `n: 6..`"),
        ("N: 4", "did you mean `n`?"),
        ("v: path", "say which of its options"),
        ("v: {connected: false}", "`where` can only narrow"),
        ("v: {multi: true}", "`where` can only narrow"),
        ("v: {directed: true}", "`where` cannot set `directed`"),
        ("v: {weight: 1..2}", "no weights"),
        ("v: {shape: path}", "has n-1 edges for n vertices"),
    ];
    assert_all_contain(cases.map(|(narrowing, part)| (try_narrow(&format, narrowing), part)));
}

#[test]
fn a_rule_that_uses_up_the_budget_is_named() {
    let format =
        format("{lines: [a b], vars: {a: 1..10^9, b: 1..10^9}, require: [2*a + 1 == 2*b]}");
    let diagnostic = format
        .sample(&mut rng(0), Scale::Mixed(0))
        .unwrap_err()
        .to_string();
    assert!(diagnostic.contains("budget"), "{diagnostic}");
    assert!(
        diagnostic.contains("`require: 2*a + 1 == 2*b`"),
        "{diagnostic}"
    );
    let far = with_n("{board: [2, 2], tiles: numbers, distance: 7..9}").unwrap();
    assert!(
        far.edges(&mut rng(0))
            .unwrap_err()
            .message
            .contains("the farthest is 6 moves away")
    );
}

#[test]
fn sizes_past_the_limits_are_refused_before_they_cost_anything() {
    for domain in [
        "{array: n*10^9, of: 0..1}",
        "{rows: n*10^9, lines: [x], vars: {x: 0..1}}",
        "{graph: n*10^9, edges: 1}",
    ] {
        let format = with_n(domain).unwrap();
        assert!(
            format
                .sample(&mut rng(0), Scale::Mixed(0))
                .unwrap_err()
                .message
                .contains("limit"),
            "{domain}"
        );
        assert!(
            format
                .read(b"3\n1\n", "in", Reading::Strict)
                .unwrap_err()
                .message
                .contains("limit"),
            "{domain}"
        );
    }
    let nested = (0..5).fold("1..2".to_owned(), |inner, depth| {
        format!("{{rows: 1, lines: [x{depth}], vars: {{x{depth}: {inner}}}}}")
    });
    assert_all_contain([
        (with_n(&nested), "nested beyond the limit"),
        (
            with_n(&format!("1..{}", "(".repeat(9_999))),
            "over the limit",
        ),
    ]);
}
