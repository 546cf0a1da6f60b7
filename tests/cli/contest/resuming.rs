//! What is judged again, and what is not.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{BROKEN, OVERFLOWS, RIGHT, RUN, add_tests, class, run, standings};
use crate::harness::{Folder, JUDGE, Ran, Transcript, items, wait_until};

/// Prints the time, so a test's message changes exactly when the test is run again.
fn clock(owner: &str, sleep_ms: u32) -> String {
    format!(
        "// {owner}\n#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\n\
         int main() {{ struct timespec now; \
         usleep({sleep_ms}000); clock_gettime(CLOCK_REALTIME, &now); printf(\"%ld.%ld\\n\", \
         now.tv_sec, now.tv_nsec); }}\n"
    )
}

fn clocks(sleep_ms: u32) -> Folder {
    let ann = clock("ann", sleep_ms);
    let bob = clock("bob", sleep_ms);
    class(&[
        ("ann/sum.c", &ann),
        ("ann/plus.c", &ann),
        ("bob/sum.c", &bob),
        ("cat/sum.c", BROKEN),
    ])
}

/// By `CONTESTANT PROBLEM TEST`.
fn messages(document: &Value) -> BTreeMap<String, String> {
    let mut messages = BTreeMap::new();
    for result in items(&document["results"]) {
        for test in items(&result["tests"]) {
            let parts = [&result["contestant"], &result["problem"], &test["name"]];
            let name = parts.map(|part| part.as_str().unwrap()).join(" ");
            let message = test["message"].as_str().unwrap();
            messages.insert(name.replace("main/", ""), message.to_owned());
        }
    }
    messages
}

fn journals(folder: &Folder) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder.path("out/.results"))
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
        .collect()
}

/// The messages of the tests whose lines were written whole.
fn stored(folder: &Folder) -> Vec<String> {
    let text: String = journals(folder)
        .iter()
        .map(|path| folder.read(path) + "\n")
        .collect();
    let records = text
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    records
        .filter_map(|record| Some(record["test"]["result"]["message"].as_str()?.to_owned()))
        .collect()
}

/// The contest on one thread, started by the shell words in `launcher`.
fn through(folder: &Folder, launcher: &str) -> Command {
    let mut shell = folder.program("sh");
    shell.args(["-c", &format!("{launcher} \"$0\" {RUN} --jobs 1"), JUDGE]);
    shell
}

#[track_caller]
fn assert_carries_on(folder: &Folder) {
    let before = stored(folder);
    assert!((1..12).contains(&before.len()), "{before:?}");
    let after: Vec<_> = messages(&run(folder, "", 0))
        .into_values()
        .filter(|message| !message.is_empty())
        .collect();
    assert_eq!(after.len(), 12);
    assert!(
        before.iter().all(|message| after.contains(message)),
        "{before:?} {after:?}"
    );
}

/// Runs the contest again and replaces `last`. Exactly `judged` submissions must be judged again.
/// Returns the tests that were run again.
#[track_caller]
fn rerun(folder: &Folder, last: &mut Value, flags: &str, judged: u64) -> Vec<String> {
    let before = messages(last);
    let document = run(folder, flags, 0);
    assert_eq!(document["judged"], judged);
    let mut changed = messages(&document);
    changed.retain(|name, message| before.get(name) != Some(message));
    if changed.is_empty() {
        assert_eq!(document["results"], last["results"]);
    }
    *last = document;
    changed.into_keys().collect()
}

#[test]
fn only_what_an_edit_touches_is_judged_again() {
    needs!("gcc");
    let folder = clocks(0);
    let last = &mut run(&folder, "", 0);
    assert!(rerun(&folder, last, "", 0).is_empty());

    folder.write_keeping_time("class/problems/sum/2.in", "6 4\n");
    assert_eq!(rerun(&folder, last, "", 2), ["ann sum 2", "bob sum 2"]);
    folder.write("class/problems/plus/3.ans", "1\n");
    assert_eq!(rerun(&folder, last, "", 1), ["ann plus 3"]);
    folder.edit("class/bob/sum.c", "bob", "Bob");
    assert_eq!(
        rerun(&folder, last, "", 1),
        ["bob sum 1", "bob sum 2", "bob sum 3", "bob sum 4"]
    );

    for flags in ["--time-limit 2s", "--time-limit 2s --compare tokens"] {
        assert_eq!(rerun(&folder, last, flags, 3).len(), 12);
    }
    // The results from before the flags are still there.
    rerun(&folder, last, "", 0);
    assert_eq!(rerun(&folder, last, "--rejudge", 4).len(), 12);
    assert!(rerun(&folder, last, "--jobs 1", 0).is_empty());
}

fn last_verdict(document: &Value) -> &Value {
    &document["results"][0]["tests"][3]["verdict"]
}

#[test]
fn tests_that_a_failure_had_hidden_are_run_once_it_is_mended() {
    needs!("gcc");
    let folder = Folder::empty();
    add_tests(&folder, "class/data/sum/whole");
    folder
        .write("class/data/sum/whole/1.ans", "4\n")
        .write("class/ann/sum.c", RIGHT)
        .write("class/bob/sum.c", OVERFLOWS);
    assert_eq!(last_verdict(&run(&folder, "--jobs 1", 0)), "SKIP");
    folder.write("class/data/sum/whole/1.ans", "3\n");
    assert_eq!(
        standings(&run(&folder, "", 0)),
        ["1 ann 100 AC", "2 bob 0 WA"]
    );
    folder.write("class/data/sum/whole/1.ans", "4\n");
    assert_eq!(last_verdict(&run(&folder, "--all", 0)), "AC");
}

#[test]
fn the_same_command_carries_on_after_a_signal() {
    needs!("gcc");
    for signal in [rustix::process::Signal::KILL, rustix::process::Signal::INT] {
        let folder = clocks(150);
        // A shell's background jobs inherit an ignored SIGINT.
        let mut judge = through(&folder, "exec env --default-signal=INT")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until("two stored results", || {
            assert!(judge.try_wait().unwrap().is_none());
            stored(&folder).len() >= 2
        });
        rustix::process::kill_process(rustix::process::Pid::from_child(&judge), signal).unwrap();
        assert!(!judge.wait().unwrap().success());
        assert_carries_on(&folder);
    }
}

#[test]
fn the_same_command_carries_on_after_a_failed_write() {
    needs!("gcc", "prlimit");
    let mut transcript = Transcript::default();
    const FULL: usize = 8 << 20;
    let folder = clocks(0);
    run(&folder, "", 0);
    for journal in journals(&folder) {
        folder.write(journal, " ".repeat(FULL - 700) + "\n");
    }
    let launcher = format!("exec prlimit --fsize={FULL}");
    Ran::of(&mut through(&folder, &launcher))
        .exits(3)
        .says("cannot store a result")
        .says("run the same command to continue");
    assert_carries_on(&folder);

    std::fs::remove_file(folder.path("out/results.csv")).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path("out/results.csv")).unwrap();
    folder.judge(RUN).exits(3).record(&mut transcript);
    std::fs::remove_file(folder.path("out/results.csv")).unwrap();
    assert_eq!(run(&folder, "", 0)["judged"], 0);
}

#[test]
fn a_judge_error_is_no_zero_and_is_tried_again() {
    needs!("gcc");
    let folder = class(&[
        ("ann/sum.c", RIGHT),
        ("ann/plus.c", RIGHT),
        ("bob/plus.c", OVERFLOWS),
    ]);
    let problem = "compare: {program: checker.c, protocol: kattis}\ntests: [{files: '*.in'}]\n";
    folder.write("class/problems/sum/problem.yaml", problem);
    for checker in ["int main() { return 1; }", BROKEN] {
        folder.write("class/problems/sum/checker.c", checker);
        let document = run(&folder, "", 3);
        assert_eq!(
            standings(&document),
            ["1 ann null AC JE", "2 bob 75 WA missing"]
        );
        assert!(document["results"][1]["score"].is_null());
        assert!(
            folder
                .read("out/results.csv")
                .contains("1,ann,≥ 100,100,JE,AC,JE,")
        );
        assert_eq!(run(&folder, "", 3)["judged"], 1);
    }
    folder.write("class/problems/sum/checker.c", "int main() { return 42; }");
    assert_eq!(standings(&run(&folder, "", 0))[0], "1 ann 200 AC AC");
    folder.write("class/problems/sum/checker.c", "int main() { return 43; }");
    assert_eq!(standings(&run(&folder, "", 0))[0], "1 ann 100 AC WA");
}

fn unconfined_verdict(folder: &Folder) -> Value {
    let ran = folder.judge(&format!("{RUN} --json --isolation none"));
    ran.json()["results"][0]["verdict"].take()
}

#[test]
fn a_compile_that_failed_on_a_full_disk_is_tried_again() {
    needs!("gcc");
    let folder = class(&[("ann/sum.c", &format!("// too large\n{RIGHT}"))]);
    let compiler = "#!/bin/sh\nif grep -qs 'too large' \"$1\" && [ -s \"$(dirname \"$0\")/full\" \
                    ]; then\n\
        echo 'No space left on device' >&2; exit 1\nfi\nexec gcc \"$@\"\n";
    folder
        .write("tools/cc", compiler)
        .write("tools/full", "yes");
    std::fs::set_permissions(
        folder.path("tools/cc"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let command = format!(
        "[{:?}, '{{sources}}', '-o', '{{program}}']",
        folder.path("tools/cc")
    );
    folder.write(
        "judge.toml",
        format!("[languages.c]\ncompile = {command}\n"),
    );
    assert_ne!(unconfined_verdict(&folder), "AC");
    folder.write("tools/full", "");
    assert_eq!(unconfined_verdict(&folder), "AC");
}
