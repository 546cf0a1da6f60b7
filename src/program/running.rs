//! Runs built programs.

use std::io;
use std::sync::Arc;

use super::cache::Pin;
use super::layout::Renamed;
use super::template::{self, PROGRAM};
use super::{Build, Language, Runner, Source, Toolchain, compiler, executable};
use crate::base::error::{Doing, Error};
use crate::sandbox::{Command, Exit, Facts, InteractiveFacts, Limit, Limits, Profile, Run, View};

/// How often a run is tried when its program keeps being removed from the cache under it.
const ATTEMPTS: u32 = 5;

#[derive(Debug, Clone)]
pub(crate) struct Program(pub(super) Arc<Built>);

#[derive(Debug)]
pub(super) struct Built {
    pub language: Language,
    pub toolchain: Toolchain,
    pub key: String,
    pub messages: String,
    /// The cache entry's files, with a `/` at the end.
    pub folder: String,
    pub main: String,
    pub class: String,
    pub renamed: Renamed,
    pub view: View,
    pub profile: Profile,
    /// To build it again, should the cache be emptied.
    pub source: Source,
    pub _pin: Pin,
}

impl Program {
    pub fn language(&self) -> &str {
        &self.0.language.name
    }

    pub fn time_factor(&self) -> f64 {
        self.0.language.time_factor
    }

    /// Changes with the source, the toolchain and the flags.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    /// The compiler's warnings, short and printable.
    pub fn messages(&self) -> &str {
        &self.0.messages
    }
}

impl Built {
    fn command(&self, stamp: u64, limits: Limits) -> Command {
        let mut values = template::memory_values(limits.memory);
        values.extend([
            ("{program}", format!("{}{PROGRAM}", self.folder)),
            ("{main}", format!("{}{}", self.folder, self.main)),
            ("{folder}", self.folder.clone()),
            ("{class}", self.class.clone()),
        ]);
        let mut view = self.view.clone();
        view.stamp = stamp;
        let command = compiler::command(
            &self.language,
            &self.toolchain,
            &self.language.run,
            &[],
            &values,
        );
        Command {
            view,
            profile: self.profile,
            ..command
        }
    }

    /// A runtime with a heap limit of its own is killed only when it has outgrown that heap and its headroom.
    fn widen<'a>(&self, run: &Run<'a>) -> Run<'a> {
        let heap = if self.language.run.mentions("{heap_mib}") {
            template::heap_for(run.limits.memory)
        } else {
            run.limits.memory
        };
        Run {
            limits: Limits {
                memory: heap + self.language.headroom,
                ..run.limits
            },
            ..*run
        }
    }

    /// Adds what the language knows: a program that was refused memory dies with less in use than its limit.
    fn interpret(&self, facts: &mut Facts) {
        if facts.exit == Exit::Code(0) {
            return;
        }
        let says = |words: &String| {
            [&facts.stderr_head, &facts.stderr_tail]
                .iter()
                .any(|said| memchr::memmem::find(said, words.as_bytes()).is_some())
        };
        let is_unloadable = || {
            facts.exit == Exit::Signal(libc::SIGSEGV)
                && executable::outgrows_machine(format!("{}{PROGRAM}", self.folder).as_ref())
        };
        if facts.limit.is_none()
            && (self.language.out_of_memory.iter().any(says) || is_unloadable())
        {
            facts.limit = Some(Limit::Memory);
        }
        for said in [&mut facts.stderr_head, &mut facts.stderr_tail] {
            if let Some(text) = str::from_utf8(said)
                .ok()
                .filter(|text| text.contains(&self.folder))
            {
                *said = self
                    .renamed
                    .restore(text, &self.folder)
                    .replace(&self.folder, "")
                    .into_bytes();
            }
        }
    }
}

impl Runner {
    pub fn run(&self, program: &Program, run: &Run) -> Result<Facts, Error> {
        let built = &*program.0;
        let mut facts = self.while_cached([built], |[stamp]| {
            self.sandbox
                .run(&built.command(stamp, run.limits), &built.widen(run))
        })?;
        built.interpret(&mut facts);
        Ok(facts)
    }

    pub fn run_interactive(
        &self,
        solution: (&Program, &Run),
        interactor: (&Program, &Run),
    ) -> Result<InteractiveFacts, Error> {
        let (first, second) = (&*solution.0.0, &*interactor.0.0);
        let mut facts = self.while_cached([first, second], |stamps| {
            let commands = (
                first.command(stamps[0], solution.1.limits),
                second.command(stamps[1], interactor.1.limits),
            );
            self.sandbox.run_interactive(
                (&commands.0, &first.widen(solution.1)),
                (&commands.1, &second.widen(interactor.1)),
            )
        })?;
        first.interpret(&mut facts.solution);
        second.interpret(&mut facts.interactor);
        Ok(facts)
    }

    /// The result of `work` counts only if the programs stayed in the cache throughout.
    fn while_cached<const N: usize, T>(
        &self,
        programs: [&Built; N],
        work: impl Fn([u64; N]) -> io::Result<T>,
    ) -> Result<T, Error> {
        let stamps = || programs.map(|built| self.cache.stamp(&built.key));
        for _ in 0..ATTEMPTS {
            let mut before = stamps();
            for (built, stamp) in programs
                .iter()
                .zip(&mut before)
                .filter(|(_, stamp)| stamp.is_none())
            {
                if let Build::Failed(why) | Build::NoToolchain(why) = self
                    .build(&built.source)
                    .doing(|| "build the program again")?
                {
                    return Err(Error::new(format!("cannot build the program again: {why}")));
                }
                *stamp = self.cache.stamp(&built.key);
            }
            let result = work(before.map(Option::unwrap_or_default));
            if stamps() == before && !before.contains(&None) {
                return result.doing(|| "run the program");
            }
        }
        Err(Error::new(
            "cannot run the program: it keeps being removed from the cache",
        ))
    }
}
