//! Finds wrong programs that pass a problem's tests, and new tests that stop them.

mod candidates;
mod choice;
mod finder;
mod mutation;
mod runner;
mod solutions;
mod submissions;
mod survivor;

use std::time::{Duration, Instant};

pub(crate) use mutation::{Diff, MutationKind};

use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::generator;
use crate::grader::{CaseJudge, Grader, Submission};
use crate::problem::{Problem, Solution};
use crate::stress::{Counterexample, Oracle};
use candidates::Candidates;
use finder::TestFinder;
use runner::TestRunner;

/// A TLE counts only if the program needs this many times the limit. Less could be chance.
const CLEARLY_SLOW: u32 = 2;
/// The share of the time for grading mutants or submissions. The rest is for stress testing those
/// that survive.
const GRADING_SHARE: f64 = 0.6;
/// The share of the time that the solutions declared wrong get before any mutant is made.
const WRONG_SHARE: f64 = 0.4;
/// The share of the time that is kept for the end, to see which new test stops which survivor.
const CHOOSING_SHARE: f64 = 0.08;

pub(crate) struct Options<'a> {
    pub seed: u64,
    pub duration: Duration,
    /// How many inputs are tried on each survivor.
    pub tries: u64,
    pub mutants: bool,
    /// If this is not empty, only the solutions whose names contain one of these are used.
    pub only: &'a [String],
    /// If there are any, these are used in place of the setter's solutions and their mutants.
    pub submissions: &'a [Submission],
}

/// A program that the tests should stop.
pub(crate) struct Candidate {
    /// The solution's name in `problem.yaml`, or the submission's.
    pub solution: String,
    pub kind: CandidateKind,
    pub status: CandidateStatus,
}

#[derive(Clone)]
pub(crate) enum CandidateKind {
    /// It is declared to fail in this group, or in any group if there is none.
    DeclaredWrong {
        group: Option<usize>,
        verdicts: Vec<Verdict>,
    },
    Mutant {
        kind: MutationKind,
        diff: Diff,
    },
    /// A contestant's program, which may well be right.
    Submission,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CandidateStatus {
    /// It fails one of the problem's tests.
    Stopped,
    /// It fails the new test with this index.
    Caught(usize),
    /// It passed this many fresh inputs too.
    Survived(u64),
    /// It passes the problem's tests, and the time ran out before it got any fresh input.
    Unsearched,
    /// The time ran out before it was graded.
    Untried,
}

pub(crate) struct Report {
    pub candidates: Vec<Candidate>,
    pub not_compiled: usize,
    /// Some candidate was not graded, or did not get all its tries.
    pub out_of_time: bool,
    /// A few tests that together stop every candidate that is [`CandidateStatus::Caught`].
    pub tests: Vec<Counterexample>,
    pub regressions: Vec<Regression>,
}

/// A solution that is declared to pass a group, but fails a new test of it.
#[derive(serde::Serialize)]
pub(crate) struct Regression {
    pub solution: String,
    pub test: usize,
    pub verdict: Verdict,
}

pub(crate) fn harden(
    context: &Context,
    problem: &Problem,
    options: &Options<'_>,
) -> Result<Report, Failure> {
    let solutions = if options.submissions.is_empty() {
        solutions::chosen(problem, options.only)?
    } else {
        Vec::new()
    };
    let tests = generator::ensure(context, problem)?.tests;
    let began = Instant::now();
    let mut problem = problem.clone();
    problem.reject_partial_scores();
    let problem = &problem;
    let grader = Grader::new(context, problem, &tests);
    let oracle = Oracle::new(&grader.judge, &grader.worths, None)?;
    let lenient_problem = with_more_time(problem);
    let lenient_judge = CaseJudge::new(context, &lenient_problem);
    let lenient = Oracle::new(&lenient_judge, &grader.worths, None)?;
    let mut finder = TestFinder::new(&oracle, &lenient, options, began + options.duration)?;
    let deadline = began + options.duration.mul_f64(1.0 - CHOOSING_SHARE);
    let runner = TestRunner::new(&grader, deadline);

    let mut candidates = Candidates::default();
    if options.submissions.is_empty() {
        let with_mutants = options.mutants.then_some(options.seed);
        search_solutions(
            &mut candidates,
            &mut finder,
            &runner,
            &solutions,
            with_mutants,
        )?;
    } else {
        // Grading a large class could take all the time, and leave none for new inputs.
        let grading = TestRunner::new(&grader, part_way_to(deadline, GRADING_SHARE));
        submissions::add(&mut candidates, &grading, options.submissions)?;
        finder.search(&mut candidates.survivors, deadline)?;
    }
    let tests = choice::choose(&finder, &mut candidates.survivors)?;
    let regressions = choice::regressions(&grader.judge, &oracle, &tests)?;
    context.progress.send(Event::Idle);
    let is_unfinished = candidates
        .survivors
        .iter()
        .any(|survivor| finder.is_active(survivor));
    let (candidates, not_compiled) = candidates.finish(|survivor| finder.status(survivor));
    let has_untried = candidates
        .iter()
        .any(|candidate| candidate.status == CandidateStatus::Untried);
    Ok(Report {
        candidates,
        not_compiled,
        out_of_time: is_unfinished || has_untried,
        tests,
        regressions,
    })
}

/// Mutants are made only if there is a `mutant_seed`, which decides their order.
fn search_solutions(
    candidates: &mut Candidates,
    finder: &mut TestFinder<'_>,
    runner: &TestRunner<'_>,
    solutions: &[Solution],
    mutant_seed: Option<u64>,
) -> Result<(), Failure> {
    let deadline = runner.deadline;
    candidates.add_wrong(runner, solutions)?;
    let Some(seed) = mutant_seed else {
        return finder.search(&mut candidates.survivors, deadline);
    };
    finder.search(
        &mut candidates.survivors,
        part_way_to(deadline, WRONG_SHARE),
    )?;
    candidates.add_mutants(runner, solutions, seed)?;
    loop {
        candidates.grade_mutants(runner, part_way_to(deadline, GRADING_SHARE))?;
        finder.search(&mut candidates.survivors, deadline)?;
        if !candidates.has_ungraded() || Instant::now() >= deadline {
            return Ok(());
        }
    }
}

/// The moment at which `share` of the time left before `deadline` will have passed.
fn part_way_to(deadline: Instant, share: f64) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now).mul_f64(share)
}

fn with_more_time(problem: &Problem) -> Problem {
    let mut lenient = problem.clone();
    lenient.limits.time *= CLEARLY_SLOW;
    for group in &mut lenient.groups {
        if let Some(limits) = &mut group.limits {
            limits.time *= CLEARLY_SLOW;
        }
    }
    lenient
}
