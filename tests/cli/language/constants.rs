//! Named constants, in the description and in the statement.

use crate::harness::Folder;

const YAML: &str = "problems/p/problem.yaml";
const STATEMENT: &str = "problems/p/statement.md";

fn problem() -> Folder {
    let folder = Folder::workspace();
    folder.write(
        YAML,
        "
input:
  constants: { MAX_N: 2*10^5, SMALL: MAX_N / 40000, LOW: -SMALL }
  lines: [n]
  vars: { n: LOW..MAX_N }
answer: { program: twice.py }
groups:
  - name: small
    where: { n: ..SMALL, answer: LOW.. }
    tests: [exhaustive, { name: top, random: 1, where: { answer: 2*SMALL } }]
",
    );
    folder.write("problems/p/twice.py", "print(2 * int(input()))\n");
    folder
}

#[test]
fn bounds_groups_and_answers_use_them() {
    let folder = problem();
    folder
        .write("top.in", "200000\n")
        .write("over.in", "200001\n");
    folder.judge("validate p --input top.in").exits(0);
    let over = folder.judge("validate p --input over.in");
    over.exits(1).says("breaks `n: LOW..MAX_N`");
    // From -2, whose double is the first in `LOW..`, up to 5, and one test with the answer 10.
    folder.judge("generate p").exits(0).says("9 tests");
    folder.edit(YAML, "MAX_N: 2*10^5", "MAX_N: 120000");
    folder.judge("generate p").exits(0).says("6 tests");
}

#[test]
fn a_bad_constant_is_refused_with_its_cause() {
    for (old, new, expected) in [
        ("MAX_N / 40000", "LOW", "unknown variable `LOW`"),
        ("LOW..MAX_N", "LOW..MAXN", "did you mean `MAX_N`?"),
        ("2*10^5", "10^19", "overflows"),
        ("2*10^5", "0.5", "is not an integer"),
        ("LOW: -SMALL", "Max: 1", "cannot be a constant's name"),
        ("LOW: -SMALL", "LOW: 0, n: 1", "`n` is already a constant"),
    ] {
        let folder = problem();
        folder.edit(YAML, old, new);
        folder.judge("generate p").exits(2).says(expected);
    }
}

#[test]
fn the_statement_gets_their_values() {
    let folder = problem();
    folder.write(
        STATEMENT,
        "Up to {{MAX_N}} or `{{ SMALL }}`: $n \\le {{MAX_N}}$, $2^{{SMALL}}$, $x^{{{SMALL}}}$, \
         ${{MAX_N}}^2$, ${{LOW}}^2$ and $\\frac{{n}}{{2}}$.\n\n`int a[1][1] = {{n}}` {{MAXN}}\n",
    );
    let warning = "statement.md:3: `MAXN` is not a constant, so `{{MAXN}}` stays as it is; \
                   did you mean `MAX_N`?";
    let page = folder.judge("statement p --json").exits(0).json();
    let html = page["html"].as_str().unwrap();
    assert!(html.contains("Up to 200000 or <code>5</code>"), "{html}");
    assert_eq!(page["warnings"].as_array().unwrap().len(), 1);
    assert!(page["warnings"][0].as_str().unwrap().ends_with(warning));

    let export = folder.judge("export p --format kattis --out kattis");
    export.exits(0).says("`MAXN` is not a constant");
    let latex = folder.read("kattis/statement/problem.en.tex");
    for part in [
        r"n \le {2 \cdot 10^{5}}",
        "2^{5}",
        "x^{{5}}",
        "{200000}^2",
        "{(-5)}^2",
        r"\frac{{n}}{{2}}",
    ] {
        assert!(latex.contains(part), "{part}\n{latex}");
    }
}
