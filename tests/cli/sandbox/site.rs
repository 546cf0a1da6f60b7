//! One way of running the judge: a tier and a user, with a folder and a cache of its own.

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{Folder, JUDGE, REPOSITORY, Ran, skip};

const NOBODY: u32 = 65534;

/// A tier, and the user to become.
type Setting = (&'static str, Option<u32>);

/// Through this the other user can start the judge, wherever the build folder lies.
static JUDGE_FILE: LazyLock<File> = LazyLock::new(|| File::open(JUDGE).unwrap());

static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::empty();
    let mut gcc = Command::new("gcc");
    gcc.args(["-O1", "-w", "-pthread", "-o"])
        .arg(folder.path("probe"));
    assert!(
        gcc.arg(format!("{REPOSITORY}/tests/cli/sandbox/probe.c"))
            .status()
            .unwrap()
            .success()
    );
    fs::read(folder.path("probe")).unwrap()
});

/// Each tier for this user and, if that is root, for an ordinary one; with the reason if the machine lacks it.
static SETTINGS: LazyLock<Vec<(Setting, Option<String>)>> = LazyLock::new(|| {
    let is_root = fs::metadata("/proc/self").unwrap().uid() == 0;
    let users = [None].into_iter().chain(is_root.then_some(Some(NOBODY)));
    let settings = users.flat_map(|user| ["namespaces", "landlock"].map(|tier| (tier, user)));
    let try_it = |(tier, user)| {
        let site = Site::new(tier, user);
        site.test("1", "", "").folder.write("empty", "#!/bin/sh\n");
        let ran = site.judge("grade data empty");
        let said = ran.stdout + &ran.stderr;
        (
            (tier, user),
            said.contains("cannot set up a sandbox").then_some(said),
        )
    };
    settings.map(try_it).collect()
});

pub struct Site {
    pub tier: &'static str,
    pub user: Option<u32>,
    pub folder: Folder,
}

/// Runs `check` in each tier, as each user.
pub fn everywhere(check: impl Fn(&Site)) {
    for ((tier, user), lack) in SETTINGS.iter() {
        if lack.as_ref().is_none_or(|why| skip(why)) {
            println!("in the {tier} tier, as {user:?}");
            check(&Site::new(tier, *user));
        }
    }
}

impl Site {
    pub fn new(tier: &'static str, user: Option<u32>) -> Self {
        let folder = Folder::empty();
        fs::create_dir(folder.path("tmp")).unwrap();
        Self { tier, user, folder }
    }

    pub fn with_probe(&self) -> &Self {
        self.folder.write("probe", &*PROBE);
        self
    }

    /// Adds a test to the plain folder `data`.
    pub fn test(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> &Self {
        self.folder
            .write(format!("data/{name}.in"), input)
            .write(format!("data/{name}.ans"), answer);
        self
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path(name).display().to_string()
    }

    /// `program` as the site's user, who owns everything in the folder: no guard may lean on file permissions.
    pub fn as_user(&self, program: impl Into<PathBuf>) -> Command {
        let mut command = Command::new(program.into());
        command.current_dir(self.folder.root()).stdin(Stdio::null());
        if let Some(user) = self.user {
            for entry in walkdir::WalkDir::new(self.folder.root())
                .into_iter()
                .flatten()
            {
                let _ = lchown(entry.path(), Some(user), Some(user));
            }
            command.uid(user).gid(user).env("HOME", self.folder.root());
        }
        command
    }

    pub fn command(&self, words: &str) -> Command {
        let mut command = self.as_user(format!("/proc/self/fd/{}", JUDGE_FILE.as_raw_fd()));
        command
            .env("JUDGE_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .env("LANG", "C");
        command
            .args(["--isolation", self.tier])
            .args(words.split_whitespace());
        command
    }

    pub fn judge(&self, words: &str) -> Ran {
        Ran::from(self.command(words).output().unwrap())
    }

    /// The results of `judge grade WORDS`, with every test run.
    #[track_caller]
    pub fn results(&self, words: &str) -> Vec<Value> {
        let ran = self.judge(&format!("grade --json --all {words}"));
        let Value::Array(results) = ran.json()["results"].take() else {
            panic!("{ran:#?}")
        };
        assert!(
            results
                .iter()
                .all(|result| result["isolation"] == self.tier),
            "{ran:#?}"
        );
        results
    }

    /// Grades one submission, whose verdicts on the tests must be these.
    #[track_caller]
    pub fn expect(&self, words: &str, verdicts: &str) -> Value {
        let result = self.results(words).remove(0);
        assert_eq!(
            crate::grading::column(&result, "tests", "verdict"),
            verdicts,
            "{result:#}"
        );
        result
    }
}
