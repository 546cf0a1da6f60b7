//! A built program, and what its language adds to each run of it.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::cache::Pin;
use super::contents::EntryFiles;
use super::language::Language;
use super::layout::RenamedFiles;
use super::source::Source;
use super::template::{self, PROGRAM};
use super::toolchain::Toolchain;
use super::{command, executable};
use crate::base::error::Error;
use crate::sandbox::{Command, Exit, Facts, Limit, Limits, Profile, Run, View};

#[derive(Debug, Clone)]
pub(crate) struct Program(pub(super) Arc<BuiltProgram>);

#[derive(Debug)]
pub(super) struct BuiltProgram {
    pub language: Language,
    pub toolchain: Toolchain,
    pub key: String,
    pub messages: String,
    /// The folder of the cache entry's files, with a `/` at the end.
    pub folder: String,
    /// The entry's files, as they were when they were last found whole.
    pub files: Mutex<Arc<EntryFiles>>,
    pub main: String,
    pub class: String,
    pub renamed: RenamedFiles,
    pub view: View,
    pub profile: Profile,
    /// The program is built again from this if its entry is removed or damaged.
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

    /// The memory that the program declares, whether or not it uses it.
    pub fn static_memory(&self) -> u64 {
        executable::static_memory(Path::new(&self.0.executable_path()))
    }

    /// The key changes with the source, the toolchain and the flags.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    pub fn source(&self) -> &Source {
        &self.0.source
    }

    /// Returns the compiler's warnings, which are short and printable.
    pub fn messages(&self) -> &str {
        &self.0.messages
    }
}

impl BuiltProgram {
    pub fn files(&self) -> MutexGuard<'_, Arc<EntryFiles>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `fingerprint` is that of the program's cache entry.
    pub fn command(&self, fingerprint: u64, limits: Limits) -> Command {
        let mut values = template::memory_values(limits.memory);
        values.extend([
            ("{program}", self.executable_path()),
            ("{main}", format!("{}{}", self.folder, self.main)),
            ("{folder}", self.folder.clone()),
            ("{class}", self.class.clone()),
        ]);
        let language = &self.language;
        let mut command =
            command::from_template(language, &self.toolchain, &language.run, &[], &values);
        command.view = self.view.clone();
        command.view.fingerprint = fingerprint;
        command.profile = self.profile;
        // A sanitizer reports the line of a stack overflow, but not that of running out of memory.
        command.stack = self.source.mode.is_sanitized.then_some(limits.memory / 2);
        command
    }

    fn executable_path(&self) -> String {
        format!("{}{PROGRAM}", self.folder)
    }

    /// A runtime with its own heap limit is killed only when it exceeds that heap and its headroom.
    pub fn with_headroom<'a>(&self, run: &Run<'a>) -> Run<'a> {
        let mut limits = run.limits;
        if self.language.run.mentions("{heap_mib}") {
            limits.memory = template::heap_for(limits.memory);
        }
        limits.memory += self.language.headroom;
        Run { limits, ..*run }
    }

    /// Adds what the language knows about a run. It fails if the machine refused memory.
    pub fn interpret(&self, facts: &mut Facts) -> Result<(), Error> {
        let has_crashed = facts.exit != Exit::Code(0) && facts.limit.is_none();
        if has_crashed && self.was_refused_memory(facts) {
            if let Some(low) = &facts.low_limit {
                return Err(Error::new(format!("the program was refused memory: {low}")));
            }
            facts.limit = Some(Limit::Memory);
        }
        self.restore_file_names(&mut facts.stderr_head);
        self.restore_file_names(&mut facts.stderr_tail);
        Ok(())
    }

    /// Such a program dies with less memory in use than its limit, so the sandbox cannot tell.
    fn was_refused_memory(&self, facts: &Facts) -> bool {
        let messages = &self.language.out_of_memory;
        if messages
            .iter()
            .any(|message| stderr_contains(facts, message))
        {
            return true;
        }
        facts.exit == Exit::Signal(libc::SIGSEGV)
            && executable::exceeds_machine_memory(Path::new(&self.executable_path()))
    }

    /// Replaces paths into the cache with the names that the author gave.
    fn restore_file_names(&self, stderr: &mut Vec<u8>) {
        if let Ok(text) = str::from_utf8(stderr)
            && !text.is_empty()
        {
            let restored = self.renamed.restore(text, &self.folder);
            let restored = self.renamed.restore_before_line(&restored);
            *stderr = restored.replace(&self.folder, "").into_bytes();
        }
    }
}

fn stderr_contains(facts: &Facts, text: &str) -> bool {
    [&facts.stderr_head, &facts.stderr_tail]
        .iter()
        .any(|part| memchr::memmem::find(part, text.as_bytes()).is_some())
}
