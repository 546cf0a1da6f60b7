//! How a task is run and judged: its kind, programs, reference answer and named files.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::checker::{Comparison, Protocol};

/// How a submission is run on a test. Each kind holds only the settings that apply to it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Task {
    /// The submission reads an input and writes an output.
    Batch { files: Files, passes: u32 },
    /// The submission talks to an interactor on stdin and stdout.
    Interactive {
        interactor: CheckerProgram,
        passes: u32,
    },
    /// Submissions are the outputs themselves. Only the reference solution uses `files`.
    OutputOnly { files: Files },
}

static STANDARD_STREAMS: Files = Files {
    input: None,
    output: None,
    stdio: false,
};

impl Task {
    /// The task has one pass.
    pub fn batch(files: Files) -> Self {
        Self::Batch { files, passes: 1 }
    }

    /// The task has one pass.
    pub fn interactive(interactor: CheckerProgram) -> Self {
        Self::Interactive {
            interactor,
            passes: 1,
        }
    }

    pub fn output_only() -> Self {
        Self::OutputOnly {
            files: Files::default(),
        }
    }

    pub fn interactor(&self) -> Option<&CheckerProgram> {
        match self {
            Self::Interactive { interactor, .. } => Some(interactor),
            Self::Batch { .. } | Self::OutputOnly { .. } => None,
        }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Self::Interactive { .. })
    }

    pub fn is_output_only(&self) -> bool {
        matches!(self, Self::OutputOnly { .. })
    }

    /// How many times a checker or an interactor may have the submission run on one test.
    pub fn passes(&self) -> u32 {
        match self {
            Self::Batch { passes, .. } | Self::Interactive { passes, .. } => *passes,
            Self::OutputOnly { .. } => 1,
        }
    }

    /// An error is the reason why this kind of task cannot have so many.
    pub fn set_passes(&mut self, count: u32) -> Result<(), &'static str> {
        match self {
            Self::Batch { passes, .. } | Self::Interactive { passes, .. } => *passes = count,
            Self::OutputOnly { .. } if count > 1 => return Err(RUNS_NO_SUBMISSION),
            Self::OutputOnly { .. } => {}
        }
        Ok(())
    }

    /// The files that the problem names, which the reference solution always uses.
    pub fn named_files(&self) -> &Files {
        match self {
            Self::Batch { files, .. } | Self::OutputOnly { files } => files,
            Self::Interactive { .. } => &STANDARD_STREAMS,
        }
    }

    /// The files that a submission uses, which are none under `--stdio`.
    pub fn submission_files(&self) -> &Files {
        let named = self.named_files();
        if named.stdio {
            &STANDARD_STREAMS
        } else {
            named
        }
    }

    /// Makes submissions use stdin and stdout even where files are named.
    pub(super) fn use_stdio(&mut self) {
        match self {
            Self::Batch { files, .. } | Self::OutputOnly { files } => files.stdio = true,
            Self::Interactive { .. } => {}
        }
    }
}

/// Why an output-only task has no interactor and no second pass.
pub(crate) const RUNS_NO_SUBMISSION: &str = "an output-only task runs no submission";

/// Where reference answers come from.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Answer {
    Solver { question: Question, board: String },
    Program(PathBuf),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Question {
    Reachable,
    MinMoves,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Compare {
    Builtin(Comparison),
    Program(CheckerProgram),
}

impl Compare {
    /// Whether stored files count byte for byte, line ends and BOM included.
    pub fn keeps_bytes(&self) -> bool {
        *self == Self::Builtin(Comparison::Exact)
    }
}

/// A checker or an interactor.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CheckerProgram {
    pub program: PathBuf,
    pub protocol: Protocol,
    /// These follow the protocol's own arguments.
    pub args: Vec<String>,
    pub scores: Scores,
    /// A test with a part of its points is AC, and not WA.
    pub accepts_partial: bool,
    /// The judge whose way of reading and rounding its scores applies.
    pub as_in: Option<HomeJudge>,
    /// The CPU time that it needs, where the judge's own limit may be too low.
    pub time: Option<Duration>,
    /// The bytes of memory that it needs, likewise.
    pub memory: Option<u64>,
}

/// What a problem says about the scores that a checker gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scores {
    /// Any scores are read as under `Usual`.
    #[default]
    Unstated,
    /// It only accepts or rejects.
    None,
    /// Its protocol says how they are read.
    Usual,
    /// A testlib `quitp` value is always a percentage.
    Percent,
    /// A testlib `quitp` value is always points.
    Points,
}

/// A judge that rounds a checker's score down to whole points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum HomeJudge {
    Hydro,
    Lemon,
}

impl HomeJudge {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hydro => "hydro",
            Self::Lemon => "lemon",
        }
    }
}

impl CheckerProgram {
    pub fn new(program: PathBuf, protocol: Protocol) -> Self {
        Self {
            program,
            protocol,
            args: Vec::new(),
            scores: Scores::Unstated,
            accepts_partial: false,
            as_in: None,
            time: None,
            memory: None,
        }
    }
}

impl Scores {
    /// The value of `scores` in `problem.yaml`. It is empty where the key is left out.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unstated => "",
            Self::None => "false",
            Self::Usual => "true",
            Self::Percent => "percent",
            Self::Points => "points",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Validator {
    pub program: PathBuf,
    /// With no protocol, the exit codes of both testlib and Kattis for a valid input are accepted.
    pub protocol: Option<Protocol>,
    pub args: Vec<String>,
}

/// The files that a solution reads and writes instead of stdin and stdout.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Files {
    pub input: Option<String>,
    pub output: Option<String>,
    /// Submissions use stdin and stdout anyway. The reference solution still uses the names.
    pub stdio: bool,
}
