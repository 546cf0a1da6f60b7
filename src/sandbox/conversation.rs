//! Two programs, each reading what the other writes.
//!
//! The judge holds both ends of both pipes. So neither program sees the end of its input before the end of the other
//! is on record, and neither ever writes to a closed pipe: what nobody is left to read, the judge discards.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{ioctl_fionread, retry_on_intr};

use super::protocol::{Ending, Order, Report};
use super::session::Session;
use super::{Captured, Command, Conversation, Exit, Facts, Limit, Run, Sandbox};

const SOLUTION: usize = 0;
const INTERACTOR: usize = 1;
/// The longest that an interactor may work on before it learns that the solution has failed.
const GRACE: Duration = Duration::from_secs(2);

struct Side<'a> {
    session: Session<'a>,
    /// The pipe that this side writes to.
    output: PipeReader,
    /// While this is held, the other side sees no end of input.
    output_held: Option<PipeWriter>,
    discarded: u64,
    busy: Duration,
    ending: Option<Ending>,
}

impl Sandbox {
    pub fn converse(
        &self,
        solution: (&Command, &Run),
        interactor: (&Command, &Run),
    ) -> io::Result<Conversation> {
        let mut sides = [Side::open(self, solution)?, Side::open(self, interactor)?];
        // When each waits for the other, it is the solution that runs out of time.
        sides[INTERACTOR].session.job.limits.wall += solution.1.limits.wall;
        let [first, second] = &mut sides;
        second.start(&first.output)?;
        first.start(&second.output)?;
        let mut talk = Talk {
            sides,
            solution_ended_first: false,
            busy_at_failure: Duration::ZERO,
            quiet_pulses: 0,
        };
        while talk.sides.iter().any(|side| side.ending.is_none()) {
            talk.attend()?;
        }
        let [solution, interactor] = talk.sides.map(Side::finish);
        Ok(Conversation {
            solution: solution?,
            interactor: interactor?,
            solution_ended_first: talk.solution_ended_first,
        })
    }
}

impl<'a> Side<'a> {
    fn open(sandbox: &'a Sandbox, (command, run): (&'a Command, &'a Run)) -> io::Result<Self> {
        let mut session = Session::open(sandbox, command, run, false)?;
        session.job.paired = true;
        let (output, held) = io::pipe()?;
        Ok(Self {
            session,
            output,
            output_held: Some(held),
            discarded: 0,
            busy: Duration::ZERO,
            ending: None,
        })
    }

    fn start(&mut self, input: &PipeReader) -> io::Result<()> {
        let output = self.output_held.as_ref().ok_or(io::ErrorKind::BrokenPipe)?;
        self.session.start(input.as_fd(), output.as_fd())
    }

    fn discard_output(&mut self) -> io::Result<()> {
        self.discarded += self.output.read(&mut [0; 1 << 16])? as u64;
        if self.discarded > self.session.job.limits.output {
            self.session.channel().offer(&Order::Stop(Limit::Output));
        }
        Ok(())
    }

    fn finish(self) -> io::Result<Facts> {
        let facts = self.session.facts(
            self.ending.ok_or(io::ErrorKind::UnexpectedEof)?,
            Captured::default(),
        )?;
        self.session.close();
        Ok(facts)
    }
}

struct Talk<'a> {
    sides: [Side<'a>; 2],
    solution_ended_first: bool,
    /// How long the interactor had worked when the solution ended.
    busy_at_failure: Duration,
    /// Pulses in a row, since then, that found the interactor asleep with nothing left to read.
    quiet_pulses: u32,
}

impl Talk<'_> {
    /// Waits for one event and deals with it.
    fn attend(&mut self) -> io::Result<()> {
        let running = |index: &usize| self.sides[*index].ending.is_none();
        let (first, second) = match [INTERACTOR, SOLUTION]
            .into_iter()
            .filter(running)
            .collect::<Vec<_>>()[..]
        {
            [only] => (only, None),
            _ => (INTERACTOR, Some(SOLUTION)),
        };
        let side = &self.sides[first];
        let other = second.map_or(side.output.as_fd(), |second| {
            self.sides[second].session.channel().as_fd()
        });
        let mut watched = [side.session.channel().as_fd(), other]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
        retry_on_intr(|| poll(&mut watched, None))?;
        match (watched[0].revents().is_empty(), second) {
            (false, _) => self.hear(first),
            (true, Some(second)) => self.hear(second),
            (true, None) => self.sides[first].discard_output(),
        }
    }

    fn hear(&mut self, index: usize) -> io::Result<()> {
        match self.sides[index].session.receive()?.0 {
            Report::Pulse { busy, asleep } => {
                self.sides[index].busy = busy;
                if self.sides[1 - index].ending.is_none() {
                    self.sides[1 - index]
                        .session
                        .channel()
                        .offer(&Order::Extend(busy));
                } else if index == INTERACTOR {
                    self.await_interactor(asleep)?;
                }
            }
            report => {
                let ending = self.sides[index].session.ending(report)?;
                self.sides[index].ending = Some(ending);
                if index == INTERACTOR {
                    self.sides[INTERACTOR].output_held = None;
                } else if ending.exit == Exit::Code(0) && ending.limit.is_none() {
                    self.reveal_solutions_end();
                }
                self.busy_at_failure = self.sides[INTERACTOR].busy;
            }
        }
        Ok(())
    }

    /// An interactor that says "wrong" and leaves is in a race with a solution that fails on reading it. So a failure
    /// comes first only if the interactor goes on to wait for more.
    fn await_interactor(&mut self, asleep: bool) -> io::Result<()> {
        let quiet = asleep && ioctl_fionread(&self.sides[SOLUTION].output)? == 0;
        self.quiet_pulses = if quiet { self.quiet_pulses + 1 } else { 0 };
        if self.quiet_pulses > 2 || self.sides[INTERACTOR].busy > self.busy_at_failure + GRACE {
            self.reveal_solutions_end();
        }
        Ok(())
    }

    fn reveal_solutions_end(&mut self) {
        self.solution_ended_first = self.sides[INTERACTOR].ending.is_none();
        self.sides[SOLUTION].output_held = None;
    }
}
