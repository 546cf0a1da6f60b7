//! Makes a failing input as small as it will go.

use std::collections::HashSet;
use std::time::Instant;

use super::search::{Effort, Quarry};
use super::{Finding, Outcome, Supply, Trial, words};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::input::Reading;

/// How many more of a generator's outputs are looked through for a shorter one that fails.
const MORE_GENERATED: u64 = 200;

/// What can be said of the size of the input that is reported.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shrinking {
    /// Every smaller input was tried.
    Smallest,
    /// No step makes it smaller and leaves it failing.
    Done,
    OutOfTime,
    /// Near the time limit, smaller inputs pass and fail by chance.
    TooSlow,
    /// With no description and no validator, no edited input is known to be valid.
    Undescribed,
}

pub(crate) struct Reduced {
    pub finding: Finding,
    pub shrinking: Shrinking,
    /// The length of the input that failed first.
    pub first_length: usize,
    /// It passed when it was run once more.
    pub flaky: bool,
}

enum Halt {
    OutOfTime,
    Failure(Failure),
}

impl<F: Into<Failure>> From<F> for Halt {
    fn from(failure: F) -> Self {
        Self::Failure(failure.into())
    }
}

struct Reducer<'a> {
    quarry: Quarry<'a>,
    supply: &'a Supply<'a>,
    effort: Effort<'a>,
    best: Finding,
    tried: HashSet<blake3::Hash>,
}

/// `reached` is how far the search that gave `finding` went through `supply`.
pub(crate) fn reduce(
    quarry: Quarry<'_>,
    supply: &Supply<'_>,
    finding: Finding,
    reached: u64,
    effort: Effort<'_>,
) -> Result<Reduced, Failure> {
    let first_length = finding.input.len();
    if finding.result.verdict == Verdict::Tle {
        return Ok(Reduced {
            finding,
            shrinking: Shrinking::TooSlow,
            first_length,
            flaky: false,
        });
    }
    let mut reducer = Reducer {
        quarry,
        supply,
        effort,
        best: finding,
        tried: HashSet::new(),
    };
    let shrinking = match reducer.shrink(reached) {
        Ok(shrinking) => shrinking,
        Err(Halt::OutOfTime) => Shrinking::OutOfTime,
        Err(Halt::Failure(failure)) => return Err(failure),
    };
    let flaky = !reducer.confirm()?;
    Ok(Reduced {
        finding: reducer.best,
        shrinking,
        first_length,
        flaky,
    })
}

impl Reducer<'_> {
    fn shrink(&mut self, reached: u64) -> Result<Shrinking, Halt> {
        let (start, problem) = (self.best.input.clone(), self.quarry.referee.tools.problem);
        if let Some(format) = self.supply.format() {
            format.shrink(
                format.read(&start, "the input", Reading::Strict)?,
                &mut |input| self.adopt(input),
            )?;
            return self.try_listed(reached);
        }
        self.try_generated(reached)?;
        let is_validated = |&group: &usize| {
            !problem.validators.is_empty() || !problem.groups[group].validators.is_empty()
        };
        if !self.supply.groups.iter().all(is_validated) {
            return Ok(Shrinking::Undescribed);
        }
        words::shrink(&self.best.input.clone(), &mut |input| self.adopt(input))?;
        Ok(Shrinking::Done)
    }

    /// Keeps `input` if it is valid and fails as the first did.
    fn adopt(&mut self, input: &[u8]) -> Result<bool, Halt> {
        self.check_time()?;
        if !self.tried.insert(blake3::hash(input)) {
            return Ok(false);
        }
        let found = self.failure_on(self.best.group, input)?;
        Ok(found.map(|finding| self.best = finding).is_some())
    }

    fn check_time(&self) -> Result<(), Halt> {
        if Instant::now() < self.effort.deadline {
            Ok(())
        } else {
            Err(Halt::OutOfTime)
        }
    }

    /// Judges `input` in `group`, or in another if it is not valid there.
    fn failure_on(&self, group: usize, input: &[u8]) -> Result<Option<Finding>, Failure> {
        let others = self
            .supply
            .groups
            .iter()
            .rev()
            .copied()
            .filter(|other| *other != group);
        let Some(group) = self
            .quarry
            .referee
            .admit([group].into_iter().chain(others), input)?
        else {
            return Ok(None);
        };
        self.effort.progress.send(Event::Advance(1));
        match self
            .quarry
            .meet(&Trial::new(group, input.to_vec(), &self.best.origin))
        {
            Ok(Outcome::Failed(finding)) if finding.fails_like(&self.best) => Ok(Some(*finding)),
            // A reference that cannot answer one candidate is no reason to lose the failure in hand.
            Ok(_) | Err(Failure::Author(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Steps can end in a local minimum. Where all the smaller inputs are listed, they are tried too.
    fn try_listed(&mut self, reached: u64) -> Result<Shrinking, Halt> {
        let Some(listed) = self.supply.listed() else {
            return Ok(Shrinking::Done);
        };
        let place = listed
            .trials
            .iter()
            .position(|trial| trial.input == self.best.input);
        let smaller = &listed.trials[..place.unwrap_or(listed.trials.len())];
        let untried = smaller
            .get(reached.saturating_sub(1).div_ceil(2) as usize..)
            .unwrap_or_default();
        let first_failure = parallel::try_map(untried, self.effort.jobs, |trial| {
            self.check_time().map_err(Err)?;
            let found = self
                .failure_on(trial.group, &trial.input)
                .map_err(|failure| Err(failure.into()))?;
            found.map_or(Ok(()), |finding| Err(Ok(Box::new(finding))))
        });
        match first_failure {
            Err(found) => self.best = *found?,
            Ok(_) if place.is_none() => return Ok(Shrinking::Done),
            Ok(_) => {}
        }
        Ok(Shrinking::Smallest)
    }

    fn try_generated(&mut self, reached: u64) -> Result<(), Halt> {
        for number in reached..self.supply.end().unwrap_or(reached + MORE_GENERATED) {
            self.check_time()?;
            if let Ok(trial) = self.supply.get(number, false)?
                && trial.input.len() < self.best.input.len()
                && let Some(finding) = self.failure_on(trial.group, &trial.input)?
            {
                self.best = Finding {
                    origin: trial.origin.clone(),
                    ..finding
                };
            }
        }
        Ok(())
    }

    /// Runs the result once more, in the last group that it fits: that is the most general, where a new test
    /// does least to the verdicts declared for partial solutions.
    fn confirm(&mut self) -> Result<bool, Failure> {
        for group in self
            .supply
            .groups
            .last()
            .copied()
            .into_iter()
            .chain([self.best.group])
        {
            if let Some(finding) = self.failure_on(group, &self.best.input)? {
                self.best = finding;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
