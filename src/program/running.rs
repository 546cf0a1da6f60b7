//! Runs built programs.

use std::io;

use super::built::{BuiltProgram, Program};
use super::runner::{Build, Runner};
use crate::base::error::{Doing, Error};
use crate::sandbox::{Facts, InteractiveFacts, Run};

/// The most attempts at a run whose program keeps being removed from the cache.
const ATTEMPTS: u32 = 5;

impl Runner {
    pub fn run(&self, program: &Program, run: &Run) -> Result<Facts, Error> {
        let built = &*program.0;
        let mut facts = self.while_cached([built], |[fingerprint]| {
            let command = built.command(fingerprint, run.limits);
            self.sandbox.run(&command, &built.with_headroom(run))
        })?;
        built.interpret(&mut facts);
        Ok(facts)
    }

    pub fn run_interactive(
        &self,
        (solution, solution_run): (&Program, &Run),
        (interactor, interactor_run): (&Program, &Run),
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
            )
        })?;
        solution.interpret(&mut facts.solution);
        interactor.interpret(&mut facts.interactor);
        Ok(facts)
    }

    /// Gives `work` the fingerprints of the programs' cache entries. Its result counts only if the
    /// programs stayed in the cache throughout.
    fn while_cached<const N: usize, T>(
        &self,
        programs: [&BuiltProgram; N],
        work: impl Fn([u64; N]) -> io::Result<T>,
    ) -> Result<T, Error> {
        for _ in 0..ATTEMPTS {
            let mut before = self.fingerprints(programs);
            for (built, fingerprint) in programs.iter().zip(&mut before) {
                if fingerprint.is_none() {
                    self.rebuild(built)?;
                    *fingerprint = self.cache.fingerprint(&built.key);
                }
            }
            let result = work(before.map(Option::unwrap_or_default));
            if self.fingerprints(programs) == before && !before.contains(&None) {
                return result.doing(|| "run the program");
            }
        }
        Err(Error::new(
            "cannot run the program: it keeps being removed from the cache",
        ))
    }

    fn fingerprints<const N: usize>(&self, programs: [&BuiltProgram; N]) -> [Option<u64>; N] {
        programs.map(|built| self.cache.fingerprint(&built.key))
    }

    fn rebuild(&self, built: &BuiltProgram) -> Result<(), Error> {
        log::debug!("{} was removed from the build cache", built.source.main);
        match self
            .build(&built.source)
            .doing(|| "build the program again")?
        {
            Build::Ready(_) => Ok(()),
            Build::Failed(why) | Build::NoToolchain(why) => {
                Err(Error::new(format!("cannot build the program again: {why}")))
            }
        }
    }
}
