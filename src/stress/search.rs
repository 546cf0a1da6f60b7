//! Looks for the first input of a supply on which a program fails.
//!
//! Threads run ahead freely, but outcomes are settled strictly in order and by the rules of a single thread, so
//! that the result and the count of runs do not depend on how many there are.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use super::referee::Unanswered;
use super::supply::Gap;
use super::{Finding, Outcome, Referee, Supply, Trial};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::{Event, Progress};
use crate::program::Program;

/// After this many numbers with no valid input among them, there is taken to be none.
const MOST_GAPS: u64 = 1000;

/// A program, and which of its failures are sought.
#[derive(Clone, Copy)]
pub(crate) struct Quarry<'a> {
    pub referee: &'a Referee<'a>,
    pub program: &'a Program,
    pub counts: &'a (dyn Fn(&Finding) -> Result<bool, Failure> + Sync),
}

impl Quarry<'_> {
    /// A failure that does not count is as good as a pass.
    pub fn meet(&self, trial: &Trial) -> Result<Outcome, Failure> {
        match self.referee.judge(self.program, trial)? {
            Outcome::Failed(finding) if !(self.counts)(&finding)? => Ok(Outcome::Passed(1.0)),
            outcome => Ok(outcome),
        }
    }
}

/// How far a search has come. It can be taken further.
#[derive(Default)]
pub(crate) struct Search {
    /// Only inputs large enough to exhaust time or memory are tried.
    pub large: bool,
    /// Every number below this is settled.
    pub reached: u64,
    /// Distinct inputs on which the program was judged.
    pub runs: u64,
    /// How many inputs the brute force failed on or was spared, and its first failure.
    pub unanswered: Option<(u64, String)>,
    pub finding: Option<Finding>,
    seen: HashSet<Identity>,
    /// Inputs of this length or more are too large for the brute force.
    ceiling: Option<usize>,
    first_gap: Option<Gap>,
    failure: Option<Failure>,
}

type Identity = (usize, [u8; 16]);

enum Attempt {
    Gap(Gap),
    /// The outcome is missing when the input was already known to be of no use.
    Input {
        identity: Identity,
        length: usize,
        outcome: Option<Result<Outcome, Failure>>,
    },
    Broken(Failure),
}

struct Race<'a> {
    search: &'a mut Search,
    next: u64,
    unsettled: BTreeMap<u64, Attempt>,
    /// Those of `unsettled` that will probably end the search. No thread starts more work while there are any.
    decisive: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub jobs: usize,
    pub deadline: Instant,
    pub progress: &'a dyn Progress,
}

impl Search {
    pub fn of_large_inputs(large: bool) -> Self {
        Self {
            large,
            ..Self::default()
        }
    }

    /// Goes on up to the number `until`, the first finding or the deadline.
    pub fn advance(
        &mut self,
        quarry: Quarry<'_>,
        supply: &Supply<'_>,
        until: u64,
        effort: Effort<'_>,
    ) -> Result<(), Failure> {
        let (numbers, large): (Range<u64>, _) = (
            self.reached..supply.end().map_or(until, |end| end.min(until)),
            self.large,
        );
        let race = Mutex::new(Race {
            search: self,
            next: numbers.start,
            unsettled: BTreeMap::new(),
            decisive: 0,
        });
        let (lock, settled) = (
            || race.lock().unwrap_or_else(PoisonError::into_inner),
            Condvar::new(),
        );
        parallel::map(&vec![(); effort.jobs], effort.jobs, |()| {
            loop {
                let waits = |race: &mut Race<'_>| race.decisive > 0 && !race.search.is_over();
                let mut race = settled
                    .wait_while(lock(), waits)
                    .unwrap_or_else(PoisonError::into_inner);
                let number = race.next;
                if race.search.is_over()
                    || number >= numbers.end
                    || (number > 0 && Instant::now() >= effort.deadline)
                {
                    return;
                }
                race.next += 1;
                drop(race);
                let attempt = match supply.get(number, large) {
                    Err(failure) => Attempt::Broken(failure),
                    Ok(Err(gap)) => Attempt::Gap(gap),
                    Ok(Ok(trial)) => {
                        let (identity, length) = (identify(&trial), trial.input.len());
                        let is_useful = lock().search.is_useful(identity, length);
                        Attempt::Input {
                            identity,
                            length,
                            outcome: is_useful.then(|| quarry.meet(&trial)),
                        }
                    }
                };
                let runs = lock().hand_in(number, attempt);
                settled.notify_all();
                effort.progress.send(Event::Advance(runs));
            }
        });
        self.failure.take().map_or(Ok(()), Err)
    }

    /// Fails if none of the numbers so far had a valid input.
    pub fn check_supplied(&self) -> Result<(), Failure> {
        match self.first_gap.clone().filter(|_| self.seen.is_empty()) {
            Some(gap) => Err(gap.within("no valid input could be made").into()),
            None => Ok(()),
        }
    }

    fn is_over(&self) -> bool {
        self.finding.is_some()
            || self.failure.is_some()
            || (self.seen.is_empty() && self.reached >= MOST_GAPS)
    }

    fn is_useful(&self, identity: Identity, length: usize) -> bool {
        !self.seen.contains(&identity) && self.ceiling.is_none_or(|ceiling| length < ceiling)
    }

    fn settle(&mut self, attempt: Attempt) {
        self.reached += 1;
        let (identity, length, outcome) = match attempt {
            Attempt::Input {
                identity,
                length,
                outcome,
            } => (identity, length, outcome),
            Attempt::Broken(failure) => return self.failure = Some(failure),
            Attempt::Gap(gap) => return self.first_gap = self.first_gap.take().or(Some(gap)),
        };
        let outcome = outcome.filter(|_| self.is_useful(identity, length));
        if !self.seen.insert(identity) {
            return;
        }
        match outcome {
            Some(Ok(Outcome::Passed(_))) => self.runs += 1,
            Some(Ok(Outcome::Failed(finding))) => {
                (self.runs, self.finding) = (self.runs + 1, Some(*finding))
            }
            Some(Ok(Outcome::Unanswered(Unanswered { why, too_large }))) => {
                self.unanswered.get_or_insert((0, why)).0 += 1;
                self.ceiling = too_large.then_some(length).or(self.ceiling);
            }
            Some(Err(failure)) => self.failure = Some(failure),
            None => self
                .unanswered
                .iter_mut()
                .for_each(|(count, _)| *count += 1),
        }
    }
}

impl Race<'_> {
    /// Returns how many more runs are settled by this.
    fn hand_in(&mut self, number: u64, attempt: Attempt) -> u64 {
        let runs_before = self.search.runs;
        self.decisive += usize::from(attempt.is_decisive());
        self.unsettled.insert(number, attempt);
        while !self.search.is_over()
            && let Some(attempt) = self.unsettled.remove(&self.search.reached)
        {
            self.decisive -= usize::from(attempt.is_decisive());
            self.search.settle(attempt);
        }
        self.search.runs - runs_before
    }
}

impl Attempt {
    fn is_decisive(&self) -> bool {
        matches!(
            self,
            Self::Broken(_)
                | Self::Input {
                    outcome: Some(Err(_) | Ok(Outcome::Failed(_))),
                    ..
                }
        )
    }
}

fn identify(trial: &Trial) -> Identity {
    let mut hash = [0; 16];
    blake3::Hasher::new()
        .update(&trial.input)
        .finalize_xof()
        .fill(&mut hash);
    (trial.group, hash)
}
