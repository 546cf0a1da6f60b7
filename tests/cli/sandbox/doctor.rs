//! `judge doctor`.

use super::site::{Site, everywhere};
use crate::harness::Ran;

/// `judge WORDS` on a machine with no compilers, but a language that `sh` runs.
fn doctor(site: &Site, sample: &str, words: &str) -> Ran {
    let table = format!(
        "[languages.shell]\nextensions = ['sh']\nrun = '/bin/sh {{main}}'\nsample = '{sample}'"
    );
    site.folder.write("judge.toml", table);
    Ran::of(site.command(words).env("PATH", site.path("tmp")))
}

#[test]
fn it_shows_the_tier_its_limits_and_how_to_install_what_is_missing() {
    everywhere(|site| {
        let ran = doctor(site, "echo ok", "doctor")
            .exits(0)
            .says(&format!("Isolation: {}", site.tier));
        let ran = ran
            .says("use the network")
            .says("can still")
            .says("`g++` was not found; install g++");
        assert_eq!(
            ran.stdout.contains("whether a path exists"),
            site.tier == "landlock"
        );
        let report = doctor(site, "echo ok", "doctor --json").json();
        let statuses = crate::grading::column(&report, "toolchains", "status");
        assert_eq!(report["isolation"], site.tier, "{report}");
        assert!(statuses.ends_with("missing found works"), "{report}");
    });
}

#[test]
fn a_toolchain_that_fails_in_the_sandbox_fails_the_check() {
    everywhere(|site| {
        doctor(site, "echo ok | cat", "doctor")
            .exits(1)
            .says("broken")
            .says("`forks`");
    });
    doctor(&Site::new("none", None), "echo ok | cat", "doctor")
        .exits(0)
        .snapshot();
}

#[test]
fn with_no_tier_it_explains_and_fails() {
    let site = Site::new("auto", None);
    let mut command = site.command("doctor --quick");
    command
        .env("TMPDIR", site.path("missing"))
        .env("PATH", "/nowhere");
    Ran::of(&mut command)
        .exits(3)
        .says("no program will be run")
        .says("TMPDIR");
}
