//! Runs a solution with its interactor, each reading what the other writes.
//!
//! The judge holds both ends of both pipes. So a program sees the end of its input only after the
//! judge has recorded the other's exit, or has seen that the interactor closed its output and is
//! waiting. Neither program writes to a closed pipe, because the judge discards output that nobody
//! is left to read.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

use super::disturbance::PauseMeter;
use super::pool::Pool;
use super::protocol::{Activity, Ending, Progress, Report, Request};
use super::relay::Recorder;
use super::session::Session;
use super::{Captured, Command, Disturbance, Exit, Facts, InteractiveFacts, Limit, Run};

use crate::base::dialogue::Speaker;

/// How long an interactor may keep working before it is told that the solution has failed.
const GRACE: Duration = Duration::from_secs(2);
/// After this many idle reports in a row, the interactor is taken to be waiting for input.
const IDLE_REPORTS: u32 = 3;

/// With `records`, the two are slower to hear each other, so such a run must decide no verdict.
pub(super) fn run(
    pool: &Pool,
    solution: (&Command, &Run),
    interactor: (&Command, &Run),
    records: bool,
) -> io::Result<InteractiveFacts> {
    let mut solution = Side::open(pool, solution)?;
    let mut interactor = Side::open(pool, interactor)?;
    let mut recorder = Recorder::default();
    if records {
        solution.record(&mut recorder, Speaker::Solution)?;
        interactor.record(&mut recorder, Speaker::Judge)?;
    }
    // In a deadlock, it is the solution that must run out of time.
    interactor.session.job.limits.wall += solution.session.job.limits.wall;
    let pauses = PauseMeter::since(Instant::now());
    interactor.start(&solution.output)?;
    solution.start(&interactor.output)?;
    let mut supervisor = Supervisor {
        solution,
        interactor,
        solution_ended_first: false,
        interactor_busy: Duration::ZERO,
        busy_at_failure: Duration::ZERO,
        idle_reports: 0,
        interactor_sleep: Duration::ZERO,
        interactor_slept: false,
        pauses,
    };
    supervisor.wait_for_both()?;
    let solution = supervisor.solution.finish();
    let interactor = supervisor.interactor.finish();
    let mut facts = InteractiveFacts {
        solution: solution?,
        interactor: interactor?,
        solution_ended_first: supervisor.solution_ended_first,
        interactor_slept: supervisor.interactor_slept,
        dialogue: recorder.finish(),
    };
    // While the judge is paused, neither program learns that the other has ended.
    if supervisor.pauses.was_paused() {
        facts.solution.disturbance = Some(Disturbance::Paused);
    }
    // It did not end even at the end of its input, so it was not waiting for the solution.
    let both_waited = [&facts.solution, &facts.interactor].map(|side| side.limit);
    facts.interactor_slept |= both_waited == [Some(Limit::Wall); 2];
    Ok(facts)
}

/// One of the two programs.
struct Side<'a> {
    session: Session<'a>,
    /// The read end of the pipe that this program writes to.
    output: PipeReader,
    /// While the judge holds this write end, the other program sees no end of input.
    output_held: Option<PipeWriter>,
    discarded: u64,
    ending: Option<Ending>,
}

impl<'a> Side<'a> {
    fn open(pool: &'a Pool, (command, run): (&'a Command, &'a Run)) -> io::Result<Self> {
        let mut session = Session::open(pool, command, run, false)?;
        session.job.is_interactive = true;
        let (output, held) = io::pipe()?;
        Ok(Self {
            session,
            output,
            output_held: Some(held),
            discarded: 0,
            ending: None,
        })
    }

    fn record(&mut self, recorder: &mut Recorder, speaker: Speaker) -> io::Result<()> {
        if let Some(output) = self.output_held.take() {
            self.output_held = Some(recorder.relay(speaker, output)?);
        }
        Ok(())
    }

    fn start(&self, input: &PipeReader) -> io::Result<()> {
        let output = self.output_held.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        self.session.start(input.as_fd(), output.as_fd())
    }

    fn is_running(&self) -> bool {
        self.ending.is_none()
    }

    fn reports(&self) -> BorrowedFd<'_> {
        self.session.channel().as_fd()
    }

    /// The time that the other program has worked does not count against this one.
    fn extend_wall(&self, other_busy: Duration) {
        self.session
            .channel()
            .try_send(&Request::ExtendWall(other_busy));
    }

    /// Waits for a report once the other program has ended, and discards output meanwhile.
    fn wait_alone(&mut self) -> io::Result<()> {
        while !is_first_readable(self.reports(), self.output.as_fd())? {
            self.discarded += self.output.read(&mut [0; 1 << 16])? as u64;
            if self.discarded > self.session.job.limits.output {
                self.session
                    .channel()
                    .try_send(&Request::Stop(Limit::Output));
            }
        }
        Ok(())
    }

    fn finish(self) -> io::Result<Facts> {
        let ending = self.ending.clone().ok_or(io::ErrorKind::UnexpectedEof)?;
        let facts = self.session.facts(ending, Captured::default())?;
        self.session.close();
        Ok(facts)
    }
}

struct Supervisor<'a> {
    solution: Side<'a>,
    interactor: Side<'a>,
    solution_ended_first: bool,
    /// How long the interactor has worked so far.
    interactor_busy: Duration,
    /// How long the interactor had worked when the solution ended.
    busy_at_failure: Duration,
    /// The reports in a row, since then, that found the interactor asleep with nothing to read.
    idle_reports: u32,
    /// How long the interactor has slept without waiting for the solution.
    interactor_sleep: Duration,
    interactor_slept: bool,
    pauses: PauseMeter,
}

impl Supervisor<'_> {
    fn wait_for_both(&mut self) -> io::Result<()> {
        while self.solution.is_running() && self.interactor.is_running() {
            if is_first_readable(self.interactor.reports(), self.solution.reports())? {
                self.read_interactor_report()?;
            } else {
                self.read_solution_report()?;
            }
        }
        while self.interactor.is_running() {
            self.interactor.wait_alone()?;
            self.read_interactor_report()?;
        }
        while self.solution.is_running() {
            self.solution.wait_alone()?;
            self.read_solution_report()?;
        }
        Ok(())
    }

    fn read_solution_report(&mut self) -> io::Result<()> {
        let (report, _) = self.solution.session.receive()?;
        self.pauses.tick();
        if let Report::Progress(Progress { busy, .. }) = report {
            if self.interactor.is_running() {
                self.interactor.extend_wall(busy);
            }
            return Ok(());
        }
        let ending = self.solution.session.ending(report)?;
        let ended_well = ending.exit == Exit::Code(0) && ending.limit.is_none();
        let only_waited = ending.limit == Some(Limit::Wall);
        self.solution.ending = Some(ending);
        self.busy_at_failure = self.interactor_busy;
        if ended_well {
            self.close_interactor_input();
        }
        if only_waited && self.interactor.is_running() {
            self.stop_interactor_if_it_slept();
        }
        Ok(())
    }

    /// A solution that only waits for the interactor waits for all of its slack before it is
    /// stopped. Sleep is sampled, so half of that is taken as proof.
    fn stop_interactor_if_it_slept(&mut self) {
        let limits = self.solution.session.job.limits;
        let slack = limits.wall.saturating_sub(limits.cpu);
        if self.interactor_sleep > slack / 2 {
            self.interactor_slept = true;
            let channel = self.interactor.session.channel();
            channel.try_send(&Request::Stop(Limit::Wall));
        }
    }

    fn read_interactor_report(&mut self) -> io::Result<()> {
        let (report, _) = self.interactor.session.receive()?;
        self.pauses.tick();
        let Report::Progress(progress) = report else {
            self.interactor.ending = Some(self.interactor.session.ending(report)?);
            self.interactor.output_held = None;
            return Ok(());
        };
        self.interactor_busy = progress.busy;
        self.interactor_sleep = progress.slept;
        if progress.has_closed_output {
            self.interactor.output_held = None;
        }
        if self.solution.is_running() {
            self.solution.extend_wall(progress.busy);
        } else {
            self.close_input_if_waiting(progress.activity != Activity::Working)?;
        }
        Ok(())
    }

    /// An interactor that rejects an answer and exits races with a solution that crashes on reading
    /// the rejection. So the crash counts as first only if the interactor then waits for input.
    fn close_input_if_waiting(&mut self, asleep: bool) -> io::Result<()> {
        if asleep && ioctl_fionread(&self.solution.output)? == 0 {
            self.idle_reports += 1;
        } else {
            self.idle_reports = 0;
        }
        let grace_is_over = self.interactor_busy > self.busy_at_failure + GRACE;
        if self.idle_reports >= IDLE_REPORTS || grace_is_over {
            self.close_interactor_input();
        }
        Ok(())
    }

    /// Lets the interactor see that the solution has ended.
    fn close_interactor_input(&mut self) {
        self.solution_ended_first = self.interactor.is_running();
        self.solution.output_held = None;
    }
}

/// Waits until either descriptor is readable. If both are, the first wins.
fn is_first_readable(first: BorrowedFd, second: BorrowedFd) -> io::Result<bool> {
    let mut events = [first, second].map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
    retry_on_intr(|| poll(&mut events, None))?;
    Ok(!events[0].revents().is_empty())
}
