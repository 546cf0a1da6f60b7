//! The flags that give a problem a checker, an interactor or named files.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::checker::Protocol;
use crate::package;
use crate::problem::{CheckerProgram, FileStem, TaskOverrides};
use crate::program::Source;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Options that override the problem's settings")]
#[command(group(clap::ArgGroup::new("program").args(["checker", "interactor"]).multiple(true)))]
pub(super) struct TaskArgs {
    /// Judge the output with this program
    #[arg(long, value_name = "FILE")]
    checker: Option<PathBuf>,
    /// Let the submission talk to this program
    #[arg(long, value_name = "FILE")]
    interactor: Option<PathBuf>,
    /// How the checker or interactor is called, such as testlib, kattis or lemon [default:
    /// testlib, if the program includes testlib.h]
    #[arg(long, value_name = "NAME", requires = "program")]
    protocol: Option<Protocol>,
    /// Submissions read NAME.in and write NAME.out [default: the problem's name]
    #[arg(long, value_name = "NAME", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "", value_parser = file_stem, conflicts_with = "interactor")]
    file_io: Option<FileStem>,
}

fn file_stem(text: &str) -> Result<FileStem, String> {
    if text.is_empty() {
        return Ok(FileStem::ProblemName);
    }
    let stem = text.strip_suffix(".in").unwrap_or(text);
    package::submission_file(stem).map(FileStem::Given)
}

impl TaskArgs {
    pub fn overrides(&self) -> Result<TaskOverrides, Diagnostic> {
        let mut overrides = TaskOverrides {
            file_io: self.file_io.clone(),
            ..TaskOverrides::default()
        };
        if let Some(path) = &self.checker {
            overrides.checker = Some(self.program(path)?);
        }
        if let Some(path) = &self.interactor {
            let interactor = self.program(path)?;
            let protocol = interactor.protocol;
            if ![Protocol::Testlib, Protocol::Kattis].contains(&protocol) {
                let message = format!("the protocol `{protocol}` is for checkers only");
                return Err(Diagnostic::new(message).help("use --protocol testlib or kattis"));
            }
            overrides.interactor = Some(interactor);
        }
        Ok(overrides)
    }

    /// The protocols give the same exit codes opposite meanings, so one is never guessed.
    fn program(&self, path: &Path) -> Result<CheckerProgram, Diagnostic> {
        let source = Source::submission(path)?;
        let protocol = match self.protocol {
            Some(protocol) => protocol,
            None if registers_with_testlib(&source) => Protocol::Testlib,
            None => {
                let message = format!("cannot tell how to call {}", path.display());
                return Err(Diagnostic::new(message)
                    .help("add --protocol with the judge's name, as in --protocol testlib"));
            }
        };
        Ok(CheckerProgram::new(path.to_owned(), protocol))
    }

    /// The programs that the flags name. No submission may read them.
    pub fn secret_paths(&self) -> Vec<PathBuf> {
        let programs = self.checker.iter().chain(&self.interactor);
        programs.cloned().collect()
    }

    /// The flags as they would be typed again.
    pub fn words(&self) -> Vec<String> {
        let Self {
            checker,
            interactor,
            protocol,
            file_io,
        } = self;
        let mut words = Vec::new();
        for (flag, path) in [("--checker", checker), ("--interactor", interactor)] {
            if let Some(path) = path {
                words.extend([flag.to_owned(), path.display().to_string()]);
            }
        }
        if let Some(protocol) = protocol {
            words.extend(["--protocol".to_owned(), protocol.to_string()]);
        }
        match file_io {
            Some(FileStem::ProblemName) => words.push("--file-io".to_owned()),
            Some(FileStem::Given(stem)) => words.push(format!("--file-io={stem}")),
            None => {}
        }
        words
    }
}

/// Other judges have their own versions of `testlib.h`, so the call that starts it counts too.
fn registers_with_testlib(source: &Source) -> bool {
    let code = String::from_utf8_lossy(&source.files[&source.main]);
    let registers = code.contains("registerTestlibCmd") || code.contains("registerInteraction");
    let includes = code.contains("\"testlib.h\"") || code.contains("<testlib.h>");
    registers && includes
}
