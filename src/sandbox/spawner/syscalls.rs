//! The system calls that are allowed whatever their arguments.

use libc::*;

/// Computation, and work on files that Landlock or the mounts control.
///
/// These are left out on purpose: sockets, SysV and POSIX IPC, `memfd_create`, `io_uring`,
/// `ptrace`, `truncate`, links, owners, times, extended attributes and priorities. So are `clone3`
/// and `openat2`, because a filter cannot read their arguments and libraries fall back from both.
#[rustfmt::skip]
pub(super) const PROGRAM: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_ftruncate, SYS_fsync,
    SYS_fdatasync, SYS_flock,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_umask, SYS_copy_file_range, SYS_recvfrom, SYS_recvmsg, SYS_sendto,
    SYS_shutdown, SYS_getsockname,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_msync, SYS_mincore, SYS_membarrier,
    SYS_futex, SYS_set_robust_list, SYS_set_tid_address, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_setitimer, SYS_getitimer,
    SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime,
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday,
    SYS_times,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_getpid, SYS_gettid, SYS_getppid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_getrusage, SYS_getpriority,
    SYS_uname, SYS_sysinfo, SYS_getrandom,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub(super) const PROGRAM_ON_THIS_ARCHITECTURE: &[c_long] = &[
    SYS_arch_prctl, SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_getdents, SYS_creat,
    SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_dup2, SYS_pipe, SYS_poll,
    SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_alarm, SYS_pause, SYS_time, SYS_getpgrp,
    SYS_getrlimit, SYS_setrlimit, SYS_sendfile, SYS_fadvise64,
];

/// These are `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` does
/// not name on every target.
#[cfg(target_arch = "aarch64")]
pub(super) const PROGRAM_ON_THIS_ARCHITECTURE: &[c_long] = &[38, 71, 163, 164, 223];

/// The inherited filter allows these for the spawner, and each run's filter refuses them.
pub(super) const SPAWNER: &[c_long] = &[
    SYS_sendmsg,
    SYS_setpgid,
    SYS_fchmodat,
    SYS_symlinkat,
    SYS_seccomp,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    SYS_symlink,
];

/// A program could only confine itself further with these.
pub(super) const LANDLOCK: &[c_long] = &[
    SYS_landlock_create_ruleset,
    SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
];

/// These need a capability, which the spawner of the `namespaces` tier has and its programs lack.
pub(super) const MOUNTING: &[c_long] = &[SYS_mount, SYS_umount2, SYS_mount_setattr, SYS_chroot];

/// The first argument of each names the receiver.
pub(super) const SIGNALLING: &[c_long] = &[SYS_kill, SYS_tgkill, SYS_tkill];

pub(super) const FORKING: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

/// Each with the index of its flags among its arguments.
pub(super) const OPENING: &[(c_long, u32)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// `AUDIT_ARCH_X86_64` or `AUDIT_ARCH_AARCH64`.
pub(super) const ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") {
    0xC000_003E
} else {
    0xC000_00B7
};
