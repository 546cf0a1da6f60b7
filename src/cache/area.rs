//! The folders of the cache, and the names that the judge gives to entries in each.

use std::path::{Path, PathBuf};

use super::key;
use crate::fs::atomic::UNFINISHED;

/// The file in [`Area::Programs`] with a running total of the entries' sizes, which saves measuring
/// them all after each build.
pub(crate) const PROGRAMS_TOTAL_SIZE: &str = "judge-size";

/// One folder of the cache. Every cache gets its folder from here, so `judge clean` finds it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Area {
    Programs,
    Toolchains,
    SolverTables,
    TestData,
    MeasuredTimes,
    WorkerProblems,
    Validations,
}

impl Area {
    pub(super) const ALL: [Self; 7] = [
        Self::Programs,
        Self::Toolchains,
        Self::SolverTables,
        Self::TestData,
        Self::MeasuredTimes,
        Self::WorkerProblems,
        Self::Validations,
    ];

    pub fn path(self, cache_dir: &Path) -> PathBuf {
        cache_dir.join(self.folder_name())
    }

    pub(super) fn folder_name(self) -> &'static str {
        match self {
            Self::Programs => "programs",
            Self::Toolchains => "toolchains",
            Self::SolverTables => "solver",
            Self::TestData => "data",
            Self::MeasuredTimes => "slowest-1",
            Self::WorkerProblems => "problems",
            Self::Validations => "validations",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Programs => "built programs",
            Self::Toolchains => "notes on toolchains",
            Self::SolverTables => "solver tables",
            Self::TestData => "test data of problems outside a workspace",
            Self::MeasuredTimes => "measured time limits",
            Self::WorkerProblems => "a worker's problems",
            Self::Validations => "results that `validate` reuses",
        }
    }

    /// Whether the judge made the entry `name`. The folder may hold the user's files too.
    pub(super) fn owns(self, name: &str) -> bool {
        if name.starts_with(UNFINISHED) {
            return true;
        }
        let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
        match self {
            Self::Programs if name == PROGRAMS_TOTAL_SIZE => true,
            Self::Programs => key::is_key(stem) && ["", "lock", "count"].contains(&extension),
            Self::Toolchains => key::is_key(stem) && extension == "json",
            Self::SolverTables => {
                is_table_name(stem) && ["table", "lock", "partial"].contains(&extension)
            }
            Self::TestData | Self::MeasuredTimes | Self::Validations => {
                key::is_key(stem) && extension.is_empty()
            }
            Self::WorkerProblems => blake3::Hash::from_hex(stem).is_ok() && extension.is_empty(),
        }
    }
}

/// A solver's table is named by four fields, from the board's size to the format's version.
fn is_table_name(stem: &str) -> bool {
    let fields: Vec<&str> = stem.split('-').collect();
    let [size, _, _, version] = fields[..] else {
        return false;
    };
    let has_known_characters = stem
        .bytes()
        .all(|byte| byte.is_ascii_hexdigit() || b"xv-".contains(&byte));
    has_known_characters && size.contains('x') && version.starts_with('v')
}
