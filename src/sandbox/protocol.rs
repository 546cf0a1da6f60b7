//! The messages between the judge and a spawner. Both are the same binary, so none is versioned.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Clues, Disturbance, Exit, Limit, Limits, Profile, Tier, View};

/// A program to start, and what it may see and do.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Command {
    pub executable: PathBuf,
    /// The program's name comes first.
    pub args: Vec<String>,
    /// Each as `NAME=value`.
    pub env: Vec<String>,
    pub view: View,
    pub profile: Profile,
    /// The size of the stack, if it is to run out before the memory does.
    pub stack: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Request<'a> {
    /// The first request. It is answered only if it fails.
    SetUp(Cow<'a, Settings>),
    /// The answer is [`Report::Opened`]. The folder is then kept until [`Request::ClearFolder`].
    OpenFolder(Job<'a>),
    /// Stdin, stdout and stderr are attached.
    Start(Job<'a>),
    /// Adds the busy time of the other program in an interactive run to the wall limit.
    ExtendWall(Duration),
    Stop(Limit),
    ClearFolder,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Settings {
    pub tier: Tier,
    /// Where the spawner makes its own folder.
    pub temporary: PathBuf,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Job<'a> {
    pub command: Cow<'a, Command>,
    pub limits: Limits,
    /// The bytes that the working folder may hold.
    pub quota: u64,
    /// For an interactive run, the spawner sends [`Report::Progress`].
    pub is_interactive: bool,
    /// Whether the judge will look for files that the program wrote.
    pub collects_files: bool,
}

impl Job<'_> {
    /// Without a sandbox nothing stops a program from forking.
    pub fn may_fork(&self, tier: Tier) -> bool {
        self.command.profile != Profile::Single || tier == Tier::None
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    /// The working folder is attached.
    Opened,
    Progress(Progress),
    Ended(Ending),
    /// The sandbox was set up, and `execve` failed with this error number.
    NotExecuted(i32),
    Failed(String),
}

/// What a program in an interactive run has done so far.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The time spent running or waiting for a core.
    pub busy: Duration,
    /// The time spent in [`Activity::Sleeping`].
    pub slept: Duration,
    pub activity: Activity,
    /// It has closed its output, and is waiting for input.
    pub has_closed_output: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Activity {
    Working,
    /// It may be waiting for the other program.
    Waiting,
    /// It is waiting for something that the other program cannot give it.
    Sleeping,
}

/// What the spawner measured when a program ended.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Ending {
    pub exit: Exit,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    pub limit: Option<Limit>,
    /// Whether it was killed for having more than [`MAX_TASKS`].
    pub too_many_tasks: bool,
    pub stdout_len: u64,
    pub stderr_len: u64,
    /// The names of a few entries of the working folder.
    pub entries: Vec<String>,
    pub clues: Clues,
    pub disturbance: Option<Disturbance>,
}

/// The threads and processes that a run may have at once.
pub(super) const MAX_TASKS: u64 = 512;
/// The files and folders that a working folder may hold.
pub(crate) const MAX_ENTRIES: u64 = 8192;
/// The most names of created files that are reported.
pub(super) const NAMES_SHOWN: usize = 5;
