//! What is done once to the spawner itself, for every run to inherit.

use std::fs;
use std::io;

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{self, DumpableBehavior, Pid, Resource, Rlimit, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::{Step, checked, filter, landlock, usage};
use crate::sandbox::Tier;
use crate::sandbox::protocol::MOST_TASKS;

/// Who a program is inside its user namespace. Not being root there, it loses every capability at `execve`.
const INNER_ID: u32 = 1000;

/// Sheds the terminal, the open files and the signal settings that came from whoever started the judge.
pub(super) fn forget_parent() {
    // With a session of its own, the spawner survives a Ctrl-C and can clear up after it.
    let _ = process::setsid();
    let _ = thread::set_name(c"judge-spawner");
    let open: Vec<i32> = usage::numbered_entries("/proc/self/fd").collect();
    // SAFETY: nothing in this process owns a descriptor above 2 yet, and the signal set is initialised before use.
    unsafe {
        for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
            libc::close(descriptor);
        }
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // Should the machine run out of memory, the kernel kills a program and nothing of the user's.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
}

/// Returns the child to the parent and `None` to the child, which in the `namespaces` tier is process 1.
pub(super) fn fork_into(tier: Tier) -> io::Result<Option<Pid>> {
    if tier == Tier::Namespaces {
        let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
        unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWPID).step("make a user namespace")?;
        fs::write("/proc/self/setgroups", "deny")
            .and_then(|()| fs::write("/proc/self/uid_map", format!("{INNER_ID} {user} 1")))
            .and_then(|()| fs::write("/proc/self/gid_map", format!("{INNER_ID} {group} 1")))
            .step("map the user into a namespace")?;
    } else {
        process::set_child_subreaper(Some(process::getpid()))?;
    }
    // SAFETY: this process has one thread.
    let child = checked(unsafe { libc::fork() }).step("fork")?;
    Ok(Pid::from_raw(child as i32))
}

/// Waits for the spawner. Had it been killed, what it was running has become this process's to end.
pub(super) fn outlive(spawner: Pid) {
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
    // With huge pages, the memory that a program is seen to use would depend on the machine's settings.
    let _ = thread::disable_transparent_huge_pages(true);
    // Unlike 0, a limit of 1 also keeps a dump from being piped to a crash reporter.
    let _ = process::setrlimit(
        Resource::Core,
        Rlimit {
            current: Some(1),
            maximum: Some(1),
        },
    );
    match tier {
        Tier::None => return Ok(()),
        Tier::Namespaces => enter_namespaces()?,
        Tier::Landlock => {
            landlock::version().step("use Landlock")?;
            let none = CapabilitySet::empty();
            thread::set_capabilities(
                None,
                CapabilitySets {
                    effective: none,
                    permitted: none,
                    inheritable: none,
                },
            )
            .step("drop capabilities")?;
        }
    }
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("refuse inspection")?;
    thread::set_no_new_privs(true).step("give up new privileges")?;
    filter::install(&filter::inherited(tier)).step("install a seccomp filter")
}

fn enter_namespaces() -> io::Result<()> {
    unshare(libc::CLONE_NEWNS | libc::CLONE_NEWNET | libc::CLONE_NEWIPC | libc::CLONE_NEWUTS)
        .step("make namespaces")?;
    mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )
    .step("make mounts private")?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    mount(
        "proc",
        "/proc",
        "proc",
        flags,
        c"subset=pid,hidepid=ptraceable",
    )
    .step("mount /proc")?;
    rustix::system::sethostname(b"judge").step("set the host name")?;
    // Before Linux 5.14, which is before Landlock 2, the limit would count the user's tasks outside too.
    if landlock::version().is_ok_and(|version| version >= 2) {
        let most = Some(2 * MOST_TASKS);
        let _ = process::setrlimit(
            Resource::Nproc,
            Rlimit {
                current: most,
                maximum: most,
            },
        );
    }
    Ok(())
}

fn unshare(flags: libc::c_int) -> io::Result<()> {
    // SAFETY: none of the flags used here parts this thread from its descriptors or its memory.
    checked(unsafe { libc::unshare(flags) }).map(drop)
}
