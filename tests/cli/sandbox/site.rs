//! One way of running the judge: a tier and a user, with a folder and a cache of its own.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::fs::lchown;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::harness::{Folder, JUDGE, REPOSITORY, Ran, skip};

const NOBODY: u32 = 65534;

/// A tier and the user to run as.
struct Setting {
    tier: &'static str,
    user: Option<u32>,
    /// Why the machine cannot use the tier, if it cannot.
    failure: Option<String>,
}

impl Setting {
    fn try_out(tier: &'static str, user: Option<u32>) -> Self {
        let site = Site::new(tier, user);
        site.test("1", "", "").folder.write("empty", "#!/bin/sh\n");
        let ran = site.judge("grade data empty");
        let output = ran.stdout + &ran.stderr;
        let failure = output.contains("cannot set up a sandbox").then_some(output);
        Self {
            tier,
            user,
            failure,
        }
    }
}

/// Through this the other user can start the judge, wherever the build folder lies.
static JUDGE_FILE: LazyLock<File> = LazyLock::new(|| File::open(JUDGE).unwrap());

static PROBE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = Folder::empty();
    let mut gcc = Command::new("gcc");
    gcc.args(["-O1", "-w", "-pthread", "-o"])
        .arg(folder.path("probe"));
    Ran::of(gcc.arg(format!("{REPOSITORY}/tests/cli/sandbox/probe.c"))).exits(0);
    fs::read(folder.path("probe")).unwrap()
});

/// Each tier for this user and, if that is root, for an ordinary one.
static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
    let mut users = vec![None];
    if rustix::process::geteuid().is_root() {
        users.push(Some(NOBODY));
    }
    let mut settings = Vec::new();
    for user in users {
        for tier in ["namespaces", "landlock"] {
            settings.push(Setting::try_out(tier, user));
        }
    }
    settings
});

pub struct Site {
    pub tier: &'static str,
    pub user: Option<u32>,
    pub folder: Folder,
}

/// Runs `check` in each tier, as each user.
pub fn everywhere(check: impl Fn(&Site)) {
    for Setting {
        tier,
        user,
        failure,
    } in SETTINGS.iter()
    {
        if let Some(why) = failure {
            skip(why);
            continue;
        }
        println!("in the {tier} tier, as {user:?}");
        check(&Site::new(tier, *user));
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

    /// `program` as the site's user, who owns everything in the folder: no guard may rely on file
    /// permissions.
    pub fn as_user(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.folder.program(program);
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
        Ran::of(&mut self.command(words))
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
