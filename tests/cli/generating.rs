//! `judge generate`: the same bytes every time, only what changed, and nothing lost.

use std::collections::BTreeMap;

use crate::harness::{Folder, Transcript, wait_until};

const YAML: &str = "problems/sum/problem.yaml";
const SUM: &str = "#include <stdio.h>\n#include \"bias.h\"\n\
                   int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", \
                   a + b + BIAS); }\n";

/// A workspace whose problem `sum` adds two numbers, with this YAML after its `input` and `answer`.
pub fn sum_problem(rest: &str) -> Folder {
    let folder = Folder::workspace();
    folder.write(
        YAML,
        format!(
            "input:\n  lines: [a b]\n  vars: {{ a: 0..1000, b: 0..1000 }}\n\
                 answer: {{ program: sum.c }}\n{rest}\n"
        ),
    );
    folder
        .write("problems/sum/sum.c", SUM)
        .write("problems/sum/bias.h", "#define BIAS 0\n");
    folder
}

fn files(folder: &Folder, under: &str) -> BTreeMap<String, String> {
    let root = folder.path(under);
    let mut contents = BTreeMap::new();
    for entry in walkdir::WalkDir::new(&root).into_iter().flatten() {
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&root).unwrap();
            contents.insert(name.display().to_string(), folder.read(entry.path()));
        }
    }
    contents
}

fn made(folder: &Folder) -> u64 {
    folder.judge("generate --json").exits(0).json()["problems"][0]["made"]
        .as_u64()
        .unwrap()
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let mut transcript = Transcript::default();
    let folder = Folder::bundled(&["nine-grid"]);
    for (flags, out) in [
        ("--jobs 1 --seed 5", "a"),
        ("--jobs 7 --seed 5", "b"),
        ("--seed 6", "c"),
    ] {
        folder
            .judge(&format!("generate {flags} --out {out}"))
            .exits(0);
    }
    assert_eq!(files(&folder, "a"), files(&folder, "b"));
    assert_ne!(
        files(&folder, "a")["nine-grid/full/random-1.in"],
        files(&folder, "c")["nine-grid/full/random-1.in"]
    );
    folder.judge("generate --check --seed 5 --out a").exits(0);
    folder
        .judge("generate --check --out a")
        .exits(1)
        .record(&mut transcript);
}

#[test]
fn only_what_changed_is_redone() {
    needs!("gcc");
    let folder = sum_problem("tests: [random: 4]");
    assert_eq!(made(&folder), 4);
    assert_eq!(made(&folder), 0);
    let before = files(&folder, "testdata/sum/main");
    folder.edit(YAML, "[random: 4]", "[input: 1 2, random: 5]");
    assert_eq!(made(&folder), 2);
    let after = files(&folder, "testdata/sum/main");
    assert!(before.iter().all(|(name, content)| after[name] == *content));

    folder.write("problems/sum/bias.h", "#define BIAS 1\n");
    assert_eq!(made(&folder), 6);
    let after = files(&folder, "testdata/sum/main");
    assert!(
        before
            .iter()
            .all(|(name, content)| (after[name] == *content) == name.ends_with(".in"))
    );
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen_and_kept() {
    needs!("gcc");
    let mut transcript = Transcript::default();
    let folder = sum_problem("tests: [{ name: one, input: 1 2 }]");
    let answer = "testdata/sum/main/one.ans";
    made(&folder);
    folder.write_keeping_time(answer, "4\n");
    folder
        .judge("generate --check")
        .exits(1)
        .record(&mut transcript);
    folder.judge("validate").exits(1).record(&mut transcript);
    assert_eq!(folder.read(answer), "4\n");
    folder.judge("generate").exits(0).record(&mut transcript);
    assert_eq!(folder.read(answer), "3\n");
    assert_eq!(folder.read(format!("{answer}.edited-1")), "4\n");
}

#[test]
fn files_of_others_are_never_deleted_or_replaced() {
    needs!("gcc");
    let folder = sum_problem("tests: [random: 3]");
    made(&folder);
    folder
        .write("testdata/sum/main/mine.in", "5 5\n")
        .write("testdata/sum/notes/todo.txt", "more");
    folder.edit(YAML, "random: 3", "random: 1");
    made(&folder);
    let names: Vec<_> = files(&folder, "testdata/sum").into_keys().collect();
    assert_eq!(
        names,
        [
            "main/mine.in",
            "main/random-1.ans",
            "main/random-1.in",
            "manifest.json",
            "notes/todo.txt"
        ]
    );
    folder.edit(YAML, "random: 1", "{ name: mine, input: 7 7 }");
    folder.judge("generate").exits(2).snapshot();
    assert_eq!(folder.read("testdata/sum/main/mine.in"), "5 5\n");
}

#[test]
fn a_killed_or_failed_run_leaves_the_old_data_whole() {
    needs!("gcc", "python3");
    let folder = sum_problem("tests: [random: 3]");
    made(&folder);
    let before = files(&folder, "testdata/sum");
    folder
        .edit(
            YAML,
            "[random: 3]",
            "[random: 3, program: slow.py]\nseed: 9",
        )
        .write("problems/sum/slow.py", "import time\ntime.sleep(20)\n");
    let mut child = folder.command().arg("generate").spawn().unwrap();
    let last_input = folder.path("testdata/.sum.judge-new/main/random-3.in");
    wait_until("the new inputs", || last_input.exists());
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(files(&folder, "testdata/sum"), before);

    folder.write("problems/sum/slow.py", "raise SystemExit('no luck')\n");
    folder.judge("generate").exits(2).snapshot();
    assert_eq!(files(&folder, "testdata/sum"), before);
    assert_eq!(
        std::fs::read_dir(folder.path("testdata")).unwrap().count(),
        1
    );
}

#[test]
fn what_outside_generators_and_files_give_is_validated() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    let folder = sum_problem(
        "tests: [{ program: gen.py, args: ['{seed}', 7], count: 2 }, files: 'hand/*.in']",
    );
    folder.write(
        "problems/sum/gen.py",
        "import sys\nprint(int(sys.argv[1]) % 1000, sys.argv[2])\n",
    );
    folder
        .write("problems/sum/hand/x.in", "\u{FEFF}20 22 \r\n")
        .write("problems/sum/hand/x.ans", "42\r\n");
    assert_eq!(made(&folder), 3);
    assert_eq!(folder.read("testdata/sum/main/x.in"), "20 22\n");
    folder.write("problems/sum/hand/x.ans", "41\n");
    folder.judge("generate").exits(2).record(&mut transcript);
    folder
        .write("problems/sum/hand/x.ans", "42\n")
        .edit(YAML, ", 7]", ", 1001]");
    folder.judge("generate").exits(2).record(&mut transcript);
}

#[test]
fn validators_follow_either_convention() {
    needs!("gcc", "python3");
    let mut transcript = Transcript::default();
    for (protocol, valid, invalid) in [("testlib", 0, 42), ("kattis", 42, 0)] {
        let folder = sum_problem("tests: [input: 1 2]");
        folder.edit(
            YAML,
            "answer:",
            &format!("  validator: {{ program: v.py, protocol: {protocol} }}\nanswer:"),
        );
        let check = format!(
            "a, b = map(int, input().split())\nif a > b: print('a is above b')\n\
             exit({invalid} if a > b else {valid})\n"
        );
        folder
            .write("problems/sum/v.py", check)
            .judge("generate")
            .exits(0);
        folder
            .edit(YAML, "1 2", "2 1")
            .judge("generate")
            .exits(2)
            .record(&mut transcript);
    }
}

#[test]
fn tests_are_picked_by_their_answer() {
    needs!("gcc");
    let folder =
        sum_problem("tests: [{ name: five, random: 3, where: { a: ..5, b: ..5, answer: 5 } }]");
    made(&folder);
    let answers = files(&folder, "testdata/sum/main")
        .into_iter()
        .filter(|(name, _)| name.ends_with(".ans"));
    assert_eq!(
        answers.map(|(_, answer)| answer).collect::<String>(),
        "5\n5\n5\n"
    );
    folder
        .edit(YAML, "answer: 5", "answer: 11")
        .judge("generate")
        .exits(2)
        .snapshot();
}

#[test]
fn a_problem_given_by_path_is_only_read() {
    needs!("gcc");
    let folder = sum_problem("tests: [random: 2]");
    std::fs::remove_file(folder.path("judge.toml")).unwrap();
    folder.write(
        "mine.c",
        SUM.replace("#include \"bias.h\"", "#define BIAS 0"),
    );
    let before = files(&folder, ".");
    assert_eq!(folder.grade("problems/sum mine.c")["verdict"], "AC");
    assert_eq!(files(&folder, "."), before);
}
