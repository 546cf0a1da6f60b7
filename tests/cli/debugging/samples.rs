//! `judge test`.

use std::process::Stdio;

use super::{RIGHT, desk};
use crate::harness::{Folder, Transcript, items, wait_until};

fn names(folder: &Folder, source: &str) -> Vec<String> {
    let document = folder.judge(&format!("test {source} --json")).json();
    let tests = items(&document["tests"]).iter();
    tests
        .map(|test| test["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_failure_is_shown_with_what_the_program_wrote() {
    needs!("python3");
    let mut transcript = Transcript::default();
    let folder = desk();
    folder.write("3.in", "1\n8\n").write(
        "a.py",
        "import os, sys
n = int(input())
print('n is', n, file=sys.stderr)
print(n, flush=True)
os._exit(7 if n == 2 else 0)
",
    );
    folder.judge("test a.py").record(&mut transcript);
    folder.write("alone/b.py", "");
    folder.judge("test alone/b.py").record(&mut transcript);
}

#[test]
fn samples_are_found_where_people_keep_them() {
    needs!("python3");
    let folder = Folder::empty();
    for name in ["a.py", "b.py", "a1.in", "A_2.in", "b1.in", "ab.in"] {
        folder.write(format!("mixed/{name}"), "\n");
    }
    folder
        .write("mixed/a1.out", "\n")
        .write("mixed/a.out", "\x7fELF");
    assert_eq!(names(&folder, "mixed/a.py"), ["sample/a1", "sample/A_2.in"]);
    folder
        .write("oj/main.py", "\n")
        .write("oj/Test/sample-1.in", "\n")
        .write("oj/Test/sample-1.out", "\n");
    assert_eq!(names(&folder, "oj/main.py"), ["sample/Test/sample-1"]);
    folder
        .write(
            "p/problem.yaml",
            "tests: [{name: own, input: '1', answer: '1'}]",
        )
        .write("p/solutions/a.py", "print(1)");
    assert_eq!(names(&folder, "p/solutions/a.py"), ["main/own"]);
}

#[test]
fn the_build_is_a_local_one() {
    needs!("gcc");
    let folder = desk();
    folder.write(
        "debug.h",
        "#ifdef ONLINE_JUDGE\n#error graded\n#elif !defined LOCAL\n#error neither\n#endif\n",
    );
    folder.write(
        "a.c",
        format!("#include \"debug.h\"\nstatic int idle;\n{RIGHT}"),
    );
    folder.judge("test a.c").exits(0).says("a.c:2:12: warning");
    folder
        .judge("test a.c --online-judge")
        .exits(1)
        .says("#error graded");
}

#[test]
fn the_case_that_failed_is_shown() {
    needs!("python3");
    let folder = Folder::empty();
    let mut input = "50\n".to_owned();
    let mut answer = String::new();
    for case in 1..=50 {
        let numbers = vec![format!("{case}0"); 1 + case % 3];
        input += &format!("{}\n{}\n", numbers.len(), numbers.join(" "));
        answer += &format!("{}\n", numbers.join("\n"));
    }
    folder.write("1.in", input).write("1.ans", answer);
    let echo = "for _ in range(int(input())):\n input()\n for x in input().split(): print(VALUE)";
    for value in [
        "x.replace('370', '1')",
        "int(x) * (int(x) - 370) // (int(x) - 370)",
    ] {
        folder.write("a.py", echo.replace("VALUE", value));
        folder
            .judge("test a.py")
            .exits(1)
            .says("case 37 of 50:\n    2\n    370 370\n");
    }
}

#[test]
fn watch_runs_again_after_a_save() {
    needs!("gcc");
    let folder = desk();
    folder.write("a.c", "int main() {}");
    let log = std::fs::File::create(folder.path("log")).unwrap();
    let mut command = folder.command();
    command
        .args(["test", "a.c", "--watch"])
        .stdout(log)
        .stderr(Stdio::null());
    let mut judge = command.spawn().unwrap();
    let saw_all = std::panic::catch_unwind(|| {
        wait_until("the first run", || {
            folder.read("log").contains("passes 0 of 2")
        });
        folder.write("a.c", RIGHT);
        wait_until("the second run", || {
            folder.read("log").contains("passes 2 of 2")
        });
        folder.write("2.ans", "1\n");
        wait_until("the third run", || {
            folder.read("log").contains("passes 1 of 2")
        });
    });
    judge.kill().unwrap();
    judge.wait().unwrap();
    assert!(saw_all.is_ok());
}
