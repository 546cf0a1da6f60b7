//! What is kept for later runs holds nothing that a fault caused.

use super::fault::files_under;
use crate::harness::{Folder, JUDGE, Ran};

#[test]
fn a_stored_kill_is_graded_again() {
    let folder = Folder::empty();
    folder
        .write("class/problems/one/1.in", "")
        .write("class/problems/one/1.ans", "1")
        .write("class/ann/one.sh", "echo 1")
        .write(
            "judge.toml",
            "[languages.shell]\nextensions = ['sh']\nrun = '/bin/sh {main}'",
        );
    let contest = || {
        folder
            .judge("contest class --out out --json")
            .exits(0)
            .json()
    };
    contest();
    let mut journals = files_under(folder.path("out/.results"));
    journals.retain(|path| path.extension().is_some_and(|end| end == "jsonl"));
    let stored = folder.read(&journals[0]);
    for (exit, verdict) in [("exit code 1", "RE"), ("signal SIGKILL (killed)", "AC")] {
        let mut record: serde_json::Value = serde_json::from_str(&stored).unwrap();
        record["test"]["result"]["verdict"] = "RE".into();
        record["test"]["result"]["message"] = exit.into();
        record["test"]["result"]["share"] = "0".into();
        folder.write(&journals[0], format!("{record}\n"));
        assert_eq!(contest()["results"][0]["verdict"], verdict);
    }
}

#[test]
fn a_time_limit_that_was_derived_under_a_fault_is_not_kept() {
    needs!("gcc", "prlimit");
    let folder = Folder::empty();
    let slow = "#include <time.h>\nint main() { volatile char all[20 << 20]; \
                for (int i = 0; i < 20 << 20; i += 4096) all[i] = 0; while (clock() < 250000); }";
    folder
        .write("package/problem.yaml", "name: Nothing")
        .write("package/data/secret/1.in", "")
        .write("package/data/secret/1.ans", "")
        .write("package/submissions/accepted/fast.c", "int main() {}")
        .write("package/submissions/accepted/slow.c", slow);
    let grade = |limit: &str| {
        let mut command = folder.program("prlimit");
        command.env("JUDGE_CACHE_DIR", folder.path("cache"));
        let fast = "package/submissions/accepted/fast.c";
        Ran::of(command.args([limit, JUDGE, "grade", "package", fast])).exits(0)
    };
    grade("--stack=8388608")
        .says("1s is 5 times")
        .says("slow.c could not be timed");
    grade("--core=0").says("2s is 5 times");
}
