//! Runs a solution once, and turns the way it ended into a verdict.

use std::time::Duration;

use super::case::{CaseJudge, TestCase};
use super::result::TestResult;
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::base::{printable, units};
use crate::problem::{self, Files};
use crate::program::{Program, Runner};
use crate::sandbox::{self, Captured, Data, Disturbance, Exit, Facts, Limit, MaybeDisturbed, Run};

const STDERR_SHOWN: usize = 600;

pub(crate) struct Execution {
    pub facts: Facts,
    /// The limits that decide the verdict. The program is killed only some time after them.
    allowed: problem::Limits,
    output_file: Option<String>,
}

impl MaybeDisturbed for Execution {
    fn disturbance(&self) -> Option<Disturbance> {
        self.facts.disturbance
    }
}

/// The highest time and memory over the passes of one test.
#[derive(Default)]
pub(super) struct PeakUsage {
    cpu: Duration,
    wall: Duration,
    memory_kib: u64,
}

impl PeakUsage {
    pub fn add(&mut self, facts: &Facts) {
        self.cpu = self.cpu.max(facts.cpu);
        self.wall = self.wall.max(facts.wall);
        self.memory_kib = self.memory_kib.max(facts.memory_kib);
    }

    pub fn added_to(&self, result: TestResult) -> TestResult {
        TestResult {
            cpu_ms: self.cpu.as_micros() as f64 / 1e3,
            wall_ms: self.wall.as_micros() as f64 / 1e3,
            memory_kib: self.memory_kib,
            ..result
        }
    }
}

/// Runs `program` on `input`, through the named `files` if there are any.
pub(crate) fn execute(
    runner: &Runner,
    program: &Program,
    input: Data<'_>,
    files: &Files,
    limits: sandbox::Limits,
) -> Result<Execution, Error> {
    let input_file = files.input.as_deref().map(|name| (name, input));
    let output_file = files.output.as_deref();
    let stdin = match input_file {
        Some(_) => Data::Bytes(b""),
        None => input,
    };
    let run = Run {
        args: &[],
        stdin,
        files: input_file.as_slice(),
        collect: output_file.as_slice(),
        limits,
    };
    let facts = runner.run(program, &run)?;
    runner.check_crash(program, &facts, limits.memory)?;
    Ok(Execution {
        facts,
        allowed: without_margin(limits),
        output_file: files.output.clone(),
    })
}

/// Allows a program all that it can use before it is killed.
fn without_margin(limits: sandbox::Limits) -> problem::Limits {
    problem::Limits {
        time: limits.cpu,
        memory: limits.memory,
        output: limits.output,
    }
}

impl Execution {
    /// Returns the output to judge, or the failure if there is none to judge.
    pub fn output(&self) -> Result<&Captured, Box<TestResult>> {
        if let Some(failure) = failure(&self.facts, self.allowed) {
            return Err(failure.into());
        }
        let Some(name) = &self.output_file else {
            return Ok(&self.facts.stdout);
        };
        if let Some(Some(output)) = self.facts.collected.first() {
            return Ok(output);
        }
        let reason = format!(
            "the output file {name} is missing{}",
            self.written_instead()
        );
        Err(TestResult::new(Verdict::Wa, reason).into())
    }

    /// Returns what the program wrote, even if it then failed.
    pub(super) fn written(&self) -> Option<&Captured> {
        match self.output_file {
            None => Some(&self.facts.stdout),
            Some(_) => self.facts.collected.first()?.as_ref(),
        }
    }

    /// Whether stdout is judged, and the program left it empty and made a file.
    pub(super) fn wrote_file_for_stdout(&self) -> bool {
        self.output_file.is_none() && self.facts.stdout.len() == 0 && !self.facts.created.is_empty()
    }

    /// Says where the output went, as the end of a sentence.
    pub(super) fn written_instead(&self) -> String {
        let created = self.facts.created.iter();
        let names: Vec<_> = created
            .map(|name| printable::line(name.as_bytes()))
            .collect();
        match (names.is_empty(), self.facts.stdout.len()) {
            (true, 0) => String::new(),
            (true, _) => "; the program printed to stdout instead (--stdio judges that)".to_owned(),
            (false, _) => format!("; the program wrote {} instead", names.join(", ")),
        }
    }
}

impl CaseJudge<'_> {
    /// Returns a group's limits for this program, and the higher ones at which it is killed.
    pub(super) fn limits(
        &self,
        program: &Program,
        group: usize,
    ) -> (problem::Limits, sandbox::Limits) {
        let mut allowed = self.problem.limits_of(group);
        allowed.time = self.time_limit(program, group);
        let cpu = allowed.time.mul_f64(self.context.config.limits.margin);
        let killed_at = sandbox::Limits {
            cpu,
            wall: cpu + allowed.time + Duration::from_secs(1),
            memory: allowed.memory,
            output: allowed.output,
        };
        (allowed, killed_at)
    }

    /// The group's time limit, multiplied by the factor of the program's language.
    pub fn time_limit(&self, program: &Program, group: usize) -> Duration {
        let limits = self.problem.limits_of(group);
        limits.time.mul_f64(program.time_factor())
    }

    pub(super) fn run_solution(
        &self,
        program: &Program,
        case: TestCase<'_>,
    ) -> Result<Execution, Error> {
        let (allowed, limits) = self.limits(program, case.group);
        let files = self.problem.task.submission_files();
        let runner = self.context.runner()?;
        let mut execution = self.repeat_if_doubtful(
            allowed.time,
            || execute(runner, program, case.input, files, limits),
            |execution| &execution.facts,
        )?;
        execution.allowed = allowed;
        let created = &mut execution.facts.created;
        created.retain(|name| Some(name) != files.input.as_ref());
        Ok(execution)
    }

    /// Other runs can slow a run enough to change its verdict, so a doubtful one is repeated alone.
    pub(super) fn repeat_if_doubtful<T: MaybeDisturbed>(
        &self,
        time_limit: Duration,
        run: impl Fn() -> Result<T, Error>,
        facts_of: impl Fn(&T) -> &Facts,
    ) -> Result<T, Error> {
        let (first, had_other_runs) = self.context.together(&run);
        let first = first?;
        if first.disturbance().is_some() {
            return self.context.repeat_if_disturbed(first, run);
        }
        let facts = facts_of(&first);
        let over_time = facts.cpu > time_limit;
        let Some(reason) = reason_to_repeat(facts.limit, over_time, had_other_runs) else {
            return Ok(first);
        };
        log::debug!(
            "repeating a run alone, because {reason} (CPU {:?}, wall {:?}, limit {time_limit:?})",
            facts.cpu,
            facts.wall
        );
        let second = self.context.alone(&run)?;
        self.context.repeat_if_disturbed(second, run)
    }
}

fn reason_to_repeat(
    limit: Option<Limit>,
    over_time: bool,
    had_other_runs: bool,
) -> Option<&'static str> {
    match limit {
        None if over_time => Some("it ended only a little over the time limit"),
        Some(Limit::Wall) if had_other_runs => {
            Some("it reached the wall-clock limit while other programs were running")
        }
        _ => None,
    }
}

/// Returns the run's result if it has failed whatever its output is.
pub(super) fn failure(facts: &Facts, allowed: problem::Limits) -> Option<TestResult> {
    let over_time = facts.cpu > allowed.time;
    let verdict = verdict(facts.limit, over_time, facts.exit)?;
    let time = units::show_time(allowed.time);
    let reason = match verdict {
        Verdict::Mle => format!(
            "needed more than {} of memory",
            units::show_size(allowed.memory)
        ),
        Verdict::Ole if facts.clues.too_many_files => {
            format!("made more than {} files and folders", sandbox::MAX_ENTRIES)
        }
        Verdict::Ole => too_much_output(allowed.output),
        Verdict::Tle if over_time || facts.limit == Some(Limit::Cpu) => {
            format!("used more than {time} of CPU time")
        }
        Verdict::Tle => {
            format!("was still sleeping or waiting for input long after the time limit of {time}")
        }
        _ => return Some(crash(facts)),
    };
    Some(TestResult::new(verdict, reason))
}

fn crash(facts: &Facts) -> TestResult {
    TestResult {
        exit: Some(facts.exit),
        stderr: stderr_end(facts).trim_end().to_owned(),
        ..TestResult::new(Verdict::Re, facts.exit.to_string())
    }
}

/// An exceeded limit decides before the exit status, because it usually caused that status.
fn verdict(limit: Option<Limit>, over_time: bool, exit: Exit) -> Option<Verdict> {
    match limit {
        Some(Limit::Memory) => Some(Verdict::Mle),
        Some(Limit::Output) => Some(Verdict::Ole),
        Some(Limit::Cpu | Limit::Wall) => Some(Verdict::Tle),
        None if over_time => Some(Verdict::Tle),
        None if exit != Exit::Code(0) => Some(Verdict::Re),
        None => None,
    }
}

pub(crate) fn stderr_end(facts: &Facts) -> String {
    shown_end(&facts.stderr_tail)
}

pub(super) fn shown_end(stderr: &[u8]) -> String {
    printable::tail(stderr.trim_ascii_end(), STDERR_SHOWN)
}

/// Returns the exit code of one of the setter's programs, or says why it has none.
pub(crate) fn exit_code(facts: &Facts, limits: sandbox::Limits) -> Result<i32, String> {
    if facts.limit.is_none()
        && let Exit::Code(code) = facts.exit
    {
        return Ok(code);
    }
    let failure = failure(facts, without_margin(limits));
    Err(failure.map_or_else(String::new, |failure| failure.message().into_owned()))
}

pub(super) fn too_much_output(limit: u64) -> String {
    format!("wrote more than {}", units::show_size(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_decides_before_the_exit_status() {
        assert_eq!(
            verdict(Some(Limit::Memory), true, Exit::Signal(11)),
            Some(Verdict::Mle)
        );
        assert_eq!(
            verdict(Some(Limit::Output), false, Exit::Code(0)),
            Some(Verdict::Ole)
        );
        assert_eq!(verdict(None, true, Exit::Code(1)), Some(Verdict::Tle));
        assert_eq!(verdict(None, false, Exit::Code(1)), Some(Verdict::Re));
        assert_eq!(verdict(None, false, Exit::Code(0)), None);
    }

    #[test]
    fn only_what_load_could_have_caused_is_repeated() {
        assert!(reason_to_repeat(None, true, false).is_some());
        assert!(reason_to_repeat(Some(Limit::Wall), false, true).is_some());
        assert!(reason_to_repeat(Some(Limit::Wall), false, false).is_none());
        assert!(reason_to_repeat(Some(Limit::Cpu), true, true).is_none());
        assert!(reason_to_repeat(None, false, true).is_none());
    }
}
