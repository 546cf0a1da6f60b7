//! Snapshots of each command's help, and of its usual output both for the terminal and as JSON.

use crate::generating::sum_problem;
use crate::harness::{Folder, Transcript};
use crate::service::processes::{Broker, Process, judge};

const COMMANDS: &str = "init new list generate grade validate solve puzzle stress harden contest \
                        import export statement serve worker doctor clean schema completions";

const PROBLEM: &str = "\
title: Sum
samples: [{ input: 1 2, answer: 3 }]
groups:
  - { name: small, points: 40, where: { a: ..9, b: ..9 }, tests: [input: 0 0, input: 9 9] }
  - { name: large, points: 60, tests: [{ name: most, input: 1000 1000 }, input: 10 0] }
solutions: { sum.c: AC, capped.c: { small: AC, large: WA } }";

/// A C program that reads `a` and `b`, runs `step`, and prints their sum.
fn adder(step: &str) -> String {
    format!(
        "#include <stdio.h>\nint main() {{\n  int a, b;\n  scanf(\"%d %d\", &a, \
         &b);\n  {step}\n  printf(\"%d\\n\", a + b);\n}}\n"
    )
}

fn workspace() -> Folder {
    let folder = sum_problem(PROBLEM);
    let capped = adder("if (a > 500) a = 500;");
    folder
        .write("problems/sum/capped.c", &capped)
        .write("problems/sum/statement.md", "Print $a + b$.\n")
        .write("right.c", adder(""))
        .write("wrong.c", &capped);
    folder
}

/// Runs the commands in order in a new workspace, and then again in another with `--json`.
fn snapshot_both_forms(new_workspace: fn() -> Folder, commands: &[&str]) {
    let mut transcript = Transcript::default();
    for flag in ["", "--json"] {
        let folder = new_workspace();
        for words in commands {
            folder
                .judge(&format!("{words} {flag}"))
                .record(&mut transcript);
        }
    }
}

#[test]
fn help() {
    let mut transcript = Transcript::default();
    let folder = Folder::empty();
    folder.judge("--help").record(&mut transcript);
    for command in COMMANDS.split(' ') {
        folder
            .judge(&format!("{command} --help"))
            .record(&mut transcript);
    }
}

#[test]
fn usage_errors() {
    snapshot_both_forms(
        workspace,
        &[
            "gade",
            "grade sum",
            "grade sum right.c --time-limit 1",
            "grade sun right.c",
        ],
    );
}

#[test]
fn init_and_new() {
    snapshot_both_forms(
        Folder::empty,
        &["init --empty", "list", "new first", "init", "list"],
    );
}

#[test]
fn generate_and_list() {
    needs!("gcc");
    snapshot_both_forms(
        workspace,
        &["list", "generate", "generate", "generate --check", "list"],
    );
}

#[test]
fn grade() {
    needs!("gcc");
    snapshot_both_forms(
        workspace,
        &[
            "grade sum right.c",
            "grade sum wrong.c",
            "grade sum wrong.c --test large/most",
        ],
    );
}

#[test]
fn grade_with_each_verdict() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = workspace();
    folder
        .judge("grade sum right.c wrong.c --all --verbose")
        .record(&mut transcript);
    for (name, step, flags) in [
        ("exits.c", "fputs(\"last words\\n\", stderr); return 7;", ""),
        ("crashes.c", "__builtin_abort();", ""),
        (
            "spins.c",
            "for (volatile int on = 1; on;);",
            "--time-limit 50ms",
        ),
        (
            "fills.c",
            "static volatile char all[1 << 26]; for (b = 0; b < 1 << 26; b++) all[b] = 1;",
            "--memory-limit 16MiB",
        ),
        (
            "floods.c",
            "for (;;) puts(\"more\");",
            "--output-limit 1KiB",
        ),
        ("broken.c", "oops;", ""),
    ] {
        folder.write(name, adder(step));
        folder
            .judge(&format!("grade sum {name} {flags}"))
            .record(&mut transcript);
    }
}

#[test]
fn validate() {
    needs!("gcc");
    snapshot_both_forms(
        workspace,
        &[
            "validate",
            "validate sum --input testdata/sum/large/most.in --group small",
        ],
    );
}

#[test]
fn solve_and_puzzle() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = workspace();
    for (words, stdin) in [
        ("solve sum", "20 22\n"),
        ("solve sum", "20 2200\n"),
        ("puzzle --size 3x3 --moves", "123.46758\n21345678.\n"),
    ] {
        for flag in ["", "--json"] {
            folder
                .judge_with_stdin(&format!("{words} {flag}"), stdin)
                .record(&mut transcript);
        }
    }
}

#[test]
fn stress() {
    needs!("gcc");
    snapshot_both_forms(
        workspace,
        &[
            "stress sum right.c --tries 10 --duration 5m",
            "stress sum wrong.c --save --duration 5m",
        ],
    );
}

#[test]
fn harden() {
    needs!("gcc");
    snapshot_both_forms(workspace, &["harden sum --tries 10 --duration 5m"]);
}

fn class() -> Folder {
    let folder = workspace();
    folder
        .write("class/ann/sum.c", folder.read("right.c"))
        .write("class/bob/sum.c", folder.read("wrong.c"))
        .write("class/cat/smu.c", folder.read("right.c"));
    folder
}

#[test]
fn contest() {
    needs!("gcc");
    snapshot_both_forms(class, &["contest class --out out"]);
}

#[test]
fn export_import_and_statement() {
    needs!("gcc");
    snapshot_both_forms(
        workspace,
        &[
            "export sum --format hydro --out sum.zip",
            "import sum.zip --name again",
            "statement sum --out sum.html",
        ],
    );
}

#[test]
fn schema() {
    Folder::empty().judge("schema").exits(0).snapshot();
}

#[test]
fn serve_and_worker() {
    needs!("gcc", "nats-server");
    let mut transcript = Transcript::default();
    let folder = workspace();
    let broker = Broker::start("");
    let commands = [
        "serve --listen 0",
        "worker --name one --jobs 2 --languages c",
    ];
    let mut processes =
        commands.map(|words| Process::start(judge(&folder, &format!("{words} {}", broker.flag()))));
    for process in &mut processes {
        transcript.add(&process.first_line());
    }
}
