//! The resource limits that `judge` inherits from the shell or the service that starts it.
//!
//! A run can have no more than the hard limits. One that is too low does not stop the run, because
//! most programs need far less than they are allowed. It only keeps a failure from being blamed on
//! the program.

use std::fmt;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde::Serialize;

use super::protocol::{Ending, MAX_TASKS};
use super::{Exit, Facts, Limit, Limits, Profile};
use crate::base::units::{self, GIB};

/// Runtimes reserve far more address space than they use: each thread's stack, and whole heaps.
const RESERVED_BY_RUNTIMES: u64 = 8 * GIB;
/// The kernel counts CPU time in ticks, so it may kill a program a little early.
const CPU_TICK_ERROR: Duration = Duration::from_millis(200);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Stack,
    AddressSpace,
    Data,
    FileSize,
    CpuTime,
    OpenFiles,
    Processes,
}

impl Kind {
    const ALL: [Self; 7] = [
        Self::Stack,
        Self::AddressSpace,
        Self::Data,
        Self::FileSize,
        Self::CpuTime,
        Self::OpenFiles,
        Self::Processes,
    ];

    fn resource(self) -> Resource {
        match self {
            Self::Stack => Resource::Stack,
            Self::AddressSpace => Resource::As,
            Self::Data => Resource::Data,
            Self::FileSize => Resource::Fsize,
            Self::CpuTime => Resource::Cpu,
            Self::OpenFiles => Resource::Nofile,
            Self::Processes => Resource::Nproc,
        }
    }

    fn name_and_flag(self) -> (&'static str, char) {
        match self {
            Self::Stack => ("the stack", 's'),
            Self::AddressSpace => ("the address space", 'v'),
            Self::Data => ("the data segment", 'd'),
            Self::FileSize => ("the size of a file", 'f'),
            Self::CpuTime => ("CPU time", 't'),
            Self::OpenFiles => ("open files", 'n'),
            Self::Processes => ("processes", 'u'),
        }
    }

    fn show(self, amount: u64) -> String {
        match self {
            Self::Stack | Self::AddressSpace | Self::Data | Self::FileSize => {
                units::show_rounded_size(amount)
            }
            Self::CpuTime => units::show_time(Duration::from_secs(amount)),
            Self::OpenFiles | Self::Processes => amount.to_string(),
        }
    }

    fn needed(self, limits: Limits, profile: Profile) -> u64 {
        match self {
            Self::Stack if profile == Profile::Compiler => super::run::COMPILER_STACK,
            Self::Stack => limits.memory,
            Self::AddressSpace | Self::Data => 4 * limits.memory + RESERVED_BY_RUNTIMES,
            Self::FileSize => limits.output + 1,
            Self::CpuTime => limits.cpu.as_secs() + 1,
            Self::OpenFiles => profile.open_files(),
            Self::Processes => 2 * MAX_TASKS,
        }
    }

    /// What compilers and runtimes print when they reach this limit, in lower case.
    fn messages(self) -> &'static [&'static str] {
        match self {
            Self::Stack => &[
                "stack overflow",
                "stackoverflow",
                "overflowed its stack",
                "recursionerror",
                "runtime error 202",
                "runtime error 216",
                "eaccessviolation",
            ],
            Self::AddressSpace | Self::Data => &[
                "cannot allocate",
                "could not allocate",
                "could not reserve",
                "failed to map",
                "failed to reserve",
                "insufficient memory",
                "memory allocation",
                "memory exhausted",
                "memoryerror",
                "out of memory",
                "initialization of vm",
            ],
            Self::FileSize => &["file too large", "file size limit exceeded"],
            Self::CpuTime => &[],
            Self::OpenFiles => &["too many open files", "error 24"],
            Self::Processes => &[
                "temporarily unavailable",
                "new thread",
                "native thread",
                "os thread",
            ],
        }
    }
}

/// Raises each soft limit to its hard limit, for this process and for all that it starts.
pub(crate) fn raise_soft_limits() {
    for kind in Kind::ALL {
        // Each run sets its own stack limit.
        if kind != Kind::Stack {
            let maximum = getrlimit(kind.resource()).maximum;
            let current = maximum;
            let _ = setrlimit(kind.resource(), Rlimit { current, maximum });
        }
    }
    // A write past the limit then fails with an error that can be reported.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// The hard limits of this process, without those that are unlimited.
pub(crate) struct HardLimits(Vec<(Kind, u64)>);

impl HardLimits {
    pub fn read() -> Self {
        let mut finite = Vec::new();
        for kind in Kind::ALL {
            if let Some(hard) = getrlimit(kind.resource()).maximum {
                finite.push((kind, hard));
            }
        }
        Self(finite)
    }

    /// Returns those that are below what a run with these `limits` may need.
    pub fn too_low_for(&self, limits: Limits, profile: Profile) -> Vec<LowLimit> {
        let mut low = Vec::new();
        for &(kind, hard) in &self.0 {
            let needed = kind.needed(limits, profile);
            if hard < needed {
                low.push(LowLimit { kind, hard, needed });
            }
        }
        low
    }
}

/// A hard limit that is below what a run may need. Sizes are in bytes, and times in seconds.
#[derive(Debug, Clone, Copy, Serialize)]
pub(crate) struct LowLimit {
    #[serde(rename = "resource")]
    kind: Kind,
    hard: u64,
    needed: u64,
}

impl LowLimit {
    pub fn has_same_resource(&self, other: &Self) -> bool {
        self.kind == other.kind
    }

    /// Whether the run shows the signs of having reached this limit.
    pub(super) fn was_reached(&self, ending: &Ending, facts: &Facts) -> bool {
        if self.kind == Kind::FileSize && self.was_filled(ending, facts) {
            return true;
        }
        if facts.limit.is_some() {
            return false;
        }
        let shows_in_exit = match (self.kind, facts.exit) {
            (Kind::Stack, Exit::Signal(libc::SIGSEGV | libc::SIGBUS)) => true,
            (Kind::CpuTime, exit) if exit != Exit::Code(0) => {
                facts.cpu + CPU_TICK_ERROR >= Duration::from_secs(self.hard)
            }
            _ => false,
        };
        shows_in_exit || self.shows_in_stderr(facts)
    }

    fn was_filled(&self, ending: &Ending, facts: &Facts) -> bool {
        let mut longest = ending.stdout_len.max(ending.stderr_len);
        for file in facts.collected.iter().flatten() {
            longest = longest.max(file.len());
        }
        let is_full = longest >= self.hard && facts.limit != Some(Limit::Memory);
        is_full || facts.exit == Exit::Signal(libc::SIGXFSZ)
    }

    fn shows_in_stderr(&self, facts: &Facts) -> bool {
        let stderr = String::from_utf8_lossy(&facts.stderr()).to_lowercase();
        let messages = self.kind.messages();
        messages.iter().any(|message| stderr.contains(message))
    }

    /// A program that is refused memory, a file or a thread may fail in any way.
    pub(super) fn can_cause_any_failure(&self) -> bool {
        match self.kind {
            Kind::AddressSpace | Kind::Data | Kind::OpenFiles | Kind::Processes => true,
            Kind::Stack | Kind::FileSize | Kind::CpuTime => false,
        }
    }
}

impl fmt::Display for LowLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, flag) = self.kind.name_and_flag();
        let hard = self.kind.show(self.hard);
        let needed = self.kind.show(self.needed);
        write!(
            f,
            "`judge` was started with a hard limit of {hard} on {name}, and a run may need \
             {needed}; raise `ulimit -H{flag}`"
        )
    }
}
