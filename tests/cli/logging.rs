//! `JUDGE_LOG`, and what it says about the build cache and a contest's stored results.

use crate::harness::{Folder, Ran};

const SOURCE: &str = "class/ann/one.c";

fn class_of_one() -> Folder {
    let folder = Folder::empty();
    folder.write("class/problems/one/1.in", "\n");
    folder.write("class/problems/one/1.ans", "1\n");
    folder.write(SOURCE, "#include <stdio.h>\nint main() { puts(\"1\"); }\n");
    folder
}

/// Uses a cache of the folder's own, so that the first build always misses.
fn judge_with_log(folder: &Folder, level: &str, words: &str) -> Ran {
    let mut command = folder.command();
    command.args(words.split_whitespace());
    command.env("JUDGE_CACHE_DIR", folder.path("cache"));
    command.env("JUDGE_LOG", level);
    Ran::of(&mut command)
}

#[test]
fn an_unknown_level_is_refused() {
    judge_with_log(&Folder::empty(), "loud", "schema")
        .exits(2)
        .snapshot();
}

#[test]
fn the_log_says_why_the_build_cache_missed() {
    needs!("gcc");
    let folder = class_of_one();
    let grade = format!("grade class/problems/one {SOURCE}");
    judge_with_log(&folder, "debug", &grade)
        .exits(0)
        .says("there is no entry for this source, toolchain and flags");

    let again = judge_with_log(&folder, " DEBUG ", &grade).says("build cache hit");
    assert!(!again.stderr.contains("cache miss"), "{}", again.stderr);

    assert_eq!(judge_with_log(&folder, "", &grade).exits(0).stderr, "");
}

#[test]
fn the_log_says_whether_a_contest_reused_its_results() {
    needs!("gcc");
    let folder = class_of_one();
    let contest = "contest class --out out";
    judge_with_log(&folder, "debug", contest).says("no stored results, because it is new");
    judge_with_log(&folder, "debug", contest).says("all results were stored");
}
