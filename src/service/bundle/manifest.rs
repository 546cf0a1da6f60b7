//! The format of a bundle's manifest. The names and the order of the fields decide its hash.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::problem::{ExamRules, HomeJudge, ScoreRules, Scores, Scoring, Total};

pub(super) const FORMAT: u32 = 2;
/// A manifest that leaves out every optional field has this format, so that older workers take it.
const FIRST_FORMAT: u32 = 1;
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
    #[serde(default, skip_serializing_if = "ExamRules::is_none")]
    pub rules: ExamRules,
    pub groups: Vec<PackedGroup>,
    pub tests: Vec<PackedTest>,
    pub programs: BTreeMap<String, PackedProgram>,
    /// Every file's hash, by its name in the bundle.
    pub files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub total: Option<Total>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub included: Vec<PackedIncludedFile>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct PackedIncludedFile {
    pub language: String,
    pub name: String,
    /// Its name in the bundle.
    pub file: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct PackedGroup {
    pub name: String,
    pub points: String,

    pub scoring: Scoring,
    pub needs: Vec<usize>,
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
    pub compare: PackedCompare,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: ScoreRules,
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
    #[serde(default, skip_serializing_if = "is_default")]
    pub options: PackedCheckerOptions,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PackedCheckerOptions {
    pub scores: Scores,
    pub accepts_partial: bool,
    pub as_in: Option<HomeJudge>,
    pub time: Option<Duration>,
    pub memory: Option<u64>,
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

impl Manifest {
    /// A worker of an older release would ignore a field that it does not know, and so misjudge.
    pub fn oldest_format(&self) -> u32 {
        let mut checkers: Vec<&PackedChecker> = self.interactor.iter().collect();
        let mut is_newer = self.total.is_some() || !self.included.is_empty();
        for group in &self.groups {
            is_newer |= !is_default(&group.rules) || group.scoring == Scoring::Average;
            if let PackedCompare::Program(checker) = &group.compare {
                checkers.push(checker);
            }
        }
        is_newer |= checkers.iter().any(|checker| !is_default(&checker.options));
        if is_newer { FORMAT } else { FIRST_FORMAT }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
