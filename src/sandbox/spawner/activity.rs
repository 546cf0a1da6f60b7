//! Finds out what a program in an interactive run is waiting for.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;

use libc::c_long;
use rustix::process::Pid;

use super::usage;
use crate::sandbox::protocol::Activity;

/// The calls in which a thread may be waiting for a pipe.
const WAITING_FOR_FILES: &[c_long] = &[
    libc::SYS_read,
    libc::SYS_readv,
    libc::SYS_write,
    libc::SYS_writev,
    libc::SYS_epoll_pwait,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_sendfile,
    // This continues an interrupted call, which may have been `poll`.
    libc::SYS_restart_syscall,
];
/// These only sleep if they are given no files.
const SELECTING: &[c_long] = &[
    libc::SYS_ppoll,
    libc::SYS_pselect6,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];

pub(super) fn of(members: &[Pid]) -> Activity {
    if !members.iter().all(|pid| usage::is_asleep(*pid)) {
        return Activity::Working;
    }
    let mut tasks = members.iter().flat_map(|pid| usage::tasks(*pid));
    if tasks.any(|task| may_wait_for_pipe(&task)) {
        Activity::Waiting
    } else {
        Activity::Sleeping
    }
}

/// The answer is yes if the kernel does not say which call the thread is in.
fn may_wait_for_pipe(task: &str) -> bool {
    let line = usage::read_lossy(format!("{task}/syscall"));
    let mut words = line.split(' ');
    let Some(Ok(call)) = words.next().map(str::parse::<c_long>) else {
        return true;
    };
    if SELECTING.contains(&call) {
        return words.next() != Some("0x0");
    }
    call < 0 || WAITING_FOR_FILES.contains(&call)
}

/// Whether it is certain that no member has `pipe` open any more.
pub(super) fn have_closed(members: &[Pid], pipe: &File) -> bool {
    let Ok(pipe) = pipe.metadata() else {
        return false;
    };
    members.iter().all(|pid| has_closed(*pid, &pipe))
}

fn has_closed(pid: Pid, pipe: &fs::Metadata) -> bool {
    let is_other_file = |number: i32| match fs::metadata(format!("/proc/{pid}/fd/{number}")) {
        Ok(file) => (file.dev(), file.ino()) != (pipe.dev(), pipe.ino()),
        Err(error) => error.kind() == ErrorKind::NotFound,
    };
    if !is_other_file(libc::STDOUT_FILENO) {
        return false;
    }
    // A process that is exiting has no files at all. Its exit must be reported first.
    let open: Vec<i32> = usage::numbered_entries(format!("/proc/{pid}/fd")).collect();
    !open.is_empty() && open.into_iter().all(is_other_file)
}
