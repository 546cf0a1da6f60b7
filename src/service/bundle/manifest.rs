//! The format of a bundle's manifest. The names and the order of the fields decide its hash.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::problem::Scoring;

pub(super) const FORMAT: u32 = 1;
pub(super) const FILE_NAME: &str = "manifest.json";

/// A file's name in the bundle is its hash, except in `extra`.
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    pub format: u32,
    pub name: String,
    pub interactor: Option<PackedChecker>,
    pub passes: u32,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub stdio: bool,
    /// These files must keep their own names, so each is stored as `extra/HASH/NAME`.
    pub extra: Vec<String>,
    pub output_only: bool,
    pub groups: Vec<PackedGroup>,
    pub tests: Vec<PackedTest>,
    pub programs: BTreeMap<String, PackedProgram>,
    /// Every file's hash, by its name in the bundle.
    pub files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedGroup {
    pub name: String,
    pub points: String,
    #[serde(with = "PackedScoring")]
    pub scoring: Scoring,
    pub needs: Vec<usize>,
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    pub compare: PackedCompare,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Scoring", rename_all = "lowercase")]
enum PackedScoring {
    All,
    Sum,
    Min,
    Max,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PackedCompare {
    Builtin(String),
    Program(PackedChecker),
}

/// A checker or an interactor.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedChecker {
    /// The key of its source in [`Manifest::programs`].
    pub program: String,
    pub protocol: String,
    pub args: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedProgram {
    pub main: String,
    pub language: Option<String>,
    /// Each file's name in the bundle, by its name in the program.
    pub files: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedTest {
    pub name: String,
    pub group: usize,
    pub input: String,
    pub answer: Option<String>,
    pub as_saved: bool,
}
