//! Rules beyond the input language: a validator's rejections, `repair` and a range for answers.

use crate::harness::Folder;

/// Reads `n` and then `a`, and runs `rest`.
fn program(rest: &str) -> String {
    format!(
        "#include <stdio.h>\nint n, a[999], sum;\nint main(void) {{\n  scanf(\"%d\", &n);\n  \
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", a + i); sum += a[i]; }}\n  {rest}\n}}\n"
    )
}

const PRINT: &str =
    "printf(\"%d\\n\", n); for (int i = 0; i < n; i++) printf(\"%d \", a[i]); return 0;";

/// The problem `p` sums an array, and `even.c` demands that the sum is even.
fn problem(input_keys: &str, tests: &str) -> Folder {
    let folder = Folder::workspace();
    let yaml = format!(
        "input:\n  lines: [n, a]\n  vars: {{n: 1..500, a: {{array: n, of: 0..1000}}}}\n\
         {input_keys}\nanswer: {{program: sum.c}}\n{tests}\n"
    );
    folder
        .write("problems/p/problem.yaml", yaml)
        .write("problems/p/sum.c", program("printf(\"%d\\n\", sum);"))
        .write("problems/p/even.c", program("return sum % 2;"));
    folder
}

/// The array of each test in `group`, by the test's name.
fn arrays(folder: &Folder, group: &str) -> Vec<(String, Vec<i64>)> {
    let mut arrays = Vec::new();
    for entry in std::fs::read_dir(folder.path("testdata/p").join(group)).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().unwrap() == "in" {
            let text = folder.read(&path);
            let numbers = text
                .split_whitespace()
                .skip(1)
                .map(|word| word.parse().unwrap());
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            arrays.push((name, numbers.collect()));
        }
    }
    arrays
}

fn count_named(arrays: &[(String, Vec<i64>)], recipe: &str) -> usize {
    arrays
        .iter()
        .filter(|(name, _)| name.starts_with(recipe))
        .count()
}

#[test]
fn a_rejected_input_is_drawn_again_or_dropped_and_counted() {
    needs!("gcc");
    let folder = problem(
        "  validator: even.c",
        "tests: [edge, random: 10, tricky: 10]",
    );
    folder
        .judge("generate p")
        .exits(0)
        .says("drawn inputs had to be discarded")
        .says("even.c rejects main/");
    let tests = arrays(&folder, "main");
    assert_eq!(count_named(&tests, "random"), 10);
    assert!(count_named(&tests, "edge") > 5);
    assert!(count_named(&tests, "tricky") > 5);
    assert!(
        tests
            .iter()
            .any(|(name, a)| name.starts_with("random") && a.len() > 400)
    );
    for (name, a) in tests {
        assert_eq!(a.iter().sum::<i64>() % 2, 0, "{name}");
    }
    folder.judge("generate p --check --jobs 1").exits(0);
}

#[test]
fn a_validator_that_accepts_nothing_is_an_error() {
    needs!("gcc");
    let folder = problem("  validator: even.c", "tests: [random: 1]");
    folder.write("problems/p/even.c", program("return 1;"));
    folder.judge("generate p").exits(2).snapshot();
}

/// No random array of more than a few elements has `a[i] <= i` everywhere.
fn repaired_problem() -> Folder {
    let folder = problem("  repair: fix.c", "tests: [edge, random: 6, tricky: 10]");
    let fix = format!("for (int i = 0; i < n; i++) if (a[i] > i) a[i] %= i + 1;\n{PRINT}");
    folder.write("problems/p/fix.c", program(&fix));
    folder
}

fn is_repaired(a: &[i64]) -> bool {
    a.iter().zip(0..).all(|(value, index)| *value <= index)
}

#[test]
fn a_repair_makes_every_drawn_input_valid() {
    needs!("gcc");
    let folder = repaired_problem();
    assert_eq!(folder.judge("generate p").exits(0).stderr, "");
    let tests = arrays(&folder, "main");
    assert!(tests.iter().all(|(_, a)| is_repaired(a)));
    assert!(tests.iter().any(|(_, a)| a.len() == 500));
    let edges = tests.iter().filter(|(name, _)| name.starts_with("edge"));
    let distinct: std::collections::HashSet<_> = edges.map(|(_, a)| a).collect();
    assert_eq!(distinct.len(), count_named(&tests, "edge"));

    folder.edit("problems/p/fix.c", "a[i] %= i + 1", "a[i] = 0");
    folder.judge("generate p --check").exits(1);
    folder.judge("import problems/p --name copy").exits(0);
    folder.judge("generate copy").exits(0);
}

#[test]
fn stress_and_shrinking_use_the_repair() {
    needs!("gcc");
    let folder = repaired_problem();
    let wrong = "for (int i = 0; i < n; i++) sum += a[i] == 3; printf(\"%d\\n\", sum);";
    folder.write("wrong.c", program(wrong));
    let report = folder
        .judge("stress p wrong.c --json --duration 5m")
        .exits(1)
        .json();
    assert_eq!(report["input"], "4\n0 0 0 3\n");
}

#[test]
fn a_repair_that_breaks_the_description_is_named() {
    needs!("gcc");
    let folder = problem("  repair: fix.c", "tests: [random: 1]");
    folder.write("problems/p/fix.c", program(&format!("a[0] = -1; {PRINT}")));
    folder.judge("generate p").exits(2).says("(from fix.c)");
    folder.write("problems/p/fix.c", program("return 7;"));
    folder
        .judge("generate p")
        .exits(2)
        .says("fix.c failed on main/random-1 with exit code 7");
}

#[test]
fn no_command_makes_a_test_outside_the_range_of_answers() {
    needs!("gcc");
    let groups = "groups:\n  - {name: g, where: {answer: ..2*10^3}, \
                  tests: [edge, random: 5, tricky: 10]}";
    let folder = problem("", groups);
    folder.judge("generate p").exits(0);
    let tests = arrays(&folder, "g");
    assert_eq!(count_named(&tests, "random"), 5);
    assert!(tests.iter().all(|(_, a)| a.iter().sum::<i64>() <= 2000));

    folder.write("a.c", program("printf(\"%d\\n\", sum > 2000 ? 0 : sum);"));
    folder
        .judge("stress p a.c --tries 200 --duration 5m")
        .exits(0);
    folder.write("problems/p/statement.md", "Add them.");
    folder.judge("statement p --out p.html").exits(0);
    assert!(folder.read("p.html").contains("<mn>2000</mn>"));
    folder.write("big.in", "3\n1000 1000 1\n");
    let broken = "has 2001, which breaks `answer: ..2*10^3` of the group g";
    folder
        .judge("validate p --group g --input big.in")
        .exits(1)
        .says(broken);
    folder.edit("problems/p/problem.yaml", "edge,", "files: ../../big.in,");
    folder.judge("generate p").exits(2).says(broken);
}
