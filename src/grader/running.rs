//! Runs a solution once, and says what its facts mean.

use std::time::Duration;

use super::{Case, Grader, TestResult};
use crate::base::error::Error;
use crate::base::verdict::Verdict;
use crate::base::{printable, units};
use crate::problem::{self, Files};
use crate::program::{Program, Runner};
use crate::sandbox::{self, Captured, Data, Exit, Facts, Limit, Run};

const STDERR_SHOWN: usize = 600;

pub(crate) struct Execution {
    pub facts: Facts,
    /// What the run was allowed, which is less than where it would be killed.
    allowed: problem::Limits,
    output_file: Option<String>,
}

/// Runs `program` on `input`, through the named `files` if there are any.
pub(crate) fn execute(
    runner: &Runner,
    program: &Program,
    input: Data<'_>,
    files: &Files,
    limits: sandbox::Limits,
) -> Result<Execution, Error> {
    let placed = files.input.as_deref().map(|name| (name, input));
    let collect = files.output.as_deref();
    let stdin = if placed.is_some() {
        Data::Bytes(b"")
    } else {
        input
    };
    let facts = runner.run(
        program,
        &Run {
            args: &[],
            stdin,
            files: placed.as_slice(),
            collect: collect.as_slice(),
            limits,
        },
    )?;
    let allowed = problem::Limits {
        time: limits.cpu,
        memory: limits.memory,
        output: limits.output,
    };
    Ok(Execution {
        facts,
        allowed,
        output_file: files.output.clone(),
    })
}

impl Execution {
    /// The output to judge, or the failure that stands in its place.
    pub fn output(&self) -> Result<&Captured, Box<TestResult>> {
        if let Some(failure) = failure(&self.facts, self.allowed) {
            return Err(failure.into());
        }
        let Some(name) = &self.output_file else {
            return Ok(&self.facts.stdout);
        };
        self.facts
            .collected
            .first()
            .and_then(Option::as_ref)
            .ok_or_else(|| {
                let others: Vec<_> = self
                    .facts
                    .created
                    .iter()
                    .map(|name| printable::line(name.as_bytes()))
                    .collect();
                let instead = match (others.is_empty(), self.facts.stdout.len()) {
                    (true, 0) => String::new(),
                    (true, _) => {
                        "; the program printed to stdout instead (--stdio judges that)".to_owned()
                    }
                    (false, _) => format!("; the program wrote {} instead", others.join(", ")),
                };
                TestResult::new(
                    Verdict::Wa,
                    format!("the output file {name} is missing{instead}"),
                )
                .into()
            })
    }
}

impl Grader<'_> {
    /// The limits of a group for this program, and the points at which it is killed.
    pub(super) fn limits(
        &self,
        program: &Program,
        group: usize,
    ) -> (problem::Limits, sandbox::Limits) {
        let mut allowed = self.problem.limits_of(group);
        allowed.time = allowed.time.mul_f64(program.time_factor());
        let cpu = allowed.time.mul_f64(self.context.config.limits.margin);
        let wall = cpu + allowed.time + Duration::from_secs(1);
        (
            allowed,
            sandbox::Limits {
                cpu,
                wall,
                memory: allowed.memory,
                output: allowed.output,
            },
        )
    }

    pub(super) fn run_fairly(&self, program: &Program, case: Case<'_>) -> Result<Execution, Error> {
        let (allowed, limits) = self.limits(program, case.group);
        let files = self.problem.task.submission_files();
        let runner = self.context.runner()?;
        let run = || execute(runner, program, case.input, files, limits);
        let mut execution =
            self.repeat_if_doubtful(allowed.time, run, |execution| &execution.facts)?;
        execution.allowed = allowed;
        execution
            .facts
            .created
            .retain(|name| Some(name) != files.input.as_ref());
        Ok(execution)
    }

    /// Other runs can slow one enough to decide its verdict, so a doubtful one is made again with the machine to itself.
    pub(super) fn repeat_if_doubtful<T>(
        &self,
        time_limit: Duration,
        run: impl Fn() -> Result<T, Error>,
        facts: impl Fn(&T) -> &Facts,
    ) -> Result<T, Error> {
        let (first, crowded) = self.context.together(&run);
        let first = first?;
        let Facts { limit, cpu, .. } = facts(&first);
        if is_doubtful(*limit, *cpu > time_limit, crowded) {
            self.context.alone(&run)
        } else {
            Ok(first)
        }
    }
}

fn is_doubtful(limit: Option<Limit>, over_time: bool, crowded: bool) -> bool {
    match limit {
        None => over_time,
        Some(Limit::Wall) => crowded,
        Some(_) => false,
    }
}

/// The verdict that a run has earned whatever its output, if any.
pub(super) fn failure(facts: &Facts, allowed: problem::Limits) -> Option<TestResult> {
    let verdict = verdict(facts.limit, facts.cpu > allowed.time, facts.exit)?;
    let time = units::show_time(allowed.time);
    let message = match verdict {
        Verdict::Mle => format!(
            "needed more than {} of memory",
            units::show_size(allowed.memory)
        ),
        Verdict::Ole => too_much_output(allowed.output),
        Verdict::Tle if facts.cpu > allowed.time || facts.limit == Some(Limit::Cpu) => {
            format!("used more than {time} of CPU time")
        }
        Verdict::Tle => format!("was asleep or waiting for input long past the limit of {time}"),
        _ => format!("{}\n{}", facts.exit, stderr_end(facts))
            .trim_end()
            .to_owned(),
    };
    Some(TestResult::new(verdict, message))
}

/// A passed limit comes before the exit status, since it is usually what caused it.
fn verdict(limit: Option<Limit>, over_time: bool, exit: Exit) -> Option<Verdict> {
    match limit {
        Some(Limit::Memory) => Some(Verdict::Mle),
        Some(Limit::Output) => Some(Verdict::Ole),
        Some(Limit::Cpu | Limit::Wall) => Some(Verdict::Tle),
        None if over_time => Some(Verdict::Tle),
        None => (exit != Exit::Code(0)).then_some(Verdict::Re),
    }
}

pub(crate) fn stderr_end(facts: &Facts) -> String {
    printable::tail(facts.stderr_tail.trim_ascii_end(), STDERR_SHOWN)
}

/// Why one of the setter's programs did not reach an exit code, if it did not.
pub(crate) fn exit_code(facts: &Facts, limits: sandbox::Limits) -> Result<i32, String> {
    match (facts.limit, facts.exit) {
        (None, Exit::Code(code)) => Ok(code),
        _ => {
            let allowed = problem::Limits {
                time: limits.cpu,
                memory: limits.memory,
                output: limits.output,
            };
            Err(failure(facts, allowed)
                .map(|failure| failure.message)
                .unwrap_or_default())
        }
    }
}

pub(super) fn too_much_output(limit: u64) -> String {
    format!("wrote more than {}", units::show_size(limit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_outranks_the_exit_status() {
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
        assert!(is_doubtful(None, true, false));
        assert!(is_doubtful(Some(Limit::Wall), false, true));
        assert!(!is_doubtful(Some(Limit::Wall), false, false));
        assert!(!is_doubtful(Some(Limit::Cpu), true, true));
        assert!(!is_doubtful(None, false, true));
    }
}
