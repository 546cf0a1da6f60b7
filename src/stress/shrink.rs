//! Makes a failing input as small as possible.

use std::collections::HashSet;
use std::time::Instant;

use super::input::{Counterexample, FreshInput};
use super::oracle::RunOutcome;
use super::search::{Budget, Target};
use super::stream::InputStream;
use super::words;
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::input::Reading;

/// How many more of a generator's outputs are searched for a shorter one that fails.
const MORE_GENERATED: u64 = 200;

/// How shrinking ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ShrinkStatus {
    /// Every smaller input was tried.
    Smallest,
    /// No step gives a smaller input that still fails.
    Done,
    OutOfTime,
    /// A TLE is not shrunk, because inputs near the time limit pass and fail by chance.
    TooSlow,
    /// With no description and no validator, no edited input is known to be valid.
    Undescribed,
}

pub(crate) struct Shrunk {
    pub example: Counterexample,
    pub status: ShrinkStatus,
    /// The length of the input that failed first.
    pub first_length: usize,
    /// The program passed the input when it was run once more.
    pub flaky: bool,
}

/// Why shrinking stopped early.
enum Interrupted {
    OutOfTime,
    Failure(Failure),
}

impl<F: Into<Failure>> From<F> for Interrupted {
    fn from(failure: F) -> Self {
        Self::Failure(failure.into())
    }
}

/// Why a parallel scan stopped. Both are errors to `try_map`, which returns the earliest one.
enum ScanEnd {
    Found(Box<Counterexample>),
    Interrupted(Interrupted),
}

struct Shrinker<'a> {
    target: Target<'a>,
    stream: &'a InputStream<'a>,
    budget: Budget<'a>,
    best: Counterexample,
    tried: HashSet<blake3::Hash>,
}

/// `reached` is how far through `stream` the search that found `example` went.
pub(crate) fn shrink(
    target: Target<'_>,
    stream: &InputStream<'_>,
    example: Counterexample,
    reached: u64,
    budget: Budget<'_>,
) -> Result<Shrunk, Failure> {
    let first_length = example.input.len();
    if example.result.verdict == Verdict::Tle {
        return Ok(Shrunk {
            example,
            status: ShrinkStatus::TooSlow,
            first_length,
            flaky: false,
        });
    }
    let mut shrinker = Shrinker {
        target,
        stream,
        budget,
        best: example,
        tried: HashSet::new(),
    };
    let status = match shrinker.run(reached) {
        Ok(status) => status,
        Err(Interrupted::OutOfTime) => ShrinkStatus::OutOfTime,
        Err(Interrupted::Failure(failure)) => return Err(failure),
    };
    let flaky = !shrinker.fails_again()?;
    Ok(Shrunk {
        example: shrinker.best,
        status,
        first_length,
        flaky,
    })
}

impl Shrinker<'_> {
    fn run(&mut self, reached: u64) -> Result<ShrinkStatus, Interrupted> {
        if let Some(format) = self.stream.format() {
            let start = format.read(&self.best.input, "the input", Reading::Strict)?;
            format.shrink(start, &mut |input| self.keep_if_failing(input))?;
            return self.try_listed(reached);
        }
        self.try_generated(reached)?;
        if !self.has_validators() {
            return Ok(ShrinkStatus::Undescribed);
        }
        let start = self.best.input.clone();
        words::shrink(&start, &mut |input| self.keep_if_failing(input))?;
        Ok(ShrinkStatus::Done)
    }

    fn has_validators(&self) -> bool {
        let problem = self.target.oracle.tools.problem;
        let mut groups = self
            .stream
            .groups
            .iter()
            .map(|&group| &problem.groups[group]);
        !problem.validators.is_empty() || groups.all(|group| !group.validators.is_empty())
    }

    /// Keeps `input`, after any repair, if it is valid and fails as the first input did.
    fn keep_if_failing(&mut self, input: &[u8]) -> Result<bool, Interrupted> {
        self.check_time()?;
        if !self.tried.insert(blake3::hash(input)) {
            return Ok(false);
        }
        let group = self.best.group;
        let example = match self.stream.repaired(group, input)? {
            None => self.failure_on(group, input)?,
            Some(Ok(repaired)) => self.failure_on(group, &repaired)?,
            Some(Err(_)) => None,
        };
        let Some(example) = example else {
            return Ok(false);
        };
        self.best = example;
        Ok(true)
    }

    fn check_time(&self) -> Result<(), Interrupted> {
        if Instant::now() < self.budget.deadline {
            Ok(())
        } else {
            Err(Interrupted::OutOfTime)
        }
    }

    /// Judges `bytes` in `group`, or in another group if it is not valid there.
    fn failure_on(&self, group: usize, bytes: &[u8]) -> Result<Option<Counterexample>, Failure> {
        let last_to_first = self.stream.groups.iter().rev().copied();
        let others = last_to_first.filter(|&other| other != group);
        let groups = [group].into_iter().chain(others);
        let Some(group) = self.target.oracle.first_valid_group(groups, bytes)? else {
            return Ok(None);
        };
        self.budget.progress.send(Event::Advance(1));
        let input = FreshInput::new(group, bytes.to_vec(), self.best.origin.clone());
        match self.target.run(&input) {
            Ok(RunOutcome::Failed(example)) if example.fails_like(&self.best) => Ok(Some(*example)),
            // If the reference fails on one candidate, the failure already found still stands.
            Ok(_) | Err(Failure::Author(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Shrinking can end in a local minimum, so all smaller inputs are tried if they are listed.
    fn try_listed(&mut self, reached: u64) -> Result<ShrinkStatus, Interrupted> {
        let Some(listing) = self.stream.listing() else {
            return Ok(ShrinkStatus::Done);
        };
        let listed = &listing.inputs;
        let best_index = listed
            .iter()
            .position(|input| input.bytes == self.best.input);
        let smaller = &listed[..best_index.unwrap_or(listed.len())];
        // The search passed the listed inputs that it reached, which have the even numbers.
        let passed = reached.saturating_sub(1).div_ceil(2) as usize;
        let untried = smaller.get(passed..).unwrap_or_default();
        match parallel::try_map(untried, self.budget.jobs, |input| self.scan(input)) {
            Err(ScanEnd::Found(example)) => self.best = *example,
            Err(ScanEnd::Interrupted(why)) => return Err(why),
            Ok(_) if best_index.is_none() => return Ok(ShrinkStatus::Done),
            Ok(_) => {}
        }
        Ok(ShrinkStatus::Smallest)
    }

    fn scan(&self, input: &FreshInput) -> Result<(), ScanEnd> {
        self.check_time().map_err(ScanEnd::Interrupted)?;
        match self.failure_on(input.group, &input.bytes) {
            Ok(None) => Ok(()),
            Ok(Some(example)) => Err(ScanEnd::Found(Box::new(example))),
            Err(failure) => Err(ScanEnd::Interrupted(failure.into())),
        }
    }

    fn try_generated(&mut self, reached: u64) -> Result<(), Interrupted> {
        for number in reached..self.stream.end().unwrap_or(reached + MORE_GENERATED) {
            self.check_time()?;
            if let Ok(input) = self.stream.get(number, false)?
                && input.bytes.len() < self.best.input.len()
                && let Some(example) = self.failure_on(input.group, &input.bytes)?
            {
                self.best = Counterexample {
                    origin: input.origin.clone(),
                    ..example
                };
            }
        }
        Ok(())
    }

    /// Runs the best input once more, preferably in the last group. That group is the most
    /// general, so a new test there is least likely to change a partial solution's verdicts.
    fn fails_again(&mut self) -> Result<bool, Failure> {
        let last = self.stream.groups.last().copied();
        for group in last.into_iter().chain([self.best.group]) {
            if let Some(example) = self.failure_on(group, &self.best.input)? {
                self.best = example;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
