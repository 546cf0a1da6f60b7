//! What is judged again, and what is not.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{BROKEN, OVERFLOWS, RIGHT, RUN, add_tests, class, items, run, standings};
use crate::harness::{Folder, JUDGE, Ran};

/// Prints the time, so a test's message changes exactly when the test is run again.
fn clock(owner: &str, nap_ms: u32) -> String {
    format!(
        "// {owner}\n#include <stdio.h>\n#include <time.h>\n#include <unistd.h>\nint main() {{ struct timespec now; \
         usleep({nap_ms}000); clock_gettime(CLOCK_REALTIME, &now); printf(\"%ld.%ld\\n\", now.tv_sec, now.tv_nsec); }}\n"
    )
}

fn clocks(nap_ms: u32) -> Folder {
    let (ann, bob) = (clock("ann", nap_ms), clock("bob", nap_ms));
    class(&[
        ("ann/sum.c", &ann),
        ("ann/plus.c", &ann),
        ("bob/sum.c", &bob),
        ("cat/sum.c", BROKEN),
    ])
}

/// By `CONTESTANT PROBLEM TEST`.
fn messages(document: &Value) -> BTreeMap<String, String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let tests = items(&document["results"]).iter().flat_map(|result| {
        items(&result["tests"])
            .iter()
            .map(move |test| (result, test))
    });
    let name = |result: &Value, test: &Value| {
        [&result["contestant"], &result["problem"], &test["name"]]
            .map(text)
            .join(" ")
    };
    tests
        .map(|(result, test)| {
            (
                name(result, test).replace("main/", ""),
                text(&test["message"]),
            )
        })
        .collect()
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
    let mut shell = Command::new("sh");
    shell.envs(
        folder
            .command()
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    shell
        .args(["-c", &format!("{launcher} \"$0\" {RUN} --jobs 1"), JUDGE])
        .current_dir(folder.root());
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

#[test]
fn only_what_an_edit_touches_is_judged_again() {
    needs!("gcc");
    let folder = clocks(0);
    let mut last = run(&folder, "", 0);
    let mut rerun = |flags: &str| {
        let (old, new) = (messages(&last), run(&folder, flags, 0));
        let changed = messages(&new)
            .into_iter()
            .filter(|(name, message)| old.get(name) != Some(message));
        let changed: Vec<_> = changed.map(|(name, _)| name).collect();
        if changed.is_empty() {
            assert_eq!(new["results"], last["results"]);
        }
        last = new;
        (last["judged"].as_u64().unwrap(), changed)
    };
    assert_eq!(rerun(""), (0, vec![]));

    let input = folder.path("class/problems/sum/2.in");
    let date = input.metadata().unwrap().modified().unwrap();
    folder.write(&input, "6 4\n");
    std::fs::File::options()
        .write(true)
        .open(&input)
        .unwrap()
        .set_modified(date)
        .unwrap();
    assert_eq!(rerun(""), (2, vec!["ann sum 2".into(), "bob sum 2".into()]));
    folder.write("class/problems/plus/3.ans", "1\n");
    assert_eq!(rerun(""), (1, vec!["ann plus 3".into()]));
    folder.edit("class/bob/sum.c", "bob", "Bob");
    assert_eq!(
        rerun(""),
        (1, (1..=4).map(|test| format!("bob sum {test}")).collect())
    );

    let counts = |(judged, changed): (u64, Vec<String>)| (judged, changed.len());
    assert_eq!(counts(rerun("--time-limit 2s")), (3, 12));
    assert_eq!(counts(rerun("--time-limit 2s --compare tokens")), (3, 12));
    assert_eq!(
        rerun("").0,
        0,
        "results from before the flags are still there"
    );
    assert_eq!(counts(rerun("--rejudge")), (4, 12));
    assert_eq!(rerun("--jobs 1"), (0, vec![]));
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
    let last_test = |document: &Value| document["results"][0]["tests"][3]["verdict"].clone();
    assert_eq!(last_test(&run(&folder, "--jobs 1", 0)), "SKIP");
    folder.write("class/data/sum/whole/1.ans", "3\n");
    assert_eq!(
        standings(&run(&folder, "", 0)),
        ["1 ann 100 AC", "2 bob 0 WA"]
    );
    folder.write("class/data/sum/whole/1.ans", "4\n");
    assert_eq!(last_test(&run(&folder, "--all", 0)), "AC");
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
        let start = Instant::now();
        while stored(&folder).len() < 2 {
            assert!(
                start.elapsed() < Duration::from_secs(120) && judge.try_wait().unwrap().is_none()
            );
            std::thread::sleep(Duration::from_millis(10));
        }
        rustix::process::kill_process(rustix::process::Pid::from_child(&judge), signal).unwrap();
        assert!(!judge.wait().unwrap().success());
        assert_carries_on(&folder);
    }
}

#[test]
fn the_same_command_carries_on_after_a_failed_write() {
    needs!("gcc", "prlimit");
    const FULL: usize = 8 << 20;
    let folder = clocks(0);
    run(&folder, "", 0);
    for journal in journals(&folder) {
        folder.write(journal, " ".repeat(FULL - 700) + "\n");
    }
    let output = through(
        &folder,
        &format!("trap '' XFSZ; exec prlimit --fsize={FULL}:"),
    )
    .output()
    .unwrap();
    Ran::from(output)
        .exits(3)
        .says("cannot store a result")
        .says("the same command carries on");
    assert_carries_on(&folder);

    std::fs::remove_file(folder.path("out/results.csv")).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path("out/results.csv")).unwrap();
    folder
        .judge(RUN)
        .exits(3)
        .says("cannot write out/results.csv: No space left");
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

#[test]
fn a_compile_that_the_machine_spoilt_is_tried_again() {
    needs!("gcc");
    let folder = class(&[("ann/sum.c", &format!("// too large\n{RIGHT}"))]);
    let compiler = "#!/bin/sh\nif grep -qs 'too large' \"$1\" && [ -s \"$(dirname \"$0\")/full\" ]; then\n\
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
    let verdict = || {
        folder
            .judge(&format!("{RUN} --json --isolation none"))
            .json()["results"][0]["verdict"]
            .take()
    };
    assert_ne!(verdict(), "AC");
    folder.write("tools/full", "");
    assert_eq!(verdict(), "AC");
}
