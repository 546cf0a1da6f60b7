//! What `JUDGE_LOG=debug` says about the sandbox.

use super::site::{Site, everywhere};
use crate::harness::Ran;

#[test]
fn it_shows_the_tier_and_each_run_with_its_limits_and_its_end() {
    everywhere(|site| {
        site.test("1", "", "");
        site.folder.write("script", "#!/bin/sh\nexit 7\n");
        let mut command = site.command("grade --json data script");
        let ran = Ran::of(command.env("JUDGE_LOG", "debug"));
        assert!(ran.json().is_object());
        ran.says(&format!("debug sandbox: using the `{}` tier", site.tier))
            .says("debug sandbox: run 1 starts: /")
            .says("(limits: CPU ")
            .says("512 processes and threads)")
            .says("debug sandbox: run 1 ended with exit code 7 (used: CPU ");
    });
}

#[test]
fn it_says_why_a_tier_failed_without_control_characters() {
    let site = Site::new("auto", None);
    site.test("1", "", "");
    site.folder.write("script", "#!/bin/sh\n");
    let mut command = site.command("grade data script");
    command.env("JUDGE_LOG", "debug");
    command.env("TMPDIR", site.path("missing\x1b[31m\nline"));
    let ran = Ran::of(&mut command).exits(3);
    for tier in ["namespaces", "landlock"] {
        let start = format!("debug sandbox: the `{tier}` tier does not work here: ");
        let line = ran.stderr.lines().find(|line| line.starts_with(&start));
        assert!(line.unwrap().contains(r"missing\x1B[31m\nline"), "{ran:#?}");
    }
    assert!(!ran.stderr.contains('\x1b'), "{ran:#?}");
}
