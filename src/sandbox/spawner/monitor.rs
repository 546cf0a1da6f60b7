//! Samples a running program, and stops it when it exceeds a limit.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::footprint;
use super::launch::Child;
use super::reap::{Reaped, kill_and_reap};
use super::scratch::Scratch;
use super::usage::{self, Memory};
use crate::base::units::{KIB, MIB};
use crate::sandbox::channel::Channel;
use crate::sandbox::protocol::{Ending, Job, MAX_TASKS, Report, Request};
use crate::sandbox::{Clues, Exit, Limit, Profile};

const INTERVAL: Duration = Duration::from_millis(5);
const SHORTEST_INTERVAL: Duration = Duration::from_micros(250);
/// Listing a process group and measuring a folder are slow, so only one sample in this many does.
const SAMPLES_PER_SCAN: u32 = 4;
const COMPILER_OUTPUT_LIMIT: u64 = 4 * MIB;
/// However busy the machine is, waiting for a core adds at most this many times the wall limit.
const MAX_DELAY_FACTOR: u32 = 30;

/// Also returns whether the program changed `scratch`. No process is left, even after an error.
pub(super) fn until_end(
    child: Child,
    job: &Job,
    streams: &[File; 3],
    scratch: &Scratch,
    channel: &mut Channel,
) -> io::Result<(Ending, bool)> {
    let mut monitor = Monitor {
        members: vec![child.pid],
        child,
        job,
        streams,
        scratch,
        observed: Observed::default(),
    };
    let waited = monitor.wait(channel);
    let wall = monitor.child.started.elapsed();
    let reaped = kill_and_reap(&monitor.child);
    let stopped_for = waited?;
    let is_touched = !scratch.is_untouched();
    let ending = monitor.ending(&reaped, wall, stopped_for, is_touched);
    Ok((ending, is_touched))
}

struct Monitor<'a> {
    child: Child,
    job: &'a Job<'a>,
    streams: &'a [File; 3],
    scratch: &'a Scratch,
    /// The processes of the run, as last listed.
    members: Vec<Pid>,
    observed: Observed,
}

#[derive(Default)]
struct Observed {
    samples: u32,
    cpu: Duration,
    memory: u64,
    stack: u64,
    tasks: u64,
    /// The time that the run has spent waiting for a core.
    delay: Duration,
    /// The last delay read for each process. It still counts after the process has ended.
    delays: HashMap<i32, Duration>,
    /// How long the other program of an interactive run has worked.
    extension: Duration,
}

impl Monitor<'_> {
    /// Returns when the program has ended or must be killed, with the limit that it exceeded.
    fn wait(&mut self, channel: &mut Channel) -> io::Result<Option<Limit>> {
        let mut next_sample = self.interval();
        loop {
            let timeout = next_sample.saturating_sub(self.child.started.elapsed());
            let [has_ended, has_request] = self.wait_for_event(channel, timeout)?;
            if has_ended {
                return Ok(None);
            }
            if has_request {
                match channel.receive()?.0 {
                    Request::ExtendWall(extension) => self.observed.extension = extension,
                    Request::Stop(limit) => return Ok(Some(limit)),
                    _ => {}
                }
            }
            if self.child.started.elapsed() < next_sample {
                continue;
            }
            let exceeded = self.sample();
            if exceeded.is_some() || self.has_too_many_tasks() {
                return Ok(exceeded);
            }
            if self.job.is_interactive {
                let asleep = self.members.iter().all(|pid| usage::is_asleep(*pid));
                let busy = self.observed.cpu + self.update_delay();
                channel.try_send(&Report::Progress { busy, asleep });
            }
            next_sample = self.child.started.elapsed() + self.interval();
        }
    }

    /// Returns whether the program has ended, and whether the judge has sent a request.
    fn wait_for_event(&self, channel: &Channel, timeout: Duration) -> io::Result<[bool; 2]> {
        let mut events = [
            PollFd::new(&self.child.pidfd, PollFlags::IN),
            PollFd::new(channel, PollFlags::IN),
        ];
        // Every interval is shorter than a second.
        let timeout = Timespec {
            tv_sec: 0,
            tv_nsec: timeout.subsec_nanos().into(),
        };
        match poll(&mut events, Some(&timeout)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(events.map(|event| !event.revents().is_empty()))
    }

    /// The next sample is due before the threads, all running, could use the remaining CPU time.
    fn interval(&self) -> Duration {
        let cpu_left = self.job.limits.cpu.saturating_sub(self.observed.cpu);
        let per_task = cpu_left / self.observed.tasks.max(1) as u32;
        let longest = if self.is_compiler() {
            SAMPLES_PER_SCAN * INTERVAL
        } else {
            INTERVAL
        };
        per_task.clamp(SHORTEST_INTERVAL, longest)
    }

    /// Measures the run once, and returns the limit that it has exceeded.
    fn sample(&mut self) -> Option<Limit> {
        self.observed.samples += 1;
        let is_scan = self.observed.samples.is_multiple_of(SAMPLES_PER_SCAN);
        if self.child.may_fork && (is_scan || self.job.command.profile != Profile::Single) {
            self.list_members();
            self.update_delay();
        }
        self.measure();
        if self.observed.memory > self.job.limits.memory {
            return Some(Limit::Memory);
        }
        if self.is_too_long(self.output_lengths()) || (is_scan && self.scratch.is_over_quota()) {
            return Some(Limit::Output);
        }
        if self.observed.cpu >= self.job.limits.cpu {
            return Some(Limit::Cpu);
        }
        if self.is_over_wall_limit() {
            return Some(Limit::Wall);
        }
        None
    }

    fn list_members(&mut self) {
        self.members = usage::group(self.child.pid);
        // Without isolation the first process may have left its group, but it still counts.
        self.members.retain(|pid| *pid != self.child.pid);
        self.members.insert(0, self.child.pid);
    }

    fn measure(&mut self) {
        let mut cpu = Duration::ZERO;
        let mut memory = Memory::default();
        for &pid in &self.members {
            cpu += usage::cpu(pid);
            if self.child.may_fork {
                cpu += usage::cpu_of_reaped(pid);
            }
            memory = memory.plus(Memory::of(pid));
        }
        self.observed.cpu = self.observed.cpu.max(cpu);
        self.observed.memory = self.observed.memory.max(memory.resident).max(memory.peak);
        self.observed.stack = self.observed.stack.max(memory.stack);
        self.observed.tasks = memory.tasks;
        // Kernel memory counts only when it is excessive. An ordinary program's page tables are
        // 0.2% of its memory, and must not change its verdict.
        let limit = self.job.limits.memory;
        let allowance = limit / 16 + MAX_TASKS * 32 * KIB;
        let with_kernel = memory.resident + memory.kernel;
        if with_kernel > limit + allowance {
            self.observed.memory = with_kernel;
        }
    }

    fn has_too_many_tasks(&self) -> bool {
        self.observed.tasks > MAX_TASKS
    }

    fn is_over_wall_limit(&mut self) -> bool {
        let limit = self.job.limits.wall;
        let elapsed = self.child.started.elapsed();
        let spent = elapsed.saturating_sub(self.observed.extension);
        // Reading the delay is slow, so the last known value is tried first.
        spent > limit + self.observed.delay && spent > limit + self.update_delay()
    }

    /// Reads how long the run has waited for a core, and returns the total.
    fn update_delay(&mut self) -> Duration {
        for &pid in &self.members {
            let last = self.observed.delays.entry(pid.as_raw_pid()).or_default();
            let now = usage::delay(pid).max(*last);
            self.observed.delay += now - *last;
            *last = now;
        }
        let longest = MAX_DELAY_FACTOR * self.job.limits.wall;
        self.observed.delay = self.observed.delay.min(longest);
        self.observed.delay
    }

    /// The lengths of stdout and stderr.
    fn output_lengths(&self) -> [u64; 2] {
        let [_, stdout, stderr] = self.streams;
        [stdout, stderr].map(|file| file.metadata().map_or(0, |metadata| metadata.len()))
    }

    fn is_too_long(&self, lengths: [u64; 2]) -> bool {
        let limit = if self.is_compiler() {
            COMPILER_OUTPUT_LIMIT
        } else {
            self.job.limits.output
        };
        lengths.iter().any(|&length| length > limit)
    }

    fn is_compiler(&self) -> bool {
        self.job.command.profile == Profile::Compiler
    }

    /// A program can exceed a limit after the last sample, so the limits are checked once more.
    fn ending(
        &self,
        reaped: &Reaped,
        wall: Duration,
        stopped_for: Option<Limit>,
        is_touched: bool,
    ) -> Ending {
        let limits = self.job.limits;
        let cpu = reaped.cpu.max(self.observed.cpu);
        // The kernel's peak is exact for one process. For several, only the sampled sum is known.
        let memory = reaped.peak_memory.max(self.observed.memory);
        let [stdout_len, stderr_len] = self.output_lengths();
        let wrote_too_much = self.is_too_long([stdout_len, stderr_len])
            || reaped.exit == Exit::Signal(libc::SIGXFSZ)
            || (is_touched && self.scratch.is_over_quota());
        let peak_is_over =
            reaped.peak_memory > limits.memory && !footprint::may_be_inherited(reaped.peak_memory);
        let limit = if self.observed.memory > limits.memory || peak_is_over {
            Some(Limit::Memory)
        } else if wrote_too_much {
            Some(Limit::Output)
        } else if stopped_for.is_some() {
            stopped_for
        } else if cpu >= limits.cpu {
            Some(Limit::Cpu)
        } else {
            None
        };
        Ending {
            exit: reaped.exit,
            cpu,
            wall,
            memory_kib: memory / KIB,
            limit,
            too_many_tasks: self.has_too_many_tasks(),
            stdout_len,
            stderr_len,
            entries: if is_touched {
                self.scratch.some_names()
            } else {
                Vec::new()
            },
            clues: Clues {
                stack: self.observed.stack,
                too_many_files: wrote_too_much && self.scratch.has_too_many_entries(),
                refuses_processes: !self.child.may_fork,
            },
        }
    }
}
