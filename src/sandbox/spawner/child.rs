//! What the child process does between `clone` and `execve`.
//!
//! The child shares the spawner's memory, so it must not allocate, log or unwind.

use std::convert::Infallible;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::os::fd::{AsRawFd, BorrowedFd};

use rustix::process::{self, Resource, Rlimit, Signal};

use super::error::checked;
use super::{bpf, filter, own_files};

/// The last step. Unlike the others, it can fail because of the program.
pub(super) const EXECUTE: &str = "execute the program";

/// Everything that the child needs. The spawner allocates it all before `clone`.
pub(super) struct ChildSetUp<'a> {
    pub executable: &'a CStr,
    pub args: CStringArray<'a>,
    pub env: CStringArray<'a>,
    pub streams: &'a [File; 3],
    pub root: Option<BorrowedFd<'a>>,
    pub scratch: BorrowedFd<'a>,
    pub limits: [(Resource, Rlimit); 4],
    pub ruleset: Option<BorrowedFd<'a>>,
    /// Whether `ruleset` still lacks the program's own files in `/proc`.
    pub adds_own_files: bool,
    pub filter: Option<Vec<libc::sock_filter>>,
    /// The child writes this, so that a failed set-up is not mistaken for a crash.
    pub failure: Option<FailedStep>,
}

#[derive(Clone, Copy)]
pub(super) struct FailedStep {
    /// It completes "cannot ...".
    pub name: &'static str,
    pub errno: i32,
}

/// Pointers to borrowed strings, followed by a null pointer, as `execve` takes them.
pub(super) struct CStringArray<'a> {
    pointers: Vec<*const c_char>,
    strings: PhantomData<&'a CStr>,
}

impl<'a> CStringArray<'a> {
    /// This allocates, so only the spawner calls it.
    pub fn new(strings: &'a [CString]) -> Self {
        let pointers = strings.iter().map(|string| string.as_ptr());
        Self {
            pointers: pointers.chain([std::ptr::null()]).collect(),
            strings: PhantomData,
        }
    }
}

/// The child's entry point. It returns only if a step failed.
///
/// # Safety
///
/// `set_up` must point to a [`ChildSetUp`] that nothing else uses until the child has called
/// `execve` or exited.
pub(super) unsafe fn main(set_up: *mut c_void) -> c_int {
    // SAFETY: the caller guarantees that the pointer is valid and that its use here is exclusive.
    let set_up = unsafe { &mut *set_up.cast::<ChildSetUp>() };
    let Err(failure) = set_up.confine_and_execute();
    set_up.failure = Some(failure);
    1
}

impl ChildSetUp<'_> {
    fn confine_and_execute(&mut self) -> Result<Infallible, FailedStep> {
        let tied = process::set_parent_process_death_signal(Some(Signal::KILL));
        step("make the program end with its sandbox", tied)?;
        step("make a process group", process::setpgid(None, None))?;
        let [stdin, stdout, stderr] = self.streams;
        step("attach stdin", rustix::stdio::dup2_stdin(stdin))?;
        step("attach stdout", rustix::stdio::dup2_stdout(stdout))?;
        step("attach stderr", rustix::stdio::dup2_stderr(stderr))?;
        if let Some(root) = self.root {
            step("enter the root", process::fchdir(root))?;
            step("enter the root", process::chroot(c"."))?;
        }
        step("enter the working folder", process::fchdir(self.scratch))?;
        if let Some(ruleset) = self.ruleset {
            if self.adds_own_files {
                step("allow its own files in /proc", own_files::allow(ruleset))?;
            }
            // SAFETY: the call takes a descriptor and flags, and touches no memory.
            let restricted =
                unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
            step("apply the Landlock rules", checked(restricted))?;
        }
        for (resource, limit) in self.limits {
            step("set a resource limit", process::setrlimit(resource, limit))?;
        }
        if let Some(code) = &mut self.filter {
            filter::fill_in_pid(code, process::getpid().as_raw_pid() as u32);
            step("install a seccomp filter", bpf::install(code))?;
        }
        let args = self.args.pointers.as_ptr();
        let env = self.env.pointers.as_ptr();
        // SAFETY: both arrays end in a null pointer, and `self` borrows the strings they point to.
        unsafe { libc::execve(self.executable.as_ptr(), args, env) };
        step(EXECUTE, Err(io::Error::last_os_error()))
    }
}

fn step<T>(name: &'static str, result: Result<T, impl Into<io::Error>>) -> Result<T, FailedStep> {
    result.map_err(|error| FailedStep {
        name,
        errno: error.into().raw_os_error().unwrap_or(0),
    })
}
