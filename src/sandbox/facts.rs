//! How a run ended, what it used and what it wrote.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Captured, Disturbance, MaybeDisturbed};
use crate::base::dialogue::Dialogue;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

#[derive(Debug)]
pub(crate) struct Facts {
    pub exit: Exit,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
    /// The limit that was exceeded, whether or not the program had to be killed for it.
    pub limit: Option<Limit>,
    pub stdout: Captured,
    /// The first 4 KiB and the last 64 KiB of stderr. They overlap if stderr is short.
    pub stderr_head: Vec<u8>,
    pub stderr_tail: Vec<u8>,
    /// One entry for each name in [`super::Run::collect`].
    pub collected: Vec<Option<Captured>>,
    /// The files in each collected folder, with their paths relative to the working folder.
    pub folder_files: Vec<(String, Captured)>,
    /// Some of the files that the program created. If there are files to collect, it is set only
    /// when one of them is missing.
    pub created: Vec<String>,
    pub clues: Clues,
    pub disturbance: Option<Disturbance>,
    /// Describes a hard limit that may have made the run fail, although nothing shows that it did.
    pub low_limit: Option<String>,
}

/// These explain a verdict, and never decide one.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Clues {
    /// The largest size of the main thread's stack that was seen, in bytes.
    pub stack: u64,
    /// The working folder has more files than it may hold.
    pub too_many_files: bool,
    /// The sandbox would have refused to start a process.
    pub refuses_processes: bool,
}

impl Facts {
    /// All that was kept of stderr, in order. If the middle is missing, no line spans the gap.
    pub fn stderr(&self) -> Vec<u8> {
        let head = self.stderr_head.as_slice();
        if self.stderr_tail.starts_with(head) {
            return self.stderr_tail.clone();
        }
        let whole_lines = memchr::memrchr(b'\n', head).unwrap_or(head.len());
        [&head[..whole_lines], b"\n...", &self.stderr_tail].concat()
    }
}

/// The result of an interactive run, in which each of two programs reads what the other writes.
#[derive(Debug)]
pub(crate) struct InteractiveFacts {
    pub solution: Facts,
    pub interactor: Facts,
    /// False if the interactor ended before it could see that the solution had ended.
    pub solution_ended_first: bool,
    /// The solution reached its wall limit because the interactor was sleeping.
    pub interactor_slept: bool,
    /// It is empty unless the run was recorded.
    pub dialogue: Dialogue,
}

impl MaybeDisturbed for Facts {
    fn disturbance(&self) -> Option<Disturbance> {
        self.disturbance
    }
}

impl MaybeDisturbed for InteractiveFacts {
    fn disturbance(&self) -> Option<Disturbance> {
        self.solution.disturbance.or(self.interactor.disturbance)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signal = match *self {
            Self::Code(code) => return write!(f, "exit code {code}"),
            Self::Signal(signal) => signal,
        };
        let (name, meaning) = match signal {
            libc::SIGSEGV => ("SIGSEGV", "invalid memory access"),
            libc::SIGABRT => (
                "SIGABRT",
                "aborted, for example by a failed assertion or an uncaught exception",
            ),
            libc::SIGFPE => ("SIGFPE", "arithmetic error, such as division by zero"),
            libc::SIGBUS => ("SIGBUS", "invalid memory access"),
            libc::SIGILL => (
                "SIGILL",
                "illegal instruction, often caused by a missing return statement",
            ),
            libc::SIGTRAP => (
                "SIGTRAP",
                "trap, often caused by a missing return statement",
            ),
            libc::SIGKILL => ("SIGKILL", "killed"),
            libc::SIGTERM => ("SIGTERM", "terminated"),
            libc::SIGINT => ("SIGINT", "interrupted"),
            libc::SIGALRM => ("SIGALRM", "a timer set by the program expired"),
            libc::SIGPIPE => ("SIGPIPE", "wrote to a closed pipe"),
            libc::SIGSYS => ("SIGSYS", "forbidden system call"),
            libc::SIGXCPU => ("SIGXCPU", "out of CPU time"),
            libc::SIGXFSZ => ("SIGXFSZ", "file too large"),
            _ => return write!(f, "signal {signal}"),
        };
        write!(f, "signal {name} ({meaning})")
    }
}
