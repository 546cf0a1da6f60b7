//! Reads from the kernel what a running process is using.

use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::process::Pid;

use crate::base::units::KIB;

/// What the kernel sets aside for one thread.
const KERNEL_PER_TASK: u64 = 32 * KIB;

/// Sizes are in bytes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Memory {
    /// In memory or swapped out.
    pub resident: u64,
    pub peak: u64,
    /// The size of the main thread's stack.
    pub stack: u64,
    /// Page tables and kernel stacks, which no resident size counts.
    pub kernel: u64,
    pub tasks: u64,
}

impl Memory {
    pub fn of(pid: Pid) -> Self {
        if let Some(memory) = Self::read(format!("/proc/{pid}/status")) {
            return memory;
        }
        // After the main thread has exited, only the other threads' files show the memory.
        tasks(pid)
            .find_map(|task| Self::read(format!("{task}/status")))
            .unwrap_or_default()
    }

    fn read(status_path: String) -> Option<Self> {
        Self::parse(&read_lossy(status_path))
    }

    fn parse(status: &str) -> Option<Self> {
        let tasks = status_field(status, "Threads:")?;
        let in_memory = status_field(status, "VmRSS:")?;
        let swapped = status_field(status, "VmSwap:").unwrap_or(0);
        Some(Self {
            resident: (in_memory + swapped) * KIB,
            peak: status_field(status, "VmHWM:")? * KIB,
            stack: status_field(status, "VmStk:").unwrap_or(0) * KIB,
            kernel: status_field(status, "VmPTE:")? * KIB + tasks * KERNEL_PER_TASK,
            tasks,
        })
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            resident: self.resident + other.resident,
            peak: self.peak.max(other.peak),
            stack: self.stack.max(other.stack),
            kernel: self.kernel + other.kernel,
            // A process that has ended keeps its id until it is waited for.
            tasks: self.tasks + other.tasks.max(1),
        }
    }
}

fn status_field(status: &str, name: &str) -> Option<u64> {
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    value.split_whitespace().next()?.parse().ok()
}

/// The exact CPU time of all threads of `pid`.
pub(super) fn cpu(pid: Pid) -> Duration {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: each call writes only to the variable that it is given.
    unsafe {
        if libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0 {
            libc::clock_gettime(clock, &mut time);
        }
    }
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The CPU time of the children that `pid` has waited for.
pub(super) fn cpu_of_reaped(pid: Pid) -> Duration {
    let stat = read_lossy(format!("/proc/{pid}/stat"));
    // These are the fields `cutime` and `cstime`.
    let fields = stat_fields(&stat).skip(13).take(2);
    let ticks: u64 = fields.filter_map(|field| field.parse::<u64>().ok()).sum();
    Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
}

/// How long the threads of `pid` have been ready to run with no core free.
pub(super) fn delay(pid: Pid) -> Duration {
    let nanos = tasks(pid).filter_map(|task| delay_nanos(&task)).sum();
    Duration::from_nanos(nanos)
}

fn delay_nanos(task: &str) -> Option<u64> {
    let schedstat = read_lossy(format!("{task}/schedstat"));
    schedstat.split(' ').nth(1)?.parse().ok()
}

pub(super) fn is_asleep(pid: Pid) -> bool {
    !tasks(pid).any(|task| is_active(&task))
}

/// Whether a signal or a debugger has stopped the process.
pub(super) fn is_stopped(pid: Pid) -> bool {
    let stat = read_lossy(format!("/proc/{pid}/stat"));
    matches!(stat_fields(&stat).next(), Some("T" | "t"))
}

/// Whether the thread is running, ready to run or waiting for a disk.
fn is_active(task: &str) -> bool {
    let stat = read_lossy(format!("{task}/stat"));
    matches!(stat_fields(&stat).next(), Some("R" | "D"))
}

pub(super) fn group(leader: Pid) -> Vec<Pid> {
    processes()
        .filter(|pid| raw_group(*pid) == leader.as_raw_pid())
        .collect()
}

/// Kernel threads have the group 0, which a [`Pid`] cannot hold.
fn raw_group(pid: Pid) -> i32 {
    // SAFETY: the call touches no memory.
    unsafe { libc::getpgid(pid.as_raw_pid()) }
}

pub(super) fn children_of(parent: Pid) -> Vec<Pid> {
    processes()
        .filter(|pid| raw_parent(*pid) == Some(parent.as_raw_pid()))
        .collect()
}

fn raw_parent(pid: Pid) -> Option<i32> {
    let stat = read_lossy(format!("/proc/{pid}/stat"));
    stat_fields(&stat).nth(1)?.parse().ok()
}

fn processes() -> impl Iterator<Item = Pid> {
    numbered_entries("/proc").filter_map(Pid::from_raw)
}

/// The `/proc` folder of each thread of `pid`.
pub(super) fn tasks(pid: Pid) -> impl Iterator<Item = String> {
    numbered_entries(format!("/proc/{pid}/task"))
        .map(move |task| format!("/proc/{pid}/task/{task}"))
}

/// The names in `folder` that are numbers. There are none if it cannot be read.
pub(super) fn numbered_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = i32> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

/// The fields after the process name. The program chooses that name, so it may contain `)`.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit(')').next().unwrap_or("").split_whitespace()
}

/// The text is empty if the process is gone.
pub(super) fn read_lossy(path: String) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_process_name_is_not_read_as_a_field() {
        let status = "Name:\tVmRSS: 1\nVmHWM:\t 900 kB\nVmRSS:\t 800 kB\n\
                      VmStk:\t 132 kB\nVmPTE:\t 64 kB\nVmSwap:\t 8 kB\nThreads:\t2\n";
        let expected = Memory {
            resident: 808 * KIB,
            peak: 900 * KIB,
            stack: 132 * KIB,
            kernel: 128 * KIB,
            tasks: 2,
        };
        assert_eq!(Memory::parse(status), Some(expected));
        assert_eq!(
            stat_fields("7 (a) S 1) R 2 3").collect::<Vec<_>>(),
            ["R", "2", "3"]
        );
    }
}
