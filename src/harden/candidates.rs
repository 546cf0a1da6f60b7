//! Gathers the programs that the tests should stop, and grades them.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::mutation::{self, Mutation};
use super::runner::{PassedTests, RunResult, TestRunner};
use super::solutions::{self, Original, declared_failures};
use super::survivor::Survivor;
use super::{Candidate, CandidateKind, CandidateStatus};
use crate::base::error::{Error, Failure};
use crate::base::parallel;
use crate::base::progress::Event;
use crate::base::rng::Rng;
use crate::base::verdict::Verdict;
use crate::grader::BuildFailure;
use crate::problem::Solution;
use crate::program::Program;
use crate::stress::Climb;

struct UngradedMutant {
    candidate: usize,
    original: usize,
    mutation: Mutation,
    /// The tests passed so far. Grading pauses for the survivors' turn, and continues from here.
    passed: Mutex<PassedTests>,
}

enum MutantResult {
    OutOfTime,
    NotCompiled,
    Stopped,
    Passed(Program),
}

/// A submission, or one declared failure of a solution, after the stored tests.
pub(super) struct Graded {
    pub candidate: Candidate,
    /// The program, if it passed the tests.
    pub survivor: Option<Program>,
    /// A program that should be too slow has one.
    pub climb: Option<Climb>,
}

#[derive(Default)]
pub(super) struct Candidates {
    /// A program that does not compile becomes `None`, so that the indices stay valid.
    all: Vec<Option<Candidate>>,
    originals: Vec<Original>,
    ungraded: Vec<UngradedMutant>,
    pub survivors: Vec<Survivor>,
}

impl Candidates {
    pub fn add_wrong(
        &mut self,
        runner: &TestRunner<'_>,
        solutions: &[Solution],
    ) -> Result<(), Failure> {
        let context = runner.grader.context;
        let problem = runner.grader.problem;
        let wrong: Vec<_> = solutions
            .iter()
            .filter(|solution| !declared_failures(problem, solution).is_empty())
            .collect();
        context.progress.send(Event::Stage {
            label: "Grading wrong solutions",
            total: wrong.len() as u64,
        });
        let graded = parallel::try_map(&wrong, context.jobs, |solution| {
            grade_wrong(runner, solution).inspect(|_| context.progress.send(Event::Advance(1)))
        })?;
        for graded in graded.into_iter().flatten() {
            self.add(graded);
        }
        Ok(())
    }

    pub fn add(&mut self, graded: Graded) {
        if let Some(program) = graded.survivor {
            let mut survivor = Survivor::new(self.all.len(), &graded.candidate, program, None);
            survivor.climb = graded.climb.map(Mutex::new);
            self.survivors.push(survivor);
        }
        self.all.push(Some(graded.candidate));
    }

    pub fn add_not_compiled(&mut self) {
        self.all.push(None);
    }

    pub fn add_mutants(
        &mut self,
        runner: &TestRunner<'_>,
        solutions: &[Solution],
        seed: u64,
    ) -> Result<(), Failure> {
        let context = runner.grader.context;
        let accepted: Vec<_> = solutions
            .iter()
            .filter(|solution| solution.expected.is_accepted())
            .collect();
        context.progress.send(Event::Stage {
            label: "Grading accepted solutions",
            total: accepted.len() as u64,
        });
        let originals = parallel::try_map(&accepted, context.jobs, |solution| {
            Original::load(runner, solution).inspect(|_| context.progress.send(Event::Advance(1)))
        })?;
        for original in originals.into_iter().flatten() {
            self.add_mutants_of(original);
        }
        // With a random order, the mutants graded before the time runs out are a fair sample.
        let mut rng = Rng::new(seed, &["harden"]);
        self.ungraded.sort_by_cached_key(|_| rng.below(u64::MAX));
        let sources: Vec<_> = self
            .ungraded
            .iter()
            .map(|mutant| &self.originals[mutant.original].source)
            .collect();
        context.runner()?.expect_builds(&sources);
        Ok(())
    }

    fn add_mutants_of(&mut self, original: Original) {
        for mutation in mutation::mutations(original.grammar, original.text()) {
            let candidate = Candidate {
                solution: original.name.clone(),
                kind: CandidateKind::Mutant {
                    kind: mutation.kind,
                    diff: mutation.diff(original.text()),
                },
                status: CandidateStatus::Untried,
            };
            self.ungraded.push(UngradedMutant {
                candidate: self.all.len(),
                original: self.originals.len(),
                mutation,
                passed: Mutex::default(),
            });
            self.all.push(Some(candidate));
        }
        self.originals.push(original);
    }

    pub fn has_ungraded(&self) -> bool {
        !self.ungraded.is_empty()
    }

    pub fn grade_mutants(
        &mut self,
        runner: &TestRunner<'_>,
        deadline: Instant,
    ) -> Result<(), Failure> {
        let context = runner.grader.context;
        context.progress.send(Event::Stage {
            label: "Grading mutants",
            total: self.ungraded.len() as u64,
        });
        let results = parallel::try_map(&self.ungraded, context.jobs, |mutant| {
            if Instant::now() >= deadline {
                return Ok(MutantResult::OutOfTime);
            }
            let result = self.grade_mutant(runner, mutant, deadline);
            result.inspect(|_| context.progress.send(Event::Advance(1)))
        })?;
        let mutants = std::mem::take(&mut self.ungraded);
        for (mutant, result) in mutants.into_iter().zip(results) {
            self.add_result(mutant, result);
        }
        Ok(())
    }

    fn grade_mutant(
        &self,
        runner: &TestRunner<'_>,
        mutant: &UngradedMutant,
        until: Instant,
    ) -> Result<MutantResult, Error> {
        let original = &self.originals[mutant.original];
        let mut source = original.source.clone();
        source
            .files
            .insert(source.main.clone(), mutant.mutation.apply(original.text()));
        let program = match runner.grader.judge.build(&source) {
            Ok(program) => program,
            Err(BuildFailure::Compile(_)) => return Ok(MutantResult::NotCompiled),
            Err(BuildFailure::NoToolchain(why) | BuildFailure::Judge(why)) => {
                return Err(Error::new(why));
            }
        };
        let line = mutant.mutation.line(original.text());
        let name = format!("a mutant of line {line} of {}", source.main);
        let mut passed = mutant.passed.lock().unwrap_or_else(PoisonError::into_inner);
        match runner.resume(&name, &program, None, &mut passed, until) {
            Ok(RunResult::Passed(_)) => Ok(MutantResult::Passed(program)),
            Ok(RunResult::OutOfTime) => Ok(MutantResult::OutOfTime),
            Ok(RunResult::Failed(_)) => Ok(MutantResult::Stopped),
            Err(error) => Err(Error::new(format!("{name} could not be judged: {error}"))),
        }
    }

    fn add_result(&mut self, mutant: UngradedMutant, result: MutantResult) {
        let index = mutant.candidate;
        let Some(candidate) = &mut self.all[index] else {
            return;
        };
        match result {
            MutantResult::OutOfTime => self.ungraded.push(mutant),
            MutantResult::NotCompiled => self.all[index] = None,
            MutantResult::Stopped => candidate.status = CandidateStatus::Stopped,
            MutantResult::Passed(program) => {
                let original = self.originals[mutant.original].program.clone();
                self.survivors
                    .push(Survivor::new(index, candidate, program, original));
            }
        }
    }

    /// Returns every candidate with its final status, and how many did not compile.
    pub fn finish(
        mut self,
        status_of: impl Fn(&Survivor) -> CandidateStatus,
    ) -> (Vec<Candidate>, usize) {
        for survivor in &self.survivors {
            if let Some(candidate) = &mut self.all[survivor.candidate] {
                candidate.status = status_of(survivor);
            }
        }
        let total = self.all.len();
        let compiled: Vec<_> = self.all.into_iter().flatten().collect();
        let not_compiled = total - compiled.len();
        (compiled, not_compiled)
    }
}

fn grade_wrong(runner: &TestRunner<'_>, solution: &Solution) -> Result<Vec<Graded>, Failure> {
    let problem = runner.grader.problem;
    let name = problem.relative(&solution.path);
    let mut program = None;
    if !runner.is_late() {
        program = solutions::build(&runner.grader.judge, solution)?;
        if program.is_none() {
            return Ok(Vec::new());
        }
    }
    let mut graded = Vec::new();
    for (group, verdicts) in declared_failures(problem, solution) {
        let should_be_slow = verdicts.contains(&Verdict::Tle);
        let mut candidate = Candidate {
            solution: name.clone(),
            kind: CandidateKind::DeclaredWrong { group, verdicts },
            status: CandidateStatus::Untried,
        };
        let mut survivor = None;
        let mut climb = None;
        if let Some(program) = &program {
            match runner.run(&name, program, group)? {
                RunResult::Failed(_) => candidate.status = CandidateStatus::Stopped,
                RunResult::Passed(passed) => {
                    survivor = Some(program.clone());
                    if should_be_slow {
                        climb = Some(runner.climb_from(program, &passed)?);
                    }
                }
                RunResult::OutOfTime => {}
            }
        }
        graded.push(Graded {
            candidate,
            survivor,
            climb,
        });
    }
    Ok(graded)
}
