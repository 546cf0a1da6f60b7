//! What a run is asked to be, and what it turned out to be.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Captured, Data};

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
    /// Placed in the working folder. A name that ends in `/` makes an empty folder.
    pub files: &'a [(&'a str, Data<'a>)],
    /// Regular files to bring back from the working folder. A name that ends in `/` brings back a folder's.
    pub collect: &'a [&'a str],
    pub limits: Limits,
}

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
    /// The limit that was passed, whether or not the program had to be killed for it.
    pub limit: Option<Limit>,
    pub stdout: Captured,
    /// The first and last 4 KiB of stderr; each holds all of a short one.
    pub stderr_head: Vec<u8>,
    pub stderr_tail: Vec<u8>,
    /// One for each name in [`Run::collect`].
    pub collected: Vec<Option<Captured>>,
    /// The files in each folder that [`Run::collect`] names, by their names from the working folder.
    pub kept: Vec<(String, Captured)>,
    /// A few of the names that the program made, when something to collect is missing.
    pub created: Vec<String>,
}

/// Two programs, each reading what the other writes.
#[derive(Debug)]
pub(crate) struct Conversation {
    pub solution: Facts,
    pub interactor: Facts,
    /// False when the interactor reached its end without seeing that of the solution.
    pub solution_ended_first: bool,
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
                "aborted, as by a failed assertion or an uncaught exception",
            ),
            libc::SIGFPE => ("SIGFPE", "arithmetic error, such as division by zero"),
            libc::SIGBUS => ("SIGBUS", "invalid memory access"),
            libc::SIGILL => (
                "SIGILL",
                "illegal instruction, as when a function ends without its return",
            ),
            libc::SIGTRAP => (
                "SIGTRAP",
                "trap, as when a function ends without its return",
            ),
            libc::SIGKILL => ("SIGKILL", "killed"),
            libc::SIGTERM => ("SIGTERM", "terminated"),
            libc::SIGINT => ("SIGINT", "interrupted"),
            libc::SIGALRM => ("SIGALRM", "its own alarm rang"),
            libc::SIGPIPE => ("SIGPIPE", "wrote to a closed pipe"),
            libc::SIGSYS => ("SIGSYS", "forbidden system call"),
            libc::SIGXCPU => ("SIGXCPU", "out of CPU time"),
            libc::SIGXFSZ => ("SIGXFSZ", "file too large"),
            _ => return write!(f, "signal {signal}"),
        };
        write!(f, "signal {name} ({meaning})")
    }
}
