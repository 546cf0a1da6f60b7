//! Stresses the programs that pass every stored test, in rounds, so that each has its share of the time.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::{CLEARLY_SLOW, Fate, Options, Suspect, What};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::program::Program;
use crate::stress::{self, Effort, Finding, Outcome, Quarry, Referee, Search, Supply, Trial};

/// How many inputs a survivor meets in its first round. Each round doubles the total.
const FIRST_ROUND: u64 = 8;
/// A large test stops a program as well as a small one, so shrinking may not take the others' time.
const SHRINKING_TIME: Duration = Duration::from_secs(15);

pub(super) struct Survivor {
    pub suspect: usize,
    solution: String,
    what: What,
    program: Program,
    /// What a mutant was made from.
    original: Option<Program>,
    search: Mutex<Search>,
    /// For each of the new tests that it has met, whether that stops it.
    pub stopped_by: Vec<bool>,
}

impl Survivor {
    pub fn new(
        place: usize,
        suspect: &Suspect,
        program: Program,
        original: Option<Program>,
    ) -> Self {
        let only_by_limits = |verdicts: &[Verdict]| {
            verdicts
                .iter()
                .all(|verdict| matches!(verdict, Verdict::Tle | Verdict::Mle))
        };
        let large =
            matches!(&suspect.what, What::Wrong { verdicts, .. } if only_by_limits(verdicts));
        let (solution, what) = (suspect.solution.clone(), suspect.what.clone());
        Self {
            suspect: place,
            solution,
            what,
            program,
            original,
            search: Search::of_large_inputs(large).into(),
            stopped_by: Vec::new(),
        }
    }

    pub fn fate(&self) -> Fate {
        self.stopped_by
            .iter()
            .position(|stops| *stops)
            .map_or_else(|| Fate::Survived(self.search().runs), Fate::Caught)
    }

    pub fn is_caught(&self) -> bool {
        self.stopped_by.contains(&true)
    }

    fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn group(&self) -> Option<usize> {
        match self.what {
            What::Wrong { group, .. } => group,
            What::Mutant { .. } => None,
        }
    }
}

pub(super) struct Hunter<'a> {
    pub referee: &'a Referee<'a>,
    /// The same problem with more time.
    lenient: &'a Referee<'a>,
    anywhere: Supply<'a>,
    by_group: Vec<Supply<'a>>,
    tries: u64,
    /// After this, a survivor is taken to pass the new tests that it has not met.
    end: Instant,
    pub found: Vec<(Finding, Trial)>,
    warned_of: Mutex<HashSet<String>>,
}

impl<'a> Hunter<'a> {
    pub fn new(
        referee: &'a Referee<'a>,
        lenient: &'a Referee<'a>,
        options: &Options<'_>,
        end: Instant,
    ) -> Result<Self, Failure> {
        let problem = referee.tools.problem;
        let supply = |groups| Supply::new(referee, groups, options.seed).shared();
        let anywhere = supply(stress::groups(problem, None)?);
        if let Err(lack) = anywhere.check() {
            referee.tools.context.progress.send(Event::Warning(&format!(
                "{}, so its tests can only be measured",
                lack.message
            )));
        }
        Ok(Self {
            referee,
            lenient,
            anywhere,
            by_group: (0..problem.groups.len())
                .map(|group| supply(vec![group]))
                .collect(),
            tries: options.tries,
            end,
            found: Vec::new(),
            warned_of: Mutex::default(),
        })
    }

    /// Goes on until each survivor is caught or has had its tries, or until the deadline.
    pub fn hunt(&mut self, survivors: &mut [Survivor], deadline: Instant) -> Result<(), Failure> {
        let context = self.referee.tools.context;
        context.progress.send(Event::Stage {
            label: "Stressing survivors",
            total: 0,
        });
        let mut until = FIRST_ROUND;
        loop {
            self.meet_found(survivors, |survivor| !survivor.is_caught())?;
            let is_free = |survivor: &&Survivor| {
                !survivor.is_caught() && survivor.search().reached < self.last_number(survivor)
            };
            let free: Vec<_> = survivors.iter().filter(is_free).collect();
            if free.is_empty() || Instant::now() >= deadline {
                return Ok(());
            }
            let effort = Effort {
                jobs: context.jobs.div_ceil(free.len()),
                deadline,
                progress: &*context.progress,
            };
            parallel::try_map(&free, context.jobs, |survivor| {
                let until = until.min(self.last_number(survivor));
                self.pursue(survivor, |quarry| {
                    survivor
                        .search()
                        .advance(quarry, self.supply(survivor), until, effort)
                })
            })?;
            for place in 0..survivors.len() {
                self.keep_finding(
                    &mut survivors[place..=place],
                    Effort {
                        jobs: context.jobs,
                        ..effort
                    },
                )?;
            }
            until = until.saturating_mul(2);
        }
    }

    /// Makes a new test of the survivor's finding, unless one that was made earlier in the round stops it too.
    fn keep_finding(&mut self, one: &mut [Survivor], effort: Effort<'_>) -> Result<(), Failure> {
        let Some(finding) = one[0].search().finding.take() else {
            return Ok(());
        };
        self.meet_found(one, |_| true)?;
        let survivor = &mut one[0];
        if survivor.is_caught() {
            return Ok(());
        }
        let effort = Effort {
            deadline: effort.deadline.min(Instant::now() + SHRINKING_TIME),
            ..effort
        };
        let reached = survivor.search().reached;
        let reduced = self.pursue(survivor, |quarry| {
            stress::reduce(quarry, self.supply(survivor), finding, reached, effort)
        })?;
        if !reduced.flaky {
            survivor.stopped_by.push(true);
            let trial = reduced.finding.trial();
            self.found.push((reduced.finding, trial));
        }
        Ok(())
    }

    /// Runs each survivor that is `wanted` on the new tests that it has not met.
    pub fn meet_found(
        &self,
        survivors: &mut [Survivor],
        wanted: impl Fn(&Survivor) -> bool + Sync,
    ) -> Result<(), Failure> {
        let results = parallel::try_map(survivors, self.referee.tools.context.jobs, |survivor| {
            let unmet = if wanted(survivor) {
                &self.found[survivor.stopped_by.len()..]
            } else {
                &[]
            };
            let stops = |(_, trial): &(Finding, Trial)| -> Result<bool, Failure> {
                let applies = survivor.group().is_none_or(|group| group == trial.group);
                Ok(applies
                    && Instant::now() < self.end
                    && matches!(
                        self.pursue(survivor, |quarry| quarry.meet(trial))?,
                        Outcome::Failed(_)
                    ))
            };
            unmet.iter().map(stops).collect::<Result<Vec<_>, _>>()
        })?;
        survivors
            .iter_mut()
            .zip(results)
            .for_each(|(survivor, results)| survivor.stopped_by.extend(results));
        Ok(())
    }

    fn supply(&self, survivor: &Survivor) -> &Supply<'a> {
        survivor
            .group()
            .map_or(&self.anywhere, |group| &self.by_group[group])
    }

    fn last_number(&self, survivor: &Survivor) -> u64 {
        self.supply(survivor)
            .end()
            .map_or(self.tries, |end| end.min(self.tries))
    }

    fn pursue<T>(&self, survivor: &Survivor, work: impl FnOnce(Quarry<'_>) -> T) -> T {
        work(Quarry {
            referee: self.referee,
            program: &survivor.program,
            counts: &|finding| self.counts(survivor, finding),
        })
    }

    /// Whether `finding` would make a sound test against `survivor`.
    fn counts(&self, survivor: &Survivor, finding: &Finding) -> Result<bool, Failure> {
        let (verdict, trial) = (finding.result.verdict, finding.trial());
        if verdict == Verdict::Je {
            return Ok(self.warn(
                survivor,
                &format!(
                    "led to a judge error on a fresh input: {}",
                    finding.result.message
                ),
            ));
        }
        if matches!(&survivor.what, What::Wrong { verdicts, .. } if !verdicts.contains(&verdict)) {
            return Ok(self.warn(
                survivor,
                &format!("gets {verdict} on a fresh input, which is not declared for it"),
            ));
        }
        match survivor
            .original
            .as_ref()
            .map(|original| self.referee.judge(original, &trial))
            .transpose()?
        {
            Some(Outcome::Passed(share)) if share * f64::from(CLEARLY_SLOW) > 1.0 => {
                return Ok(false);
            }
            Some(Outcome::Failed(own)) => {
                let verdict = own.result.verdict;
                return Ok(self.warn(
                    survivor,
                    &format!("is declared AC, but gets {verdict} on a fresh input"),
                ));
            }
            _ => {}
        }
        Ok(verdict != Verdict::Tle || self.lenient.failure(&survivor.program, &trial)?.is_some())
    }

    /// Always `false`: what is warned of makes no test.
    fn warn(&self, survivor: &Survivor, what: &str) -> bool {
        if self
            .warned_of
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(survivor.solution.clone())
        {
            let warning = format!("{} {what}; `judge stress` can show one", survivor.solution);
            self.referee
                .tools
                .context
                .progress
                .send(Event::Warning(&warning));
        }
        false
    }
}
