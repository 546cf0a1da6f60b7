//! The process that starts programs and watches them: `judge` itself, executed again.
//!
//! It has one thread, no environment and no test data. It is small because a child's peak memory starts from that of
//! its parent. It ends, killing its program, when the judge's end of the channel closes.

mod filter;
mod footprint;
mod jail;
mod landlock;
mod launch;
mod process;
mod scratch;
mod stage;
mod syscalls;
mod usage;
mod watch;

use std::fmt::Display;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::process::ExitCode;

use self::footprint::Footprint;
pub(crate) use self::landlock::version as landlock_version;
use self::launch::Launcher;
use self::stage::Stage;
use super::channel::Channel;
use super::protocol::{Job, Order, Report, Settings};

/// The `argv[0]` that makes `judge` a spawner.
pub(super) const SPAWNER_NAME: &str = "judge-spawner";

/// `Some` when this process is a spawner, whose work is then over.
pub(crate) fn spawner_main() -> Option<ExitCode> {
    if std::env::args_os().next()? != SPAWNER_NAME {
        return None;
    }
    process::forget_parent();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else {
        return Some(ExitCode::FAILURE);
    };
    let mut channel = Channel::new(socket);
    if let Err(error) = set_up_and_serve(&mut channel) {
        channel.offer(&Report::Failed(error.to_string()));
    }
    Some(ExitCode::SUCCESS)
}

/// Forks once. The parent stays outside the sandbox, to remove the child's folder however the child ends.
fn set_up_and_serve(channel: &mut Channel) -> io::Result<()> {
    let (Order::SetUp(settings), _) = channel.receive()? else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let home = tempfile::Builder::new()
        .prefix("judge-")
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir_in(&settings.temporary)
        .step(format_args!(
            "make a folder in {} (TMPDIR names another place)",
            settings.temporary.display()
        ))?;
    let Some(child) = process::fork_into(settings.tier)? else {
        return serve(channel, &settings, &home.keep());
    };
    process::outlive(child);
    channel.hang_up();
    scratch::remove(&home.keep())
}

fn serve(channel: &mut Channel, settings: &Settings, home: &Path) -> io::Result<()> {
    let footprint = Footprint::new();
    process::confine(settings.tier)?;
    let mut launcher = Launcher::new(settings.tier);
    let mut stage = Stage::new(settings, home, footprint);
    let mut is_open = false;
    loop {
        match channel.receive()? {
            (Order::Open(job), _) => {
                stage.prepare(&job)?;
                is_open = true;
                channel.send(&Report::Opened, &[stage.scratch()?.as_fd()])?;
            }
            (Order::Start(job), streams) => {
                stage.prepare(&job)?;
                let (report, is_touched) = run(channel, &mut launcher, &stage, &job, streams)?;
                channel.send(&report, &[])?;
                if is_touched && !is_open {
                    stage.sweep()?;
                }
            }
            (Order::Sweep, _) => {
                is_open = false;
                stage.sweep()?;
            }
            // These crossed with the report of the program's end.
            (Order::Extend(_) | Order::Stop(_) | Order::SetUp(_), _) => {}
        }
    }
}

/// Also says whether the program left any trace in its working folder.
fn run(
    channel: &mut Channel,
    launcher: &mut Launcher,
    stage: &Stage,
    job: &Job,
    streams: Vec<OwnedFd>,
) -> io::Result<(Report, bool)> {
    let streams: [OwnedFd; 3] = streams
        .try_into()
        .map_err(|_| io::Error::other("too many open files"))?;
    let streams = streams.map(File::from);
    match launcher.launch(job, stage, &streams)? {
        Ok(child) => {
            let (ending, is_touched) =
                watch::until_end(child, job, &streams, stage.scratch()?, channel)?;
            Ok((Report::Ended(ending), is_touched))
        }
        Err(number) => Ok((Report::NotExecuted(number), false)),
    }
}

/// Names the step of the set-up that failed.
trait Step<T> {
    /// `what` completes "cannot ...".
    fn step(self, what: impl Display) -> io::Result<T>;
}

impl<T, E: Display> Step<T> for Result<T, E> {
    fn step(self, what: impl Display) -> io::Result<T> {
        self.map_err(|cause| io::Error::other(format!("cannot {what}: {cause}")))
    }
}

/// The result of a C call that returns -1 on failure.
fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
