//! Runs built programs.

use std::io;

use super::built::{BuiltProgram, Program};
use super::runner::{Build, Runner};
use crate::base::error::{Doing, Error};
use crate::sandbox::{Facts, InteractiveFacts, Run};

/// The most attempts at a run whose program keeps being removed from the cache or damaged.
const ATTEMPTS: u32 = 5;

impl Runner {
    pub fn run(&self, program: &Program, run: &Run) -> Result<Facts, Error> {
        let built = &*program.0;
        let mut facts = self.while_cached([built], |[fingerprint]| {
            let command = built.command(fingerprint, run.limits);
            self.sandbox.run(&command, &built.with_headroom(run))
        })?;
        built.interpret(&mut facts)?;
        Ok(facts)
    }

    pub fn run_interactive(
        &self,
        (solution, solution_run): (&Program, &Run),
        (interactor, interactor_run): (&Program, &Run),
        records: bool,
    ) -> Result<InteractiveFacts, Error> {
        let solution = &*solution.0;
        let interactor = &*interactor.0;
        let mut facts = self.while_cached([solution, interactor], |fingerprints| {
            let solution_command = solution.command(fingerprints[0], solution_run.limits);
            let interactor_command = interactor.command(fingerprints[1], interactor_run.limits);
            self.sandbox.run_interactive(
                (&solution_command, &solution.with_headroom(solution_run)),
                (
                    &interactor_command,
                    &interactor.with_headroom(interactor_run),
                ),
                records,
            )
        })?;
        solution.interpret(&mut facts.solution)?;
        interactor.interpret(&mut facts.interactor)?;
        Ok(facts)
    }

    /// Gives `work` the fingerprints of the programs' cache entries. Its result counts only if the
    /// entries stayed as they were throughout.
    fn while_cached<const N: usize, T>(
        &self,
        programs: [&BuiltProgram; N],
        work: impl Fn([u64; N]) -> io::Result<T>,
    ) -> Result<T, Error> {
        let mut may_lose_spawner = true;
        for _ in 0..ATTEMPTS {
            let before = programs.map(|built| built.files().clone());
            let result = work(before.each_ref().map(|files| files.fingerprint));
            let mut is_valid = true;
            for (built, files) in programs.iter().zip(&before) {
                if !files.are_unchanged() {
                    self.rebuild(built)?;
                    is_valid = false;
                }
            }
            if may_lose_spawner && result.as_ref().is_err_and(is_spawner_lost) {
                log::debug!("repeating a run, because its sandbox was killed");
                may_lose_spawner = false;
            } else if is_valid {
                return result.doing(|| "run the program");
            }
        }
        Err(Error::new(
            "cannot run the program: it keeps being removed from the cache or changed",
        ))
    }

    fn rebuild(&self, built: &BuiltProgram) -> Result<(), Error> {
        log::debug!(
            "{} was removed from the build cache, or changed",
            built.source.main
        );
        match self
            .build(&built.source)
            .doing(|| "build the program again")?
        {
            Build::Ready(rebuilt) => {
                *built.files() = rebuilt.0.files().clone();
                Ok(())
            }
            Build::Failed(why) | Build::NoToolchain(why) => {
                Err(Error::new(format!("cannot build the program again: {why}")))
            }
        }
    }
}

fn is_spawner_lost(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::UnexpectedEof
}
