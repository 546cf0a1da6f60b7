//! Follows `docs/tutorial.md` as it is written.

use std::path::Path;
use std::process::Command;

use crate::harness::{Folder, JUDGE, REPOSITORY, Ran};

/// A line's words, without the times that it measures.
fn words(line: &str) -> Vec<&str> {
    line.split_whitespace()
        .filter(|word| {
            word.strip_suffix('s')
                .is_none_or(|time| time.parse::<f64>().is_err())
        })
        .collect()
}

#[test]
fn the_tutorial_does_what_it_says() {
    needs!("python3");
    let (folder, page) = (
        Folder::empty(),
        std::fs::read_to_string(Path::new(REPOSITORY).join("docs/tutorial.md")).unwrap(),
    );
    let (mut printed, mut lines_checked) = (String::new(), 0);
    for part in page.split("```").collect::<Vec<_>>().chunks_exact(2) {
        match part[1].split_once('\n').unwrap() {
            ("sh", script) => {
                let mut shell = Command::new("sh");
                shell
                    .args([
                        "-ec",
                        &format!("judge() {{ \"$JUDGE\" \"$@\"; }}\n{script}"),
                    ])
                    .current_dir(folder.root());
                let ran = shell
                    .env("JUDGE", JUDGE)
                    .env("JUDGE_CACHE_DIR", folder.path(".cache"))
                    .output()
                    .unwrap();
                printed = Ran::from(ran).exits(0).stdout;
            }
            ("text", shown) => {
                let mut rest = printed.lines();
                for line in shown.lines().filter(|line| *line != "...") {
                    assert!(
                        rest.any(|found| words(found) == words(line)),
                        "no {line:?} in\n{printed}"
                    );
                    lines_checked += 1;
                }
            }
            (_, content) => _ = folder.write(part[0].rsplit('`').nth(1).unwrap(), content),
        }
    }
    assert!(lines_checked > 5 && folder.read("pairs.html").contains("1 5 3 3"));
}
