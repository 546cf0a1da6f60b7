//! How the statement prints each constraint.

use super::*;

#[test]
fn each_constraint_has_its_line() {
    let array = "{array: 3, of: 1..9}";
    let rising = "{rows: 3, lines: [x], vars: {x: 1..6}, require: 'x[i-1] < x'}";
    let words = "{array: 3, of: {string: 1..5, of: ab}, total: 9, distinct: true}";
    let rooted = "{tree: 5, root: 2, directed: true, children: 3}";
    let polygon = "{convex: 5, of: 0..9, clockwise: true}";
    for (domain, rule, line) in [
        (array, "sum(v) % 2 == 0", r"$(\sum v_i) \bmod 2 = 0$"),
        (array, "max(v) - min(v) <= 4", r"$\max(v) - \min(v) \le 4$"),
        (array, "v[i] != v[i+1]", r"$v_{i} \ne v_{i+1}$ for each $i$"),
        (array, "v[3] == 1", "$v_{3} = 1$"),
        (
            array,
            "prime(v[i]) or v[i] == i",
            "$v_{i}$ is prime or $v_{i} = i$ for each $i$",
        ),
        ("{string: 3, of: 0-9}", "v[1] != '0'", r"$v_{1} \ne$ `0`"),
        ("1..99", "gcd(v, 6) == 1", r"$\gcd(v, 6) = 1$"),
        (rising, "", "$x_{i-1} < x_{i}$ for each $i$"),
        ("[1, 2, 5]", "", r"$v \in \{1, 2, 5\}$"),
        (
            "{array: 3, of: [-1, 1..9]}",
            "",
            r"$v_i = -1$ or $1 \le v_i \le 9$",
        ),
        (
            "{real: [0.5, 2], digits: 1}",
            "",
            r"$v \in \{0.5, 2\}$, with at most 1 digit after the point",
        ),
        ("{word: [YES, NO]}", "", "$v$ is one of `YES`, `NO`"),
        (words, "", r"$1 \le |v_i| \le 5$"),
        (
            words,
            "",
            "The sum of $|v_i|$ over all elements of $v$ is at most $9$",
        ),
        (words, "", "The elements of $v$ are distinct"),
        (rooted, "", "The root of $v$ is vertex $2$"),
        (
            rooted,
            "",
            "Each edge of $v$ goes from a parent to its child",
        ),
        (
            rooted,
            "",
            "The number of children of each vertex of $v$ is at most $3$",
        ),
        (
            "{graph: 5, edges: 4, bipartite: true}",
            "",
            "$v$ is bipartite",
        ),
        (
            "{string: 4, of: (), balanced: true}",
            "",
            "The brackets in $v$ are balanced",
        ),
        (
            polygon,
            "",
            "$v$ is convex, and has $5$ vertices in clockwise order",
        ),
        (polygon, "", r"$0 \le x, y \le 9$ for each vertex of $v$"),
        (polygon, "", "No three vertices of $v$ are on one line"),
    ] {
        let format = format(&format!(
            "lines: [v]\nvars: {{v: {domain}}}\nrequire: {rule}"
        ));
        let lines = crate::input::tests::constraints(&format);
        assert!(lines.iter().any(|own| own == line), "{line}: {lines:#?}");
    }
    let narrowed = narrow(&single(array), "sum(v): ..20");
    assert_eq!(
        crate::input::tests::narrowing(&narrowed),
        [r"$\sum v_i \le 20$"]
    );
}
