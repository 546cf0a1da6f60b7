//! The two seccomp filters. The long allow-list is costly to install, so the spawner takes it on and runs inherit it.
//! Each run adds a short one, which takes away what only the spawner needs.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

use super::{checked, syscalls};
use crate::sandbox::Tier;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const REFUSE: u32 = fail_with(libc::EPERM);
/// Stands for the run's process id until that is known.
const OWN_PID: u32 = 0x7FFF_FFF1;

const fn fail_with(number: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | number as u32
}

pub(super) fn inherited(tier: Tier) -> Vec<sock_filter> {
    let mut code = vec![
        load(4),
        jump(BPF_JEQ, syscalls::ARCHITECTURE, 1, 0),
        give(libc::SECCOMP_RET_KILL_PROCESS),
        load(0),
    ];
    let mut on = |call: c_long, body: Vec<sock_filter>| code.extend(when(call, body));
    // Shared anonymous memory can be dropped from the resident size and still be held.
    let shared = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u32;
    on(libc::SYS_mmap, choose(3, shared, &[shared], REFUSE, ALLOW));
    // Before Linux 6.2, Landlock lets a file be truncated by opening it with no right to write.
    let (truncate, mode) = (libc::O_TRUNC as u32, libc::O_ACCMODE as u32 & 3);
    for &(call, flags) in syscalls::OPENING {
        on(
            call,
            choose(
                flags,
                truncate | mode,
                &[truncate, truncate | mode],
                fail_with(libc::EACCES),
                ALLOW,
            ),
        );
    }
    // Not among them: `F_SETOWN`, which aims signals, leases, and `F_SETPIPE_SZ`.
    let controls = [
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
    on(
        libc::SYS_fcntl,
        choose(
            1,
            !0,
            &controls.map(|control| control as u32),
            ALLOW,
            fail_with(libc::EINVAL),
        ),
    );
    let requests = [libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX, libc::FIONCLEX]
        .map(|request| request as u32);
    on(
        libc::SYS_ioctl,
        choose(1, !0, &requests, ALLOW, fail_with(libc::ENOTTY)),
    );
    // Not among them: `MADV_PAGEOUT`, which would move memory out of sight.
    let advice = [
        libc::MADV_NORMAL,
        libc::MADV_RANDOM,
        libc::MADV_SEQUENTIAL,
        libc::MADV_WILLNEED,
        libc::MADV_DONTNEED,
    ];
    let more = [
        libc::MADV_FREE,
        libc::MADV_DONTFORK,
        libc::MADV_DONTDUMP,
        libc::MADV_HUGEPAGE,
        libc::MADV_NOHUGEPAGE,
    ];
    let advice: Vec<u32> = advice
        .into_iter()
        .chain(more)
        .map(|advice| advice as u32)
        .collect();
    on(
        libc::SYS_madvise,
        choose(2, !0, &advice, ALLOW, fail_with(libc::EINVAL)),
    );
    let options =
        [libc::PR_SET_NAME, libc::PR_GET_NAME, libc::PR_SET_PDEATHSIG].map(|option| option as u32);
    on(
        libc::SYS_prctl,
        choose(0, !0, &options, ALLOW, fail_with(libc::EINVAL)),
    );
    on(libc::SYS_prlimit64, choose(0, !0, &[0], ALLOW, REFUSE));
    // A datagram socket could send to any named socket, even as one of a pair.
    let kinds = [libc::SOCK_STREAM, libc::SOCK_SEQPACKET].map(|kind| kind as u32);
    let local = [
        argument(0),
        jump(BPF_JEQ, libc::AF_UNIX as u32, 1, 0),
        give(REFUSE),
    ];
    on(
        libc::SYS_socketpair,
        local
            .into_iter()
            .chain(choose(1, 0xF, &kinds, ALLOW, REFUSE))
            .collect(),
    );
    // It can take disk space past the limit on a file's size. This answer makes linkers do without it.
    on(libc::SYS_fallocate, vec![give(fail_with(libc::EOPNOTSUPP))]);
    on(libc::SYS_socket, vec![give(fail_with(libc::EACCES))]);
    let namespaces =
        libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWNET;
    let others =
        libc::CLONE_NEWIPC | libc::CLONE_NEWUTS | libc::CLONE_NEWCGROUP | libc::CLONE_PARENT;
    on(
        libc::SYS_clone,
        choose(0, (namespaces | others) as u32, &[0], ALLOW, REFUSE),
    );

    let mounting = if tier == Tier::Namespaces {
        syscalls::MOUNTING
    } else {
        &[]
    };
    let program = [
        syscalls::PROGRAM,
        syscalls::PROGRAM_ON_THIS_MACHINE,
        syscalls::SIGNALLING,
        syscalls::FORKING,
    ];
    code.extend(any_of(
        &[
            &program.concat(),
            syscalls::SPAWNER,
            syscalls::LANDLOCK,
            mounting,
        ]
        .concat(),
        ALLOW,
    ));
    code.push(give(fail_with(libc::ENOSYS)));
    code
}

/// The filter of one run. `signals_contained` says that something else keeps its signals from other processes.
pub(super) fn for_run(may_fork: bool, signals_contained: bool) -> Vec<sock_filter> {
    let mut code = vec![load(0)];
    let forking = if may_fork { &[] } else { syscalls::FORKING };
    code.extend(any_of(&[syscalls::SPAWNER, forking].concat(), REFUSE));
    code.extend(when(
        libc::SYS_prctl,
        choose(0, !0, &[libc::PR_SET_PDEATHSIG as u32], REFUSE, ALLOW),
    ));
    if !may_fork {
        let threads_only = vec![
            argument(0),
            jump(BPF_JSET, libc::CLONE_THREAD as u32, 0, 1),
            give(ALLOW),
            give(REFUSE),
        ];
        code.extend(when(libc::SYS_clone, threads_only));
    }
    if !(may_fork && signals_contained) {
        for &call in syscalls::SIGNALLING {
            code.extend(when(call, choose(0, !0, &[OWN_PID], ALLOW, REFUSE)));
        }
    }
    code.push(give(ALLOW));
    code
}

/// Completes a filter from [`for_run`]. It allocates nothing.
pub(super) fn name_process(code: &mut [sock_filter], pid: u32) {
    code.iter_mut()
        .filter(|step| step.k == OWN_PID)
        .for_each(|step| step.k = pid);
}

/// It allocates nothing.
pub(super) fn install(code: &[sock_filter]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: code.len() as u16,
        filter: code.as_ptr().cast_mut(),
    };
    // Without the flag, kernels before 5.16 turn on a defence that slows a program and guards only that program.
    let (mode, flags) = (
        libc::SECCOMP_SET_MODE_FILTER,
        libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW,
    );
    // SAFETY: `program` points to `len` instructions, which the kernel copies.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) }).map(drop)
}

/// Runs `body`, which must end in a verdict, for one system call.
fn when(call: c_long, body: Vec<sock_filter>) -> impl Iterator<Item = sock_filter> {
    [jump(BPF_JEQ, call as u32, 0, body.len())]
        .into_iter()
        .chain(body)
}

/// Gives `verdict` if the loaded word is one of `values`, and otherwise goes on.
fn any_of<T: Copy + Into<i64>>(values: &[T], verdict: u32) -> Vec<sock_filter> {
    let test = |(index, value): (usize, &T)| {
        let rest = values.len() - 1 - index;
        jump(
            BPF_JEQ,
            (*value).into() as u32,
            rest,
            usize::from(rest == 0),
        )
    };
    values
        .iter()
        .enumerate()
        .map(test)
        .chain([give(verdict)])
        .collect()
}

/// Gives `among` if the bits of an argument under `mask` are one of `values`.
fn choose(index: u32, mask: u32, values: &[u32], among: u32, otherwise: u32) -> Vec<sock_filter> {
    let masking = (mask != !0).then(|| statement(BPF_ALU | BPF_AND, mask));
    [argument(index)]
        .into_iter()
        .chain(masking)
        .chain(any_of(values, among))
        .chain([give(otherwise)])
        .collect()
}

/// The low half of an argument, which is all that the kernel reads of those that are tested here.
fn argument(index: u32) -> sock_filter {
    load(16 + 8 * index)
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(verdict: u32) -> sock_filter {
    statement(BPF_RET, verdict)
}

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    let short = |skip| u8::try_from(skip).expect("no list in a filter has 256 entries");
    sock_filter {
        jt: short(if_true),
        jf: short(if_false),
        ..statement(BPF_JMP | test, k)
    }
}
