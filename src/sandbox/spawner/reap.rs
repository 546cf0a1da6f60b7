//! Kills what is left of a run, and collects the kernel's figures for what it used.

use std::time::Duration;

use rustix::process::{Signal, kill_process, kill_process_group};

use super::launch::Child;
use crate::base::units::KIB;
use crate::sandbox::Exit;

pub(super) struct Reaped {
    pub exit: Exit,
    pub cpu: Duration,
    /// In bytes.
    pub peak_memory: u64,
}

/// Returns the exit of the first process, the CPU time of all and the peak memory of the largest.
pub(super) fn kill_and_reap(child: &Child) -> Reaped {
    // The id cannot have been reused, because the process has not been waited for.
    let _ = kill_process(child.pid, Signal::KILL);
    if child.may_fork {
        let _ = kill_process_group(child.pid, Signal::KILL);
    }
    let pid = child.pid.as_raw_pid();
    let mut total = reap(pid).unwrap_or(Reaped {
        exit: Exit::Signal(libc::SIGKILL),
        cpu: Duration::ZERO,
        peak_memory: 0,
    });
    if child.may_fork {
        while let Some(member) = reap(-pid) {
            total.cpu += member.cpu;
            total.peak_memory = total.peak_memory.max(member.peak_memory);
        }
    }
    total
}

/// Waits for the process `id`, or for any member of the group `-id` if `id` is negative.
fn reap(id: i32) -> Option<Reaped> {
    let mut status = 0;
    // SAFETY: zero is valid for every field of `rusage`.
    let mut used: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: the call writes only to the two variables.
    let reaped = unsafe { libc::wait4(id, &mut status, libc::__WALL, &mut used) };
    if reaped <= 0 {
        return None;
    }
    let exit = if libc::WIFEXITED(status) {
        Exit::Code(libc::WEXITSTATUS(status))
    } else {
        Exit::Signal(libc::WTERMSIG(status))
    };
    Some(Reaped {
        exit,
        cpu: duration(used.ru_utime) + duration(used.ru_stime),
        peak_memory: used.ru_maxrss as u64 * KIB,
    })
}

fn duration(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}
