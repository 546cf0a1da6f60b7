//! No process and no folder outlasts its run, however the run or the judge ends.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::site::{Site, everywhere};
use crate::harness::{Ran, eventually, wait_until, within};

/// The programs of this site that are running: their command lines name its cache.
fn programs(site: &Site) -> Vec<i32> {
    let cache = site.path("cache/programs");
    let pids = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    pids.filter(|pid| {
        fs::read_to_string(format!("/proc/{pid}/cmdline")).is_ok_and(|line| line.contains(&cache))
    })
    .collect()
}

fn is_cleaned_up(site: &Site) -> bool {
    programs(site).is_empty() && fs::read_dir(site.path("tmp")).unwrap().next().is_none()
}

/// A shell's background jobs inherit an ignored SIGINT, and the tests may be one.
fn restore_sigint() -> std::io::Result<()> {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    Ok(())
}

/// A judge, in a process group of its own, whose first test is asleep.
fn mid_run(site: &Site) -> Child {
    site.with_probe()
        .test("1", "sleep 60", "done")
        .test("2", "idle 0", "done");
    let mut command = site.command("grade data probe --all --json --jobs 1 --time-limit 60s");

    // SAFETY: `signal` may be called between fork and exec.
    unsafe { command.process_group(0).pre_exec(restore_sigint) };
    let judge = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the program to start", || !programs(site).is_empty());
    judge
}

fn check_background_children(site: &Site) {
    site.with_probe().test("1", "linger 0", "done");
    site.folder
        .write("script", "#!/bin/sh\n(sleep 20; :) &\necho done");
    let start = Instant::now();
    site.expect("data probe", "AC");
    site.expect("data script", "AC");
    assert!(is_cleaned_up(site));
    assert!(start.elapsed() < Duration::from_secs(20));
}

#[test]
fn a_child_in_the_background_is_not_waited_for_or_left() {
    needs!("gcc");
    everywhere(check_background_children);
    check_background_children(&Site::new("none", None));
}

#[test]
fn a_scripts_time_includes_its_children() {
    everywhere(|site| {
        site.test("1", "", "")
            .folder
            .write("script", "#!/bin/sh\n(while :; do :; done) &\nwait");
        let result = site.expect("data script --time-limit 100ms", "TLE");
        assert!(
            result["tests"][0]["cpu_ms"].as_f64().unwrap() >= 120.0,
            "{result}"
        );
        assert!(is_cleaned_up(site), "{result}");
    });
}

#[test]
fn nothing_outlasts_an_interrupted_or_killed_judge() {
    needs!("gcc");
    everywhere(|site| {
        for signal in [Signal::INT, Signal::KILL] {
            let judge = mid_run(site);
            kill_process_group(Pid::from_child(&judge), signal).unwrap();
            assert!(!judge.wait_with_output().unwrap().status.success());
            // The timeout is far shorter than the program's sleep, so the program was killed.
            within(Duration::from_secs(15), "the clean-up", || {
                is_cleaned_up(site).then_some(())
            });
        }
    });
}

fn kill_parent(pid: i32) {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let parent = status.lines().find_map(|line| line.strip_prefix("PPid:"));
    let parent = parent.unwrap().trim().parse().unwrap();
    kill_process(Pid::from_raw(parent).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn a_spawner_that_is_killed_twice_is_the_judges_error() {
    needs!("gcc");
    everywhere(|site| {
        let judge = mid_run(site);
        let first = programs(site)[0];
        kill_parent(first);
        let second = eventually("the run to be repeated", || {
            programs(site).into_iter().find(|pid| *pid != first)
        });
        kill_parent(second);
        let result =
            Ran::from(judge.wait_with_output().unwrap()).exits(3).json()["results"][0].take();
        // The second test got a new spawner.
        assert_eq!(
            crate::grading::column(&result, "tests", "verdict"),
            "JE AC",
            "{result}"
        );
        assert!(is_cleaned_up(site), "{result}");
    });
}

#[test]
fn a_failure_to_set_up_is_never_the_contestants() {
    everywhere(|site| {
        site.test("1", "", "").folder.write("script", "#!/bin/sh\n");
        let mut command = site.command("grade data script");
        Ran::of(command.env("TMPDIR", site.path("missing")))
            .exits(3)
            .says("cannot set up a sandbox")
            .says("TMPDIR")
            .says("--isolation none");
    });
}
