//! A scratch folder to run `judge` in, and what came of a run.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const JUDGE: &str = env!("CARGO_BIN_EXE_judge");
pub const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

/// Leaves the test unless all these programs are on PATH. In CI a missing one fails it.
macro_rules! needs {
    ($($program:expr),+) => {
        if !($(crate::harness::installed($program))&&+) {
            return;
        }
    };
}

pub fn find(program: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file())
}

pub fn installed(program: &str) -> bool {
    find(program).is_some() || skip(&format!("{program} is not installed"))
}

/// Says why the test is left out, and returns false.
pub fn skip(why: &str) -> bool {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    // Straight to stderr, since the test runner hides what a passing test prints.
    let line = format!(
        "skipped {}: {why}\n",
        std::thread::current().name().unwrap_or("a test")
    );
    std::io::stderr().write_all(line.as_bytes()).unwrap();
    false
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn workspace() -> Self {
        let folder = Self::empty();
        folder.write("judge.toml", "");
        folder
    }

    /// A workspace with these bundled problems and their committed data.
    pub fn bundled(names: &[&str]) -> Self {
        let folder = Self::workspace();
        for part in names
            .iter()
            .flat_map(|name| [format!("problems/{name}"), format!("testdata/{name}")])
        {
            for entry in walkdir::WalkDir::new(Path::new(REPOSITORY).join(part))
                .into_iter()
                .flatten()
            {
                if entry.file_type().is_file() {
                    folder.write(
                        entry.path().strip_prefix(REPOSITORY).unwrap(),
                        std::fs::read(entry.path()).unwrap(),
                    );
                }
            }
        }
        folder
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces text that must be there.
    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        let text = self.read(name);
        assert!(text.contains(old), "{name} lacks {old:?}");
        self.write(name, text.replacen(old, new, 1))
    }

    /// `judge` in this folder, with a cache that all the tests share.
    pub fn command(&self) -> Command {
        let mut command = Command::new(JUDGE);
        command.current_dir(self.root()).env(
            "JUDGE_CACHE_DIR",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        command
            .env_remove("NO_COLOR")
            .env_remove("CLICOLOR_FORCE")
            .stdin(Stdio::null());
        command
    }

    /// Runs `judge` on the blank-separated `words`.
    pub fn judge(&self, words: &str) -> Ran {
        self.judge_args(words.split_whitespace())
    }

    pub fn judge_args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::from(self.command().args(args).output().unwrap())
    }

    pub fn judge_with_stdin(&self, words: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(stdin.as_ref()).unwrap();
        Ran::from(
            self.command()
                .args(words.split_whitespace())
                .stdin(file.reopen().unwrap())
                .output()
                .unwrap(),
        )
    }

    /// The first result of `judge grade --json WORDS`.
    #[track_caller]
    pub fn grade(&self, words: &str) -> Value {
        let ran = self.judge(&format!("grade --json {words}"));
        let result = ran.json()["results"][0].take();
        assert!(result.is_object(), "{ran:#?}");
        result
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("judge prints only UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in\n{}\n{}", self.stdout, self.stderr))
    }
}
