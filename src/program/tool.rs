//! One installed program of a toolchain, such as a compiler or an interpreter.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde::{Deserialize, Serialize};

use crate::base::printable;

pub(super) const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tool {
    /// The word that names it in the language's table: one name, or several with `|` between.
    pub word: String,
    /// The path before links are followed. Some programs act by the name that they are called by.
    pub called: PathBuf,
    pub real: PathBuf,
    pub fingerprint: String,
}

impl Tool {
    /// Returns the tool at the path `called`, if that is a program.
    pub fn at(word: &str, called: PathBuf) -> Option<Self> {
        let real = called.canonicalize().ok()?;
        let metadata = real.metadata().ok()?;
        if !metadata.is_file() || metadata.permissions().mode() & 0o111 == 0 {
            return None;
        }
        // ccache would write outside the sandbox, and the real compiler comes later in `PATH`.
        if real.ends_with("ccache") {
            return None;
        }
        Some(Self {
            word: word.to_owned(),
            fingerprint: file_fingerprint(&real),
            called,
            real,
        })
    }

    pub fn on_path(word: &str) -> Option<Self> {
        word.split('|').find_map(|name| Self::named(word, name))
    }

    fn named(word: &str, name: &str) -> Option<Self> {
        if name.contains('/') {
            return Self::at(word, std::path::absolute(name).ok()?);
        }
        let search_path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
        // A relative folder in `PATH` could find a program among the submissions.
        std::env::split_paths(&search_path)
            .filter(|folder| folder.is_absolute())
            .find_map(|folder| Self::at(word, folder.join(name)))
    }

    pub fn is_unchanged(&self) -> bool {
        file_fingerprint(&self.real) == self.fingerprint
    }

    /// The tool may be a version manager's shim. With `locate_args`, it prints the path of the real
    /// program, or the top folder of its installation.
    pub fn resolve_shim(&self, locate_args: &[String]) -> Option<Self> {
        if locate_args.is_empty() {
            return None;
        }
        let mut path = PathBuf::from(self.ask(locate_args).ok()?);
        if path.is_dir() {
            path = path.join("bin").join(self.called.file_name()?);
        }
        Self::at(&self.word, path.canonicalize().ok()?)
    }

    /// Returns the first line that the tool prints. It runs in `/`, so that no settings file of a
    /// submission can redirect a shim.
    pub fn ask(&self, args: &[String]) -> Result<String, String> {
        let output = Command::new(&self.called)
            .args(args)
            .current_dir("/")
            .env("RUSTUP_AUTO_INSTALL", "0")
            .stdin(Stdio::null())
            .output()
            .map_err(|error| error.to_string())?;
        let mut printed = output.stdout.trim_ascii();
        if printed.is_empty() {
            printed = output.stderr.trim_ascii();
        }
        let first_line = printed.split(|byte| *byte == b'\n').next();
        let line = printable::head(first_line.unwrap_or_default(), 4096);
        if output.status.success() && !line.is_empty() {
            Ok(line)
        } else {
            Err(line)
        }
    }
}

/// Takes `gcc` from `gcc|clang`.
pub(super) fn first_name(word: &str) -> &str {
    word.split('|').next().unwrap_or(word)
}

/// Returns the file's size and time, or an empty text if there is no such file.
pub(super) fn file_fingerprint(path: &Path) -> String {
    let Ok(metadata) = path.metadata() else {
        return String::new();
    };
    format!(
        "{} {}.{}",
        metadata.len(),
        metadata.mtime(),
        metadata.mtime_nsec()
    )
}
