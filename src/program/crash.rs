//! Tells a crash that the machine caused from one that the program's author caused.

use std::time::Duration;

use super::built::{BuiltProgram, Program};
use super::language::{EXECUTABLE, Language};
use super::runner::{Build, Runner};
use crate::base::error::{Doing, Error};
use crate::base::printable;
use crate::base::units::MIB;
use crate::sandbox::{Data, Exit, Facts, Limits, Run};

/// What the dynamic loader prints when a library is missing or too old.
const LOADER_FAILURES: [&str; 2] = [
    "error while loading shared libraries",
    "' not found (required by",
];
const SAMPLE_TIME: Duration = Duration::from_secs(10);
const SAMPLE_MEMORY: u64 = 256 * MIB;
const STDERR_SHOWN: usize = 600;

impl Runner {
    /// Call this before a run is judged as a crash. It fails if the machine may be the cause.
    pub fn check_crash(&self, program: &Program, facts: &Facts, memory: u64) -> Result<(), Error> {
        if facts.limit.is_some() || facts.exit == Exit::Code(0) {
            return Ok(());
        }
        let exit = facts.exit;
        if let Some(low) = &facts.low_limit {
            return Err(Error::new(format!(
                "the program ended with {exit}, perhaps because {low}"
            )));
        }
        // A program that has printed something did start.
        if facts.stdout.len() > 0 {
            return Ok(());
        }
        let built = &*program.0;
        if has_failed_to_load(built, facts) {
            let stderr = printable::tail(facts.stderr_tail.trim_ascii(), STDERR_SHOWN);
            return Err(runtime_fault(&built.language, &stderr));
        }
        if built.language.run.tool().is_none() {
            return Ok(());
        }
        self.check_runtime(&built.language, memory)
    }

    /// The sample is a correct program, so it fails only if the runtime cannot start any.
    fn check_runtime(&self, language: &Language, memory: u64) -> Result<(), Error> {
        let Some(sample) = language.sample() else {
            return Ok(());
        };
        let build = self.build(&sample).doing(|| "check the toolchain")?;
        let Build::Ready(program) = build else {
            return Ok(());
        };
        let facts = self.run_sample(&program, memory.max(SAMPLE_MEMORY))?;
        if facts.exit == Exit::Code(0) {
            return Ok(());
        }
        let stderr = printable::tail(facts.stderr_tail.trim_ascii(), STDERR_SHOWN);
        let how = format!("it ended with {}\n{stderr}", facts.exit);
        Err(runtime_fault(language, how.trim_end()))
    }

    /// Runs a language's sample, which reads no input.
    pub fn run_sample(&self, program: &Program, memory: u64) -> Result<Facts, Error> {
        let limits = Limits {
            cpu: SAMPLE_TIME,
            wall: SAMPLE_TIME,
            memory,
            output: MIB,
        };
        let run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &[],
            collect: &[],
            limits,
        };
        self.run(program, &run)
    }
}

/// The libraries of a ready executable are its author's choice, but those of a source are not.
fn has_failed_to_load(built: &BuiltProgram, facts: &Facts) -> bool {
    let stderr = String::from_utf8_lossy(&facts.stderr_head);
    let first_line = stderr.lines().next().unwrap_or("");
    built.language.name != EXECUTABLE
        && matches!(facts.exit, Exit::Code(1 | 127))
        && LOADER_FAILURES.iter().any(|sign| first_line.contains(sign))
}

fn runtime_fault(language: &Language, how: &str) -> Error {
    let name = &language.name;
    Error::new(format!(
        "the {name} toolchain cannot run a correct program; \
         repair it, or [languages.{name}] in judge.toml: {how}"
    ))
}
