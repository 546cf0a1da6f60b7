//! The `tricky` recipe: its budget, its repeatability, and its use of the reference's answers.

mod killers;
mod patterns;

use std::collections::{BTreeMap, BTreeSet};

use crate::harness::{Folder, items};

const YAML: &str = "problems/p/problem.yaml";

/// Says whether the array rises by 1 to `k` at every step, which a random one never does.
const RISES: &str = r#"#include <stdio.h>
int main(void) {
  int n, k, last, next, rises = 1;
  scanf("%d %d %d", &n, &k, &last);
  for (; --n; last = next) scanf("%d", &next), rises &= next > last && next - last <= k;
  puts(rises ? "Yes" : "No");
}
"#;
const RISES_INPUT: &str =
    "{lines: [n k, a], vars: {n: 5..2000, k: 1..10^9, a: {array: n, of: 1..10^9}}}";

struct Test {
    input: String,
    answer: String,
}

impl Test {
    fn numbers(&self) -> Vec<i64> {
        let words = self.input.split_whitespace();
        words.map(|word| word.parse().unwrap()).collect()
    }
}

/// A workspace with the problem `p`. `reference` is the source of a program, with its file's name.
fn problem(input: &str, [file, reference]: [&str; 2], tests: &str) -> Folder {
    let folder = Folder::workspace();
    let yaml = format!("input: {input}\nanswer: {{program: {file}}}\ntests: {tests}\n");
    folder.write(YAML, yaml);
    folder.write(format!("problems/p/{file}"), reference);
    folder
}

/// Generates the tests, and returns them by their names without the group.
fn generate(folder: &Folder, flags: &str) -> BTreeMap<String, Test> {
    folder.judge(&format!("generate {flags}")).exits(0);
    let manifest = folder.read("testdata/p/manifest.json");
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let mut tests = BTreeMap::new();
    for test in items(&manifest["tests"]) {
        let name = test["name"].as_str().unwrap();
        let test = Test {
            input: folder.read(format!("testdata/p/{name}.in")),
            answer: folder.read(format!("testdata/p/{name}.ans")),
        };
        tests.insert(name.trim_start_matches("main/").to_owned(), test);
    }
    tests
}

fn inputs(tests: &BTreeMap<String, Test>) -> Vec<(&String, &String)> {
    tests
        .iter()
        .map(|(name, test)| (name, &test.input))
        .collect()
}

#[test]
fn an_answer_that_needs_several_conditions_at_once_is_mostly_found() {
    needs!("gcc");
    let input = "{lines: [a], vars: {a: {array: 6, of: 0..5000}}}";
    // The values must be sorted, be multiples of 50, and lie between 200 and 900.
    let reference = r#"#include <stdio.h>
int main(void) {
  int last = 200, next, fits = 1;
  for (; scanf("%d", &next) == 1; last = next) fits &= next >= last && next % 50 == 0;
  puts(fits && last <= 900 ? "Yes" : "No");
}
"#;
    let folder = problem(input, ["a.c", reference], "[tricky]");
    let mut counts = Vec::new();
    for seed in 0..5 {
        let mut tests = generate(&folder, &format!("--seed {seed}"));
        tests.retain(|_, test| test.answer == "Yes\n");
        counts.push(tests.len());
    }
    counts.sort_unstable();
    assert!(counts[2] >= 8, "{counts:?}");
}

#[test]
fn a_rare_answer_is_found_at_small_and_large_sizes_and_on_its_boundary() {
    needs!("gcc");
    let tests = generate(&problem(RISES_INPUT, ["a.c", RISES], "[tricky]"), "");
    assert_eq!(tests.len(), 40);
    let different: BTreeSet<_> = tests.values().map(|test| &test.input).collect();
    assert_eq!(different.len(), 40);
    let mut rising = Vec::new();
    for (name, test) in &tests {
        let numbers = test.numbers();
        let steps: Vec<_> = numbers[2..]
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect();
        let rises = steps.iter().all(|step| (1..=numbers[1]).contains(step));
        assert_eq!(test.answer, if rises { "Yes\n" } else { "No\n" }, "{name}");
        if rises {
            rising.push((numbers[0], steps.contains(&numbers[1])));
        }
    }
    assert!(rising.len() >= 10, "{rising:?}");
    assert!(rising.iter().any(|&(n, _)| n == 2000), "{rising:?}");
    assert!(rising.iter().any(|&(_, has_step_of_k)| has_step_of_k));
}

#[test]
fn bisection_finds_a_threshold_that_the_description_does_not_mention() {
    needs!("gcc");
    let reference = "#include <stdio.h>\n\
                     int main(void) { int x; scanf(\"%d\", &x); puts(x < 271828 ? \"A\" : \"B\"); }";
    let folder = problem(
        "{lines: [x], vars: {x: 1..10^6}}",
        ["a.c", reference],
        "[tricky]",
    );
    let tests = generate(&folder, "");
    let values: Vec<_> = tests.values().map(|test| test.numbers()[0]).collect();
    for wanted in [271_827, 271_828, 720_720, 999_983, 999_999] {
        assert!(values.contains(&wanted), "{wanted} is not in {values:?}");
    }
}

#[test]
fn the_seed_and_the_answers_alone_decide_the_tests() {
    needs!("gcc");
    let folder = problem(RISES_INPUT, ["a.c", RISES], "[tricky: 15]");
    let first = generate(&folder, "--jobs 1");
    assert_eq!(first.len(), 15);
    folder.judge("generate --check --jobs 5").exits(0);

    folder.edit(
        "problems/p/a.c",
        "int main",
        "/* The same answers. */ int main",
    );
    assert_eq!(inputs(&generate(&folder, "")), inputs(&first));

    folder.edit("problems/p/a.c", "next > last && ", "");
    assert_ne!(inputs(&generate(&folder, "")), inputs(&first));
    folder.judge("generate --check").exits(0);
}

#[test]
fn where_narrows_every_test_and_may_ask_for_an_answer() {
    needs!("gcc");
    let recipe = "[{tricky: 12, where: {n: ..9, a: {of: 100..120, sorted: true}, answer: Yes}}]";
    let tests = generate(&problem(RISES_INPUT, ["a.c", RISES], recipe), "");
    assert!(tests.len() >= 3);
    for test in tests.values() {
        let numbers = test.numbers();
        assert!(numbers[0] <= 9 && numbers[2..].is_sorted(), "{numbers:?}");
        assert!(
            numbers[2..]
                .iter()
                .all(|number| (100..=120).contains(number))
        );
        assert_eq!(test.answer, "Yes\n");
    }
}

#[test]
fn thousands_of_tiny_cases_share_a_test_within_the_total() {
    needs!("gcc");
    let input = "{cases: {t: 1..10^4, total: {n: 10^4}}, lines: [n, a], \
                 vars: {n: 1..10^4, a: {array: n, of: 0..10^9}}}";
    let folder = problem(input, ["a.c", "int main(void) {}"], "[tricky: 3]");
    let tests = generate(&folder, "");
    let lines: Vec<_> = tests["tricky-tiny"].input.lines().collect();
    let sizes = lines[1..]
        .iter()
        .step_by(2)
        .map(|n| n.parse::<usize>().unwrap());
    assert!(sizes.len() >= 2000);
    assert!(sizes.clone().all(|n| n <= 5));
    assert!(sizes.sum::<usize>() <= 10_000);
    assert!(lines.contains(&"0 1 2"));
}

#[test]
fn a_domain_that_is_smaller_than_the_budget_has_no_test_twice() {
    needs!("gcc");
    let input = "{lines: [x], vars: {x: 1..3}}";
    let tests = generate(
        &problem(input, ["a.c", "int main(void) {}"], "[tricky]"),
        "",
    );
    let mut values: Vec<_> = tests.values().map(|test| test.numbers()[0]).collect();
    values.sort_unstable();
    assert_eq!(values, [1, 2, 3]);
}

#[test]
fn a_reference_that_fails_on_a_candidate_is_shown_its_input() {
    needs!("gcc");
    let reference =
        "#include <stdio.h>\nint main(void) { int x; scanf(\"%d\", &x); return x == 2; }";
    problem(
        "{lines: [x], vars: {x: 1..3}}",
        ["a.c", reference],
        "[tricky]",
    )
    .judge("generate")
    .exits(2)
    .says("the reference a.c failed on main/tricky-")
    .says(r#"the input is "2\n""#);
}

#[test]
fn a_bad_budget_is_refused() {
    for (recipe, message) in [
        ("[tricky: 0]", "use 1 to the limit of 1000"),
        ("[tricky: 1001]", "use 1 to the limit of 1000"),
        ("[tricky: false]", "is not a number of tests"),
        ("['tricky:5']", "with a space after the colon"),
        ("[triky]", "tricky"),
    ] {
        let folder = problem(RISES_INPUT, ["a.c", RISES], recipe);
        folder.judge("generate").exits(2).says(message);
    }
}

#[test]
fn validate_warns_when_the_answers_hardly_vary() {
    needs!("gcc");
    let recipes = "[random: 19, {input: \"5 1\\n1 2 3 4 5\"}]";
    let folder = problem(RISES_INPUT, ["a.c", RISES], recipes);
    let warning = "19 of 20 tests have the answer \"No\"";
    folder.judge("validate").exits(0).says(warning);

    folder.edit(YAML, "random: 19", "random: 19, tricky");
    let report = folder.judge("validate --json").exits(0).json().to_string();
    assert!(!report.contains("tests have the answer"), "{report}");
}
