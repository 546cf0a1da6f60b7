//! One run, as the judge sees it.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use super::channel::Channel;
use super::data::{nameless_file, read_range};
use super::folder::Folder;
use super::pool::Spawner;
use super::protocol::{Ending, Job, MOST_TASKS, Order, Report};
use super::{Captured, Command, Exit, Facts, Limit, Run, Sandbox, logging};
use crate::base::units::{KIB, MIB};

const STDERR_KEPT: u64 = 4 * KIB;
/// The largest page that a file system rounds a file up to.
const PAGE: u64 = 64 * KIB;
/// What a shell reports for a file that the kernel will not run.
const NOT_EXECUTABLE: i32 = 126;

impl Sandbox {
    pub fn run(&self, command: &Command, run: &Run) -> io::Result<Facts> {
        let (session, facts) = Session::complete(self, command, run, false)?;
        session.close();
        Ok(facts)
    }

    /// Runs a compiler. If it succeeds, the regular files whose names are `wanted` are copied into `products`.
    pub fn make(
        &self,
        command: &Command,
        run: &Run,
        wanted: impl Fn(&Path) -> bool,
        products: &Path,
    ) -> io::Result<Facts> {
        let (session, facts) = Session::complete(self, command, run, true)?;
        if let (Some(folder), Exit::Code(0), None) = (&session.folder, facts.exit, facts.limit) {
            folder.copy_out(wanted, products)?;
        }
        session.close();
        Ok(facts)
    }
}

/// Dropped before [`Session::close`], it ends its spawner and so its program.
pub(super) struct Session<'a> {
    sandbox: &'a Sandbox,
    spawner: Spawner,
    /// Identifies the run in the log.
    number: u64,
    run: &'a Run<'a>,
    pub job: Job<'a>,
    folder: Option<Folder>,
    stderr: File,
}

impl<'a> Session<'a> {
    /// Takes a spawner and fills its working folder. That costs a round trip, so most runs go without.
    pub fn open(
        sandbox: &'a Sandbox,
        command: &'a Command,
        run: &'a Run<'a>,
        needs_folder: bool,
    ) -> io::Result<Self> {
        let mut command = Cow::Borrowed(command);
        if !run.args.is_empty() {
            command.to_mut().args.extend_from_slice(run.args);
        }
        let placed: u64 = run.files.iter().map(|(_, data)| data.len() + PAGE).sum();
        let job = Job {
            command,
            limits: run.limits,
            quota: placed + run.limits.output + MIB,
            paired: false,
        };
        let spawner = sandbox.take(&job.command)?;
        let mut session = Self {
            sandbox,
            spawner,
            number: sandbox.next_run_number(),
            run,
            job,
            folder: None,
            stderr: nameless_file()?,
        };
        if needs_folder || !run.files.is_empty() || !run.collect.is_empty() {
            session.order(&Order::Open(session.job.clone()), &[])?;
            let folder = Folder::new(
                session
                    .receive()?
                    .1
                    .pop()
                    .ok_or_else(|| io::Error::other("too many open files"))?,
            );
            run.files
                .iter()
                .try_for_each(|&(name, data)| folder.place(name, data))?;
            session.folder = Some(folder);
        }
        Ok(session)
    }

    fn complete(
        sandbox: &'a Sandbox,
        command: &'a Command,
        run: &'a Run,
        needs_folder: bool,
    ) -> io::Result<(Self, Facts)> {
        let (stdin, stdout) = (run.stdin.sealed()?, nameless_file()?);
        let mut session = Self::open(sandbox, command, run, needs_folder)?;
        session.start(stdin.as_fd(), stdout.as_fd())?;
        let report = session.receive()?.0;
        let ending = session.ending(report)?;
        let stdout = Captured::keep(stdout, ending.stdout_len.min(run.limits.output))?;
        let facts = session.facts(ending, stdout)?;
        Ok((session, facts))
    }

    /// Succeeds when everything before the `execve` of `command` does.
    pub fn rehearse(sandbox: &'a Sandbox, command: &'a Command, run: &'a Run) -> io::Result<()> {
        let (mut session, stream) = (Self::open(sandbox, command, run, false)?, nameless_file()?);
        session.send_start(stream.as_fd(), stream.as_fd())?;
        session.read_report()?;
        session.close();
        Ok(())
    }

    pub fn channel(&self) -> &Channel {
        &self.spawner.channel
    }

    pub fn start(&mut self, stdin: BorrowedFd, stdout: BorrowedFd) -> io::Result<()> {
        logging::run_started(self.number, &self.job, self.sandbox.tier());
        self.send_start(stdin, stdout)
    }

    fn send_start(&self, stdin: BorrowedFd, stdout: BorrowedFd) -> io::Result<()> {
        self.order(
            &Order::Start(self.job.clone()),
            &[stdin, stdout, self.stderr.as_fd()],
        )
    }

    fn order(&self, order: &Order, files: &[BorrowedFd]) -> io::Result<()> {
        match self.channel().send(order, files) {
            // A spawner that has given up left its reason, which the next `receive` finds.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset
                ) =>
            {
                Ok(())
            }
            sent => sent,
        }
    }

    pub fn receive(&mut self) -> io::Result<(Report, Vec<OwnedFd>)> {
        self.read_report()
            .inspect_err(|why| logging::run_failed(self.number, why))
    }

    fn read_report(&mut self) -> io::Result<(Report, Vec<OwnedFd>)> {
        match self.spawner.channel.receive()? {
            (Report::Failed(why), _) => Err(io::Error::other(why)),
            received => Ok(received),
        }
    }

    /// A damaged executable is its author's fault. Any other failure to start is the judge's.
    pub fn ending(&self, report: Report) -> io::Result<Ending> {
        match report {
            Report::Ended(ending) => Ok(ending),
            Report::NotExecuted(libc::ENOEXEC | libc::ELIBBAD) => Ok(Ending {
                exit: Exit::Code(NOT_EXECUTABLE),
                cpu: Duration::ZERO,
                wall: Duration::ZERO,
                memory_kib: 0,
                limit: None,
                swarmed: false,
                stdout_len: 0,
                stderr_len: io::Write::write(&mut &self.stderr, b"this is not a valid executable")?
                    as u64,
            }),
            Report::NotExecuted(number) => {
                let (path, why) = (
                    self.job.command.executable.display(),
                    io::Error::from_raw_os_error(number),
                );
                let error = io::Error::other(format!("{path} did not start: {why}"));
                logging::run_failed(self.number, &error);
                Err(error)
            }
            other => Err(io::Error::other(format!("the spawner answered {other:?}"))),
        }
    }

    pub fn facts(&self, ending: Ending, stdout: Captured) -> io::Result<Facts> {
        let Ending {
            exit,
            cpu,
            wall,
            memory_kib,
            mut limit,
            stderr_len,
            ..
        } = ending;
        let shown = stderr_len.min(STDERR_KEPT);
        let stderr_head = read_range(&self.stderr, 0, shown)?;
        let mut stderr_tail = read_range(&self.stderr, stderr_len - shown, shown)?;
        if ending.swarmed {
            stderr_tail.extend(
                format!("\nkilled for having more than {MOST_TASKS} threads and processes").bytes(),
            );
        }
        let (mut collected, mut kept, mut created) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(folder) = &self.folder {
            collected = self
                .run
                .collect
                .iter()
                .map(|name| folder.collect(name))
                .collect::<io::Result<_>>()?;
            for name in self.run.collect.iter().filter(|name| name.ends_with('/')) {
                kept.extend(folder.collect_under(name)?);
            }
            if collected.iter().any(Option::is_none) {
                created = folder
                    .some_names(|name| self.run.files.iter().all(|(placed, _)| *placed != name));
            }
        }
        if limit != Some(Limit::Memory)
            && collected
                .iter()
                .flatten()
                .any(|file| file.len() > self.run.limits.output)
        {
            limit = Some(Limit::Output);
        }
        let facts = Facts {
            exit,
            cpu,
            wall,
            memory_kib,
            limit,
            stdout,
            stderr_head,
            stderr_tail,
            collected,
            kept,
            created,
        };
        logging::run_ended(self.number, &facts, ending.swarmed);
        Ok(facts)
    }

    pub fn close(self) {
        if self.folder.is_none() || self.spawner.channel.send(&Order::Sweep, &[]).is_ok() {
            self.sandbox.give_back(self.spawner);
        }
    }
}
