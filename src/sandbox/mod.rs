//! Runs one program under limits and reports facts.

mod data;
mod facts;

use std::io::Seek;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitCode;
use std::time::{Duration, Instant};

pub(crate) use data::{Captured, Data};
pub(crate) use facts::{Conversation, Exit, Facts, Limit, Limits, Run};

/// The isolation that the user asks for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Isolation {
    /// The strongest tier that works here
    #[default]
    Auto,
    /// Private namespaces, with Landlock and seccomp
    Namespaces,
    /// Landlock and seccomp
    Landlock,
    /// Limits only: for programs that you trust
    None,
}

/// The isolation in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tier {
    Namespaces,
    Landlock,
    None,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Namespaces => "namespaces",
            Self::Landlock => "landlock",
            Self::None => "none",
        }
    }
}

/// `Some` when this process is a spawner, whose work is then over.
pub(crate) fn spawner_main() -> Option<ExitCode> {
    None
}

/// Runs `command` unconfined, under the wall and output limits.
pub(crate) fn run(command: &[String], run: &Run) -> std::io::Result<Facts> {
    let folder = tempfile::tempdir()?;
    for (name, data) in run.files {
        if name.ends_with('/') {
            std::fs::create_dir_all(folder.path().join(name))?;
        } else {
            data.write_to(&std::fs::File::create(folder.path().join(name))?)?;
        }
    }
    let (mut stdin, stdout, stderr) = (data::nameless_file()?, data::nameless_file()?, data::nameless_file()?);
    run.stdin.write_to(&stdin)?;
    stdin.rewind()?;
    let start = Instant::now();
    let mut child = std::process::Command::new(&command[0])
        .args(&command[1..])
        .args(run.args)
        .current_dir(folder.path())
        .stdin(stdin)
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let mut limit = None;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if start.elapsed() > run.limits.cpu || stdout.metadata()?.len() > run.limits.output {
            limit = Some(if start.elapsed() > run.limits.cpu { Limit::Cpu } else { Limit::Output });
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(1));
    };
    let keep = |file: std::fs::File| file.metadata().and_then(|about| Captured::keep(file, about.len()));
    let errors = keep(stderr)?.to_vec()?;
    Ok(Facts {
        exit: status.code().map_or(Exit::Signal(status.signal().unwrap_or(0)), Exit::Code),
        cpu: start.elapsed(),
        wall: start.elapsed(),
        memory_kib: 0,
        limit,
        stdout: keep(stdout)?,
        stderr_head: errors.clone(),
        stderr_tail: errors,
        collected: run
            .collect
            .iter()
            .map(|name| std::fs::File::open(folder.path().join(name)).and_then(keep).ok())
            .collect(),
        created: Vec::new(),
    })
}
