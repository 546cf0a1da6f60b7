//! Builds precompiled headers in a process of its own, so that no edit waits for one.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use clap::ValueEnum;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::context::Context;

const LOWEST_PRIORITY: i32 = 19;

#[derive(clap::Args)]
pub(super) struct Args {
    requests: String,
}

/// Does `work`, and then starts the headers that its builds would have liked to have.
pub(super) fn afterwards<T>(context: &Context, work: impl FnOnce() -> T) -> T {
    let Ok(runner) = context.runner() else {
        return work();
    };
    runner.defer_headers();
    let result = work();
    let requests = runner.take_deferred_headers();
    if !requests.is_empty()
        && let Err(error) = start(context, &serde_json::json!(requests).to_string())
    {
        log::debug!("cannot start precompiling: {error}");
    }
    result
}

fn start(context: &Context, requests: &str) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["precompile", requests]);
    if let Some(isolation) = context.isolation.to_possible_value() {
        command.args(["--isolation", isolation.get_name()]);
    }
    command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    // In a group of its own, it is not ended by a Ctrl-C that is meant for the next command.
    let mut child = command.process_group(0).spawn()?;
    std::thread::Builder::new().spawn(move || child.wait())?;
    Ok(())
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let requests: Vec<_> =
        serde_json::from_str(&args.requests).map_err(|error| Diagnostic::new(error.to_string()))?;
    let _ = rustix::process::setpriority_process(None, LOWEST_PRIORITY);
    let context = shell.context(&[], &[])?;
    for request in &requests {
        context.runner()?.build_header(request)?;
    }
    Ok(Status::Passed)
}
