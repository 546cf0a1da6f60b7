//! What the judge and a spawner say to each other. Both are the same binary, so nothing here has a version.

use std::borrow::Cow;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Exit, Limit, Limits, Tier, View};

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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Profile {
    /// One process, which has one exact CPU clock, one resident size and one kill.
    Single,
    /// A process group that cannot be left.
    Forking,
    /// As `Forking`, with no endless device to include and little room for messages.
    Compiler,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Order<'a> {
    /// The first order, which has no answer unless it fails.
    SetUp(Cow<'a, Settings>),
    /// Answered with [`Report::Opened`]. The working folder then stays as it is until [`Order::Sweep`].
    Open(Job<'a>),
    /// Comes with stdin, stdout and stderr.
    Start(Job<'a>),
    /// The time that the other side of a conversation has worked, which is added to the wall limit.
    Extend(Duration),
    Stop(Limit),
    Sweep,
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
    /// One side of a conversation, which sends [`Report::Pulse`].
    pub paired: bool,
}

impl Job<'_> {
    /// Without a sandbox nothing stops a program from forking.
    pub fn may_fork(&self, tier: Tier) -> bool {
        self.command.profile != Profile::Single || tier == Tier::None
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    /// Comes with the working folder.
    Opened,
    Pulse {
        /// Time on a core or waiting for one.
        busy: Duration,
        asleep: bool,
    },
    Ended(Ending),
    /// The sandbox was set up, and `execve` failed with this error number.
    NotExecuted(i32),
    Failed(String),
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Ending {
    pub exit: Exit,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    pub limit: Option<Limit>,
    /// Killed for having more than [`MOST_TASKS`].
    pub swarmed: bool,
    pub stdout_len: u64,
    pub stderr_len: u64,
}

/// The threads and processes that a run may have at once.
pub(super) const MOST_TASKS: u64 = 512;
/// The files and folders that a working folder may hold.
pub(super) const MOST_ENTRIES: u64 = 8192;
