//! What is said about a bad description, and about a bad input.

use super::*;

const ARRAY: &str = "{array: 3, of: 1..9}";
const ROWS: &str = "{rows: 2, lines: [x], vars: {x: 1..6}, require: 'x[i-1] < x'}";

fn description(lines: &str, domain: &str, rule: &str) -> String {
    format!("lines: [{lines}]\nvars: {{v: {domain}}}\nrequire: {rule}")
}

/// Each case has the lines, the domain of `v`, a rule, and a part of the message.
fn assert_refused(cases: &[(&str, &str, &str, &str)]) {
    for (lines, domain, rule, expected) in cases {
        let text = description(lines, domain, rule);
        let refusal = try_format(&text).err().unwrap_or_else(|| panic!("{text}"));
        assert!(refusal.location.is_some(), "{refusal}");
        assert!(refusal.to_string().contains(expected), "{text}\n{refusal}");
    }
}

#[test]
fn a_bad_condition_is_refused_with_its_reason() {
    assert_refused(&[
        ("v", ARRAY, "sum(v) > 27", "no input is possible"),
        (
            "v",
            "{array: 0..3, of: 1..9}",
            "max(v) < 5",
            "has no value when the array is empty",
        ),
        (
            "v",
            "{array: 99, of: 0..10^18}",
            "sum(v) > 0",
            "`sum(v)` can overflow",
        ),
        (
            "v",
            "1..9",
            "sum(v) > 0",
            "`sum` takes the name of an array",
        ),
        ("v", "24..28", "prime(v)", "no input is possible"),
        ("v", "1..9", "v + prime(v) > 0", "`prime` is a condition"),
        ("v", "1..9", "gcd(v) > 0", "expected `,` and another number"),
        ("v", "1..9", "v[i] > 0", "`v` cannot have an index"),
        ("v", "1..9", "v < i", "unknown variable `i`"),
        ("v", ARRAY, "v[0] == 1", "the first element has the index 1"),
        ("v", ARRAY, "v[2*i] == 1", "must be from `i-8` to `i+8`"),
        (
            "v",
            ARRAY,
            "v[1] <= v[i]",
            "must all use `i`, or all be the same",
        ),
        (
            "v",
            "{string: 3, of: 0-9}",
            "v[1] != 0",
            "can only be compared with a character",
        ),
        ("v", "[]", "", "expected from 1 to 256 values"),
        ("v", "[1, 5..]", "", "needs both ends"),
    ]);
}

#[test]
fn a_bad_type_or_layout_is_refused_with_its_reason() {
    assert_refused(&[
        (
            "v",
            "{array: 3, of: [1, 9], distinct: true}",
            "",
            "no input is possible",
        ),
        ("v", "{word: [a b]}", "", "expected one word"),
        (
            "v",
            "{array: 3, of: {word: [a, b]}, distinct: true}",
            "",
            "no input is possible",
        ),
        (
            "v",
            "{array: 3, of: {tree: 3}}",
            "",
            "`real`, `string` or `word`",
        ),
        (
            "v",
            "{array: 3, of: {string: 0..2, of: a}}",
            "",
            "`v[i]` can be empty",
        ),
        (
            "v",
            "{string: 3, of: (), balanced: true}",
            "",
            "needs an even length",
        ),
        (
            "v",
            "{string: 4, of: '()[', balanced: true}",
            "",
            "needs `]` in `of`",
        ),
        ("v", "{tree: 3, root: 4}", "", "`root` must be a vertex"),
        (
            "v",
            "{tree: 3, root: 2, write: parents}",
            "",
            "written as edges",
        ),
        (
            "v",
            "{graph: 4, edges: 5, bipartite: true}",
            "",
            "at most n*n/4 pairs",
        ),
        ("v", "{convex: 5, of: 0..1}", "", "needs room in `of`"),
        ("v", "{convex: 5, of: 0..2*10^18}", "", "beyond the limit"),
        ("v/w", "1..9", "", "`w` in `v/w` is not in `vars`"),
        (
            "v.",
            "{real: 0..1}",
            "",
            "can hold the first character of the separator",
        ),
        ("(v)", ARRAY, "", "`v` cannot touch a separator"),
    ]);
}

#[test]
fn bad_rows_are_refused_with_their_reason() {
    let forms = "{rows: 2, forms: [a x, b], vars: {x: 1..6}, ";
    let skipping = format!("{forms}require: 'x[i-1] < x'}}");
    let unknown_form = format!("{forms}weights: {{c: 2}}}}");
    assert_refused(&[
        ("v", &skipping, "", "an earlier row may not have `x`"),
        ("v", &unknown_form, "", "no form starts with `c`"),
    ]);
}

#[test]
fn a_bad_input_is_refused_at_the_value_that_breaks_the_rule() {
    let brackets = "{string: 4, of: '()[]', balanced: true}";
    let polygon = "{convex: 5, of: 0..9}";
    let words = "{array: 3, of: {word: [L, R]}, sorted: true}";
    let triangle = "{graph: 4, edges: 3, bipartite: true}";
    for (domain, rule, input, expected) in [
        (ARRAY, "sum(v) <= 5", "1 2 3\n", "1:1: sum(v) = 6 breaks"),
        (
            ARRAY,
            "v[i] < v[i+1]",
            "1 3 2\n",
            "1:5: v[2] = 3, v[3] = 2 breaks",
        ),
        (
            "{string: 3, of: ab}",
            "v[i] != v[i-1]",
            "abb\n",
            "1:3: v[3] = 'b', v[2] = 'b' breaks",
        ),
        (ROWS, "", "4\n3\n", "2:1: x[1] = 4, x[2] = 3 breaks"),
        (
            "[1, 5..9]",
            "",
            "3\n",
            "1:1: `v` is 3, which breaks `v: [1, 5..9]`",
        ),
        (
            brackets,
            "",
            "([)]\n",
            "1:3: `v` has a `)` that closes another kind",
        ),
        (triangle, "", "1 2\n2 3\n3 1\n", "3:1: `v` has an odd cycle"),
        (
            "{tree: 3, directed: true}",
            "",
            "1 2\n3 2\n",
            "2:1: `v` has an edge toward its root",
        ),
        (
            "{tree: 3, children: 1}",
            "",
            "1 2\n3 1\n",
            "2:1: `v` gives vertex 1 a child count of 2",
        ),
        (
            polygon,
            "",
            "0 0\n4 0\n4 4\n2 1\n0 4\n",
            "4:1: `v` does not turn counterclockwise",
        ),
        (
            polygon,
            "",
            "2 0\n8 4\n0 4\n6 0\n4 7\n",
            "`v` winds around more than once",
        ),
        (words, "", "L R\n", "1:3: `v` has only 2 of its 3 elements"),
        (words, "", "L R L\n", "1:5: `v` goes down here"),
        (words, "", "L X R\n", "1:3: `v[i]` is `X`"),
    ] {
        let format = format(&description("v", domain, rule));
        let refusal = format
            .read(input.as_bytes(), "in", Reading::Strict)
            .unwrap_err();
        assert!(
            refusal.to_string().contains(expected),
            "{expected}\n{refusal}"
        );
    }
}

#[test]
fn a_separator_allows_no_space_around_it() {
    let format = format("{lines: [a-b (c) 7], vars: {a: -9..9, b: -9..9, c: 0..9}}");
    for reading in [Reading::Strict, Reading::Lenient] {
        let read = |text: &str| format.read(text.as_bytes(), "in", reading);
        assert_eq!(
            format.write(&read("-1--2 (3) 7\n").unwrap()),
            b"-1--2 (3) 7\n"
        );
        for text in [
            "1 -2 (3) 7\n",
            "1- 2 (3) 7\n",
            "1-2(3) 7\n",
            "1-2 (3)7\n",
            "1-\n2 (3) 7\n",
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
