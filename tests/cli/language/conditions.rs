//! One problem with conditions on elements and every structured type, through the commands.

use crate::harness::Ran;

const PROBLEM: &str = r#"
input:
  lines: [n m k, a, segments, t, g, s, fence, p/q turn code, chances, names, queries]
  vars:
    n: 3..300
    m: 0..500
    k: [1, 2, 5]
    a: { array: n, of: [-1, 1..10^6] }
    segments: { rows: n, lines: [l r], vars: { l: 1..10^6, r: l..10^6 }, require: ["r[i-1] < l"] }
    t: { tree: n, root: n, directed: true, children: k }
    g: { graph: n, edges: m, bipartite: true }
    s: { string: 2*n, of: "(){}", balanced: true }
    fence: { convex: n, of: -10^6..10^6 }
    p: 2..10^9
    q: 1..10^9
    code: { string: 1..9, of: 0-9 }
    turn: { word: [left, right] }
    chances: { array: n, of: { real: 0..1, digits: 2 }, sorted: true }
    names: { array: n, of: { string: 1..9, of: a-z }, distinct: true, total: 2000 }
    queries: { rows: k, forms: [add x, undo], weights: { add: 3 }, vars: { x: 1..n } }
  require:
    - sum(a) <= 10^7
    - a[i] != a[i+1]
    - code[1] != '0'
    - prime(p) and gcd(p, q) == 1
groups:
  - { name: small, where: { n: ..5, max(a): ..9, names: { of: { of: ab } } }, tests: [random: 3] }
  - { name: full, tests: [random: 3] }
"#;

#[test]
fn its_data_is_repeatable_and_valid() {
    needs!("python3");
    let folder = super::problem(PROBLEM);
    folder.judge("generate p --jobs 1").exits(0);
    folder.judge("generate p --check --jobs 4").exits(0);
    folder.judge("validate p").exits(0);
}

#[test]
fn its_constraints_are_rendered_as_maths() {
    let folder = super::problem(PROBLEM);
    folder.write("problems/p/statement.md", "# P\n");
    let page = folder.judge("statement p").exits(0).stdout;
    for part in [
        "∑",
        "∈",
        "gcd",
        " is prime",
        " is bipartite",
        "<code>0</code>",
    ] {
        assert!(page.contains(part), "{part}");
    }
    let (_, body) = page.split_once("<body").unwrap();
    assert!(!body.contains('$') && !body.contains("merror"), "{body}");
}

#[test]
fn the_schema_accepts_it_and_refuses_a_typo() {
    needs!("check-jsonschema");
    let folder = super::problem(PROBLEM);
    folder.write("schema.json", folder.judge("schema").stdout);
    let check = || {
        let arguments = ["--schemafile", "schema.json", "problems/p/problem.yaml"];
        Ran::of(folder.program("check-jsonschema").args(arguments))
    };
    check().exits(0);
    folder.edit("problems/p/problem.yaml", "digits: 2", "digit: 2");
    check().exits(1);
}
