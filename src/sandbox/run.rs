//! What a run is given, and what it is allowed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Data;

use crate::base::units::MIB;

/// The files that a program other than a compiler may have open at once.
pub(crate) const MAX_OPEN_FILES: u64 = 64;
pub(super) const COMPILER_STACK: u64 = 64 * MIB;

/// The points at which a run is killed. Sizes are in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Run<'a> {
    pub args: &'a [String],
    pub stdin: Data<'a>,
    /// Files to put in the working folder. A name that ends in `/` makes an empty folder.
    pub files: &'a [(&'a str, Data<'a>)],
    /// Regular files to copy from the working folder after the run. A name that ends in `/` means
    /// the files in that folder.
    pub collect: &'a [&'a str],
    pub limits: Limits,
}

/// The kind of program, which decides what it may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Profile {
    /// One process, so its CPU time and memory can be measured exactly.
    Single,
    /// A process group that no member can leave.
    Forking,
    /// Like `Forking`, but the output limit is small and there is no `/dev/random` to `#include`.
    Compiler,
}

impl Profile {
    pub(super) fn open_files(self) -> u64 {
        match self {
            Self::Compiler => 1024,
            Self::Single | Self::Forking => MAX_OPEN_FILES,
        }
    }
}
