//! Measures what a problem's tests let through, and finds tests that stop it.

mod choice;
mod grading;
mod hunt;
mod mutation;
mod suspects;

use std::time::{Duration, Instant};

pub(crate) use mutation::{Diff, Kind};

use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::generator;
use crate::problem::Problem;
use crate::stress::{Finding, Referee};
use grading::Gauntlet;
use hunt::Hunter;
use suspects::Cast;

/// How many times the limit a program must need before its TLE is a difference and not chance.
const CLEARLY_SLOW: u32 = 2;
/// The share of the time that grading mutants may take. The rest is for stressing those that survive.
const GRADING_SHARE: f64 = 0.6;
/// The share of the time that the declared-wrong solutions have to themselves, before there are any mutants.
const WRONG_SHARE: f64 = 0.4;
/// The share of the time that is kept for the end, to see which new test stops which survivor.
const CHOOSING_SHARE: f64 = 0.08;

pub(crate) struct Options<'a> {
    pub seed: u64,
    pub duration: Duration,
    /// How many inputs each survivor meets before it is given up.
    pub tries: u64,
    pub mutants: bool,
    /// Keeps to the solutions whose names contain one of these.
    pub only: &'a [String],
}

/// A program that the tests ought to stop.
pub(crate) struct Suspect {
    /// As `problem.yaml` names it.
    pub solution: String,
    pub what: What,
    pub fate: Fate,
}

#[derive(Clone)]
pub(crate) enum What {
    /// Declared to fail in this group, or with none in any.
    Wrong {
        group: Option<usize>,
        verdicts: Vec<Verdict>,
    },
    Mutant {
        kind: Kind,
        diff: Diff,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    /// One of the problem's tests fails it.
    Stopped,
    /// The new test at this place fails it.
    Caught(usize),
    /// It passed this many fresh inputs too.
    Survived(u64),
    /// The time ran out before it was graded.
    Untried,
}

pub(crate) struct Report {
    pub suspects: Vec<Suspect>,
    pub not_compiled: usize,
    /// Few tests that together stop every suspect that is [`Fate::Caught`].
    pub tests: Vec<Finding>,
    /// Solutions that are declared to pass a group, and fail a new test of it.
    pub upsets: Vec<Upset>,
}

#[derive(serde::Serialize)]
pub(crate) struct Upset {
    pub solution: String,
    pub test: usize,
    pub verdict: Verdict,
}

pub(crate) fn harden(
    context: &Context,
    problem: &Problem,
    options: &Options<'_>,
) -> Result<Report, Failure> {
    let solutions = suspects::chosen(problem, options.only)?;
    let tests = generator::ensure(context, problem)?.tests;
    let began = Instant::now();
    let referee = Referee::new(context, problem, &tests, None)?;
    let lenient_problem = with_more_time(problem);
    let lenient = Referee::new(context, &lenient_problem, &[], None)?;
    let mut hunter = Hunter::new(&referee, &lenient, options, began + options.duration)?;
    let deadline = began + options.duration.mul_f64(1.0 - CHOOSING_SHARE);
    let gauntlet = Gauntlet::new(&referee.grader, deadline);

    let after = |share: f64| {
        Instant::now()
            + deadline
                .saturating_duration_since(Instant::now())
                .mul_f64(share)
    };
    let mut cast = Cast::default();
    cast.add_wrong(&gauntlet, &solutions)?;
    hunter.hunt(
        &mut cast.survivors,
        after(if options.mutants { WRONG_SHARE } else { 1.0 }),
    )?;
    if options.mutants {
        cast.add_mutants(&gauntlet, &solutions, options.seed)?;
    }
    loop {
        cast.grade_mutants(&gauntlet, after(GRADING_SHARE))?;
        hunter.hunt(&mut cast.survivors, deadline)?;
        if !cast.has_ungraded() || Instant::now() >= deadline {
            break;
        }
    }
    let tests = choice::choose(&hunter, &mut cast.survivors)?;
    let upsets = choice::upsets(&referee, &tests)?;
    context.progress.send(Event::Idle);
    let (suspects, not_compiled) = cast.conclude();
    Ok(Report {
        suspects,
        not_compiled,
        tests,
        upsets,
    })
}

fn with_more_time(problem: &Problem) -> Problem {
    let mut lenient = problem.clone();
    let own_limits = lenient
        .groups
        .iter_mut()
        .filter_map(|group| group.limits.as_mut());
    own_limits
        .chain([&mut lenient.limits])
        .for_each(|limits| limits.time *= CLEARLY_SLOW);
    lenient
}
