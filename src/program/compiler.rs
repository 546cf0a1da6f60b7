//! Runs a language's compiler in the sandbox, and interprets how it ended.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::cache::{BuildCache, BuildRecord};
use super::file_name::extension;
use super::keys::CompilerKey;
use super::language::Language;
use super::layout::Layout;
use super::toolchain::Toolchain;
use super::{command, compiler_fault, template};
use crate::base::error::{Doing, Error};
use crate::base::printable;
use crate::base::units::{self, GIB, MIB};
use crate::sandbox::{Command, Data, Exit, Facts, Limit, Limits, Profile, Run, Sandbox, Tier};

const MEMORY: u64 = 2 * GIB;
const OUTPUT: u64 = 512 * MIB;
const MESSAGES_SHOWN: usize = 3000;

const FILE_TOO_LARGE: &str = "File size limit exceeded";

pub(super) struct Compiler<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub sandbox: &'a Sandbox,
    pub cache: &'a BuildCache,
}

/// The files of one run of a compiler, and the values that fill its command.
pub(super) struct Invocation<'a> {
    pub files: Vec<(&'a str, Data<'a>)>,
    pub sources: Vec<String>,
    pub main: String,
    pub output: &'a str,
    /// The folder of a cache entry that the compiler may read, with its fingerprint.
    pub readable: Option<(PathBuf, u64)>,
}

impl Language {
    pub fn compile_limits(&self) -> Limits {
        Limits {
            cpu: self.compile_time,
            wall: 4 * self.compile_time,
            memory: MEMORY,
            output: OUTPUT,
        }
    }
}

impl Compiler<'_> {
    pub fn keys(&self) -> CompilerKey<'_> {
        let is_confined = self.sandbox.tier() != Tier::None;
        CompilerKey::new(self.language, self.toolchain, is_confined)
    }

    pub fn key(&self, layout: &Layout) -> String {
        self.keys().of_program(layout)
    }

    /// Runs the `compile` command. If it succeeds, the `wanted` files are copied into `folder`.
    pub fn invoke(
        &self,
        invocation: &Invocation,
        wanted: impl Fn(&Path) -> bool,
        folder: &Path,
    ) -> Result<BuildRecord, Error> {
        let language = self.language;
        let limits = language.compile_limits();
        let run = Run {
            args: &[],
            stdin: Data::Bytes(b""),
            files: &invocation.files,
            collect: &[],
            limits,
        };
        let command = self.command(invocation);
        let compile = || {
            let facts = self.sandbox.compile(&command, &run, &wanted, folder);
            facts.doing(|| format!("run the {} compiler", language.name))
        };
        let mut facts = compile()?;
        if compiler_fault::is_unexplained(&facts, &invocation.files)
            && !wrote_too_large_file(&facts)
        {
            log::debug!("compiling again, to see whether the failure recurs");
            facts = compile()?;
        }
        let mut record = record_of(&facts, limits);
        if record.is_built {
            return Ok(record);
        }
        if !wrote_too_large_file(&facts)
            && let Some(fault) = compiler_fault::find(&facts, &record.messages, &invocation.files)
        {
            let name = &language.name;
            let messages = &record.messages;
            return Err(Error::new(format!(
                "the {name} compiler {fault}: {messages}"
            )));
        }
        record.is_transient |= facts.low_limit.is_some() || facts.disturbance.is_some();
        Ok(record)
    }

    fn command(&self, invocation: &Invocation) -> Command {
        let language = self.language;
        let mut values = template::memory_values(MEMORY);
        values.push(("{main}", invocation.main.clone()));
        values.push(("{program}", invocation.output.to_owned()));
        values.push(("{pascal_mode}", pascal_mode(&invocation.main).to_owned()));
        let mut command = command::from_template(
            language,
            self.toolchain,
            &language.compile,
            &invocation.sources,
            &values,
        );
        let (entry, fingerprint) = invocation.readable.clone().unzip();
        let mut readable = self.toolchain.readable(language);
        readable.extend(entry);
        command.view = self.sandbox.view(readable);
        command.view.fingerprint = fingerprint.unwrap_or(0);
        command.profile = Profile::Compiler;
        command
    }
}

/// A `.dpr` file is a Delphi project.
fn pascal_mode(main: &str) -> &'static str {
    if extension(main) == "dpr" {
        "delphi"
    } else {
        "fpc"
    }
}

fn record_of(facts: &Facts, limits: Limits) -> BuildRecord {
    let messages = messages_of(facts);
    if wrote_too_large_file(facts) {
        // GCC calls this an internal error and asks for a bug report, so its words are left out.
        return BuildRecord::failure(&format!(
            "the compiler wrote more than {}, which is the limit for its files\n\
             hint: a large array with an initial value, such as `= {{1}}`, is stored in the \
             program's file; fill it when the program runs",
            units::show_size(limits.output)
        ));
    }
    let cause = match (facts.limit, facts.exit) {
        (None, Exit::Code(0)) => return BuildRecord::success(messages),
        (None, Exit::Code(_)) if !messages.is_empty() => String::new(),
        (None, exit) => format!("the compiler ended with {exit}"),
        (Some(Limit::Cpu | Limit::Wall), _) => {
            format!("compiling took more than {}", units::show_time(limits.cpu))
        }
        (Some(Limit::Memory), _) => format!(
            "compiling needed more than {} of memory",
            units::show_size(limits.memory)
        ),
        (Some(Limit::Output), _) => "the compiler wrote too much".to_owned(),
    };
    let mut record = BuildRecord::failure(format!("{cause}\n{messages}").trim());
    record.is_transient = matches!(facts.limit, Some(Limit::Cpu | Limit::Wall));
    record
}

/// The kernel stops the assembler or the linker with SIGXFSZ, and the compiler reports that.
fn wrote_too_large_file(facts: &Facts) -> bool {
    let stderr = String::from_utf8_lossy(&facts.stderr_head);
    facts.exit != Exit::Code(0) && stderr.contains(FILE_TOO_LARGE)
}

fn messages_of(facts: &Facts) -> String {
    let mut bytes = Vec::new();
    let mut stdout_head = facts.stdout.reader().take(MESSAGES_SHOWN as u64 + 1);
    let _ = stdout_head.read_to_end(&mut bytes);
    bytes.extend_from_slice(&facts.stderr_head);
    printable::head(bytes.trim_ascii(), MESSAGES_SHOWN)
}
