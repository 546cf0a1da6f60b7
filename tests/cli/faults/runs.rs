//! Runs that are killed, paused or short of disk space, and runs that only look like them.

use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::descendants::{self, Descendant};
use super::fault::{on_small_disk, pause};
use crate::harness::{Folder, JUDGE, Ran, eventually, skip};
use crate::sandbox::site::{Site, everywhere};

const REPEATED: &str = "repeating a run alone";

/// Whether a test can mount a small disk of its own.
pub fn can_mount() -> bool {
    static CAN_MOUNT: LazyLock<bool> = LazyLock::new(|| {
        let folder = Folder::empty();
        folder.write("small/file", "");
        let script = on_small_disk("TMPDIR", 4);
        Ran::of(folder.program("sh").args(["-c", &script, "sh", "true"])).code == Some(0)
    });
    *CAN_MOUNT || skip("this user cannot mount a tmpfs in a namespace")
}

/// Starts grading the probe on one input, with the debug log on.
fn start(site: &Site, input: &str, flags: &str) -> Child {
    site.with_probe().test("1", input, "done");
    let mut command = site.command(&format!("grade data probe {flags}"));
    command.env("JUDGE_LOG", "debug");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn program_of(judge: &Child) -> Descendant {
    process_of(judge, "program")
}

fn process_of(judge: &Child, name: &str) -> Descendant {
    eventually("the program to start", || {
        let all = descendants::of(Pid::from_child(judge));
        all.into_iter().find(|process| process.name == name)
    })
}

/// Checks the exit code and the number of repeats.
#[track_caller]
fn finish(judge: Child, code: i32, repeats: usize) -> Ran {
    let ran = Ran::from(judge.wait_with_output().unwrap()).exits(code);
    assert_eq!(ran.stderr.matches(REPEATED).count(), repeats, "{ran:#?}");
    ran
}

#[test]
fn a_program_that_is_killed_from_outside_is_run_again() {
    needs!("gcc");
    for (tier, signal) in [("auto", Signal::KILL), ("landlock", Signal::TERM)] {
        let site = Site::new(tier, None);
        let judge = start(&site, "sleep 1", "--time-limit 5s");
        assert!(program_of(&judge).signal(signal));
        finish(judge, 0, 1).says("a signal that the judge did not send");
    }
}

#[test]
fn an_interactor_that_is_stopped_for_a_while_is_no_tle() {
    needs!("gcc");
    let folder = Folder::empty();
    let problem = "limits: { time: 100ms }\ninteractor: { program: talk.c, protocol: kattis }\n\
                   tests: [files: 1.in]";
    let headers = "#include <stdio.h>\n#include <sys/prctl.h>\n#include <time.h>\n";
    let talk = "int main() { prctl(PR_SET_NAME, \"talk\"); while (clock() < 500000); \
                puts(\"1\"); fflush(stdout); getchar(); return 42; }";
    folder
        .write("task/problem.yaml", problem)
        .write("task/1.in", "")
        .write("task/talk.c", [headers, talk].concat())
        .write("a.c", [headers, "int main() { getchar(); }"].concat());
    let mut command = folder.command();
    command.args(["grade", "task", "a.c"]);
    command.env("JUDGE_LOG", "debug");
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let judge = command.spawn().unwrap();
    let interactor = process_of(&judge, "talk");
    assert!(interactor.signal(Signal::STOP));
    // It goes on after the solution has run out of wall time, and before it has itself.
    std::thread::sleep(Duration::from_millis(2500));
    interactor.signal(Signal::CONT);
    let ran = Ran::from(judge.wait_with_output().unwrap());
    ran.exits(0).says(REPEATED);
}

#[test]
fn a_signal_that_recurs_is_the_programs_own() {
    needs!("gcc");
    let site = Site::new("auto", None);
    let kill = format!("raise {}", libc::SIGKILL);
    finish(start(&site, &kill, ""), 1, 1).says("RE runtime error");
    let stop = format!("raise {}", libc::SIGSTOP);
    finish(start(&site, &stop, "--time-limit 50ms"), 1, 1).says("TLE time limit");
}

#[test]
fn an_ordinary_failure_is_run_once() {
    needs!("gcc");
    let site = Site::new("auto", None);
    for (input, verdict) in [
        ("spin 9000", "TLE time limit"),
        ("sleep 60", "TLE time limit"),
        ("assert 0", "RE runtime error"),
    ] {
        let ran = Ran::from(
            start(&site, input, "--time-limit 50ms")
                .wait_with_output()
                .unwrap(),
        );
        // A busy machine can really pause the test.
        let repeats = ran.stderr.matches(REPEATED).count();
        assert_eq!(
            repeats,
            ran.stderr.matches("was paused").count(),
            "{ran:#?}"
        );
        ran.exits(1).says(verdict);
    }
}

#[test]
fn a_pause_longer_than_the_wall_limit_is_no_tle() {
    needs!("gcc");
    let site = Site::new("auto", None);
    let judge = start(&site, "sleep 1", "--time-limit 200ms");
    program_of(&judge);
    assert!(pause(Pid::from_child(&judge), Duration::from_millis(1700)));
    finish(judge, 0, 1).says("was paused");
}

#[test]
fn an_output_file_that_does_not_fit_in_tmpdir_is_je() {
    needs!("gcc");
    if !can_mount() {
        return;
    }
    let folder = Folder::empty();
    let problem = "files: { output: a.out }\ntests: [files: 1.in]";
    let source = "#include <stdio.h>\nint main() { freopen(\"a.out\", \"w\", stdout); \
                  for (int i = 0; i < 200000; i++) puts(\"1\"); }";
    folder
        .write("task/problem.yaml", problem)
        .write("task/1.in", "")
        .write("task/1.ans", "1\n".repeat(200_000))
        .write("a.c", source)
        .write("small/file", "");
    let grade = ["grade", "task", "a.c", "--isolation", "landlock"];
    folder.judge_args(grade).exits(0);
    let with_disk = |kib| {
        let script = on_small_disk("TMPDIR", kib);
        Ran::of(
            folder
                .program("sh")
                .args(["-c", &script, "sh", JUDGE])
                .args(grade),
        )
    };
    with_disk(200)
        .exits(3)
        .says("No space left")
        .says("set TMPDIR");
    with_disk(2000).exits(0);
}

#[test]
fn a_runtime_that_cannot_start_a_correct_program_is_je() {
    let site = Site::new("auto", None);
    let language = "[languages.shell]\nextensions = ['sh']\nsample = 'echo ok'\n";
    site.test("1", "", "").folder.write("a.sh", "exit 1");
    site.folder
        .write("judge.toml", format!("{language}run = '/bin/sh {{main}}'"));
    site.judge("grade data a.sh")
        .exits(1)
        .says("RE runtime error");
    site.folder.write(
        "judge.toml",
        format!("{language}run = '/bin/sh /missing {{main}}'"),
    );
    site.judge("grade data a.sh")
        .exits(3)
        .says("cannot run a correct program")
        .says("/missing");
}

/// Python 3.14 asks for the size of its stack in this way.
const STACK_SIZE: &str = "#define _GNU_SOURCE\n#include <pthread.h>\n#include <stdio.h>\n\
    int main() { pthread_attr_t stack; size_t size = 0; \
    if (pthread_getattr_np(pthread_self(), &stack) == 0) pthread_attr_getstacksize(&stack, &size); \
    printf(\"%d\", size >= 256 << 20); }";

#[test]
fn a_program_can_read_its_own_size_in_both_tiers() {
    needs!("gcc");
    everywhere(|site| {
        // The rules of the `landlock` tier are made anew after 16 runs.
        for test in 0..20 {
            site.test(&test.to_string(), "", "1");
        }
        site.folder.write("a.c", STACK_SIZE);
        site.expect("data a.c --jobs 1", &["AC"; 20].join(" "));
    });
    everywhere(|site| {
        for name in ["maps", "stat", "statm", "status"] {
            site.test(name, format!("read /proc/self/{name}"), "open");
        }
        site.with_probe().expect("data probe", "AC AC AC AC");
    });
}

#[test]
fn the_rest_of_proc_stays_closed_under_landlock() {
    needs!("gcc");
    let site = Site::new("landlock", None);
    site.test("1", "read /proc/self/mountinfo", "closed")
        .test("2", "read /proc/self/net/dev", "closed")
        .test(
            "3",
            format!("read /proc/{}/status", std::process::id()),
            "closed",
        );
    site.with_probe().expect("data probe", "AC AC AC");
}
