//! The resource limits that `judge` inherits.

use crate::harness::{Folder, JUDGE, Ran};

const MIB: u64 = 1 << 20;

/// Each program is right, and needs more than the limit beside it.
const NEEDS_MORE: [(&str, u64, &str, &str); 5] = [
    (
        "stack",
        8 * MIB,
        "ulimit -Hs",
        "volatile char all[20 << 20]; for (int i = 0; i < 20 << 20; i += 4096) all[i] = 0;",
    ),
    (
        "as",
        1000 * MIB,
        "ulimit -Hv",
        "void *volatile all = malloc(1 << 30); if (!all) return 1;",
    ),
    (
        "data",
        200 * MIB,
        "ulimit -Hd",
        "void *volatile all = malloc(1 << 28); if (!all) abort();",
    ),
    (
        "fsize",
        MIB,
        "ulimit -Hf",
        "signal(SIGXFSZ, SIG_IGN); for (int i = 0; i < 2 << 20; i++) putchar(' ');",
    ),
    ("cpu", 1, "ulimit -Ht", "while (clock() < 1100000);"),
];

fn task(body: &str) -> Folder {
    let folder = Folder::empty();
    let headers = "#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
    folder
        .write("data/1.in", "")
        .write("data/1.ans", "ok")
        .write(
            "a.c",
            format!("{headers}\nint main() {{ printf(\"ok\"); {body} }}"),
        );
    folder
}

/// `limit` is an option of `prlimit`. One that ends in `:` lowers only the soft limit.
fn under(folder: &Folder, limit: &str, words: &str) -> Ran {
    let mut command = folder.program("prlimit");
    command.env("JUDGE_CACHE_DIR", folder.path("cache"));
    Ran::of(command.args([limit, JUDGE]).args(words.split(' ')))
}

#[test]
fn a_soft_limit_is_raised_and_a_hard_one_is_named() {
    needs!("gcc", "prlimit");
    let grade = "grade data a.c --time-limit 5s --jobs 1";
    for (resource, amount, cure, body) in NEEDS_MORE {
        let folder = task(body);
        under(&folder, &format!("--{resource}={amount}:"), grade).exits(0);
        under(&folder, &format!("--{resource}={amount}"), grade)
            .exits(3)
            .says(cure);
    }
}

#[test]
fn a_low_limit_that_is_not_reached_changes_no_verdict() {
    needs!("gcc", "prlimit");
    for (limit, body, verdict) in [
        ("--stack=8388608", "", "AC accepted"),
        ("--stack=8388608", "abort();", "RE runtime error"),
        ("--fsize=1048576", "puts(\"no\");", "WA wrong answer"),
        ("--as=4000000000", "oops", "CE compile error"),
        ("--as=4000000000", "for (;;);", "TLE time limit"),
    ] {
        under(&task(body), limit, "grade data a.c --time-limit 100ms").says(verdict);
    }
}

#[test]
fn a_build_that_a_limit_stopped_is_not_cached() {
    needs!("gcc", "prlimit");
    let folder = task("");
    under(&folder, "--fsize=8192", "grade data a.c")
        .exits(3)
        .says("ulimit -Hf");
    under(&folder, "--core=0", "grade data a.c").exits(0);
}

#[test]
fn doctor_lists_the_limits_that_are_too_low() {
    needs!("prlimit");
    let folder = Folder::empty();
    under(&folder, "--stack=8388608", "doctor --quick")
        .exits(0)
        .says("hard limit of 8.0 MiB on the stack, and a run may need 256.0 MiB");
    let report = under(&folder, "--nofile=100", "doctor --quick --json").json();
    let expected = serde_json::json!([{"resource": "open_files", "hard": 100, "needed": 1024}]);
    assert_eq!(report["low_limits"], expected);
}
