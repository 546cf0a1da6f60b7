//! What `validate` proves of a checker, a validator and the solutions, and what it reuses.

use serde_json::Value;

use crate::harness::{Folder, items};

/// The task is to print `n` different numbers whose sum is `n * n`.
const PROBLEM: &str = "\
input: { lines: [n], vars: { n: 3..9 } }
answer: { program: solutions/odd.c }
compare: { program: check.c, protocol: kattis }
tests: [edge]
solutions:
  solutions/odd.c: AC
";
const ODD: &str = "#include <stdio.h>
int main(void) {
  int n, a[9];
  scanf(\"%d\", &n);
  for (int i = 0; i < n; i++) a[i] = 2 * i + 1;
  for (int i = 0; i < n; i++) printf(\"%d \", a[i]);
}";
const CHECKER: &str = "#include <stdio.h>
int main(int count, char **words) {
  int n, x, sum = 0;
  static char seen[100];
  fscanf(fopen(words[1], \"r\"), \"%d\", &n);
  for (int i = 0; i < n; i++) {
    if (scanf(\"%d\", &x) != 1) return 43;
    if (x < 0 || x > 99) return 43;
    if (seen[x]++) return 43;
    sum += x;
  }
  if (scanf(\" %*c\") != EOF) return 43;
  return sum == n * n ? 42 : 43;
}";

fn problem() -> Folder {
    let folder = Folder::empty();
    folder
        .write("p/problem.yaml", PROBLEM)
        .write("p/solutions/odd.c", ODD)
        .write("p/check.c", CHECKER);
    folder
}

fn audit(folder: &Folder, flags: &str) -> Value {
    folder.judge(&format!("validate p --json {flags}")).json()["problems"][0].take()
}

/// Each finding that has `part`, as its level and its text up to the test's name.
fn findings(audit: &Value, part: &str) -> Vec<String> {
    let all = items(&audit["findings"]).iter();
    let texts = all.map(|finding| {
        format!(
            "{}: {}",
            finding["level"].as_str().unwrap(),
            finding["message"].as_str().unwrap()
        )
    });
    let chosen = texts.filter(|text| text.contains(part));
    chosen
        .map(|text| text.split(" on main/").next().unwrap().to_owned())
        .collect()
}

#[test]
fn each_hole_in_a_checker_is_found() {
    needs!("gcc");
    let swaps = "note: the checker accepts two swapped words";
    assert_eq!(findings(&audit(&problem(), ""), "checker"), [swaps]);
    for (removed, finding) in [
        (
            "if (scanf(\" %*c\") != EOF) return 43;",
            "error: the checker accepts a trailing word",
        ),
        (
            "if (seen[x]++) return 43;",
            "note: the checker accepts a repeated value",
        ),
        (
            "if (x < 0 || x > 99) return 43;",
            "error: the checker fails on a huge number",
        ),
    ] {
        let found = findings(
            &audit(problem().edit("p/check.c", removed, ""), ""),
            "checker",
        );
        assert!(found.iter().any(|own| own == finding), "{found:?}");
    }
}

#[test]
fn listed_inputs_and_outputs_are_tried() {
    needs!("gcc");
    let lists = "\
accepts: [{ input: 9 }, { input: 3, output: 2 3 4 }, { input: 10 }, { input: 3, output: 3 3 3 }]
rejects: [{ input: 2 }, { input: 3, output: 1 4 4 }, { input: 3 }, { input: 3, output: 0 1 8 }]
tests:";
    let found = findings(
        &audit(problem().edit("p/problem.yaml", "tests:", lists), ""),
        "must be",
    );
    let expected = [
        ":4:54: this input must be accepted, but is rejected",
        ":4:69: this output must be accepted, but is rejected",
        ":5:54: this input must be rejected, but is accepted",
        ":5:68: this output must be rejected, but is accepted",
    ];
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (own, part) in found.iter().zip(expected) {
        assert!(own.contains(part), "{found:#?}");
    }
}

#[test]
fn sanitizers_find_what_the_verdicts_hide() {
    needs!("gcc");
    let folder = problem();
    assert_eq!(audit(&folder, "--sanitize")["ok"], true);
    folder.edit(
        "p/solutions/odd.c",
        "a[i] = 2 * i + 1;",
        "a[i] = 2 * i + 1, count[i + 1] += 0;",
    );
    folder.edit("p/solutions/odd.c", "int main", "int count[9]; int main");
    assert_eq!(audit(&folder, "")["ok"], true);
    let found = findings(&audit(&folder, "--sanitize"), "has a bug");
    assert!(
        found[0].contains("odd.c:5: reads past the end of an array of 9 ints"),
        "{found:?}"
    );
    let folder = problem();
    folder.edit(
        "p/check.c",
        "sum += x;",
        "sum += x; volatile int big = 2147483647; big += x;",
    );
    folder
        .judge("validate p --sanitize")
        .exits(1)
        .says("the checker has a bug: check.c:10: 2147483647 + 1 overflows int");
}

#[test]
fn solutions_are_declared_by_score_or_as_rejected_and_none_is_forgotten() {
    needs!("gcc");
    let folder = problem();
    for name in ["a", "b", "c", "d", "colleague"] {
        folder.write(
            format!("p/solutions/{name}.c"),
            "int main(void) { return 1; }",
        );
    }
    let declared = "  solutions/a.c: rejected\n  solutions/b.c: 0..30\n  \
             solutions/c.c: { score: 0 }\n  solutions/d.c: 50\n";
    let found = audit(
        folder.write("p/problem.yaml", format!("{PROBLEM}{declared}")),
        "",
    );
    assert_eq!(
        findings(&found, "solutions/"),
        [
            "error: solutions/d.c is declared to get 50 points but gets 0",
            "note: not run, since `solutions` in problem.yaml \
             does not list them: solutions/colleague.c",
            &findings(&found, "suggested time limit")[0],
        ]
    );
    folder.edit("p/problem.yaml", "odd.c: AC", "odd.c: Rejected");
    folder
        .judge("validate p --solution odd")
        .exits(1)
        .says("is declared rejected but gets AC");
}

#[test]
fn only_what_has_changed_is_validated_again() {
    needs!("gcc");
    let folder = problem();
    folder.write("p/solutions/other.c", format!("{ODD} "));
    folder.write(
        "p/problem.yaml",
        format!("{PROBLEM}  solutions/other.c: AC\n"),
    );
    let reused = |flags: &str| {
        let audit = audit(&folder, flags);
        assert_eq!(findings(&audit, "swapped").len(), 1);
        let solutions = items(&audit["solutions"])
            .iter()
            .map(|solution| &solution["reused"]);
        [&audit["data_reused"]]
            .into_iter()
            .chain(solutions)
            .map(|flag| flag == true)
            .collect::<Vec<_>>()
    };
    assert_eq!(reused(""), [false, false, false]);
    assert_eq!(reused(""), [true, true, true]);
    assert_eq!(reused("--solution other"), [true, true]);
    folder.write_keeping_time("p/solutions/other.c", &format!("{ODD}\n"));
    assert_eq!(reused(""), [true, true, false]);
    assert_eq!(reused("--rejudge"), [false, false, false]);
    assert_eq!(reused("--time-limit 3s"), [false, false, false]);
    folder.edit("p/check.c", "sum == n * n", "n * n == sum");
    assert_eq!(reused(""), [false, false, false]);
    folder.edit("p/problem.yaml", "tests:", "rejects: [input: 2]\ntests:");
    assert_eq!(reused(""), [false, true, true]);
    folder.judge("validate p").exits(0).says("(reused)");
}
