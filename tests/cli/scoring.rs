//! The keys of `problem.yaml` that say how scores combine. The submission prints its input, and
//! the checkers take that as their ruling, so each test's input is its result.

use crate::harness::{Folder, Ran, Transcript, items};

const ECHO: &str = r#"#include <stdio.h>
int main() { char word[64]; scanf("%63s", word); puts(word); }
"#;
/// `no` is wrong, `ok` is right, `xN` is the share N, and anything else is points.
const KATTIS_CHECKER: &str = r#"#include <stdio.h>
#include <string.h>
int main(int argc, char **argv) {
    char word[64], path[4096];
    scanf("%63s", word);
    if (word[0] == 'n' || word[0] == 'o') return word[0] == 'o' ? 42 : 43;
    int is_share = word[0] == 'x';
    strcat(strcpy(path, argv[3]), is_share ? "score_multiplier.txt" : "score.txt");
    fputs(word + is_share, fopen(path, "w"));
    return 42;
}
"#;
/// `no` is wrong, `ok` is right, and anything else goes to `quitp`.
pub const TESTLIB_CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    char word[64];
    fscanf(fopen(argv[2], "r"), "%63s", word);
    if (word[0] == 'n' || word[0] == 'o') return word[0] == 'n';
    fprintf(stderr, "points %s\n", word);
    return 7;
}
"#;
const KATTIS: &str = "program: kattis.c, protocol: kattis";
const ACCEPTING: &str = "program: kattis.c, protocol: kattis, partial: accepted";

pub fn with_echo() -> Folder {
    let folder = Folder::workspace();
    folder.write("echo.c", ECHO);
    folder
}

/// Each group is its settings and its inputs. They are named a, b, c and so on.
fn problem(checker: &str, groups: &[(&str, &str)], rest: &str) -> Folder {
    let mut yaml = format!("compare: {{{checker}}}\n{rest}\ngroups:\n");
    for ((settings, inputs), name) in groups.iter().zip('a'..) {
        let mut tests = Vec::new();
        for (index, input) in inputs.split(' ').enumerate() {
            tests.push(format!("{{name: t{index}, input: '{input}'}}"));
        }
        let tests = tests.join(", ");
        yaml += &format!("  - {{name: {name}, {settings}, tests: [{tests}]}}\n");
    }
    let folder = with_echo();
    folder
        .write("problems/p/problem.yaml", yaml)
        .write("problems/p/kattis.c", KATTIS_CHECKER)
        .write("problems/p/testlib.c", TESTLIB_CHECKER);
    folder
}

/// The verdict, the score and each group's score, as in `WA 30/100: 30 0`. Running the tests that
/// cannot count must change no score.
#[track_caller]
pub fn outcome(folder: &Folder, problem: &str) -> String {
    let result = folder.grade(&format!("{problem} echo.c"));
    let of_all_tests = folder.grade(&format!("{problem} echo.c --all"));
    assert_eq!(result["score"], of_all_tests["score"]);
    let verdict = result["verdict"].as_str().unwrap();
    let mut text = format!("{verdict} {}/{}:", result["score"], result["max_score"]);
    for group in items(&result["groups"]) {
        text += &format!(" {}", group["score"]);
    }
    text
}

#[track_caller]
fn scored(checker: &str, groups: &[(&str, &str)], rest: &str) -> String {
    outcome(&problem(checker, groups, rest), "p")
}

#[test]
fn a_partial_score_passes_only_where_the_problem_says_so() {
    needs!("gcc");
    let groups = [
        ("points: 40, scoring: min", "x0.5 ok"),
        ("points: 60, needs: a", "ok"),
    ];
    assert_eq!(scored(KATTIS, &groups, ""), "WA 20/100: 20 0");
    assert_eq!(scored(ACCEPTING, &groups, ""), "AC 80/100: 20 60");
    let without_scores = format!("{KATTIS}, scores: false");
    assert_eq!(
        scored(&without_scores, &groups, ""),
        "JE null/100: null null"
    );
    assert_eq!(
        scored(ACCEPTING, &[("points: 5", "x0.5")], ""),
        "JE null/5: null"
    );

    let thirds = [(
        "points: 100, scoring: sum",
        "33.333333333333336 33.33333333333333 ok",
    )];
    assert_eq!(scored(ACCEPTING, &thirds, ""), "AC 100/100: 100");
}

#[test]
fn a_testlib_number_means_what_the_problem_says() {
    needs!("gcc");
    let groups = [("points: 40, scoring: sum", "0.5 10")];
    for (scores, expected) in [
        ("true", "WA 12/40: 12"),
        ("percent", "WA 2.1/40: 2.1"),
        ("points", "WA 10.5/40: 10.5"),
    ] {
        let checker = format!("program: testlib.c, protocol: testlib, scores: {scores}");
        assert_eq!(scored(&checker, &groups, ""), expected, "{scores}");
    }
}

#[test]
fn a_dependency_can_cap_each_test() {
    needs!("gcc");
    let groups = [
        ("points: 30, scoring: sum", "10 5"),
        (
            "points: 30, scoring: min, needs: a, dependency: scale",
            "ok",
        ),
        (
            "points: 30, scoring: sum, needs: b, dependency: scale",
            "ok x0.2",
        ),
        // Lemon keeps a third as 333333 millionths, and rounds the points down.
        (
            "points: 30, scoring: min, needs: a, dependency: lemon",
            "ok",
        ),
        ("points: 0, scoring: min", "no"),
        ("points: 30, needs: e, dependency: scale", "ok"),
    ];
    assert_eq!(scored(KATTIS, &groups, ""), "WA 42/150: 15 10 8 9 0 0");
}

#[test]
fn a_group_can_stop_and_can_pass_with_failures() {
    needs!("gcc");
    let groups = [
        ("points: 30, scoring: sum, stop: true", "ok no ok"),
        ("points: 30, scoring: average, stop: true", "ok no ok"),
        ("points: 10, scoring: min, accept: any", "no ok"),
        ("points: 7, needs: c", "ok"),
        ("points: 10, scoring: sum, accept: any, stop: true", "no ok"),
        ("points: 7, needs: e", "ok"),
    ];
    assert_eq!(scored(KATTIS, &groups, ""), "WA 32/94: 10 15 0 7 0 0");
}

#[test]
fn the_checker_can_decide_what_a_test_is_worth() {
    needs!("gcc");
    let settings = "points: 100, scoring: sum, worth: checker, default_points: 4";
    assert_eq!(
        scored(KATTIS, &[(settings, "70 20 ok")], ""),
        "AC 94/100: 94"
    );
    let too_many = problem(KATTIS, &[(settings, "70 40")], "");
    let ran = too_many.judge("grade p echo.c").exits(3);
    ran.says("points come to 110 with this test, but at most 100 are allowed");

    // A comparison that replaces the checker shares the points equally.
    let yaml = "problems/p/problem.yaml";
    too_many
        .edit(yaml, "'70'", "'70', answer: 70")
        .edit(yaml, "'40'", "'40', answer: 41");
    assert_eq!(outcome(&too_many, "p --compare tokens"), "WA 50/100: 50");
}

#[test]
fn a_total_combines_groups() {
    needs!("gcc");
    let groups = [
        ("points: 20, scoring: sum", "ok no"),
        ("points: 30", "ok"),
        ("points: 50", "ok"),
    ];
    for (total, expected) in [
        ("of: [{scoring: min, of: [a, b]}, c]", "WA 60/70: 10 30 50"),
        ("of: [{stop: true, of: [a, b]}, c]", "WA 60/100: 10 0 50"),
        ("scoring: average, of: [a, c]", "WA 30/35: 10 30 50"),
        ("accept: all, of: [a, b, c]", "WA 0/100: 0 0 0"),
        ("points: 95, of: [a, b, c]", "WA 90/95: 10 30 50"),
        ("points: 80, of: [a, b, c]", "JE null/80: 10 30 null"),
    ] {
        let total = format!("total: {{{total}}}");
        assert_eq!(scored(KATTIS, &groups, &total), expected, "{total}");
    }
}

#[test]
fn too_many_points_in_a_group_that_does_not_count_are_no_error() {
    needs!("gcc");
    let groups = [
        ("points: 20, scoring: sum", "ok no"),
        ("points: 30, scoring: sum, worth: checker", "31"),
    ];
    let total = "total: {stop: true, of: [a, b]}";
    assert_eq!(scored(KATTIS, &groups, total), "WA 10/50: 10 0");
}

#[test]
fn a_contest_judges_again_when_the_meaning_of_a_score_changes() {
    needs!("gcc");
    let folder = problem(KATTIS, &[("points: 40, scoring: sum", "10 10")], "");
    folder.write("class/ann/p.c", ECHO);
    let graded = || {
        let document = folder.judge("contest class --out out --json").json();
        let result = &document["results"][0];
        format!(
            "{} {}",
            result["verdict"].as_str().unwrap(),
            result["score"]
        )
    };
    assert_eq!(graded(), "WA 20");
    folder.edit("problems/p/problem.yaml", KATTIS, ACCEPTING);
    assert_eq!(graded(), "AC 20");
    let from_checker = "points: 20, worth: checker";
    folder.edit("problems/p/problem.yaml", "points: 40", from_checker);
    assert_eq!(graded(), "AC 20");
}

#[test]
fn included_files_for_an_unknown_language_are_named() {
    needs!("gcc");
    let folder = problem(
        KATTIS,
        &[("points: 1", "ok")],
        "include: {C: lib, cobol: lib}",
    );
    folder
        .write("problems/p/lib/echo.h", ECHO)
        .write("short.c", "#include \"echo.h\"\n");
    let ran = folder.judge("grade p short.c").exits(0);
    ran.says("included files for `cobol`, which is not a known language");
}

#[test]
fn stress_counts_an_accepted_partial_score_as_a_failure() {
    needs!("gcc");
    let folder = with_echo();
    let yaml = format!(
        "compare: {{{ACCEPTING}}}\ninput: {{lines: [n], vars: {{n: 1..9}}}}\n\
         groups: [{{name: a, points: 9, scoring: min, tests: [input: 5]}}]"
    );
    folder
        .write("problems/p/problem.yaml", yaml)
        .write("problems/p/kattis.c", KATTIS_CHECKER);
    assert_eq!(outcome(&folder, "p"), "AC 5/9: 5");
    folder.judge("stress p echo.c").exits(1).says("WA");
}

#[test]
fn mistakes_in_the_scoring_are_explained() {
    let mut transcript = Transcript::default();
    for (checker, settings, rest) in [
        (KATTIS, "default_points: 1", ""),
        (KATTIS, "worth: checker", ""),
        (KATTIS, "dependency: scaled", ""),
        (
            "program: kattis.c, protocol: kattis, scores: percent",
            "stop: true",
            "",
        ),
        (KATTIS, "stop: true", "total: {of: [b, a]}"),
        (KATTIS, "stop: true", "total: {of: [a, d]}"),
        (KATTIS, "stop: true", "total: {of: []}"),
        (KATTIS, "needs: a", "total: {stop: true, of: [a, b]}"),
        (KATTIS, "stop: true", "include: {cpp: kattis.c}"),
    ] {
        problem(checker, &[("scoring: sum", "ok"), (settings, "ok")], rest)
            .judge("grade p echo.c")
            .exits(2)
            .record(&mut transcript);
    }
}

#[test]
fn the_schema_knows_the_keys() {
    needs!("check-jsonschema");
    let checker = format!("{ACCEPTING}, scores: true, time: 60s, memory: 4GiB");
    let settings = "scoring: average, stop: true, accept: any, worth: checker, \
                    default_points: 1, dependency: scale";
    let rest = "lenient: true\ninclude: {cpp: .}\n\
                total: {stop: true, of: [{scoring: min, points: 3, accept: any, of: [a]}]}";
    let folder = problem(&checker, &[(settings, "ok")], rest);
    let other = Folder::empty();
    other.judge("init").exits(0);
    other.judge("new fresh").exits(0);
    folder.write("schema.json", other.read("problems/problem.schema.json"));
    let check = || {
        let args = ["--schemafile", "schema.json", "problems/p/problem.yaml"];
        Ran::of(folder.program("check-jsonschema").args(args))
    };
    check().exits(0);
    folder.edit("problems/p/problem.yaml", "scoring: min", "scoring: all");
    check().exits(1);
}
