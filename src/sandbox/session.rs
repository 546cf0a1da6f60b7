//! The judge's side of one run.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use super::channel::Channel;
use super::data::{anonymous_file, read_range};
use super::pool::{Pool, Spawner};
use super::protocol::{Ending, Job, MAX_TASKS, Report, Request};
use super::working_folder::WorkingFolder;
use super::{Captured, Clues, Command, Exit, Facts, Limit, Profile, Run, logging};
use crate::base::units::{KIB, MIB};

const STDERR_HEAD: u64 = 4 * KIB;
/// This holds the longest report that testlib writes, which has 32,000 bytes.
const STDERR_TAIL: u64 = 64 * KIB;
/// The largest page size that a file system rounds a file up to.
const PAGE: u64 = 64 * KIB;
/// The exit code that a shell reports for a file that the kernel will not run.
const NOT_EXECUTABLE: i32 = 126;

/// Dropping a session without [`Session::close`] ends its spawner, which kills the program.
pub(super) struct Session<'a> {
    pool: &'a Pool,
    spawner: Spawner,
    /// Identifies the run in the log.
    number: u64,
    run: &'a Run<'a>,
    pub job: Job<'a>,
    folder: Option<WorkingFolder>,
    stderr: File,
}

impl<'a> Session<'a> {
    /// Takes a spawner. Its working folder is opened only if needed, since that costs a round trip.
    pub fn open(
        pool: &'a Pool,
        command: &'a Command,
        run: &'a Run<'a>,
        needs_folder: bool,
    ) -> io::Result<Self> {
        let mut command = Cow::Borrowed(command);
        if !run.args.is_empty() {
            command.to_mut().args.extend_from_slice(run.args);
        }
        let input_size: u64 = run.files.iter().map(|(_, data)| data.len() + PAGE).sum();
        let job = Job {
            command,
            limits: run.limits,
            quota: input_size + run.limits.output + MIB,
            is_interactive: false,
            collects_files: !run.collect.is_empty(),
        };
        let spawner = pool.take(&job.command)?;
        let mut session = Self {
            pool,
            spawner,
            number: pool.next_run_number(),
            run,
            job,
            folder: None,
            stderr: anonymous_file()?,
        };
        if needs_folder || !run.files.is_empty() || !run.collect.is_empty() {
            session.fill_folder()?;
        }
        Ok(session)
    }

    fn fill_folder(&mut self) -> io::Result<()> {
        self.send(&Request::OpenFolder(self.job.clone()), &[])?;
        let (_, mut handles) = self.receive()?;
        let Some(handle) = handles.pop() else {
            return Err(io::Error::other("too many open files"));
        };
        let folder = WorkingFolder::new(handle);
        for &(name, data) in self.run.files {
            folder.add(name, data).map_err(|why| {
                io::Error::other(format!("cannot put {name} in its working folder: {why}"))
            })?;
        }
        self.folder = Some(folder);
        Ok(())
    }

    /// The session stays open, so that the caller can still read the working folder.
    pub fn run_to_end(
        pool: &'a Pool,
        command: &'a Command,
        run: &'a Run,
        needs_folder: bool,
    ) -> io::Result<(Self, Facts)> {
        let stdin = run
            .stdin
            .sealed()
            .map_err(|why| io::Error::other(format!("cannot copy its input: {why}")))?;
        let stdout = anonymous_file()?;
        let mut session = Self::open(pool, command, run, needs_folder)?;
        session.start(stdin.as_fd(), stdout.as_fd())?;
        let (report, _) = session.receive()?;
        let ending = session.ending(report)?;
        let stdout = Captured::from_file(stdout, ending.stdout_len.min(run.limits.output))?;
        let facts = session.facts(ending, stdout)?;
        Ok((session, facts))
    }

    /// Succeeds if every step before the `execve` of `command` does. It is not logged as a run.
    pub fn dry_run(pool: &'a Pool, command: &'a Command, run: &'a Run) -> io::Result<()> {
        let mut session = Self::open(pool, command, run, false)?;
        let stream = anonymous_file()?;
        session.send_start(stream.as_fd(), stream.as_fd())?;
        session.read_report()?;
        session.close();
        Ok(())
    }

    pub fn channel(&self) -> &Channel {
        &self.spawner.channel
    }

    pub fn folder(&self) -> Option<&WorkingFolder> {
        self.folder.as_ref()
    }

    pub fn start(&self, stdin: BorrowedFd, stdout: BorrowedFd) -> io::Result<()> {
        logging::run_started(self.number, &self.job, self.pool.tier());
        self.send_start(stdin, stdout)
    }

    fn send_start(&self, stdin: BorrowedFd, stdout: BorrowedFd) -> io::Result<()> {
        let streams = [stdin, stdout, self.stderr.as_fd()];
        self.send(&Request::Start(self.job.clone()), &streams)
    }

    fn send(&self, request: &Request, files: &[BorrowedFd]) -> io::Result<()> {
        let Err(error) = self.channel().send(request, files) else {
            return Ok(());
        };
        match error.kind() {
            // A spawner sends its reason before it gives up, and the next `receive` reads that.
            ErrorKind::BrokenPipe | ErrorKind::ConnectionReset => Ok(()),
            _ => Err(error),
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
        let message = match report {
            Report::Ended(ending) => return Ok(ending),
            Report::NotExecuted(libc::ENOEXEC | libc::ELIBBAD) => return self.invalid_executable(),
            Report::NotExecuted(errno) => {
                let path = self.job.command.executable.display();
                let why = io::Error::from_raw_os_error(errno);
                format!("{path} did not start: {why}")
            }
            other => format!("the spawner answered {other:?}"),
        };
        let error = io::Error::other(message);
        logging::run_failed(self.number, &error);
        Err(error)
    }

    fn invalid_executable(&self) -> io::Result<Ending> {
        let written = (&self.stderr).write(b"this is not a valid executable")?;
        Ok(Ending {
            exit: Exit::Code(NOT_EXECUTABLE),
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory_kib: 0,
            limit: None,
            too_many_tasks: false,
            stdout_len: 0,
            stderr_len: written as u64,
            entries: Vec::new(),
            clues: Clues::default(),
            disturbance: None,
        })
    }

    pub fn facts(&self, ending: Ending, stdout: Captured) -> io::Result<Facts> {
        let head_len = ending.stderr_len.min(STDERR_HEAD);
        let tail_len = ending.stderr_len.min(STDERR_TAIL);
        let mut facts = Facts {
            exit: ending.exit,
            cpu: ending.cpu,
            wall: ending.wall,
            memory_kib: ending.memory_kib,
            limit: ending.limit,
            stdout,
            stderr_head: read_range(&self.stderr, 0, head_len)?,
            stderr_tail: read_range(&self.stderr, ending.stderr_len - tail_len, tail_len)?,
            collected: Vec::new(),
            folder_files: Vec::new(),
            created: Vec::new(),
            clues: ending.clues,
            disturbance: ending.disturbance,
            low_limit: None,
        };
        if self.run.collect.is_empty() {
            facts.created.clone_from(&ending.entries);
            facts.created.retain(|name| !self.is_input_file(name));
        }
        if ending.too_many_tasks {
            let note = format!("\nkilled for having more than {MAX_TASKS} threads and processes");
            facts.stderr_tail.extend(note.bytes());
        }
        if let Some(folder) = &self.folder {
            self.collect_files(folder, &mut facts)?;
        }
        logging::run_ended(self.number, &facts, ending.too_many_tasks);
        self.check_hard_limits(&ending, &mut facts)?;
        Ok(facts)
    }

    /// Fails if the run reached a limit that the judge inherited, and did not set.
    fn check_hard_limits(&self, ending: &Ending, facts: &mut Facts) -> io::Result<()> {
        let profile = self.job.command.profile;
        // Its warnings may quote any words from the source.
        if profile == Profile::Compiler && facts.exit == Exit::Code(0) {
            return Ok(());
        }
        let hard_limits = &self.pool.hard_limits;
        for low in hard_limits.too_low_for(self.run.limits, profile) {
            if low.was_reached(ending, facts) {
                return Err(io::Error::other(low.to_string()));
            }
            if facts.limit.is_none() && low.can_cause_any_failure() {
                facts.low_limit.get_or_insert_with(|| low.to_string());
            }
        }
        Ok(())
    }

    /// A collected file counts as output, so it can exceed the output limit.
    fn collect_files(&self, folder: &WorkingFolder, facts: &mut Facts) -> io::Result<()> {
        for name in self.run.collect {
            facts.collected.push(folder.collect(name)?);
            if name.ends_with('/') {
                facts.folder_files.extend(folder.collect_under(name)?);
            }
        }
        if facts.collected.iter().any(Option::is_none) {
            facts.created = folder.some_names(|name| !self.is_input_file(name))?;
        }
        let mut files = facts.collected.iter().flatten();
        let is_too_long = files.any(|file| file.len() > self.run.limits.output);
        if is_too_long && facts.limit != Some(Limit::Memory) {
            facts.limit = Some(Limit::Output);
        }
        Ok(())
    }

    fn is_input_file(&self, name: &str) -> bool {
        self.run.files.iter().any(|(input, _)| *input == name)
    }

    /// Returns the spawner to the pool, unless its working folder cannot be cleared.
    pub fn close(self) {
        if self.folder.is_some() && self.channel().send(&Request::ClearFolder, &[]).is_err() {
            return;
        }
        self.pool.give_back(self.spawner);
    }
}
