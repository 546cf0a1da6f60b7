//! Prepares everything that a program needs, and starts its process.

use std::ffi::{CString, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Instant;

use rustix::process::{self, Pid, Resource, Rlimit, WaitOptions};

use super::child::{self, CStringArray, ChildSetUp};
use super::environment::Environment;
use super::error::{NamedStep, checked};
use super::process::fixed_limit;
use super::{filter, landlock};
use crate::base::units::{GIB, MIB};

use crate::sandbox::protocol::Job;
use crate::sandbox::run::COMPILER_STACK;
use crate::sandbox::{Limits, Profile, Tier};

const CHILD_STACK: usize = 64 << 10;

pub(super) enum Launched {
    Running(Child),
    /// The sandbox was set up, and `execve` failed with this error number.
    ExecFailed(i32),
}

pub(super) struct Child {
    pub pid: Pid,
    /// It becomes readable when the process ends.
    pub pidfd: OwnedFd,
    pub started: Instant,
    pub may_fork: bool,
    /// Whether it has Landlock rules for its own files in `/proc`.
    pub has_own_files: bool,
}

pub(super) struct Launcher {
    tier: Tier,
    /// Whether a PID namespace or Landlock already keeps a program's signals inside its run.
    signals_contained: bool,
    stack: Vec<u128>,
    hard_limits: HardLimits,
}

/// The spawner's own hard limits, which a child cannot raise.
struct HardLimits {
    cpu: u64,
    file_size: u64,
    open_files: u64,
    stack: u64,
}

impl Launcher {
    pub fn new(tier: Tier) -> Self {
        let is_scoped =
            landlock::version().is_ok_and(|version| version >= landlock::SCOPES_SIGNALS);
        Self {
            tier,
            signals_contained: is_scoped || tier == Tier::Namespaces,
            stack: vec![0; CHILD_STACK / size_of::<u128>()],
            hard_limits: HardLimits {
                cpu: hard_limit(Resource::Cpu),
                file_size: hard_limit(Resource::Fsize),
                open_files: hard_limit(Resource::Nofile),
                stack: hard_limit(Resource::Stack),
            },
        }
    }

    pub fn launch(
        &mut self,
        job: &Job,
        environment: &Environment,
        streams: &[File; 3],
    ) -> io::Result<Launched> {
        let command = &job.command;
        let folder = environment.working_folder()?;
        let args = c_strings(&command.args)?;
        let env = environment_variables(&command.env, folder)?;
        let executable = c_string(command.executable.as_os_str().as_bytes())?;
        let may_fork = job.may_fork(self.tier);
        let filter = match self.tier {
            Tier::None => None,
            Tier::Namespaces | Tier::Landlock => {
                Some(filter::for_run(may_fork, self.signals_contained))
            }
        };
        let mut set_up = ChildSetUp {
            executable: &executable,
            args: CStringArray::new(&args),
            env: CStringArray::new(&env),
            streams,
            root: environment.root.as_ref().map(File::as_fd),
            scratch: environment.scratch()?.as_fd(),
            limits: self.resource_limits(job.limits, command.profile, command.stack),
            ruleset: environment.ruleset.as_ref().map(OwnedFd::as_fd),
            adds_own_files: self.tier == Tier::Landlock,
            filter,
            failure: None,
        };
        let started = Instant::now();
        let (pid, pidfd) = self.start_child(&mut set_up).step("start a process")?;
        let Some(failure) = set_up.failure else {
            return Ok(Launched::Running(Child {
                pid,
                pidfd,
                started,
                may_fork,
                has_own_files: set_up.adds_own_files,
            }));
        };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        if failure.name == child::EXECUTE {
            Ok(Launched::ExecFailed(failure.errno))
        } else {
            Err(io::Error::from_raw_os_error(failure.errno)).step(failure.name)
        }
    }

    /// These are only a fallback. The monitor enforces the limits that decide verdicts.
    fn resource_limits(
        &self,
        limits: Limits,
        profile: Profile,
        stack: Option<u64>,
    ) -> [(Resource, Rlimit); 4] {
        let hard = &self.hard_limits;
        let cpu = (limits.cpu.as_secs() + 3).min(hard.cpu);
        let file_size = (limits.output + 1).min(hard.file_size);

        let open_files = profile.open_files();
        let stack = Rlimit {
            current: Some(stack.unwrap_or(stack_size(limits, profile)).min(hard.stack)),
            maximum: Some(hard.stack),
        };
        [
            (Resource::Cpu, fixed_limit(cpu)),
            (Resource::Fsize, fixed_limit(file_size)),
            (
                Resource::Nofile,
                fixed_limit(hard.open_files.min(open_files)),
            ),
            (Resource::Stack, stack),
        ]
    }

    /// Returns once the child has executed its program or failed to.
    fn start_child(&mut self, set_up: &mut ChildSetUp) -> io::Result<(Pid, OwnedFd)> {
        extern "C" fn enter(set_up: *mut c_void) -> c_int {
            // SAFETY: this is the set-up given to `clone` below, and its owner is suspended until
            // this child is done with it.
            unsafe { child::main(set_up) }
        }
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let stack_top = self.stack.as_mut_ptr_range().end.cast();
        let set_up = std::ptr::from_mut(set_up).cast();
        let mut pidfd: c_int = -1;
        // SAFETY: the child has its own aligned stack, and this process has one thread and no
        // signal handler. `CLONE_VFORK` suspends it for as long as the child uses its memory.
        let pid = checked(unsafe { libc::clone(enter, stack_top, flags, set_up, &raw mut pidfd) })?;
        // A kernel that does not know `CLONE_PIDFD` ignores it.
        if pidfd < 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let pid = Pid::from_raw(pid as i32).ok_or(io::ErrorKind::Unsupported)?;
        // SAFETY: the kernel has just created this descriptor, so nothing else owns it.
        Ok((pid, unsafe { OwnedFd::from_raw_fd(pidfd) }))
    }
}

/// Memory should run out before the stack does. An unlimited stack is avoided where possible,
/// because threads then get only 2 MiB each.
fn stack_size(limits: Limits, profile: Profile) -> u64 {
    if profile == Profile::Compiler {
        COMPILER_STACK
    } else if limits.memory > 2 * GIB {
        u64::MAX
    } else {
        (limits.memory + 64 * MIB).max(GIB / 2)
    }
}

fn hard_limit(resource: Resource) -> u64 {
    process::getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

/// `HOME` and `TMPDIR` are added, and name the working folder.
fn environment_variables(variables: &[String], folder: &Path) -> io::Result<Vec<CString>> {
    let mut env = c_strings(variables)?;
    for name in ["HOME=", "TMPDIR="] {
        let variable = [name.as_bytes(), folder.as_os_str().as_bytes()].concat();
        env.push(c_string(&variable)?);
    }
    Ok(env)
}

fn c_strings(words: &[String]) -> io::Result<Vec<CString>> {
    words.iter().map(|word| c_string(word.as_bytes())).collect()
}

fn c_string(bytes: &[u8]) -> io::Result<CString> {
    CString::new(bytes).step("pass an argument")
}
