//! What a command works with: the global flags, the context, stdout, and its exit code.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::terminal::Terminal;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::verdict::Verdict;
use crate::config::{self, Config};
use crate::context::Context;
use crate::grader::SCHEMA;
use crate::package;
use crate::sandbox::Isolation;

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct GlobalArgs {
    /// Print one JSON document on stdout
    #[arg(long, global = true)]
    json: bool,
    /// How many programs run at once [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N", value_parser = config::parse_jobs)]
    jobs: Option<usize>,
    /// How programs are confined [default: auto]
    #[arg(long, global = true, value_name = "TIER", ignore_case = true)]
    isolation: Option<Isolation>,
}

/// The exit code. If several apply, the highest is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
    JudgeFailed = 3,
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ac => Self::Passed,
            Verdict::Je => Self::JudgeFailed,
            _ => Self::Failed,
        }
    }
}

impl From<&Failure> for Status {
    fn from(failure: &Failure) -> Self {
        match failure {
            Failure::Author(_) => Self::BadInput,
            Failure::Judge(_) => Self::JudgeFailed,
        }
    }
}

pub(super) struct Shell {
    global: GlobalArgs,
    pub terminal: Arc<Terminal>,
    printed_json: OnceLock<()>,
    write_error: OnceLock<io::Error>,
}

impl Shell {
    pub fn new(global: GlobalArgs) -> Self {
        let terminal = Arc::new(Terminal::default());
        Self {
            global,
            terminal,
            printed_json: OnceLock::new(),
            write_error: OnceLock::new(),
        }
    }

    /// The workspace's settings, with the global flags applied. A command that needs no workspace
    /// does not call this, so a broken one does not stop it.
    pub fn config(&self) -> Result<Config, Diagnostic> {
        let mut config = Config::find()?;
        config.jobs = self.global.jobs.or(config.jobs);
        config.isolation = self.global.isolation.or(config.isolation);
        Ok(config)
    }

    /// The context of a command that works on `problems`, as the user named them. No sandboxed
    /// program can read them, or the `other_secrets`.
    pub fn context(
        &self,
        problems: &[PathBuf],
        other_secrets: &[PathBuf],
    ) -> Result<Context, Diagnostic> {
        let config = self.config()?;
        let mut hidden = other_secrets.to_vec();
        for problem in problems {
            hidden.extend(package::secret_paths(&config, problem));
        }
        let mut context = Context::new(config, hidden, self.terminal.clone())?;
        // The last error is printed after the context is gone.
        context.shown_paths = self.terminal.shown_paths.clone();
        Ok(context)
    }

    pub fn is_json(&self) -> bool {
        self.global.json
    }

    /// Prints lines of text, which may be styled. Under `--json` they are left out.
    pub fn say(&self, lines: impl Display) {
        if !self.global.json {
            let lines = self.terminal.shown_paths.in_text(&lines.to_string());
            self.write_stdout(|| writeln!(anstream::stdout().lock(), "{lines}"));
        }
    }

    /// Under `--json`, prints the fields of `document` after `"schema"`.
    pub fn json(&self, document: impl Serialize) {
        if !self.global.json || self.printed_json.set(()).is_err() {
            return;
        }
        let document = Versioned {
            schema: SCHEMA,
            document,
        };
        self.write_stdout(|| {
            let mut stdout = io::BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut stdout, &document)?;
            stdout.write_all(b"\n")?;
            stdout.flush()
        });
    }

    /// Writes bytes to stdout unchanged.
    pub fn write(&self, bytes: &[u8]) {
        self.write_stdout(|| {
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        });
    }

    fn write_stdout(&self, write: impl FnOnce() -> io::Result<()>) {
        // A reader that stops early, such as `head`, is not a failure.
        if let Err(error) = self.terminal.above_bars(write)
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.write_error.get_or_init(|| error);
        }
    }

    pub fn finish(&self, outcome: Result<Status, Failure>) -> ExitCode {
        self.terminal.clear();
        let failure = match (outcome, self.write_error.get()) {
            (Ok(status), None) => return ExitCode::from(status as u8),
            (Ok(_), Some(error)) => Error::new(format!("cannot write to stdout: {error}")).into(),
            (Err(failure), _) => self.terminal.shown_paths.in_failure(failure),
        };
        self.terminal.error(&failure);
        self.json(ErrorDocument {
            error: describe(&failure),
        });
        ExitCode::from(Status::from(&failure) as u8)
    }
}

#[derive(Serialize)]
struct Versioned<T> {
    schema: u32,
    #[serde(flatten)]
    document: T,
}

#[derive(Serialize)]
struct ErrorDocument {
    error: FailureJson,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum FailureJson {
    Judge {
        message: String,
    },
    Author {
        message: String,
        help: Option<String>,
        #[serde(flatten)]
        location: Option<LocationJson>,
    },
}

#[derive(Serialize)]
pub(super) struct LocationJson {
    file: String,
    line: usize,
    column: usize,
}

pub(super) fn describe(failure: &Failure) -> FailureJson {
    match failure {
        Failure::Judge(error) => FailureJson::Judge {
            message: error.to_string(),
        },
        Failure::Author(Diagnostic {
            message,
            help,
            location,
        }) => FailureJson::Author {
            message: message.clone(),
            help: help.clone(),
            location: location.as_ref().map(|location| LocationJson {
                file: location.file.clone(),
                line: location.line,
                column: location.column,
            }),
        },
    }
}
