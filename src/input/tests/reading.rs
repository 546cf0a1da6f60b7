//! The messages for an invalid input file.

use super::*;

#[track_caller]
fn assert_messages(format: &Format, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for &(text, expected) in cases {
        let found = match format.read(text.as_bytes(), "in", Reading::Strict) {
            Ok(_) => "valid".to_owned(),
            Err(diagnostic) => diagnostic.to_string(),
        };
        if found != expected {
            wrong.push((text, found, expected));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn array_format() -> Format {
    format(
        "{lines: [k n, a], vars: {n: 1..2*10^5, k: 1..n, a: {array: n, of: -10^9..10^9}}, \
         require: k != 2}",
    )
}

#[test]
fn numbers_and_bounds() {
    let format = array_format();

    assert_messages(
        &format,
        &[
            ("1 2\n-5 0\n", "valid"),
            ("1 0\n\n", "in:1:3: `n` is 0, which breaks `n: 1..2*10^5`"),
            (
                "3 1\n5\n",
                "in:1:1: `k` is 3, which breaks `k: 1..n` (here 1..1)",
            ),
            ("2 2\n5 5\n", "in:1:1: k = 2 breaks `require: k != 2`"),
            (
                "1 2\n5 1000000001\n",
                "in:2:3: `a` holds 1000000001, which breaks `of: -10^9..10^9`",
            ),
            (
                "1 3\n5 5\n",
                "in:2:4: expected an integer for `a`, found the end of the line (this line needs \
                 3 numbers for this variable, and has 2)",
            ),
        ],
    );
    assert_messages(
        &narrow(&format, "n: ..1"),
        &[("1 2\n5 5\n", "in:1:3: `n` is 2, which breaks `n: ..1`")],
    );
}

#[test]
fn spacing_and_spelling() {
    assert_messages(
        &array_format(),
        &[
            (
                "1 1\n5 6\n",
                "in:2:3: expected the end of the line, found `6`",
            ),
            (
                "1 1\n5 \n",
                "in:2:2: expected the end of the line, found an extra space",
            ),
            (
                "1  1\n5\n",
                "in:1:3: expected an integer for `n`, found an extra space",
            ),
            (
                "1\t1\n5\n",
                "in:1:2: expected an integer for `n`, found a tab",
            ),
            (
                "1 1\r\n5\r\n",
                "in:1:4: expected the end of the line, found a carriage return (Windows line ends)",
            ),
            (
                "1 1\n5",
                "in:2:2: expected the end of the line, found the end of the file",
            ),
            (
                "1 1\n5\n\n",
                "in:3:1: expected the end of the file, found an empty line",
            ),
            (
                "1 1\n05\n",
                "in:2:1: `a` has `05`, which must be written `5`",
            ),
            (
                "1 1\n-0\n",
                "in:2:1: `a` has `-0`, which must be written `0`",
            ),
            (
                "1 1\n1.0\n",
                "in:2:1: expected an integer for `a`, found `1.0`",
            ),
            (
                "1 1\n18446744073709551617\n",
                "in:2:1: `a` has 18446744073709551617, which does not fit in 64 bits",
            ),
            (
                "\u{feff}1 1\n5\n",
                "in:1:1: the file starts with a byte order mark (save it as UTF-8 without BOM)",
            ),
            (
                "",
                "in:1:1: expected an integer for `k`, found the end of the file",
            ),
        ],
    );
}

#[test]
fn reals_strings_and_grids() {
    assert_messages(
        &single("{real: -1..2.5, digits: 2}"),
        &[
            ("-0.5\n", "valid"),
            (
                "2.51\n",
                "in:1:1: `v` is 2.51, which breaks `real: -1..2.5`",
            ),
            (
                "0.125\n",
                "in:1:1: `v` has too many digits after the point for `digits: 2`",
            ),
            (
                "1e0\n",
                "in:1:1: expected a number such as 12.5 for `v`, found `1e0`",
            ),
        ],
    );
    assert_messages(
        &single("{string: 1..3, of: a-c}"),
        &[
            ("abd\n", "in:1:3: `v` holds `d`, which breaks `of: a-c`"),
            (
                "abca\n",
                "in:1:1: `len(v)` is 4, which breaks `string: 1..3`",
            ),
        ],
    );
    assert_messages(
        &single("{grid: [2, 2], of: .A, exactly: {A: 1}}"),
        &[
            ("A.\n.x\n", "in:2:2: `v` holds `x`, which breaks `of: .A`"),
            (
                "A.\n...\n",
                "in:2:1: `v` has a row of 3 characters where 2 are needed",
            ),
            (
                "A.\n.A\n",
                "in:1:1: `v` has 2 of `A`, which breaks `exactly: {A: 1}`",
            ),
        ],
    );
}

#[test]
fn arrays_and_permutations() {
    assert_messages(
        &single("{array: 3, of: 0..9, sorted: true, distinct: true}"),
        &[
            (
                "1 3 2\n",
                "in:1:5: `v` has 2 after 3, which breaks `sorted: true`",
            ),
            (
                "0 0 2\n",
                "in:1:3: `v` repeats 0, which breaks `distinct: true`",
            ),
        ],
    );
    assert_messages(
        &single("{permutation: 3}"),
        &[
            (
                "1 3 1\n",
                "in:1:5: `v` repeats 1, but is a `permutation` of 1..3",
            ),
            (
                "1 0 2\n",
                "in:1:3: `v` holds 0, but is a `permutation` of 1..3",
            ),
        ],
    );
}

#[test]
fn trees_and_graphs() {
    assert_messages(
        &single("{tree: 4, weight: 1..5}"),
        &[
            (
                "1 2 1\n2 3 1\n3 1 1\n",
                "in:3:1: `v` is not a `tree`: this edge closes a cycle",
            ),
            (
                "1 2 1\n2 5 1\n",
                "in:2:3: `v` has no vertex 5: its vertices are 1..4",
            ),
            (
                "1 2 1\n2 3 6\n3 4 1\n",
                "in:2:5: `v` holds 6, which breaks `weight: 1..5`",
            ),
            (
                "1 2 1\n",
                "in:2:1: expected an integer for `v`, found the end of the file (3 edges are \
                 needed, and there are 1)",
            ),
        ],
    );
    assert_messages(
        &single("{graph: 4, edges: 3, connected: true}"),
        &[
            (
                "1 2\n3 3\n3 4\n",
                "in:2:1: `v` joins a vertex to itself, which needs `loops: true`",
            ),
            (
                "1 2\n3 4\n2 1\n",
                "in:3:1: `v` repeats an edge, which needs `multi: true`",
            ),
            (
                "1 2\n2 4\n4 1\n",
                "in:1:1: `v` does not join vertex 3 to vertex 1, which breaks `connected: true`",
            ),
        ],
    );
    assert_messages(
        &single("{graph: 3, edges: 3, directed: true, acyclic: true, from: 1}"),
        &[
            ("1 2\n2 3\n1 3\n", "valid"),
            (
                "1 2\n2 3\n3 1\n",
                "in:3:1: `v` has a cycle through this edge, which breaks `acyclic: true`",
            ),
            (
                "2 1\n2 3\n1 3\n",
                "in:1:1: `v` has no path to vertex 2, which breaks `from: 1`",
            ),
        ],
    );
}

#[test]
fn rows_and_cases() {
    let queries =
        single("{rows: 2, distinct: true, forms: [1 x, 2 x y], vars: {x: 1..5, y: x..5}}");
    assert_messages(
        &queries,
        &[
            ("1 5\n2 5 5\n", "valid"),
            (
                "1 5\n3 1\n",
                "in:2:1: expected a row of `v` to start with `1` or `2`, found `3`",
            ),
            (
                "1 5\n2 3 2\n",
                "in:2:5: `y` is 2, which breaks `y: x..5` (here 3..5)",
            ),
            (
                "1 5\n1 5\n",
                "in:2:1: `v` repeats a row, which breaks `distinct: true`",
            ),
        ],
    );
    assert_messages(
        &narrow(&queries, "v: {only: 2}"),
        &[(
            "2 1 1\n1 5\n",
            "in:2:1: `v` has a row of the form `1`, which breaks `only: 2`",
        )],
    );
    assert_messages(
        &single("{rows: 2, unique: [a, b], lines: [a b], vars: {a: 1..9, b: 1..9}}"),
        &[(
            "1 2\n2 3\n",
            "in:2:1: `v` repeats a value, which breaks `unique: [a, b]`",
        )],
    );
    assert_messages(
        &format("{cases: {t: 1..5, total: {n: 10^1}}, lines: [n], vars: {n: 1..9}}"),
        &[
            (
                "3\n4\n7\n1\n",
                "in:3:1: `cases` reach a sum of 11 here, which breaks `total: {n: 10^1}`",
            ),
            (
                "3\n4\n",
                "in:3:1: expected an integer for `n`, found the end of the file (`cases` needs 3 \
                 rows, and has 1)",
            ),
        ],
    );
}

#[test]
fn a_bad_board_says_why() {
    let lettered = single("{board: [2, 3], tiles: ABCDE, blank: '*'}");
    assert_messages(
        &lettered,
        &[
            (
                "ABCD*\n",
                "in:1:1: `v` has the wrong length: 5 cells where a 2x3 board has 6",
            ),
            ("ABCDA*\n", "in:1:5: `v` has a repeated tile `A`"),
            ("AB*DE*\n", "in:1:6: `v` has a repeated blank `*`"),
            (
                "ABCDEE\n",
                "in:1:6: `v` has no blank `*`, and tile `E` is repeated",
            ),
            (
                "ABCDEF\n",
                "in:1:6: `v` has no blank, and holds `F`, \
                 which is neither in `tiles: ABCDE` nor the blank `*`",
            ),
        ],
    );
    assert_messages(
        &narrow(&lettered, "v: {distance: 0..1}"),
        &[
            (
                "ABC*DE\n",
                "in:1:1: `v` is 2 moves from its goal, which breaks `distance: 0..1`",
            ),
            (
                "BACDE*\n",
                "in:1:1: `v` cannot reach its goal, which breaks `distance: 0..1`",
            ),
        ],
    );
    assert_messages(
        &single("{board: [2, 2], tiles: numbers}"),
        &[
            ("1 2\n0 2\n", "in:2:3: `v` has a repeated tile `2`"),
            ("1 2\n-3 0\n", "in:2:1: `v` has a tile outside 0..3"),
        ],
    );
}
