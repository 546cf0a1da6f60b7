//! The options that ask for an order, for distinct values or for something that must occur.

use super::oracles::all_differ;
use super::*;

const FORMS: &str = "rows: 2, forms: [a x, b], vars: {x: 1..2}";

#[test]
fn a_contradiction_is_refused_with_its_cause() {
    let unknown_form = format!("{{{FORMS}, includes: c}}");
    let lost_form = format!("{{{FORMS}, includes: a, only: b}}");
    for (domain, expected) in [
        (
            "{tree: 3, smaller_first: true, directed: true}",
            "cannot go with `directed`",
        ),
        (
            "{tree: 3, smaller_first: true, write: parents}",
            "use `ordered: true`",
        ),
        ("{tree: 3, distinct_weights: true}", "needs `weight`"),
        (
            "{tree: 4, weight: 1..2, distinct_weights: true}",
            "as many values in `weight`",
        ),
        (
            "{string: 3, of: ab, distinct: true}",
            "as many characters in `of`",
        ),
        (
            "{string: 2, of: ab, distinct: true, shape: palindrome}",
            "cannot go with `distinct`",
        ),
        ("{string: 3, of: ab, includes: c}", "`includes` has `c`"),
        (
            "{string: 1, of: ab, includes: ab}",
            "of `includes` must fit",
        ),
        ("{grid: [2, 2], of: ab, border: c}", "fixed to `c`"),
        (
            "{grid: [2, 2], of: ab, cells: [[3, 1, a]]}",
            "inside the grid",
        ),
        (
            "{grid: [2, 2], of: ab, cells: [1, 1, a]}",
            "a row, a column and a character",
        ),
        (
            "{grid: [2, 2], of: 0..9, border: 0}",
            "for a grid of characters",
        ),
        (
            "{rows: 3, lines: [x y], distinct: [x], vars: {x: 1..2, y: 1..9}}",
            "`distinct: [x]`",
        ),
        (
            "{rows: 3, lines: [x], distinct: [x], vars: {x: {word: [a]}}}",
            "integer fields",
        ),
        (&unknown_form, "no form starts with `c`"),
        (&lost_form, "which `only` leaves out"),
    ] {
        let refusal = try_format(&format!("{{lines: [v], vars: {{v: {domain}}}}}")).err();
        let refusal = refusal.expect(domain).to_string();
        assert!(refusal.contains(expected), "{expected}\n{refusal}");
    }
    let unlike = "{lines: [s t], vars: {s: {string: 1, of: a}, t: {word: [b]}}, require: s != t}";
    let refusal = try_format(unlike).err().unwrap().to_string();
    assert!(refusal.contains("cannot be compared"), "{refusal}");
}

#[test]
fn where_adds_each_of_them_and_the_statement_says_so() {
    let whole = format(
        "{lines: [s t, g, m, r], vars: {s: {string: 2, of: abc}, t: {string: 2, of: abc}, \
         g: {tree: 3, weight: 1..5}, m: {grid: [1, 2], of: ab}, \
         r: {rows: 2, forms: [p x y, q], vars: {x: 1..2, y: 1..2}}}}",
    );
    let text = b"aa aa\n2 1 4\n2 3 4\naa\np 1 2\np 1 2\n";
    assert!(whole.read(text, "in", Reading::Strict).is_ok());
    for (narrowing, complaint, constraint) in [
        ("require: s != t", "`s` equals `t`", r"$s \ne t$"),
        (
            "s: {distinct: true}",
            "repeats a character",
            "The characters of $s$ are distinct",
        ),
        ("s: {includes: c}", "has no `c`", "$s$ has at least one `c`"),
        (
            "g: {smaller_first: true}",
            "the larger end first",
            "Each edge of $g$ is written with its smaller end first",
        ),
        (
            "g: {distinct_weights: true}",
            "repeats a weight",
            "The weights in $g$ are distinct",
        ),
        ("m: {cells: [[1, 2, b]]}", "must be `b`", "$m_{1,2} =$ `b`"),
        (
            "m: {border: b}",
            "must be `b`",
            "Each cell on the border of $m$ is `b`",
        ),
        (
            "r: {includes: q}",
            "no row of the form `q`",
            "At least one of the rows of $r$ starts with `q`",
        ),
        (
            "r: {distinct: [x, y]}",
            "an earlier row",
            "No two rows of $r$ have the same $(x, y)$",
        ),
    ] {
        let narrowed = narrow(&whole, narrowing);
        let refusal = narrowed.read(text, "in", Reading::Strict).unwrap_err();
        assert!(refusal.to_string().contains(complaint), "{refusal}");
        assert_eq!(crate::input::tests::narrowing(&narrowed), [constraint]);
        assert_eq!(texts(&narrowed, scale, 20).len(), 20);
        assert!(edge_texts(&narrowed).contains_key("min"), "{narrowing}");
    }
}

#[test]
fn a_test_of_one_form_keeps_one_row_of_an_included_form() {
    let rows = single("{rows: 4, forms: [a, b, c], includes: b, vars: {}}");
    assert_eq!(edge_texts(&rows)["v-form-3"], "c\nc\nc\nb\n");
}

#[test]
fn tricky_keeps_its_shapes_when_the_edges_have_rules() {
    let format = single("{tree: 30, weight: 1..99, smaller_first: true, distinct_weights: true}");
    let tricky = Tricky::new(&format);
    let mut highest_degree = 0;
    for idea in tricky.cheap_ideas() {
        let Some(input) = tricky.draw(idea, Extent::Planned, 1) else {
            continue;
        };
        let edges = numbers(&checked_text(&format, &input));
        assert!(all_differ(
            &edges.iter().map(|edge| edge[2]).collect::<Vec<_>>()
        ));
        for vertex in 1..=30 {
            let degree = edges.iter().filter(|edge| edge[..2].contains(&vertex));
            highest_degree = highest_degree.max(degree.count());
        }
    }
    // A random tree of this size almost never has such a hub.
    assert!(highest_degree >= 12, "{highest_degree}");
}
