//! From `clone` to `execve`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Instant;

use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};

use super::stage::Stage;
use super::{Step, checked, filter, landlock};
use crate::base::units::{GIB, MIB};
use crate::sandbox::protocol::Job;
use crate::sandbox::{Limits, Profile, Tier};

const CHILD_STACK: usize = 64 << 10;
const EXECUTE: &str = "execute the program";

pub(super) struct Child {
    pub pid: Pid,
    /// Readable once it has ended.
    pub handle: OwnedFd,
    pub started: Instant,
    pub may_fork: bool,
}

pub(super) struct Launcher {
    tier: Tier,
    signals_contained: bool,
    stack: Vec<u128>,
    /// The hard limits on CPU time, file size, open files and stack, which a child cannot pass.
    ceilings: [u64; 4],
}

/// Everything that the child needs, made beforehand: it shares the spawner's memory and must not allocate or unwind.
struct Plan<'a> {
    executable: CString,
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    streams: &'a [File; 3],
    root: Option<BorrowedFd<'a>>,
    scratch: BorrowedFd<'a>,
    limits: [(Resource, Rlimit); 4],
    ruleset: Option<BorrowedFd<'a>>,
    filter: Option<Vec<libc::sock_filter>>,
    /// Written by the child, so that a failed set-up cannot pass for a crash.
    failure: Option<(&'static str, i32)>,
}

impl Launcher {
    pub fn new(tier: Tier) -> Self {
        let is_scoped =
            landlock::version().is_ok_and(|version| version >= landlock::SCOPES_SIGNALS);
        let ceiling = |resource| process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
        Self {
            tier,
            signals_contained: is_scoped || tier == Tier::Namespaces,
            stack: vec![0; CHILD_STACK / size_of::<u128>()],
            ceilings: [
                Resource::Cpu,
                Resource::Fsize,
                Resource::Nofile,
                Resource::Stack,
            ]
            .map(ceiling),
        }
    }

    /// The inner error is that of `execve`.
    pub fn launch(
        &mut self,
        job: &Job,
        stage: &Stage,
        streams: &[File; 3],
    ) -> io::Result<Result<Child, i32>> {
        let (command, folder) = (&job.command, stage.working_folder()?.as_os_str().as_bytes());
        let text = |bytes: &[u8]| CString::new(bytes).step("pass an argument");
        let args = command
            .args
            .iter()
            .map(|word| text(word.as_bytes()))
            .collect::<io::Result<Vec<_>>>()?;
        let places = [&b"HOME="[..], b"TMPDIR="].map(|name| text(&[name, folder].concat()));
        let env = command
            .env
            .iter()
            .map(|entry| text(entry.as_bytes()))
            .chain(places)
            .collect::<io::Result<Vec<_>>>()?;
        let pointers = |words: &[CString]| {
            words
                .iter()
                .map(|word| word.as_ptr())
                .chain([std::ptr::null()])
                .collect()
        };
        let may_fork = job.may_fork(self.tier);
        let mut plan = Plan {
            executable: text(command.executable.as_os_str().as_bytes())?,
            args: pointers(&args),
            env: pointers(&env),
            streams,
            root: stage.root.as_ref().map(File::as_fd),
            scratch: stage.scratch()?.as_fd(),
            limits: self.resource_limits(job.limits, command.profile),
            ruleset: stage.ruleset.as_ref().map(OwnedFd::as_fd),
            filter: (self.tier != Tier::None)
                .then(|| filter::for_run(may_fork, self.signals_contained)),
            failure: None,
        };
        let started = Instant::now();
        let (pid, handle) = self.clone_into(&mut plan).step("start a process")?;
        let Some((step, number)) = plan.failure else {
            return Ok(Ok(Child {
                pid,
                handle,
                started,
                may_fork,
            }));
        };
        process::waitpid(Some(pid), WaitOptions::empty())?;
        if step == EXECUTE {
            Ok(Err(number))
        } else {
            Err(io::Error::from_raw_os_error(number)).step(step)
        }
    }

    /// Backstops. The limits that decide verdicts are kept by watching.
    fn resource_limits(&self, limits: Limits, profile: Profile) -> [(Resource, Rlimit); 4] {
        let [cpu, file_size, files, stack] = self.ceilings;
        let fixed = |value: u64, ceiling: u64| Rlimit {
            current: Some(value.min(ceiling)),
            maximum: Some(value.min(ceiling)),
        };
        // Memory runs out before the stack does. With no limit at all, threads would get only 2 MiB each.
        let stack_size = match profile {
            Profile::Compiler => 64 * MIB,
            _ if limits.memory > 2 * GIB => u64::MAX,
            _ => (limits.memory + 64 * MIB).max(GIB / 2),
        };
        [
            (Resource::Cpu, fixed(limits.cpu.as_secs() + 3, cpu)),
            (Resource::Fsize, fixed(limits.output + 1, file_size)),
            (
                Resource::Nofile,
                fixed(
                    if profile == Profile::Compiler {
                        1024
                    } else {
                        64
                    },
                    files,
                ),
            ),
            (
                Resource::Stack,
                Rlimit {
                    current: Some(stack_size.min(stack)),
                    maximum: Some(stack),
                },
            ),
        ]
    }

    /// Returns once the child has executed its program or failed to.
    fn clone_into(&mut self, plan: &mut Plan) -> io::Result<(Pid, OwnedFd)> {
        extern "C" fn enter(plan: *mut c_void) -> c_int {
            // SAFETY: this is the plan given to `clone`, whose owner is suspended until this child is done with it.
            let plan = unsafe { &mut *plan.cast::<Plan>() };
            let Err((step, error)) = plan.carry_out();
            plan.failure = Some((step, error.raw_os_error().unwrap_or(0)));
            1
        }
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let (top, mut handle): (_, c_int) = (self.stack.as_mut_ptr_range().end, -1);
        // SAFETY: the child has an aligned stack of its own, this process has one thread and no signal handler, and
        // `CLONE_VFORK` suspends it for as long as the child uses its memory.
        let pid = checked(unsafe {
            libc::clone(
                enter,
                top.cast(),
                flags,
                std::ptr::from_mut(plan).cast(),
                &raw mut handle,
            )
        })?;
        let pid = Pid::from_raw(pid as i32)
            .filter(|_| handle >= 0)
            .ok_or(io::ErrorKind::Unsupported)?;
        // SAFETY: the kernel has just made this descriptor, for no other owner.
        Ok((pid, unsafe { OwnedFd::from_raw_fd(handle) }))
    }
}

impl Plan<'_> {
    fn carry_out(&mut self) -> Result<std::convert::Infallible, (&'static str, io::Error)> {
        fn step<T>(
            what: &'static str,
            result: Result<T, impl Into<io::Error>>,
        ) -> Result<T, (&'static str, io::Error)> {
            result.map_err(|error| (what, error.into()))
        }
        step(
            "tie the program to its spawner",
            process::set_parent_process_death_signal(Some(Signal::KILL)),
        )?;
        step("make a process group", process::setpgid(None, None))?;
        let [stdin, stdout, stderr] = self.streams;
        step("attach stdin", rustix::stdio::dup2_stdin(stdin))?;
        step("attach stdout", rustix::stdio::dup2_stdout(stdout))?;
        step("attach stderr", rustix::stdio::dup2_stderr(stderr))?;
        if let Some(root) = self.root {
            step(
                "enter the root",
                process::fchdir(root).and_then(|()| process::chroot(c".")),
            )?;
        }
        step("enter the working folder", process::fchdir(self.scratch))?;
        for (resource, limit) in self.limits {
            step("set a resource limit", process::setrlimit(resource, limit))?;
        }
        if let Some(ruleset) = self.ruleset {
            // SAFETY: the call takes a descriptor and flags, and touches no memory.
            let restricted =
                unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) };
            step("apply the Landlock rules", checked(restricted))?;
        }
        if let Some(code) = &mut self.filter {
            filter::name_process(code, process::getpid().as_raw_pid() as u32);
            step("install a seccomp filter", filter::install(code))?;
        }
        // SAFETY: both lists end in a null pointer, and their strings live until `launch` returns.
        unsafe {
            libc::execve(
                self.executable.as_ptr(),
                self.args.as_ptr(),
                self.env.as_ptr(),
            )
        };
        Err((EXECUTE, io::Error::last_os_error()))
    }
}
