//! Follows `docs/tutorial.md` as it is written.

use std::path::Path;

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
    let folder = Folder::empty();
    let page = std::fs::read_to_string(Path::new(REPOSITORY).join("docs/tutorial.md")).unwrap();
    let mut printed = String::new();
    let mut lines_checked = 0;
    for part in page.split("```").collect::<Vec<_>>().chunks_exact(2) {
        match part[1].split_once('\n').unwrap() {
            ("sh", script) => {
                let script = format!("judge() {{ \"$JUDGE\" \"$@\"; }}\n{script}");
                let mut shell = folder.program("sh");
                shell.args(["-ec", &script]).env("JUDGE", JUDGE);
                printed = Ran::of(&mut shell).exits(0).stdout;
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
            (_, content) => {
                // The text before a file's content ends with the file's name in backquotes.
                let name = part[0].rsplit('`').nth(1).unwrap();
                folder.write(name, content);
            }
        }
    }
    assert!(lines_checked > 5);
    assert!(folder.read("pairs.html").contains("1 5 3 3"));
}
