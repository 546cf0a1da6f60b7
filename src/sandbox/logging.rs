//! The sandbox's lines in the debug log.
//!
//! Only the judge's own process calls these. A spawner has no logger, and a child must not allocate
//! before `execve`. The logger escapes control characters, so a line may hold a user's text.

use std::io;
use std::time::Duration;

use super::protocol::{Job, MAX_TASKS};
use super::{Facts, Isolation, Limit, Tier};
use crate::base::{printable, units};

pub(super) fn tier_failed(tier: Tier, why: &io::Error) {
    log::debug!("the `{}` tier does not work here: {why}", tier.name());
}

pub(super) fn tier_chosen(tier: Tier, isolation: Isolation) {
    let reason = if isolation == Isolation::Auto {
        "it is the strongest that works here"
    } else {
        "the `isolation` setting asks for it"
    };
    log::debug!("using the `{}` tier, because {reason}", tier.name());
}

/// Runs overlap, so `number` ties the lines of one run together.
pub(super) fn run_started(number: u64, job: &Job, tier: Tier) {
    log::debug!(
        "run {number} starts: {} (limits: {})",
        command_line(job),
        limits(job, tier)
    );
}

pub(super) fn run_ended(number: u64, facts: &Facts, too_many_tasks: bool) {
    let cause = match facts.limit {
        Some(Limit::Cpu) => ", over the CPU limit",
        Some(Limit::Wall) => ", over the wall limit",
        Some(Limit::Memory) => ", over the memory limit",
        Some(Limit::Output) => ", over the output limit",
        None if too_many_tasks => ", over the limit on processes and threads",
        None => "",
    };
    log::debug!(
        "run {number} ended with {}{cause} (used: CPU {}, wall {}, memory {})",
        facts.exit,
        seconds(facts.cpu),
        seconds(facts.wall),
        units::show_rounded_size(facts.memory_kib * units::KIB)
    );
}

pub(super) fn run_failed(number: u64, why: &io::Error) {
    log::debug!("run {number} failed: {why}");
}

/// The executable's path replaces the first argument, which is only the program's name.
fn command_line(job: &Job) -> String {
    let executable = job.command.executable.to_string_lossy();
    let mut words = vec![printable::shell_word(&executable)];
    for arg in job.command.args.iter().skip(1) {
        words.push(printable::shell_word(arg));
    }
    words.join(" ")
}

fn limits(job: &Job, tier: Tier) -> String {
    let tasks = if job.may_fork(tier) {
        format!("{MAX_TASKS} processes and threads")
    } else {
        format!("1 process with {MAX_TASKS} threads")
    };
    format!(
        "CPU {}, wall {}, memory {}, output {}, {tasks}",
        units::show_time(job.limits.cpu),
        units::show_time(job.limits.wall),
        units::show_size(job.limits.memory),
        units::show_size(job.limits.output)
    )
}

fn seconds(time: Duration) -> String {
    format!("{:.3}s", time.as_secs_f64())
}
