//! The one-time set-up of the spawner process, which every run inherits.

use std::fs;
use std::io;

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{self, DumpableBehavior, Pid, Resource, Rlimit, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::error::{NamedStep, checked};
use super::{bpf, filter, landlock, usage};
use crate::sandbox::Tier;
use crate::sandbox::protocol::MAX_TASKS;

/// A program's user and group id inside its user namespace. It is not root, so the program loses
/// every capability at `execve`.
const INNER_ID: u32 = 1000;

/// Drops the terminal, the open files and the signal settings inherited through the judge.
pub(super) fn detach_from_parent() {
    // With a session of its own, the spawner survives a Ctrl-C and can clean up after it.
    let _ = process::setsid();
    let _ = thread::set_name(c"judge-spawner");
    let open: Vec<i32> = usage::numbered_entries("/proc/self/fd").collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: nothing in this process owns a descriptor above 2 yet.
        unsafe { libc::close(descriptor) };
    }
    // SAFETY: the default action runs no code here, and the signal set is initialised before use.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // If the machine runs out of memory, the kernel kills a run and not the user's other programs.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
}

/// Returns the child's id in the parent, and `None` in the child. In the `namespaces` tier the
/// child is process 1.
pub(super) fn fork_into(tier: Tier) -> io::Result<Option<Pid>> {
    if tier == Tier::Namespaces {
        let user = process::geteuid().as_raw();
        let group = process::getegid().as_raw();
        unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWPID).step("make a user namespace")?;
        map_ids(user, group).step("map the user into a namespace")?;
    } else {
        process::set_child_subreaper(Some(process::getpid()))?;
    }
    // SAFETY: this process has one thread.
    let child = checked(unsafe { libc::fork() }).step("fork")?;
    Ok(Pid::from_raw(child as i32))
}

fn map_ids(user: u32, group: u32) -> io::Result<()> {
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{INNER_ID} {user} 1"))?;
    fs::write("/proc/self/gid_map", format!("{INNER_ID} {group} 1"))
}

/// Waits for the spawner. If it was killed, this process inherits its programs and kills them.
pub(super) fn wait_and_kill_orphans(spawner: Pid) {
    while matches!(
        process::waitpid(Some(spawner), WaitOptions::empty()),
        Err(rustix::io::Errno::INTR)
    ) {}
    while process::wait(WaitOptions::NOHANG).is_ok() {
        for orphan in usage::children_of(process::getpid()) {
            let _ = process::kill_process(orphan, process::Signal::KILL);
            let _ = process::waitpid(Some(orphan), WaitOptions::empty());
        }
    }
}

pub(super) fn confine(tier: Tier) -> io::Result<()> {
    process::set_child_subreaper(Some(process::getpid())).step("become a subreaper")?;
    // With huge pages, a program's measured memory would depend on the machine's settings.
    let _ = thread::disable_transparent_huge_pages(true);
    // Unlike 0, a limit of 1 also keeps a dump from being piped to a crash reporter.
    let _ = process::setrlimit(Resource::Core, fixed_limit(1));
    match tier {
        Tier::None => return Ok(()),
        Tier::Namespaces => enter_namespaces()?,
        Tier::Landlock => {
            landlock::version().step("use Landlock")?;
            let none = CapabilitySets {
                effective: CapabilitySet::empty(),
                permitted: CapabilitySet::empty(),
                inheritable: CapabilitySet::empty(),
            };
            thread::set_capabilities(None, none).step("drop capabilities")?;
        }
    }
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("block debuggers")?;
    thread::set_no_new_privs(true).step("give up new privileges")?;
    bpf::install(&filter::inherited(tier)).step("install a seccomp filter")
}

fn enter_namespaces() -> io::Result<()> {
    unshare(libc::CLONE_NEWNS | libc::CLONE_NEWNET | libc::CLONE_NEWIPC | libc::CLONE_NEWUTS)
        .step("make namespaces")?;
    let private = MountPropagationFlags::PRIVATE | MountPropagationFlags::REC;
    mount_change("/", private).step("make mounts private")?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    let options = c"subset=pid,hidepid=ptraceable";
    mount("proc", "/proc", "proc", flags, options).step("mount /proc")?;
    rustix::system::sethostname(b"judge").step("set the host name")?;
    // Before Linux 5.14 this limit also counts the user's tasks outside the namespace. Landlock 2
    // came later, so it shows that the kernel is new enough.
    if landlock::version().is_ok_and(|version| version >= 2) {
        let _ = process::setrlimit(Resource::Nproc, fixed_limit(2 * MAX_TASKS));
    }
    Ok(())
}

/// The soft and the hard limit are the same, so a program cannot raise it.
pub(super) fn fixed_limit(value: u64) -> Rlimit {
    Rlimit {
        current: Some(value),
        maximum: Some(value),
    }
}

fn unshare(flags: libc::c_int) -> io::Result<()> {
    // SAFETY: none of the flags used here unshares the descriptor table or the address space.
    checked(unsafe { libc::unshare(flags) }).map(drop)
}
