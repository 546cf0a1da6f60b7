//! Runs a submission against the reference on fresh inputs, and shrinks the first on which it fails.

mod reduce;
mod referee;
mod save;
mod search;
mod stored;
mod supply;
mod words;

use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) use reduce::{Reduced, Shrinking, reduce};
pub(crate) use referee::{Finding, Outcome, Referee, Trial};
pub(crate) use save::{Saved, check_savable, save};
pub(crate) use search::{Effort, Quarry, Search};
pub(crate) use stored::{Stored, stored};
pub(crate) use supply::{Extent, Supply};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::grader::{Refusal, Submission};
use crate::problem::Problem;

/// Shrinking has a time of its own, so that a failure found at the last moment is shrunk too.
const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(60);

pub(crate) struct Options<'a> {
    pub seed: u64,
    pub duration: Duration,
    /// Stops after this many numbers of the supply, if the time has not run out first.
    pub tries: Option<u64>,
    pub group: Option<&'a str>,
    pub against: Option<&'a Path>,
    /// An input to shrink, in place of searching.
    pub from: Option<Stored>,
}

#[derive(Default)]
pub(crate) struct Report {
    /// Distinct inputs judged, up to the first that failed.
    pub runs: u64,
    pub searched: Duration,
    /// A listing that the submission passed from end to end, and its length.
    pub exhausted: Option<(Extent, usize)>,
    /// How many inputs the brute force could not answer, and why not the first.
    pub unanswered: Option<(u64, String)>,
    pub found: Option<Reduced>,
}

pub(crate) fn stress(
    context: &Context,
    problem: &Problem,
    submission: &Submission,
    options: &Options<'_>,
) -> Result<Report, Failure> {
    let groups = groups(problem, options.group)?;
    let referee = Referee::new(context, problem, &[], options.against)?;
    let supply = Supply::new(&referee, groups, options.seed);
    let start = options
        .from
        .as_ref()
        .map(|stored| stored.trial(&referee, &supply.groups))
        .transpose()?;
    if start.is_none() {
        supply.check()?;
    }
    let source = submission
        .source()
        .ok_or_else(|| Diagnostic::new(format!("{} is not a program", submission.name)))?;
    let program = referee
        .grader
        .build(source)
        .map_err(|refusal| refused(&submission.name, refusal))?;
    let counts = |finding: &Finding| match finding.result.verdict {
        Verdict::Je => Err(Error::new(format!(
            "{}\n{}",
            finding.result.message,
            referee::quoted(&finding.input)
        ))
        .into()),
        _ => Ok(true),
    };
    let quarry = Quarry {
        referee: &referee,
        program: &program,
        counts: &counts,
    };
    let progress = &*context.progress;
    let effort = |time| Effort {
        jobs: context.jobs,
        deadline: Instant::now() + time,
        progress,
    };

    let mut search = Search::default();
    let mut began = Instant::now();
    if let Some(trial) = start {
        search.runs = 1;
        match quarry.meet(&trial)? {
            Outcome::Failed(finding) => search.finding = Some(*finding),
            Outcome::Unanswered(unanswered) => {
                (search.runs, search.unanswered) = (0, Some((1, unanswered.why)))
            }
            Outcome::Passed(_) => {}
        }
    } else {
        // The first input builds the reference and the generators, which is no part of the time allowed.
        search.advance(quarry, &supply, 1, effort(options.duration))?;
        progress.send(Event::Stage {
            label: "Trying inputs",
            total: 0,
        });
        began = Instant::now();
        search.advance(
            quarry,
            &supply,
            options.tries.unwrap_or(u64::MAX),
            effort(options.duration),
        )?;
        search.check_supplied()?;
    }
    if let (0, Some((_, why))) = (search.runs, &search.unanswered) {
        return Err(Diagnostic::new(format!("the brute force answered no input: {why}")).into());
    }
    let searched = began.elapsed();
    let passed_all =
        options.from.is_none() && search.finding.is_none() && search.unanswered.is_none();
    let covered = passed_all.then(|| supply.covered(search.reached)).flatten();
    let exhausted = covered.map(|listed| (listed.extent, listed.trials.len()));
    let found = search.finding.map(|finding| {
        progress.send(Event::Stage {
            label: "Shrinking",
            total: 0,
        });
        reduce(
            quarry,
            &supply,
            finding,
            search.reached,
            effort(options.duration.max(LEAST_SHRINKING_TIME)),
        )
    });
    progress.send(Event::Idle);
    Ok(Report {
        runs: search.runs,
        searched,
        exhausted,
        unanswered: search.unanswered,
        found: found.transpose()?,
    })
}

/// The groups that fresh inputs may belong to: the one that is named, or all that have secret tests.
pub(crate) fn groups(problem: &Problem, name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
    let places = 0..problem.groups.len();
    let secret: Vec<_> = places
        .clone()
        .filter(|&place| !problem.groups[place].is_samples())
        .collect();
    let all = if secret.is_empty() {
        places.collect()
    } else {
        secret
    };
    let Some(name) = name else { return Ok(all) };
    let names: Vec<_> = all
        .iter()
        .map(|&place| &problem.groups[place].name)
        .collect();
    match names
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name))
    {
        Some(found) => Ok(vec![all[found]]),
        None => Err(Diagnostic::new(format!(
            "{} has no group `{name}` to make inputs for",
            problem.name
        ))
        .suggest(name, &names)),
    }
}

/// A program that cannot be built cannot be stressed.
pub(crate) fn refused(name: &str, refusal: Refusal) -> Failure {
    match refusal {
        Refusal::Compile(message) => {
            Diagnostic::new(format!("{name} does not compile:\n{message}")).into()
        }
        Refusal::NoToolchain(cure) => Error::new(format!("{name} was not run: {cure}")).into(),
        Refusal::Judge(why) => Error::new(why).into(),
    }
}
