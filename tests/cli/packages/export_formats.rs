//! What the exports to DOMjudge, Polygon and Kattis write, and what they refuse.

use super::{add_tests, outcomes, reading_n, right, with_solutions};
use crate::harness::{Folder, Transcript};

const STATEMENT: &str = "# Double\n\nDouble $n$.[^1] ![a tree](tree.svg) ![](dot.png)\n\n\
    ## Input\n\nThe number.\n\n## Output\n\nIts double.\n\n[^1]: It is *small*.\n";
const GROUPS: &str = "groups:
  - {name: small, points: 20, where: {n: ..2}, tests: [files: 't/[12].in']}
  - {name: large, points: 70, needs: small, tests: [files: 't/3.in']}
  - {name: each, points: 10, scoring: sum, tests: [files: 't/[456].in']}
";
const TESTS: &str = "tests: [files: t/*.in]\n";

fn problem(settings: &str) -> Folder {
    let folder = with_solutions();
    add_tests(&folder, "problems/p/t/", "ans", 1..=6);
    let yaml = format!(
        "title: 'A & <B>'\ninput: {{lines: [n], vars: {{n: 1..9}}}}\n\
         samples: [{{input: 9, answer: 18}}]\n{settings}"
    );
    folder.write("problems/p/problem.yaml", yaml);
    folder
}

fn with_statement(settings: &str) -> Folder {
    let folder = problem(settings);
    folder
        .write("problems/p/statement.md", STATEMENT)
        .write(
            "problems/p/statement.zh.md",
            "# 两倍\n\n## 输入格式\n\n一个数。\n",
        )
        .write("problems/p/tree.svg", "<svg/>")
        .write("problems/p/dot.png", "png");
    folder
}

/// Adds the names of the package's files to the snapshot, and the text of those that are `shown`.
fn record_package(folder: &Folder, shown: &[&str], transcript: &mut Transcript) {
    let mut names = String::new();
    for entry in walkdir::WalkDir::new(folder.path("o")).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            names += &format!(
                "{}\n",
                path.strip_prefix(folder.path("o")).unwrap().display()
            );
        }
    }
    transcript.add(&names);
    for name in shown {
        transcript.heading(name);
        transcript.add(&folder.read(format!("o/{name}")));
    }
}

#[test]
fn domjudge_gets_its_flags_and_a_page_without_points() {
    let mut transcript = Transcript::default();
    let folder = with_statement(&format!("compare: float:1e-6\n{GROUPS}"));
    folder
        .judge("export p --format domjudge --out o")
        .exits(0)
        .record(&mut transcript);
    record_package(
        &folder,
        &["problem.yaml", "domjudge-problem.ini"],
        &mut transcript,
    );
    let page = folder.read("o/problem_statement/problem.html");
    for part in [
        "Its double.",
        "<math",
        "data:image/svg+xml;base64,",
        "It is <em>small</em>",
        "18",
    ] {
        assert!(page.contains(part), "{part} in {page}");
    }
    assert!(!page.contains("large"), "{page}");
}

#[test]
fn kattis_legacy_has_the_flags_where_domjudge_reads_them_and_latex_that_compiles() {
    let mut transcript = Transcript::default();
    let folder = with_statement(&format!("compare: float:1e-6\n{TESTS}"));
    folder
        .judge("export p --format kattis-legacy --out o")
        .exits(0)
        .record(&mut transcript);
    record_package(
        &folder,
        &["problem.yaml", "problem_statement/problem.en.tex"],
        &mut transcript,
    );
}

#[test]
fn a_slow_checker_keeps_its_limits() {
    let keys = "program: c.py, protocol: kattis, scores: false, time: 90s, memory: 3GiB";
    let folder = problem(&format!("compare: {{{keys}}}\n{TESTS}"));
    folder.write("problems/p/c.py", "");
    folder.judge("export p --format kattis --out k").exits(0);
    let limits = "  validation_time: 90\n  validation_memory: 3072\n";
    assert!(folder.read("k/problem.yaml").contains(limits));
    let ran = folder.judge("export p --format domjudge --out d");
    ran.exits(0).says("`script_timelimit`");
}

#[test]
fn polygon_gets_groups_points_statements_and_tagged_solutions() {
    needs!("gcc", "g++");
    let mut transcript = Transcript::default();
    let solutions = "solutions: {b.c: WA, a.c: AC, c.c: [RE, WA], d.c: [AC, WA]}\n";
    let folder = with_statement(&format!("{GROUPS}{solutions}"));
    folder
        .write("problems/p/a.c", right())
        .write("problems/p/b.c", reading_n(r#"puts("0");"#))
        .write("problems/p/c.c", reading_n("return 1;"))
        .write("problems/p/d.c", right());
    folder
        .judge("export p --format polygon --out o")
        .exits(0)
        .record(&mut transcript);
    let shown = [
        "problem.xml",
        "statements/english/problem.tex",
        "statements/english/problem-properties.json",
        "statements/chinese/problem.tex",
    ];
    record_package(&folder, &shown, &mut transcript);
    let graded = outcomes(&folder, "./o", "right.c wrong1.c wrong3.c wrong4.c");
    assert_eq!(graded, "AC 100, WA 10, WA 30, WA 96.67");
    folder.judge("validate ./o").exits(0);
}

#[test]
fn polygon_keeps_named_files_and_graders() {
    needs!("g++");
    let grader = "#include <cstdio>\n#include \"task.h\"\nint main() { int n;
        fscanf(fopen(\"a.in\", \"r\"), \"%d\", &n);
        fprintf(fopen(\"b.txt\", \"w\"), \"%d\", f(n)); }";
    let settings = "files: {input: a.in, output: b.txt}\nextra: [grader.cpp, task.h]\n";
    let folder = problem(&format!("{settings}solutions: {{a.cpp: AC}}\n{TESTS}"));
    folder
        .write("problems/p/grader.cpp", grader)
        .write("problems/p/task.h", "int f(int);")
        .write(
            "problems/p/a.cpp",
            "#include \"task.h\"\nint f(int n) { return 2 * n; }",
        );
    folder.judge("export p --format polygon --out o").exits(0);
    assert_eq!(outcomes(&folder, "./o", "o/solutions/a.cpp"), "AC 100");
}

#[test]
fn what_the_other_judge_would_misjudge_is_refused() {
    needs!("g++", "python3");
    let mut transcript = Transcript::default();
    let checker = |keys: &str| format!("compare: {{protocol: kattis, {keys}}}\n");
    let scoring = checker("program: c.py, scores: true");
    let own_compare = GROUPS.replace("points: 20", "points: 20, compare: float:1e-3");
    let sums = GROUPS
        .replace("points: 20", "points: 20, scoring: min")
        .replace("70", "70, scoring: min");
    for (format, settings) in [
        ("domjudge", format!("compare: tokens\n{own_compare}")),
        ("domjudge", format!("extra: [c.py]\n{TESTS}")),
        (
            "domjudge",
            format!("passes: 2\n{}{TESTS}", checker("program: c.py")),
        ),
        (
            "domjudge",
            checker("program: modules.py, scores: false") + TESTS,
        ),
        ("hydro", format!("include: {{c: t}}\n{TESTS}")),
        ("kattis", format!("extra: [start.rs]\n{TESTS}")),
        ("kattis", format!("{scoring}{GROUPS}")),
        ("kattis", format!("{scoring}{sums}")),
        (
            "kattis",
            GROUPS.replace("scoring: sum", "scoring: sum, stop: true"),
        ),
        ("polygon", format!("{scoring}{GROUPS}")),
        ("polygon", format!("{scoring}{sums}")),
        (
            "polygon",
            scoring.clone() + &sums.replace("needs: small,", ""),
        ),
        ("polygon", GROUPS.replace("scoring: sum", "scoring: max")),
        ("polygon", format!("extra: [c.py]\n{TESTS}")),
        (
            "polygon",
            checker("program: modules.py, scores: false") + TESTS,
        ),
    ] {
        let folder = problem(&settings);
        folder
            .write("problems/p/c.py", "")
            .write("problems/p/modules.py", "import c\n")
            .write("problems/p/start.rs", "mod solution;\nfn main() {}\n");
        let words = format!("export p --format {format} --out o.zip");
        folder.judge(&words).exits(2).record(&mut transcript);
        assert!(!folder.path("o.zip").exists());
    }
    let ran = problem(TESTS).judge("export p --format domjudge --out 两倍.zip");
    ran.exits(2).record(&mut transcript);
}
