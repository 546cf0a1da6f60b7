//! Samples a running program, and stops it when it exceeds a limit.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::disk::FreeSpace;
use super::launch::Child;
use super::reap::{Reaped, kill_and_reap};
use super::scratch::Scratch;
use super::usage::{self, Memory};
use super::{activity, footprint, own_files};
use crate::base::units::{KIB, MIB};
use crate::sandbox::channel::Channel;

use crate::sandbox::disturbance::PauseMeter;
use crate::sandbox::protocol::{Activity, Ending, Job, MAX_TASKS, Progress, Report, Request};
use crate::sandbox::{Clues, Disturbance, Exit, Limit, Profile};

const INTERVAL: Duration = Duration::from_millis(5);
const SHORTEST_INTERVAL: Duration = Duration::from_micros(250);
/// Listing a process group and measuring a folder are slow, so only one sample in this many does.
const SAMPLES_PER_SCAN: u32 = 4;
const COMPILER_OUTPUT_LIMIT: u64 = 4 * MIB;
/// However busy the machine is, waiting for a core adds at most this many times the wall limit.
const MAX_DELAY_FACTOR: u32 = 30;
/// The signals with which the kernel, a service manager or a user ends a process.
const ENDING_SIGNALS: [i32; 4] = [libc::SIGKILL, libc::SIGTERM, libc::SIGINT, libc::SIGHUP];

/// Also returns whether the program changed `scratch`. No process is left, even after an error.
pub(super) fn until_end(
    child: Child,
    job: &Job,
    streams: [File; 3],
    scratch: &Scratch,
    channel: &mut Channel,
) -> io::Result<(Ending, bool)> {
    let [_, stdout, stderr] = streams;
    let mut monitor = Monitor {
        members: vec![child.pid],
        pauses: PauseMeter::since(child.started),
        child,
        job,
        stdout: Some(stdout),
        stderr,
        scratch,
        free_space: FreeSpace::new(scratch),
        held_files: Vec::new(),
        observed: Observed::default(),
    };
    let waited = monitor.wait(channel);
    let wall = monitor.child.started.elapsed();
    let reaped = kill_and_reap(&monitor.child);
    let stopped_for = waited?;
    let is_touched = !scratch.is_untouched();
    let mut ending = monitor.ending(&reaped, wall, stopped_for, is_touched);
    // A program that could not even create a file leaves its folder untouched.
    let may_have_written = is_touched || job.collects_files || ending.exit != Exit::Code(0);
    if may_have_written && ending.limit.is_none() {
        monitor.free_space.check()?;
    }
    ending.disturbance = monitor.disturbance(&ending, is_touched);
    Ok((ending, is_touched))
}

struct Monitor<'a> {
    child: Child,
    job: &'a Job<'a>,
    /// It is closed when the program in an interactive run has closed its own.
    stdout: Option<File>,
    stderr: File,
    scratch: &'a Scratch,
    free_space: FreeSpace<'a>,
    pauses: PauseMeter,
    /// The program's own files in `/proc`.
    held_files: Vec<OwnedFd>,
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
    /// The time since the last sample, without pauses.
    since_sample: Duration,
    slept: Duration,
    /// It was not sleeping when it reached the wall limit.
    stalled: bool,
    /// It may have gone on since, but it or the other side of an interactive run lost that time.
    was_stopped: bool,
}

impl Monitor<'_> {
    /// Returns when the program has ended or must be killed, with the limit that it exceeded.
    fn wait(&mut self, channel: &mut Channel) -> io::Result<Option<Limit>> {
        let mut next_sample = self.interval();
        loop {
            let timeout = next_sample.saturating_sub(self.child.started.elapsed());
            let [has_ended, has_request] = self.wait_for_event(channel, timeout)?;
            self.observed.since_sample += self.pauses.tick();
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
                channel.try_send(&Report::Progress(self.progress()));
            }
            next_sample = self.child.started.elapsed() + self.interval();
        }
    }

    fn progress(&mut self) -> Progress {
        let activity = activity::of(&self.members);
        let elapsed = std::mem::take(&mut self.observed.since_sample);
        if activity == Activity::Sleeping {
            self.observed.slept += elapsed;
        }
        if activity == Activity::Waiting {
            self.stdout
                .take_if(|pipe| activity::have_closed(&self.members, pipe));
        }
        Progress {
            busy: self.observed.cpu + self.update_delay(),
            slept: self.observed.slept,
            activity,
            has_closed_output: self.stdout.is_none(),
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
        if self.observed.samples == 1 && self.child.has_own_files {
            self.held_files = own_files::hold(self.child.pid);
        }
        self.free_space.sample();
        let is_scan = self.observed.samples.is_multiple_of(SAMPLES_PER_SCAN);
        if self.child.may_fork && (is_scan || self.job.command.profile != Profile::Single) {
            self.list_members();
            self.update_delay();
        }
        if is_scan {
            self.observed.was_stopped |= self.members.iter().copied().any(usage::is_stopped);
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
            self.observed.stalled = !self.members.iter().copied().all(usage::is_asleep);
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
        let paused = self.pauses.total().min(MAX_DELAY_FACTOR * limit);
        let spent = elapsed.saturating_sub(self.observed.extension + paused);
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
        [self.stdout.as_ref().map_or(0, length), length(&self.stderr)]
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
            disturbance: None,
        }
    }

    fn disturbance(&self, ending: &Ending, is_touched: bool) -> Option<Disturbance> {
        let was_stopped_here = ending.limit.is_some() || ending.too_many_tasks;
        if !was_stopped_here && is_ended_by_signal(ending.exit) {
            Some(Disturbance::Killed)
        } else if self.pauses.was_paused() {
            Some(Disturbance::Paused)
        } else if self.observed.was_stopped {
            Some(Disturbance::Stopped)
        } else if self.observed.stalled {
            Some(Disturbance::Stalled)
        } else if !was_stopped_here && is_touched && self.free_space.was_low() {
            Some(Disturbance::LowDisk)
        } else {
            None
        }
    }
}

/// A shell or the JVM reports such a signal as an exit code of 128 plus its number.
fn is_ended_by_signal(exit: Exit) -> bool {
    match exit {
        Exit::Signal(signal) => ENDING_SIGNALS.contains(&signal),
        Exit::Code(code) => ENDING_SIGNALS.contains(&(code - 128)),
    }
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}
