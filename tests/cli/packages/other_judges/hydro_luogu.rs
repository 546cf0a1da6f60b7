//! What an export does about the rules and limits of Hydro and Luogu.

use std::io::Write;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::harness::{Folder, Ran, Transcript, items};

const ONE_TEST: &str = "tests: [{input: '1', answer: '1'}]";

fn with_checker(file: &str, settings: &str, code: &str, rest: &str) -> Folder {
    let folder = Folder::empty();
    let problem = format!("compare: {{program: {file}, {settings}}}\n{rest}");
    folder
        .write("p/problem.yaml", problem)
        .write(format!("p/{file}"), code);
    folder
}

#[test]
fn a_kattis_checker_finds_hydros_feedback_folder() {
    needs!("python3");
    let checker = "import sys\nopen(sys.argv[3] + 'nextpass.in', 'w').write('2')\nsys.exit(42)\n";
    let rest = format!("passes: 2\n{ONE_TEST}");
    let folder = with_checker("check.py", "protocol: kattis", checker, &rest);
    folder.judge("export p --format hydro --out h").exits(0);
    assert!(
        folder
            .read("h/config.yaml")
            .contains("checker_type: kattis")
    );
    folder
        .write("feedback_dir/placeholder", "")
        .write("in", "1");
    let mut run = folder.program("python3");
    Ran::of(run.args(["h/check.py", "in", "in", "feedback_dir"])).exits(42);
    assert_eq!(folder.read("feedback_dir/nextpass.in"), "2");
}

#[test]
fn a_testlib_checker_asks_for_passes_as_in_hydro() {
    needs!("python3");
    let checker = "import os, sys
seen = open('state.txt').read() if os.path.exists('state.txt') else ''
seen += open(sys.argv[2]).read().strip()
if len(seen) == 1:
    open('state.txt', 'w').write(seen)
    open('nextpass.in', 'w').write('7')
is_right = seen in ('1', '17')
sys.stderr.write('ok ' if is_right else 'wrong answer ' + seen)
sys.exit(not is_right)
";
    let folder = Folder::workspace();
    folder
        .write(
            "h/config.yaml",
            "multi_pass: 2\nchecker_type: testlib\nchecker: c.py\n",
        )
        .write("h/c.py", checker)
        .write("h/1.in", "1")
        .write("h/1.out", "1")
        .write("echo.py", "print(input())")
        .write("one.py", "print(1)")
        .write("two.py", "print(2)");
    folder.judge("import h --name kept").exits(0);
    folder
        .judge("export kept --format hydro --out again")
        .exits(0);
    for problem in ["h", "kept", "again"] {
        assert_eq!(folder.grade(&format!("{problem} echo.py"))["verdict"], "AC");
        for (submission, seen) in [("one.py", "11"), ("two.py", "2")] {
            let result = folder.grade(&format!("{problem} {submission}"));
            let message = result["tests"][0]["message"].as_str().unwrap();
            assert_eq!(message.trim_start_matches("wrong answer "), seen);
        }
    }
    folder
        .judge("export kept --format kattis --out k")
        .exits(2)
        .snapshot();
}

#[test]
fn an_exported_comparison_of_spacing_gives_the_same_verdicts() {
    needs!("g++");
    let texts = [
        "", "\n", "\n\n", "1 2", "1 2\n", "1 2\r\n", "1 2\n\n", "1 2 \n", " 1 2\n", "\n1 2\n",
        "1  2\n", "12\n", "1\n2\n", "1\n\n2\n", "1\n \n2", "1 2\n ",
    ];
    let folder = Folder::empty();
    for (row, answer) in texts.iter().enumerate() {
        for (column, output) in texts.iter().enumerate() {
            let name = row * texts.len() + column;
            folder
                .write(format!("p/{name}.in"), "")
                .write(format!("p/{name}.ans"), answer);
            folder.write(format!("outputs/{name}.out"), output);
        }
    }
    let tests = "tests: [files: '*.in']";
    for comparison in ["words", "strict", "lemon-lines", "diff:-b", "diff:-wB"] {
        let compare = format!("compare: '{comparison}'");
        folder.write("one/problem.yaml", format!("{compare}\n{ONE_TEST}"));
        folder
            .judge(&format!("export one --format luogu --out {comparison}"))
            .exits(0);
        let mut compiler = folder.program("g++");
        Ran::of(compiler.args([&format!("{comparison}/checker.cpp"), "-o", "checker"])).exits(0);
        folder.write(
            "p/problem.yaml",
            format!("{compare}\noutput_only: true\n{tests}"),
        );
        let result = folder.grade("p outputs --all");
        assert_eq!(items(&result["tests"]).len(), texts.len() * texts.len());
        for test in items(&result["tests"]) {
            let name = test["name"].as_str().unwrap().trim_start_matches("main/");
            let files = [format!("outputs/{name}.out"), format!("p/{name}.ans")];
            let ran = Ran::of(
                folder
                    .program(folder.path("checker"))
                    .arg("in")
                    .args(&files),
            );
            let texts = files.map(|file| folder.read(file));
            assert_eq!(
                ran.code == Some(0),
                test["verdict"] == "AC",
                "{comparison} {texts:?}"
            );
        }
    }
}

#[test]
fn hydros_default_limits_are_warned_of() {
    let folder = Folder::empty();
    for test in 0..6 {
        folder
            .write(format!("p/{test}.in"), "1")
            .write(format!("p/{test}.ans"), "1");
    }
    let mut transcript = Transcript::default();
    for (out, time, memory) in [("a", "10s", "512MiB"), ("b", "11s", "513MiB")] {
        let limits = format!("--time-limit {time} --memory-limit {memory}");
        let command = format!("export p --format hydro --out {out} {limits} --rules noi");
        folder.judge(&command).exits(0).record(&mut transcript);
    }
}

#[test]
fn a_checker_that_the_judge_cannot_use_is_refused() {
    needs!("gcc", "g++", "python3");
    let cpp17 = "#include <optional>\nint main() { return std::optional<int>(0).value(); }\n";
    for format in ["hydro", "luogu"] {
        let folder = with_checker("c.cpp", "protocol: testlib, scores: false", cpp17, ONE_TEST);
        let ran = folder.judge(&format!("export p --format {format} --out o"));
        ran.exits(2).says("c.cpp, which does not compile as C++14");
    }
    let gate = "groups:
  - {name: gate, points: 0, tests: [{input: '1', answer: '1'}]}
  - {name: main, points: 50, scoring: min, needs: [gate], tests: [{input: '2', answer: '2'}]}
  - {name: last, points: 50, tests: [{input: '3', answer: '3'}]}";
    let mut transcript = Transcript::default();
    for (format, file, settings, code) in [
        (
            "hydro",
            "c.c",
            "protocol: testlib",
            "int main(void) { return 0; }",
        ),
        ("hydro", "c.py", "protocol: lemon", "pass"),
        ("luogu", "c.py", "protocol: testlib, scores: false", "pass"),
        (
            "luogu",
            "c.cpp",
            "protocol: testlib, scores: true",
            "int main() {}",
        ),
    ] {
        let folder = with_checker(file, settings, code, gate);
        let ran = folder.judge(&format!("export p --format {format} --out o"));
        ran.exits(2).record(&mut transcript);
        assert!(!folder.path("o").exists());
    }
}

#[test]
fn a_zip_that_luogu_would_not_take_is_refused() {
    let folder = Folder::empty();
    folder.write("p/1.ans", "1").write("p/1.in", "");
    let mut input = std::fs::File::create(folder.path("p/1.in")).unwrap();
    // Deflate looks back only 32 KiB, so repeating a larger block saves nothing.
    let mut block = vec![0; 1 << 20];
    ChaCha8Rng::seed_from_u64(1).fill_bytes(&mut block);
    for _ in 0..51 {
        input.write_all(&block).unwrap();
    }
    let export = "export p --format luogu --compare exact --out";
    let ran = folder.judge(&format!("{export} o.zip"));
    ran.exits(2).says("at most 50MiB");
    assert!(!folder.path("o.zip").exists());
    input.set_len(101 << 20).unwrap();
    let ran = folder.judge(&format!("{export} o"));
    ran.exits(0).says("at most 100MiB");
}
