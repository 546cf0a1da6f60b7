//! The process that starts programs and watches them: `judge` itself, executed again.
//!
//! It has one thread, no environment variables and no test data. It must stay small, because a
//! child's peak memory starts from that of its parent. When the judge closes the channel, the
//! spawner kills its program and exits. It never logs.

mod activity;
mod bpf;
mod child;
mod disk;
mod environment;
mod error;
mod filter;
mod footprint;
mod jail;
mod landlock;
mod launch;
mod monitor;
mod own_files;
mod process;
mod reap;
mod scratch;
mod syscalls;
mod usage;

use std::fs::{DirBuilder, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;
use std::process::ExitCode;

use tempfile::TempDir;

use self::environment::Environment;
use self::error::NamedStep;
use self::footprint::Footprint;
pub(crate) use self::landlock::version as landlock_version;
use self::launch::{Launched, Launcher};
use super::channel::Channel;
use super::protocol::{Job, Report, Request, Settings};
use crate::fs::temporary;

/// The `argv[0]` that makes `judge` a spawner.
pub(super) const SPAWNER_NAME: &str = "judge-spawner";
/// The part of the spawner's folder that programs work in.
const HOME: &str = "home";

/// If this process is a spawner, does its work and returns its exit code.
pub(crate) fn spawner_main() -> Option<ExitCode> {
    if std::env::args_os().next()? != SPAWNER_NAME {
        return None;
    }
    process::detach_from_parent();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else {
        return Some(ExitCode::FAILURE);
    };
    let mut channel = Channel::new(socket);
    if let Err(error) = set_up_and_serve(&mut channel) {
        channel.try_send(&Report::Failed(error.to_string()));
    }
    Some(ExitCode::SUCCESS)
}

/// Forks once. The parent stays outside the sandbox, so that it can remove the child's folder
/// however the child ends.
fn set_up_and_serve(channel: &mut Channel) -> io::Result<()> {
    let (Request::SetUp(settings), _) = channel.receive()? else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    let (folder, _lock) = make_folder(&settings.temporary).step(format_args!(
        "make a folder in {} (set TMPDIR to use another folder)",
        settings.temporary.display()
    ))?;
    let Some(child) = process::fork_into(settings.tier)? else {
        return serve(channel, &settings, &folder.keep().join(HOME));
    };
    process::wait_and_kill_orphans(child);
    channel.hang_up();
    scratch::remove(&folder.keep())
}

/// The lock lets a later run remove the folder if both processes are killed.
fn make_folder(parent: &Path) -> io::Result<(TempDir, File)> {
    let (folder, lock) = temporary::locked_folder_in(parent)?;
    DirBuilder::new()
        .mode(0o700)
        .create(folder.path().join(HOME))?;
    Ok((folder, lock))
}

fn serve(channel: &mut Channel, settings: &Settings, home: &Path) -> io::Result<()> {
    let footprint = Footprint::new();
    process::confine(settings.tier)?;
    let mut launcher = Launcher::new(settings.tier);
    let mut environment = Environment::new(settings, home, footprint);
    let mut judge_has_folder = false;
    loop {
        match channel.receive()? {
            (Request::OpenFolder(job), _) => {
                environment.prepare(&job)?;
                judge_has_folder = true;
                channel.send(&Report::Opened, &[environment.scratch()?.as_fd()])?;
            }
            (Request::Start(job), streams) => {
                environment.prepare(&job)?;
                environment.count_run()?;
                let (report, is_touched) =
                    run(channel, &mut launcher, &environment, &job, streams)?;
                channel.send(&report, &[])?;
                if is_touched && !judge_has_folder {
                    environment.clear_folder()?;
                }
            }
            (Request::ClearFolder, _) => {
                judge_has_folder = false;
                environment.clear_folder()?;
            }
            // The judge sent these before it learnt that the program had ended.
            (Request::ExtendWall(_) | Request::Stop(_) | Request::SetUp(_), _) => {}
        }
    }
}

/// Also returns whether the program changed its working folder.
fn run(
    channel: &mut Channel,
    launcher: &mut Launcher,
    environment: &Environment,
    job: &Job,
    streams: Vec<OwnedFd>,
) -> io::Result<(Report, bool)> {
    let streams: [OwnedFd; 3] = streams
        .try_into()
        .map_err(|_| io::Error::other("too many open files"))?;
    let streams = streams.map(File::from);
    match launcher.launch(job, environment, &streams)? {
        Launched::Running(child) => {
            let (ending, is_touched) =
                monitor::until_end(child, job, streams, environment.scratch()?, channel)?;
            Ok((Report::Ended(ending), is_touched))
        }
        Launched::ExecFailed(errno) => Ok((Report::NotExecuted(errno), false)),
    }
}
