//! The two seccomp filters.
//!
//! The long allow-list is slow to install, so the spawner installs it once and runs inherit it.
//! Each run adds a short filter that refuses the calls that only the spawner needs.

use libc::{BPF_JEQ, BPF_JSET, sock_filter};

use super::bpf::{
    ALL_BITS, jump, load_architecture, load_argument, load_call_number, return_action,
    return_if_any, test_argument, when_call,
};
use super::syscalls;
use crate::sandbox::Tier;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const REFUSE: u32 = fail_with(libc::EPERM);
/// A placeholder for the run's process id, which is not known before `clone`.
const OWN_PID: u32 = 0x7FFF_FFF1;

const fn fail_with(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

pub(super) fn inherited(tier: Tier) -> Vec<sock_filter> {
    let mut code = vec![
        load_architecture(),
        jump(BPF_JEQ, syscalls::ARCHITECTURE, 1, 0),
        return_action(libc::SECCOMP_RET_KILL_PROCESS),
        load_call_number(),
    ];
    code.extend(when_call(libc::SYS_mmap, mmap_rule()));
    for &(call, flags_index) in syscalls::OPENING {
        code.extend(when_call(call, open_rule(flags_index)));
    }
    let rules = [
        (libc::SYS_fcntl, fcntl_rule()),
        (libc::SYS_ioctl, ioctl_rule()),
        (libc::SYS_madvise, madvise_rule()),
        (libc::SYS_prctl, prctl_rule()),
        (libc::SYS_prlimit64, prlimit_rule()),
        (libc::SYS_socketpair, socketpair_rule()),
        (libc::SYS_fallocate, fallocate_rule()),
        (
            libc::SYS_socket,
            vec![return_action(fail_with(libc::EACCES))],
        ),
        (libc::SYS_clone, clone_rule()),
    ];
    for (call, rule) in rules {
        code.extend(when_call(call, rule));
    }
    let mut allowed = [
        syscalls::PROGRAM,
        syscalls::PROGRAM_ON_THIS_ARCHITECTURE,
        syscalls::SIGNALLING,
        syscalls::FORKING,
        syscalls::SPAWNER,
        syscalls::LANDLOCK,
    ]
    .concat();
    if tier == Tier::Namespaces {
        allowed.extend(syscalls::MOUNTING);
    }
    code.extend(return_if_any(&allowed, ALLOW));
    code.push(return_action(fail_with(libc::ENOSYS)));
    code
}

/// Shared anonymous memory is refused, because a program can keep it outside its resident size.
fn mmap_rule() -> Vec<sock_filter> {
    let shared = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u32;
    test_argument(3, shared, &[shared], REFUSE, ALLOW)
}

/// Before Linux 6.2, Landlock lets a program truncate a file by opening it without write access.
fn open_rule(flags_index: u32) -> Vec<sock_filter> {
    let truncate = libc::O_TRUNC as u32;
    let access_mode = libc::O_ACCMODE as u32 & 3;
    let mask = truncate | access_mode;
    let without_write_access = [truncate, truncate | access_mode];
    let refuse = fail_with(libc::EACCES);
    test_argument(flags_index, mask, &without_write_access, refuse, ALLOW)
}

/// These are left out on purpose: `F_SETOWN`, which directs signals, leases, and `F_SETPIPE_SZ`.
fn fcntl_rule() -> Vec<sock_filter> {
    let commands = [
        libc::F_DUPFD,
        libc::F_DUPFD_CLOEXEC,
        libc::F_GETFD,
        libc::F_SETFD,
        libc::F_GETFL,
        libc::F_SETFL,
        libc::F_GETLK,
        libc::F_SETLK,
        libc::F_SETLKW,
        libc::F_GETPIPE_SZ,
    ];
    test_argument(1, ALL_BITS, &commands, ALLOW, fail_with(libc::EINVAL))
}

fn ioctl_rule() -> Vec<sock_filter> {
    let requests = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX];
    let requests = requests.map(|request| request as u32);
    test_argument(1, ALL_BITS, &requests, ALLOW, fail_with(libc::ENOTTY))
}

/// `MADV_PAGEOUT` is left out on purpose, because it would hide memory from the monitor.
fn madvise_rule() -> Vec<sock_filter> {
    let advice = [
        libc::MADV_NORMAL,
        libc::MADV_RANDOM,
        libc::MADV_SEQUENTIAL,
        libc::MADV_WILLNEED,
        libc::MADV_DONTNEED,
        libc::MADV_FREE,
        libc::MADV_DONTFORK,
        libc::MADV_DONTDUMP,
        libc::MADV_HUGEPAGE,
        libc::MADV_NOHUGEPAGE,
    ];
    test_argument(2, ALL_BITS, &advice, ALLOW, fail_with(libc::EINVAL))
}

fn prctl_rule() -> Vec<sock_filter> {
    let options = [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_PDEATHSIG];
    test_argument(0, ALL_BITS, &options, ALLOW, fail_with(libc::EINVAL))
}

/// Only process id 0, which means the caller, is allowed.
fn prlimit_rule() -> Vec<sock_filter> {
    test_argument(0, ALL_BITS, &[0], ALLOW, REFUSE)
}

/// Datagram sockets are refused, because even one of a pair could send to any named socket.
fn socketpair_rule() -> Vec<sock_filter> {
    const TYPE_MASK: u32 = 0xF;
    let mut code = vec![
        load_argument(0),
        jump(BPF_JEQ, libc::AF_UNIX as u32, 1, 0),
        return_action(REFUSE),
    ];
    let types = [libc::SOCK_STREAM, libc::SOCK_SEQPACKET];
    code.extend(test_argument(1, TYPE_MASK, &types, ALLOW, REFUSE));
    code
}

/// `fallocate` can take disk space beyond the file size limit. Linkers fall back on this error.
fn fallocate_rule() -> Vec<sock_filter> {
    vec![return_action(fail_with(libc::EOPNOTSUPP))]
}

/// A new process may not have new namespaces or another parent.
fn clone_rule() -> Vec<sock_filter> {
    let forbidden = libc::CLONE_NEWUSER
        | libc::CLONE_NEWNS
        | libc::CLONE_NEWPID
        | libc::CLONE_NEWNET
        | libc::CLONE_NEWIPC
        | libc::CLONE_NEWUTS
        | libc::CLONE_NEWCGROUP
        | libc::CLONE_PARENT;
    test_argument(0, forbidden as u32, &[0], ALLOW, REFUSE)
}

/// The filter of one run. `signals_contained` says that its signals cannot leave the run anyway.
pub(super) fn for_run(may_fork: bool, signals_contained: bool) -> Vec<sock_filter> {
    let mut code = vec![load_call_number()];
    let forking = if may_fork { &[] } else { syscalls::FORKING };
    code.extend(return_if_any(
        &[syscalls::SPAWNER, forking].concat(),
        REFUSE,
    ));
    let keep_death_signal = test_argument(0, ALL_BITS, &[libc::PR_SET_PDEATHSIG], REFUSE, ALLOW);
    code.extend(when_call(libc::SYS_prctl, keep_death_signal));
    if !may_fork {
        let threads_only = vec![
            load_argument(0),
            jump(BPF_JSET, libc::CLONE_THREAD as u32, 0, 1),
            return_action(ALLOW),
            return_action(REFUSE),
        ];
        code.extend(when_call(libc::SYS_clone, threads_only));
    }
    if !(may_fork && signals_contained) {
        for &call in syscalls::SIGNALLING {
            let to_itself_only = test_argument(0, ALL_BITS, &[OWN_PID], ALLOW, REFUSE);
            code.extend(when_call(call, to_itself_only));
        }
    }
    code.push(return_action(ALLOW));
    code
}

/// Completes a filter from [`for_run`]. It allocates nothing, so a child may call it.
pub(super) fn fill_in_pid(code: &mut [sock_filter], pid: u32) {
    for instruction in code {
        if instruction.k == OWN_PID {
            instruction.k = pid;
        }
    }
}
