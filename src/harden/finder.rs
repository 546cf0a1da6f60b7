//! Stress tests the survivors in rounds, so that each gets its share of the time.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::survivor::Survivor;
use super::{CLEARLY_SLOW, CandidateKind, CandidateStatus, Options};
use crate::base::error::Failure;
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::stress::{
    self, Budget, Counterexample, FreshInput, InputStream, Oracle, RunOutcome, Target,
};

/// How many inputs a survivor gets in its first round. Each round doubles the total.
const FIRST_ROUND: u64 = 8;
/// A large test stops a program as well as a small one, so shrinking gets little time.
const SHRINKING_TIME: Duration = Duration::from_secs(15);

pub(super) struct NewTest {
    pub example: Counterexample,
    input: FreshInput,
}

pub(super) struct TestFinder<'a> {
    pub context: &'a Context,
    oracle: &'a Oracle<'a>,
    /// This judges by the same problem with a longer time limit.
    lenient: &'a Oracle<'a>,
    any_group: InputStream<'a>,
    by_group: Vec<InputStream<'a>>,
    tries: u64,
    /// After this, a survivor is assumed to pass the new tests that it has not run on.
    end: Instant,
    pub new_tests: Vec<NewTest>,
    /// The solutions that already have a warning.
    warned: Mutex<HashSet<String>>,
}

impl<'a> TestFinder<'a> {
    pub fn new(
        oracle: &'a Oracle<'a>,
        lenient: &'a Oracle<'a>,
        options: &Options<'_>,
        end: Instant,
    ) -> Result<Self, Failure> {
        let context = oracle.tools.context;
        let problem = oracle.tools.problem;
        let groups = stress::groups(problem, None)?;
        let any_group = InputStream::new(oracle, groups, options.seed)
            .with_tricky()
            .cached();
        if let Err(empty) = any_group.check_not_empty() {
            let warning = format!(
                "{}, so `harden` can check its tests but cannot add any",
                empty.message
            );
            context.progress.send(Event::Warning(&warning));
        }
        let by_group = (0..problem.groups.len())
            .map(|group| {
                InputStream::new(oracle, vec![group], options.seed)
                    .with_tricky()
                    .cached()
            })
            .collect();
        Ok(Self {
            context,
            oracle,
            lenient,
            any_group,
            by_group,
            tries: options.tries,
            end,
            new_tests: Vec::new(),
            warned: Mutex::default(),
        })
    }

    /// Continues until each survivor is caught or has had its tries, or until the deadline.
    pub fn search(&mut self, survivors: &mut [Survivor], deadline: Instant) -> Result<(), Failure> {
        let context = self.context;
        context.progress.send(Event::Stage {
            label: "Stressing survivors",
            total: 0,
        });
        let budget = Budget {
            jobs: context.jobs,
            deadline,
            progress: &*context.progress,
        };
        let mut until = FIRST_ROUND;
        loop {
            self.run_new_tests(survivors, |survivor| !survivor.is_caught())?;
            let active: Vec<_> = survivors
                .iter()
                .filter(|survivor| self.is_active(survivor))
                .collect();
            if active.is_empty() || Instant::now() >= deadline {
                return Ok(());
            }
            let budget_each = Budget {
                jobs: context.jobs.div_ceil(active.len()),
                ..budget
            };
            parallel::try_map(&active, context.jobs, |survivor| {
                self.advance(survivor, until, budget_each)
            })?;
            for survivor in survivors.iter_mut() {
                self.keep_counterexample(survivor, budget)?;
            }
            until = until.saturating_mul(2);
        }
    }

    pub fn status(&self, survivor: &Survivor) -> CandidateStatus {
        if let Some(test) = survivor.caught_by() {
            return CandidateStatus::Caught(test);
        }
        let runs = survivor.search().runs;
        let is_declared = matches!(survivor.kind, CandidateKind::DeclaredWrong { .. });
        // A declared failure with no test is a finding, however little was tried.
        if runs == 0 && self.is_active(survivor) && !is_declared {
            return CandidateStatus::Unsearched;
        }
        CandidateStatus::Survived(runs)
    }

    pub fn is_active(&self, survivor: &Survivor) -> bool {
        !survivor.is_caught() && survivor.search().reached < self.last_number(survivor)
    }

    fn advance(&self, survivor: &Survivor, until: u64, budget: Budget<'_>) -> Result<(), Failure> {
        if Instant::now() >= budget.deadline {
            return Ok(());
        }
        let until = until.min(self.last_number(survivor));
        let stream = self.stream(survivor);
        self.with_target(survivor, |target| {
            let mut search = survivor.search();
            search.advance(target, stream, until, budget)?;
            let Some(climb) = &survivor.climb else {
                return Ok(());
            };
            let mut climb = climb.lock().unwrap_or_else(PoisonError::into_inner);
            climb.advance(&mut search, target, stream, budget.deadline)
        })
    }

    /// Makes a test of the survivor's counterexample, unless a test from this round stops it too.
    fn keep_counterexample(
        &mut self,
        survivor: &mut Survivor,
        budget: Budget<'_>,
    ) -> Result<(), Failure> {
        let Some(example) = survivor.search().found.take() else {
            return Ok(());
        };
        let results = self.results_on_new_tests(survivor)?;
        survivor.stopped_by.extend(results);
        if survivor.is_caught() {
            return Ok(());
        }
        let budget = Budget {
            deadline: budget.deadline.min(Instant::now() + SHRINKING_TIME),
            ..budget
        };
        let reached = survivor.search().reached;
        let stream = self.stream(survivor);
        let shrunk = self.with_target(survivor, |target| {
            stress::shrink(target, stream, example, reached, budget)
        })?;
        if !shrunk.flaky {
            survivor.stopped_by.push(true);
            self.new_tests.push(NewTest {
                input: shrunk.example.to_input(),
                example: shrunk.example,
            });
        }
        Ok(())
    }

    /// Runs each survivor that `is_included` on the new tests that it has not run on.
    pub fn run_new_tests(
        &self,
        survivors: &mut [Survivor],
        is_included: impl Fn(&Survivor) -> bool + Sync,
    ) -> Result<(), Failure> {
        let results = parallel::try_map(survivors, self.context.jobs, |survivor| {
            if is_included(survivor) {
                self.results_on_new_tests(survivor)
            } else {
                Ok(Vec::new())
            }
        })?;
        for (survivor, results) in survivors.iter_mut().zip(results) {
            survivor.stopped_by.extend(results);
        }
        Ok(())
    }

    /// Returns what is missing from the survivor's `stopped_by`.
    fn results_on_new_tests(&self, survivor: &Survivor) -> Result<Vec<bool>, Failure> {
        let untried = &self.new_tests[survivor.stopped_by.len()..];
        untried
            .iter()
            .map(|test| self.stops(&test.input, survivor))
            .collect()
    }

    fn stops(&self, input: &FreshInput, survivor: &Survivor) -> Result<bool, Failure> {
        let applies = survivor.group().is_none_or(|group| group == input.group);
        if !applies || Instant::now() >= self.end {
            return Ok(false);
        }
        let outcome = self.with_target(survivor, |target| target.run(input))?;
        Ok(matches!(outcome, RunOutcome::Failed(_)))
    }

    fn stream(&self, survivor: &Survivor) -> &InputStream<'a> {
        match survivor.group() {
            Some(group) => &self.by_group[group],
            None => &self.any_group,
        }
    }

    fn last_number(&self, survivor: &Survivor) -> u64 {
        let end = self.stream(survivor).end();
        end.map_or(self.tries, |end| end.min(self.tries))
    }

    fn with_target<T>(&self, survivor: &Survivor, work: impl FnOnce(Target<'_>) -> T) -> T {
        work(Target {
            oracle: self.oracle,
            program: &survivor.program,
            is_wanted: &|example| self.is_sound_test(survivor, example),
        })
    }

    /// Whether `example` would make a sound test against `survivor`.
    fn is_sound_test(
        &self,
        survivor: &Survivor,
        example: &Counterexample,
    ) -> Result<bool, Failure> {
        let verdict = example.result.verdict;
        if verdict == Verdict::Je {
            let why = example.result.message();
            self.warn(
                survivor,
                &format!("caused a judge error on a new input: {why}"),
            );
            return Ok(false);
        }
        if let CandidateKind::DeclaredWrong { verdicts, .. } = &survivor.kind
            && !verdicts.contains(&verdict)
        {
            self.warn(
                survivor,
                &format!("gets {verdict} on a new input, and that verdict is not declared for it"),
            );
            return Ok(false);
        }
        let input = example.to_input();
        if !self.original_passes_easily(survivor, &input)? {
            return Ok(false);
        }
        if verdict != Verdict::Tle {
            return Ok(true);
        }
        let with_more_time = self.lenient.judge(&survivor.program, &input)?;
        Ok(matches!(with_more_time, RunOutcome::Failed(_)))
    }

    /// Whether the solution that a mutant was made from passes `input` with time to spare.
    fn original_passes_easily(
        &self,
        survivor: &Survivor,
        input: &FreshInput,
    ) -> Result<bool, Failure> {
        let Some(original) = &survivor.original else {
            return Ok(true);
        };
        match self.oracle.judge(original, input)? {
            RunOutcome::Passed { time_used } => Ok(time_used * f64::from(CLEARLY_SLOW) <= 1.0),
            RunOutcome::Unanswered(_) | RunOutcome::OutOfRange => Ok(true),
            RunOutcome::Failed(example) => {
                let verdict = example.result.verdict;
                self.warn(
                    survivor,
                    &format!("is declared AC, but gets {verdict} on a new input"),
                );
                Ok(false)
            }
        }
    }

    /// Warns at most once for each solution.
    fn warn(&self, survivor: &Survivor, what: &str) {
        let mut warned = self.warned.lock().unwrap_or_else(PoisonError::into_inner);
        if warned.insert(survivor.solution.clone()) {
            let warning = format!(
                "{} {what}; `judge stress` can show such an input",
                survivor.solution
            );
            self.context.progress.send(Event::Warning(&warning));
        }
    }
}
