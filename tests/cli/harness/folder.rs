//! A scratch folder to run `judge` in.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{JUDGE, REPOSITORY, Ran, shared_cache};

/// These change what `judge` prints, so the tests do not inherit them.
const USER_SETTINGS: [&str; 6] = [
    "CLICOLOR_FORCE",
    "COLUMNS",
    "JUDGE_LOG",
    "JUDGE_NATS",
    "JUDGE_TOKEN",
    "NO_COLOR",
];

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
        for name in names {
            for part in [format!("problems/{name}"), format!("testdata/{name}")] {
                folder.copy_in(&Path::new(REPOSITORY).join(&part), &part);
            }
        }
        folder
    }

    /// Copies the files under `source` into the subfolder `name`.
    pub fn copy_in(&self, source: &Path, name: &str) {
        for entry in walkdir::WalkDir::new(source).into_iter().flatten() {
            if entry.file_type().is_file() {
                let relative = entry.path().strip_prefix(source).unwrap();
                let content = std::fs::read(entry.path()).unwrap();
                self.write(Path::new(name).join(relative), content);
            }
        }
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

    /// Changes a file's content and keeps its modification time.
    pub fn write_keeping_time(&self, name: &str, content: &str) {
        let path = self.path(name);
        let modified = path.metadata().unwrap().modified().unwrap();
        self.write(name, content);
        let file = std::fs::File::options().write(true).open(path).unwrap();
        file.set_modified(modified).unwrap();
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
        self.program(JUDGE)
    }

    /// Any program in this folder, with the environment that `judge` needs if the program starts
    /// it.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.root()).stdin(Stdio::null());
        command.env("JUDGE_CACHE_DIR", shared_cache());
        for name in USER_SETTINGS {
            command.env_remove(name);
        }
        command
    }

    /// Runs `judge` on the blank-separated `words`.
    pub fn judge(&self, words: &str) -> Ran {
        self.judge_args(words.split_whitespace())
    }

    pub fn judge_args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Ran {
        Ran::of(self.command().args(args))
    }

    pub fn judge_with_stdin(&self, words: &str, stdin: impl AsRef<[u8]>) -> Ran {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(stdin.as_ref()).unwrap();
        let mut command = self.command();
        command.args(words.split_whitespace());
        Ran::of(command.stdin(file.reopen().unwrap()))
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
