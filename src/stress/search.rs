//! Looks for the first input of a stream on which a program fails.
//!
//! Threads run ahead freely, but their outcomes are applied strictly in order, as a single thread
//! would apply them. So the result and the count of runs do not depend on the number of threads.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::input::{Counterexample, FreshInput, Unanswered};
use super::oracle::{Oracle, RunOutcome};
use super::stream::InputStream;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::{Event, Progress};
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::program::Program;

/// The search gives up if none of this many numbers has a valid input.
const MOST_INVALID: u64 = 1000;

/// The program under test, and which of its failures the search wants.
#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub oracle: &'a Oracle<'a>,
    pub program: &'a Program,
    pub is_wanted: &'a (dyn Fn(&Counterexample) -> Result<bool, Failure> + Sync),
}

impl Target<'_> {
    /// A failure that is not wanted counts as a pass.
    pub fn run(&self, input: &FreshInput) -> Result<RunOutcome, Failure> {
        match self.oracle.judge(self.program, input)? {
            RunOutcome::Failed(example) if !(self.is_wanted)(&example)? => {
                // A quick failure must not lead a climb toward slow inputs.
                let is_slow = example.result.verdict == Verdict::Tle;
                Ok(RunOutcome::Passed {
                    time_used: if is_slow { 1.0 } else { 0.0 },
                })
            }
            outcome => Ok(outcome),
        }
    }
}

/// The threads and the time that a search or a shrinking may use.
#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub jobs: usize,
    pub deadline: Instant,
    pub progress: &'a dyn Progress,
}

impl<'a> Budget<'a> {
    pub(super) fn from_now(context: &'a Context, time: Duration) -> Self {
        Self {
            jobs: context.jobs,
            deadline: Instant::now() + time,
            progress: &*context.progress,
        }
    }
}

/// The inputs that the brute force failed on, or that were too large to give to it.
pub(crate) struct UnansweredInputs {
    pub count: u64,
    pub first_reason: String,
}

/// How far a search has come. It can be continued from there.
#[derive(Default)]
pub(crate) struct Search {
    /// Whether to try only inputs that are large enough to exhaust time or memory.
    large: bool,
    /// The outcome of every number below this one has been applied.
    pub reached: u64,
    /// How many distinct inputs the program was judged on.
    pub runs: u64,
    pub unanswered: Option<UnansweredInputs>,
    pub repeated: u64,
    pub invalid: u64,
    pub found: Option<Counterexample>,
    /// Among large inputs, the one that the program passed most slowly, with its share of the
    /// limit.
    pub(super) slowest: Option<(Arc<FreshInput>, f64)>,
    seen: HashSet<InputId>,
    /// Inputs of this length or more are too large for the brute force.
    too_large_from: Option<usize>,
    /// The reason why the first number without a valid input had none.
    first_rejection: Option<Diagnostic>,
    failure: Option<Failure>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct InputId {
    group: usize,
    length: usize,
    hash: [u8; 16],
}

/// What a thread found at one number of the stream.
enum Attempt {
    NoInput(Diagnostic),
    /// The input was a repeat or too large, so nothing was run.
    Skipped(InputId),
    Ran(InputId, Arc<FreshInput>, Result<RunOutcome, Failure>),
    StreamFailed(Failure),
}

/// What the threads of one [`Search::advance`] share.
struct Workers<'a> {
    queue: Mutex<Queue<'a>>,
    queue_changed: Condvar,
    end: u64,
    large: bool,
    budget: Budget<'a>,
}

struct Queue<'a> {
    search: &'a mut Search,
    next: u64,
    /// The attempts that wait for one with a lower number.
    pending: BTreeMap<u64, Attempt>,
    /// How many pending attempts will probably end the search. No work starts while there are any.
    decisive: usize,
}

impl Search {
    pub fn of_large_inputs(large: bool) -> Self {
        Self {
            large,
            ..Self::default()
        }
    }

    /// Runs the target on `input` alone. The stream is not used, so `reached` stays 0.
    pub(super) fn of_one_input(target: Target<'_>, input: &FreshInput) -> Result<Self, Failure> {
        let mut search = Self::default();
        search.apply_outcome(target.run(input)?, input.bytes.len());
        Ok(search)
    }

    /// Continues up to the number `until`, the first counterexample or the deadline.
    pub fn advance(
        &mut self,
        target: Target<'_>,
        stream: &InputStream<'_>,
        until: u64,
        budget: Budget<'_>,
    ) -> Result<(), Failure> {
        let workers = Workers {
            end: stream.end().map_or(until, |end| end.min(until)),
            large: self.large,
            budget,
            queue_changed: Condvar::new(),
            queue: Mutex::new(Queue {
                next: self.reached,
                search: self,
                pending: BTreeMap::new(),
                decisive: 0,
            }),
        };
        parallel::map(&vec![(); budget.jobs], budget.jobs, |()| {
            workers.work(target, stream);
        });
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Fails if none of the numbers so far had a valid input.
    pub(super) fn check_any_valid(&self) -> Result<(), Failure> {
        match &self.first_rejection {
            Some(rejection) if self.seen.is_empty() => Err(rejection
                .clone()
                .within("no valid input could be made")
                .into()),
            _ => Ok(()),
        }
    }

    fn is_over(&self) -> bool {
        self.found.is_some()
            || self.failure.is_some()
            || (self.seen.is_empty() && self.reached >= MOST_INVALID)
    }

    fn is_useful(&self, id: InputId) -> bool {
        !self.seen.contains(&id) && self.too_large_from.is_none_or(|limit| id.length < limit)
    }

    fn apply(&mut self, attempt: Attempt) {
        self.reached += 1;
        match attempt {
            Attempt::StreamFailed(failure) => self.failure = Some(failure),
            Attempt::NoInput(rejection) => {
                self.invalid += 1;
                self.first_rejection.get_or_insert(rejection);
            }
            // An earlier attempt may have made this one useless while it ran.
            Attempt::Ran(id, input, outcome) if self.is_useful(id) => {
                self.seen.insert(id);
                if let Ok(RunOutcome::Passed { time_used }) = outcome {
                    self.note_time(input, time_used);
                }
                match outcome {
                    Ok(outcome) => self.apply_outcome(outcome, id.length),
                    Err(failure) => self.failure = Some(failure),
                }
            }
            Attempt::Ran(id, ..) | Attempt::Skipped(id) => {
                let is_new = self.seen.insert(id);
                self.repeated += u64::from(!is_new);
                if is_new && let Some(unanswered) = &mut self.unanswered {
                    unanswered.count += 1;
                }
            }
        }
    }

    fn note_time(&mut self, input: Arc<FreshInput>, time_used: f64) {
        let longest = self.slowest.as_ref().map_or(0.0, |(_, time)| *time);
        if self.large && time_used > longest {
            self.slowest = Some((input, time_used));
        }
    }

    pub(super) fn apply_outcome(&mut self, outcome: RunOutcome, input_length: usize) {
        match outcome {
            RunOutcome::OutOfRange => self.invalid += 1,
            RunOutcome::Passed { .. } => self.runs += 1,
            RunOutcome::Failed(example) => {
                self.runs += 1;
                self.found = Some(*example);
            }
            RunOutcome::Unanswered(Unanswered { why, too_large }) => {
                let unanswered = self.unanswered.get_or_insert(UnansweredInputs {
                    count: 0,
                    first_reason: why,
                });
                unanswered.count += 1;
                if too_large {
                    self.too_large_from = Some(input_length);
                }
            }
        }
    }
}

impl<'a> Workers<'a> {
    fn work(&self, target: Target<'_>, stream: &InputStream<'_>) {
        while let Some(number) = self.take_number() {
            let attempt = self.attempt(number, target, stream);
            let runs = self.queue().add(number, attempt);
            self.queue_changed.notify_all();
            self.budget.progress.send(Event::Advance(runs));
        }
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the next number to try, or `None` when it is time to stop.
    fn take_number(&self) -> Option<u64> {
        let mut queue = self
            .queue_changed
            .wait_while(self.queue(), |queue| {
                queue.decisive > 0 && !queue.search.is_over()
            })
            .unwrap_or_else(PoisonError::into_inner);
        let number = queue.next;
        let is_late = number > 0 && Instant::now() >= self.budget.deadline;
        if queue.search.is_over() || number >= self.end || is_late {
            return None;
        }
        queue.next += 1;
        Some(number)
    }

    fn attempt(&self, number: u64, target: Target<'_>, stream: &InputStream<'_>) -> Attempt {
        let input = match stream.get(number, self.large) {
            Ok(Ok(input)) => input,
            Ok(Err(rejection)) => return Attempt::NoInput(rejection),
            Err(failure) => return Attempt::StreamFailed(failure),
        };
        let id = InputId::of(&input);
        let is_useful = self.queue().search.is_useful(id);
        if is_useful {
            let outcome = target.run(&input);
            Attempt::Ran(id, input, outcome)
        } else {
            Attempt::Skipped(id)
        }
    }
}

impl Queue<'_> {
    /// Applies every attempt whose turn has come, and returns how many runs that adds.
    fn add(&mut self, number: u64, attempt: Attempt) -> u64 {
        let runs_before = self.search.runs;
        self.decisive += usize::from(attempt.is_decisive());
        self.pending.insert(number, attempt);
        while !self.search.is_over()
            && let Some(attempt) = self.pending.remove(&self.search.reached)
        {
            self.decisive -= usize::from(attempt.is_decisive());
            self.search.apply(attempt);
        }
        self.search.runs - runs_before
    }
}

impl Attempt {
    fn is_decisive(&self) -> bool {
        matches!(
            self,
            Self::StreamFailed(_) | Self::Ran(_, _, Err(_) | Ok(RunOutcome::Failed(_)))
        )
    }
}

impl InputId {
    fn of(input: &FreshInput) -> Self {
        let mut hash = [0; 16];
        blake3::Hasher::new()
            .update(&input.bytes)
            .finalize_xof()
            .fill(&mut hash);
        Self {
            group: input.group,
            length: input.bytes.len(),
            hash,
        }
    }
}
