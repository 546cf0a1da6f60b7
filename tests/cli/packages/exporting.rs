//! Exports: what they keep, what they warn of, and what they refuse.

use super::{RIGHT, add_tests, assert_outcomes, off_by, outcomes, with_solutions};
use crate::harness::Folder;

const FORMATS: [&str; 5] = ["kattis", "kattis-legacy", "hydro", "luogu", "plain"];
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

fn export(folder: &Folder, format: &str, flags: &str) -> crate::harness::Ran {
    folder.judge(&format!(
        "export p --format {format} --out {format}.zip {flags}"
    ))
}

#[test]
fn export_then_import_keeps_every_verdict_and_score() {
    needs!("python3");
    let solutions =
        "solutions: {a.py: AC, b.py: WA, c.py: {small: AC, large: WA, each: AC}, d.py: [RE, WA]}\n";
    let folder = problem(&format!("{GROUPS}{solutions}"));
    folder
        .write("problems/p/a.py", RIGHT)
        .write("problems/p/b.py", "print(0)\n")
        .write("problems/p/c.py", off_by(3, 1));
    folder
        .write("problems/p/d.py", "exit(1)\n")
        .write("split.py", "print()\nprint(2 * int(input()))\n");
    let submissions = "right.py wrong1.py wrong4.py wrong5.py wrong9.py split.py";
    let expected = "AC 100, WA 30, WA 50, WA 85, WA 100, WA 0";
    assert_eq!(outcomes(&folder, "p", submissions), expected);
    for format in &FORMATS[..4] {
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
        .says("the scoring is left out")
        .says("4 solutions");
    assert_outcomes(
        &folder,
        "plain.zip",
        "right.py wrong4.py",
        "AC 100, WA 66.666667",
    );
}

#[test]
fn pass_fail_drops_the_points_and_every_export_has_the_same_bytes() {
    needs!("python3");
    let (folder, elsewhere) = (problem(GROUPS), problem(GROUPS));
    for format in FORMATS {
        export(&folder, format, "--pass-fail").exits(0);
        export(&elsewhere, format, "--pass-fail --jobs 1").exits(0);
        let bytes = |folder: &Folder| std::fs::read(folder.path(format!("{format}.zip"))).unwrap();
        assert!(bytes(&folder) == bytes(&elsewhere), "{format}");
        assert_eq!(
            outcomes(&folder, &format!("{format}.zip"), "right.py wrong5.py"),
            "AC 100, WA 0",
            "{format}"
        );
    }
    folder
        .judge("export p --format hydro --out problems")
        .exits(2)
        .says("is already there");
}

#[test]
fn the_standalone_checker_agrees_with_each_comparison() {
    needs!("g++");
    let texts = [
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
    let folder = Folder::workspace();
    for (compare, format, file) in [
        ("lines", "kattis", "output_validator/compare.cpp"),
        ("float:1e-6", "hydro", "checker.cpp"),
        ("kattis:space_change_sensitive", "luogu", "checker.cpp"),
    ] {
        for (a, answer) in texts.iter().enumerate() {
            for (o, output) in texts
                .iter()
                .enumerate()
                .filter(|(o, _)| (*o < 9) == (a < 9) && o.abs_diff(a) <= 3)
            {
                folder
                    .write(format!("t/{a}-{o}.in"), "")
                    .write(format!("t/{a}-{o}.ans"), answer);
                folder.write(format!("outputs/{a}-{o}.out"), output);
            }
        }
        let describe = |compare: &str| {
            format!("compare: {compare}\noutput_only: true\ntests: [files: t/*.in]\n")
        };
        let verdicts = || {
            let tests = folder.grade("--all ./problem.yaml outputs")["tests"].take();
            tests
                .as_array()
                .unwrap()
                .iter()
                .map(|test| format!("{} {}", test["name"], test["verdict"]))
                .collect::<Vec<_>>()
        };
        folder.write("problem.yaml", describe(compare));
        let builtin = verdicts();
        folder
            .judge(&format!(
                "export ./t --format {format} --out {format} --compare {compare}"
            ))
            .exits(0);
        let protocol = if format == "kattis" {
            "kattis"
        } else {
            "testlib"
        };
        folder.write(
            "problem.yaml",
            describe(&format!(
                "{{program: {format}/{file}, protocol: {protocol}}}"
            )),
        );
        assert_eq!(verdicts(), builtin, "{compare}");
    }
}

#[test]
fn checkers_and_interactors_are_adapted_to_the_other_protocol() {
    needs!("g++", "python3");
    let program = |arguments: &str, verdicts: &str| {
        format!(
            "#include <cstdio>\nint link;\nint main(int, char **argv) {{ int n = 0, twice = 0, answer = 0;
            fscanf(fopen(argv[1], \"r\"), \"%d\", &n); {arguments}
            fputs(\"a note\\n\", stderr); return twice == answer ? {verdicts}; }}\n"
        )
    };
    let read = |place, name| format!("fscanf(fopen(argv[{place}], \"r\"), \"%d\", &{name});");
    let (stdin, ask) = (
        "scanf(\"%d\", &twice);",
        "printf(\"%d\\n\", n); fflush(stdout);",
    );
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
        export(&folder, format, "")
            .exits(0)
            .says("judge.cpp was adapted");
        assert_eq!(
            outcomes(&folder, &format!("{format}.zip"), "right.py wrong4.py"),
            "AC 100, WA 50",
            "{format}"
        );
    }
}

#[test]
fn what_would_change_a_verdict_is_refused_and_nothing_is_written() {
    needs!("python3");
    let checker = "compare: {program: c.py, protocol: testlib}\ntests: [files: t/*.in]\n";
    let files = "files: {input: a.in, output: b.out}\ntests: [files: t/*.in]\n";
    let own_limits = GROUPS.replace("points: 20", "points: 20, limits: {time: 3s}");
    let needy_sum = GROUPS.replace("scoring: sum", "scoring: sum, needs: small");
    for (settings, format, complaint) in [
        (checker, "kattis", "rewrite it for the kattis protocol"),
        (checker, "luogu", "one C++ file"),
        (checker, "plain", "cannot carry a checker"),
        (files, "hydro", "--stdio"),
        (files, "kattis", "--stdio"),
        (&own_limits, "kattis", "limits of their own"),
        (&needy_sum, "luogu", "`each`, scored `sum`, needs `small`"),
        (
            "groups: [{name: a, points: 10, tests: [files: t/*.in]}]\n",
            "hydro",
            "total is below 100",
        ),
    ] {
        let folder = problem(settings);
        folder.write("problems/p/c.py", "");
        export(&folder, format, "").exits(2).says(complaint);
        assert!(!folder.path(format!("{format}.zip")).exists());
    }
    export(&problem(files), "kattis", "--stdio").exits(0);
}
