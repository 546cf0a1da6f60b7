//! Keeps a running program to its limits, and measures it.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::footprint;
use super::launch::Child;
use super::scratch::Scratch;
use super::usage::{self, Memory};
use crate::base::units::{KIB, MIB};
use crate::sandbox::channel::Channel;
use crate::sandbox::protocol::{Ending, Job, MOST_TASKS, Order, Report};
use crate::sandbox::{Exit, Limit, Profile};

const INTERVAL: Duration = Duration::from_millis(5);
const SHORTEST_INTERVAL: Duration = Duration::from_micros(250);
/// Finding a group's members and measuring a folder cost more, so they are done on every so many looks.
const SLOW_LOOKS: u32 = 4;
const COMPILER_MESSAGES: u64 = 4 * MIB;
/// However busy the machine, waiting for a core stretches the wall limit no more than this many times.
const MOST_STRETCH: u32 = 30;

/// Also says whether the program left any trace in `scratch`. However this ends, no process of the run is left.
pub(super) fn until_end(
    child: Child,
    job: &Job,
    streams: &[File; 3],
    scratch: &Scratch,
    channel: &mut Channel,
) -> io::Result<(Ending, bool)> {
    let mut watch = Watch {
        members: vec![child.pid],
        child,
        job,
        streams,
        scratch,
        seen: Seen::default(),
    };
    let stopped = watch.wait(channel);
    let wall = watch.child.started.elapsed();
    let (exit, cpu, peak) = kill_and_reap(&watch.child);
    let (stopped, cpu) = (stopped?, cpu.max(watch.seen.cpu));
    // The kernel's figure is exact for one process; for several, only their sum as it was seen will do.
    let memory = peak.max(watch.seen.memory);
    let [stdout_len, stderr_len] = watch.output_lengths();
    let is_touched = !scratch.is_untouched();
    let wrote_too_much = watch.is_too_long([stdout_len, stderr_len])
        || exit == Exit::Signal(libc::SIGXFSZ)
        || (is_touched && scratch.is_over_quota());
    let is_too_large = watch.seen.memory > job.limits.memory
        || (peak > job.limits.memory && !footprint::explains(peak));
    let passed = [
        is_too_large.then_some(Limit::Memory),
        wrote_too_much.then_some(Limit::Output),
        stopped,
        (cpu >= job.limits.cpu).then_some(Limit::Cpu),
    ];
    let (limit, swarmed) = (passed.into_iter().flatten().next(), watch.seen.swarmed);
    Ok((
        Ending {
            exit,
            cpu,
            wall,
            memory_kib: memory / KIB,
            limit,
            swarmed,
            stdout_len,
            stderr_len,
        },
        is_touched,
    ))
}

struct Watch<'a> {
    child: Child,
    job: &'a Job<'a>,
    streams: &'a [File; 3],
    scratch: &'a Scratch,
    members: Vec<Pid>,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    looks: u32,
    cpu: Duration,
    memory: u64,
    tasks: u64,
    swarmed: bool,
    delay: Duration,
    /// The last that was read for each process, which still counts when that has ended.
    delays: HashMap<i32, Duration>,
    /// How long the other side of a conversation has worked.
    extension: Duration,
}

impl Watch<'_> {
    /// Returns when the program has ended or must be killed, with the limit that it passed.
    fn wait(&mut self, channel: &mut Channel) -> io::Result<Option<Limit>> {
        let mut next_look = self.pause();
        loop {
            let pause = next_look.saturating_sub(self.child.started.elapsed());
            let mut events = [
                PollFd::new(&self.child.handle, PollFlags::IN),
                PollFd::new(channel, PollFlags::IN),
            ];
            match poll(
                &mut events,
                Some(&Timespec {
                    tv_sec: 0,
                    tv_nsec: pause.subsec_nanos().into(),
                }),
            ) {
                Ok(_) | Err(rustix::io::Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
            let [has_ended, has_order] = events.map(|event| !event.revents().is_empty());
            if has_ended {
                return Ok(None);
            }
            if has_order {
                match channel.receive()?.0 {
                    Order::Extend(extension) => self.seen.extension = extension,
                    Order::Stop(limit) => return Ok(Some(limit)),
                    _ => {}
                }
            }
            if self.child.started.elapsed() < next_look {
                continue;
            }
            let passed = self.look();
            if passed.is_some() || self.seen.swarmed {
                return Ok(passed);
            }
            if self.job.paired {
                let asleep = self.members.iter().all(|pid| usage::is_asleep(*pid));
                channel.offer(&Report::Pulse {
                    busy: self.seen.cpu + self.delay(),
                    asleep,
                });
            }
            next_look = self.child.started.elapsed() + self.pause();
        }
    }

    /// No longer than the threads, all running, would need to use up the CPU time that is left.
    fn pause(&self) -> Duration {
        let left =
            self.job.limits.cpu.saturating_sub(self.seen.cpu) / self.seen.tasks.max(1) as u32;
        let longest = if self.job.command.profile == Profile::Compiler {
            SLOW_LOOKS * INTERVAL
        } else {
            INTERVAL
        };
        left.clamp(SHORTEST_INTERVAL, longest)
    }

    fn look(&mut self) -> Option<Limit> {
        let limits = self.job.limits;
        self.seen.looks += 1;
        let is_slow_look = self.seen.looks.is_multiple_of(SLOW_LOOKS);
        if self.child.may_fork && (is_slow_look || self.job.command.profile != Profile::Single) {
            self.members = usage::group(self.child.pid);
            // With no isolation it may have left its group.
            self.members.retain(|pid| *pid != self.child.pid);
            self.members.insert(0, self.child.pid);
            self.delay();
        }
        let (mut cpu, mut memory) = (Duration::ZERO, Memory::default());
        for &pid in &self.members {
            cpu += usage::cpu(pid)
                + if self.child.may_fork {
                    usage::cpu_of_reaped(pid)
                } else {
                    Duration::ZERO
                };
            memory = memory.plus(Memory::of(pid));
        }
        self.seen.cpu = self.seen.cpu.max(cpu);
        self.seen.memory = self.seen.memory.max(memory.resident).max(memory.peak);
        (self.seen.tasks, self.seen.swarmed) = (memory.tasks, memory.tasks > MOST_TASKS);
        // An honest program's page tables are a five-hundredth of its memory, and must not tip its verdict.
        let allowance = limits.memory / 16 + MOST_TASKS * 32 * KIB;
        if memory.resident + memory.kernel > limits.memory + allowance {
            self.seen.memory = memory.resident + memory.kernel;
        }
        if self.seen.memory > limits.memory {
            Some(Limit::Memory)
        } else if self.is_too_long(self.output_lengths())
            || (is_slow_look && self.scratch.is_over_quota())
        {
            Some(Limit::Output)
        } else if self.seen.cpu >= limits.cpu {
            Some(Limit::Cpu)
        } else {
            self.is_overdue().then_some(Limit::Wall)
        }
    }

    fn is_overdue(&mut self) -> bool {
        let (wall, spent) = (
            self.job.limits.wall,
            self.child
                .started
                .elapsed()
                .saturating_sub(self.seen.extension),
        );
        spent > wall + self.seen.delay && spent > wall + self.delay()
    }

    fn delay(&mut self) -> Duration {
        for &pid in &self.members {
            let known = self.seen.delays.entry(pid.as_raw_pid()).or_default();
            let now = usage::delay(pid).max(*known);
            self.seen.delay += now - std::mem::replace(known, now);
        }
        self.seen.delay = self.seen.delay.min(MOST_STRETCH * self.job.limits.wall);
        self.seen.delay
    }

    fn output_lengths(&self) -> [u64; 2] {
        [&self.streams[1], &self.streams[2]]
            .map(|file| file.metadata().map_or(0, |about| about.len()))
    }

    fn is_too_long(&self, lengths: [u64; 2]) -> bool {
        let is_compiler = self.job.command.profile == Profile::Compiler;
        lengths.iter().any(|length| {
            *length
                > if is_compiler {
                    COMPILER_MESSAGES
                } else {
                    self.job.limits.output
                }
        })
    }
}

/// The first process's exit, with the CPU time of all and the peak memory of the largest, in bytes.
fn kill_and_reap(child: &Child) -> (Exit, Duration, u64) {
    // The id cannot have passed to another process: this one has not been waited for.
    let _ = kill_process(child.pid, Signal::KILL);
    if child.may_fork {
        let _ = kill_process_group(child.pid, Signal::KILL);
    }
    let pid = child.pid.as_raw_pid();
    let (status, mut cpu, mut peak) = reap(pid).unwrap_or((libc::SIGKILL, Duration::ZERO, 0));
    while let Some((_, more, size)) = child.may_fork.then(|| reap(-pid)).flatten() {
        (cpu, peak) = (cpu + more, peak.max(size));
    }
    let exit = if libc::WIFEXITED(status) {
        Exit::Code(libc::WEXITSTATUS(status))
    } else {
        Exit::Signal(libc::WTERMSIG(status))
    };
    (exit, cpu, peak)
}

fn reap(which: i32) -> Option<(i32, Duration, u64)> {
    let mut status = 0;
    // SAFETY: zero is valid for every field of `rusage`, and the call writes only to the two variables.
    let used = unsafe {
        let mut used: libc::rusage = std::mem::zeroed();
        (libc::wait4(which, &mut status, libc::__WALL, &mut used) > 0).then_some(used)?
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Some((
        status,
        time(used.ru_utime) + time(used.ru_stime),
        used.ru_maxrss as u64 * KIB,
    ))
}
