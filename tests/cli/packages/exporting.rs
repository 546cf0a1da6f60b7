//! Exports: what they keep, what they warn of, and what they refuse.

use super::{add_tests, assert_outcomes, off_by, outcomes, reading_n, right, with_solutions};
use crate::harness::{Folder, Ran, Transcript, items};

const FORMATS: [&str; 7] = [
    "kattis",
    "kattis-legacy",
    "hydro",
    "luogu",
    "polygon",
    "domjudge",
    "plain",
];
const GROUPS: &str = "groups:
  - {name: small, points: 20, tests: [files: 't/[12].in']}
  - {name: large, points: 50, needs: small, tests: [files: 't/[34].in']}
  - {name: each, points: 30, scoring: sum, tests: [files: 't/[56].in']}
";

fn problem(settings: &str) -> Folder {
    let folder = with_solutions();
    add_tests(&folder, "problems/p/t/", "ans", 1..=6);
    folder.write(
        "problems/p/problem.yaml",
        format!("title: Double\nsamples: [{{input: 9, answer: 18}}]\n{settings}"),
    );
    folder
}

fn export(folder: &Folder, format: &str, flags: &str) -> Ran {
    folder.judge(&format!(
        "export p --format {format} --out {format}.zip {flags}"
    ))
}

#[test]
fn export_then_import_keeps_every_verdict_and_score() {
    needs!("gcc", "g++");
    let mut transcript = Transcript::default();
    let solutions =
        "solutions: {a.c: AC, b.c: WA, c.c: {small: AC, large: WA, each: AC}, d.c: [RE, WA]}\n";
    let folder = problem(&format!("{GROUPS}{solutions}"));
    folder
        .write("problems/p/a.c", right())
        .write("problems/p/b.c", reading_n(r#"puts("0");"#))
        .write("problems/p/c.c", off_by(3, 1));
    folder
        .write("problems/p/d.c", reading_n("return 1;"))
        .write("split.c", reading_n(r#"printf("\n%d\n", 2 * n);"#));
    let submissions = "right.c wrong1.c wrong4.c wrong5.c wrong9.c split.c";
    let expected = "AC 100, WA 30, WA 50, WA 85, WA 100, WA 0";
    assert_eq!(outcomes(&folder, "p", submissions), expected);
    for format in &FORMATS[..5] {
        export(&folder, format, "").exits(0);
        assert_outcomes(&folder, &format!("{format}.zip"), submissions, expected);
    }
    for name in ["kattis.zip", "kattis-legacy.zip", "imported1", "imported2"] {
        let report = folder
            .judge(&format!("validate --json {name}"))
            .exits(0)
            .json();
        assert_eq!(
            report["problems"][0]["solutions"].as_array().unwrap().len(),
            4,
            "{name}"
        );
    }
    export(&folder, "plain", "")
        .exits(0)
        .record(&mut transcript);
    assert_outcomes(
        &folder,
        "plain.zip",
        "right.c wrong4.c",
        "AC 100, WA 66.666667",
    );
}

fn zip_bytes(folder: &Folder, format: &str) -> Vec<u8> {
    std::fs::read(folder.path(format!("{format}.zip"))).unwrap()
}

#[test]
fn pass_fail_drops_the_points_and_every_export_has_the_same_bytes() {
    needs!("gcc", "g++");
    let mut transcript = Transcript::default();
    let folder = problem(GROUPS);
    let elsewhere = problem(GROUPS);
    for format in FORMATS {
        export(&folder, format, "--pass-fail").exits(0);
        export(&elsewhere, format, "--pass-fail --jobs 1").exits(0);
        assert!(
            zip_bytes(&folder, format) == zip_bytes(&elsewhere, format),
            "{format}"
        );
        assert_eq!(
            outcomes(&folder, &format!("{format}.zip"), "right.c wrong5.c"),
            "AC 100, WA 0",
            "{format}"
        );
    }
    folder
        .judge("export p --format hydro --out problems")
        .exits(2)
        .record(&mut transcript);
}

/// The first nine differ mostly in white space, and the others in their tokens.
const TEXTS: [&str; 22] = [
    "1 2\n",
    "1 2",
    "1  2\n",
    "1 2 \r\n\n",
    "1\n2\n",
    "\n1 2\n",
    "1 2 3\n",
    "",
    "\n",
    "Yes\n",
    "yes\n",
    "0.1\n",
    "0.100001\n",
    "0.100002\n",
    "1e-1\n",
    "1e9\n",
    "1000000500\n",
    "nan\n",
    "inf\n",
    "1e999\n",
    "0x1\n",
    "1\n",
];

/// Writes a test and an output for each pair of similar texts.
fn add_similar_pairs(folder: &Folder) {
    for (row, answer) in TEXTS.iter().enumerate() {
        for (column, output) in TEXTS.iter().enumerate() {
            if (row < 9) == (column < 9) && row.abs_diff(column) <= 3 {
                folder
                    .write(format!("t/{row}-{column}.in"), "")
                    .write(format!("t/{row}-{column}.ans"), answer)
                    .write(format!("outputs/{row}-{column}.out"), output);
            }
        }
    }
}

/// The name and the verdict of each test when the outputs are judged by `compare`.
fn verdicts_under(folder: &Folder, compare: &str) -> Vec<String> {
    let yaml = format!("compare: {compare}\noutput_only: true\ntests: [files: t/*.in]\n");
    let result = folder
        .write("problem.yaml", yaml)
        .grade("--all ./problem.yaml outputs");
    items(&result["tests"])
        .iter()
        .map(|test| format!("{} {}", test["name"], test["verdict"]))
        .collect()
}

#[test]
fn the_standalone_checker_agrees_with_each_comparison() {
    needs!("g++");
    let folder = Folder::workspace();
    add_similar_pairs(&folder);
    for (compare, format, file) in [
        ("lines", "kattis", "output_validator/compare.cpp"),
        ("float:1e-6", "hydro", "checker.cpp"),
        ("kattis:space_change_sensitive", "luogu", "checker.cpp"),
    ] {
        let builtin = verdicts_under(&folder, compare);
        let words = format!("export ./t --format {format} --out {format} --compare {compare}");
        folder.judge(&words).exits(0);
        let protocol = if format == "kattis" {
            "kattis"
        } else {
            "testlib"
        };
        let exported = format!("{{program: {format}/{file}, protocol: {protocol}}}");
        assert_eq!(verdicts_under(&folder, &exported), builtin, "{compare}");
    }
}

/// A checker or an interactor. `reading` sets `twice` and `answer`, and `codes` is `RIGHT : WRONG`.
fn program(reading: &str, codes: &str) -> String {
    format!(
        "#include <cstdio>\nint link;\nint main(int, char **argv) {{
        int n = 0, twice = 0, answer = 0;
        fscanf(fopen(argv[1], \"r\"), \"%d\", &n); {reading}
        fputs(\"a note\\n\", stderr); return twice == answer ? {codes}; }}\n"
    )
}

/// C++ that reads the variable `name` from the file in `argv[index]`.
fn read(index: usize, name: &str) -> String {
    format!("fscanf(fopen(argv[{index}], \"r\"), \"%d\", &{name});")
}

#[test]
fn checkers_and_interactors_are_adapted_to_the_other_protocol() {
    needs!("gcc", "g++");
    let mut transcript = Transcript::default();
    let stdin = "scanf(\"%d\", &twice);";
    let ask = "printf(\"%d\\n\", n); fflush(stdout);";
    for (key, protocol, code, format) in [
        (
            "compare",
            "testlib",
            program(&(read(2, "twice") + &read(3, "answer")), "0 : 1"),
            "kattis",
        ),
        (
            "compare",
            "kattis",
            program(&(read(2, "answer") + stdin), "42 : 43"),
            "luogu",
        ),
        (
            "interactor",
            "testlib",
            program(&(read(3, "answer") + ask + stdin), "0 : 1"),
            "kattis-legacy",
        ),
        (
            "interactor",
            "kattis",
            program(&(read(2, "answer") + ask + stdin), "42 : 43"),
            "hydro",
        ),
    ] {
        let folder = problem(&format!(
            "{GROUPS}{key}: {{program: judge.cpp, protocol: {protocol}}}\n"
        ));
        folder.write("problems/p/judge.cpp", code);
        export(&folder, format, "").exits(0).record(&mut transcript);
        assert_eq!(
            outcomes(&folder, &format!("{format}.zip"), "right.c wrong4.c"),
            "AC 100, WA 50",
            "{format}"
        );
    }
}

#[test]
fn what_would_change_a_verdict_is_refused_and_nothing_is_written() {
    let mut transcript = Transcript::default();
    needs!("gcc");
    let checker = "compare: {program: c.c, protocol: testlib}\ntests: [files: t/*.in]\n";
    let files = "files: {input: a.in, output: b.out}\ntests: [files: t/*.in]\n";
    let own_limits = GROUPS.replace("points: 20", "points: 20, limits: {time: 3s}");
    let needy_sum = GROUPS.replace("scoring: sum", "scoring: sum, needs: small");
    for (settings, format) in [
        (checker, "kattis"),
        (checker, "luogu"),
        (checker, "plain"),
        (files, "hydro"),
        (files, "kattis"),
        (&own_limits, "kattis"),
        (&needy_sum, "luogu"),
        (
            "groups: [{name: a, points: 10, tests: [files: t/*.in]}]\n",
            "hydro",
        ),
    ] {
        let folder = problem(settings);
        folder.write("problems/p/c.c", "int main() {}");
        export(&folder, format, "").exits(2).record(&mut transcript);
        assert!(!folder.path(format!("{format}.zip")).exists());
    }
    export(&problem(files), "kattis", "--stdio").exits(0);
}
