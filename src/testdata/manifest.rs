//! `manifest.json`: which files the generator wrote, from what, and their hashes.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use super::TestVersion;
use crate::base::diagnostic::Diagnostic;
use crate::base::{text, units};

pub(super) const FILE_NAME: &str = "manifest.json";
const FORMAT: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manifest {
    format: u32,
    /// The seed that made the data, which `--seed` may have set.
    pub seed: u64,
    /// The seed that `problem.yaml` gave at the time.
    pub problem_seed: u64,
    pub tests: Vec<ManifestEntry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ManifestEntry {
    /// The name is `GROUP/TEST`, and the files add `.in` and `.ans` to it.
    pub name: String,
    /// The BLAKE3 hashes of the two files.
    pub input: String,
    pub answer: String,
    /// The hashes of everything that decides each file. A file is stale once its key changes.
    pub input_key: String,
    pub answer_key: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileState {
    Intact,
    Missing,
    Edited,
}

/// How a test's two files compare with their hashes in the manifest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct TestState {
    pub input: FileState,
    pub answer: FileState,
}

impl Manifest {
    pub fn new(seed: u64, problem_seed: u64, tests: Vec<ManifestEntry>) -> Self {
        Self {
            format: FORMAT,
            seed,
            problem_seed,
            tests,
        }
    }

    pub fn read(dir: &Path) -> Result<Option<Self>, Diagnostic> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let path = dir.join(FILE_NAME);
        if !path.exists() {
            return Ok(None);
        }
        let text = text::read(&path, 256 * units::MIB)?;
        let Version { format } =
            serde_json::from_str(&text).map_err(|error| damaged(&path, error))?;
        Diagnostic::check_format(format, FORMAT).map_err(|newer| newer.within(path.display()))?;
        let manifest: Self = serde_json::from_str(&text).map_err(|error| damaged(&path, error))?;
        for test in &manifest.tests {
            if !stays_inside_folder(&test.name) {
                let why = format!("the test `{}` is outside the folder", test.name);
                return Err(damaged(&path, why));
            }
        }
        Ok(Some(manifest))
    }

    /// Each test gets one line, so that a change shows as a short diff.
    pub(super) fn to_text(&self) -> String {
        let Self {
            format,
            seed,
            problem_seed,
            tests,
        } = self;
        let mut lines = Vec::new();
        for test in tests {
            let json = serde_json::to_string(test).expect("an entry holds only text");
            lines.push(format!("    {json}"));
        }
        let tests = lines.join(",\n");
        format!(
            "{{\n  \"format\": {format},\n  \"seed\": {seed},\n  \
             \"problem_seed\": {problem_seed},\n  \"tests\": [\n{tests}\n  ]\n}}\n"
        )
    }
}

fn damaged(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("{} is damaged: {why}", path.display()))
        .help("restore it from version control, or move its folder away and run `judge generate`")
}

fn stays_inside_folder(name: &str) -> bool {
    Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}

impl ManifestEntry {
    /// The input's path in the data folder.
    pub fn input_file(&self) -> String {
        format!("{}.in", self.name)
    }

    /// The answer's path in the data folder.
    pub fn answer_file(&self) -> String {
        format!("{}.ans", self.name)
    }

    /// The paths of the input and the answer, each with its hash.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (self.input_file(), &self.input),
            (self.answer_file(), &self.answer),
        ]
    }

    pub fn version(&self, dir: &Path) -> TestVersion {
        TestVersion::of_hashes(self.files().map(|(file, hash)| (dir.join(file), hash)))
    }

    pub fn state(&self, dir: &Path) -> TestState {
        let [input, answer] = self.states(dir);
        TestState { input, answer }
    }

    /// The states of the files, in the order of [`Self::files`].
    pub fn states(&self, dir: &Path) -> [FileState; 2] {
        self.files()
            .map(|(file, hash)| file_state(&dir.join(file), hash))
    }
}

/// The content is hashed, because an edit can keep both the size and the time of a file.
fn file_state(path: &Path, hash: &str) -> FileState {
    match super::hash_file(path) {
        Ok(found) if found == hash => FileState::Intact,
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => FileState::Missing,
        _ => FileState::Edited,
    }
}
