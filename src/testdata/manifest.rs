//! `manifest.json`: which files the generator wrote, from what, and their hashes.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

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
    /// `GROUP/TEST`; the files add `.in` and `.ans`.
    pub name: String,
    /// BLAKE3 of the two files.
    pub input: String,
    pub answer: String,
    /// Hashes of all that decides each file, from which staleness is known.
    pub input_key: String,
    pub answer_key: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileState {
    Intact,
    Missing,
    Edited,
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
        let damaged = |why: &dyn std::fmt::Display| {
            Diagnostic::new(format!("{} is damaged: {why}", path.display())).help(
                "restore it from version control, or move its folder away and run `judge generate`",
            )
        };
        let Version { format } = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        Diagnostic::check_format(format, FORMAT).map_err(|newer| newer.within(path.display()))?;
        let manifest: Self = serde_json::from_str(&text).map_err(|error| damaged(&error))?;
        let is_inside = |name: &str| {
            Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        match manifest.tests.iter().find(|test| !is_inside(&test.name)) {
            Some(test) => Err(damaged(&format!(
                "the test `{}` lies outside the folder",
                test.name
            ))),
            None => Ok(Some(manifest)),
        }
    }

    /// A test to a line, so that a change shows as a short diff.
    pub(super) fn to_text(&self) -> String {
        let line = |test| {
            format!(
                "    {}",
                serde_json::to_string(test).expect("an entry holds only text")
            )
        };
        let tests = self.tests.iter().map(line).collect::<Vec<_>>().join(",\n");
        let Self {
            format,
            seed,
            problem_seed,
            ..
        } = self;
        format!(
            "{{\n  \"format\": {format},\n  \"seed\": {seed},\n  \"problem_seed\": {problem_seed},\n  \"tests\": [\n{tests}\n  ]\n}}\n"
        )
    }
}

impl ManifestEntry {
    /// The input's and the answer's paths in the data folder, each with its hash.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (format!("{}.in", self.name), &self.input),
            (format!("{}.ans", self.name), &self.answer),
        ]
    }

    /// By content, since an edit can keep both size and time.
    pub fn states(&self, dir: &Path) -> [FileState; 2] {
        self.files()
            .map(|(file, hash)| match super::hash_file(&dir.join(file)) {
                Ok(found) if found == hash => FileState::Intact,
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => FileState::Missing,
                _ => FileState::Edited,
            })
    }
}
