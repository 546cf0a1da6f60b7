//! Runs a submission against the reference on fresh inputs, and shrinks the first one that fails.

mod climb;
mod counts;
mod failing_case;
mod input;
mod listing;
mod oracle;
mod save;
mod search;
mod shrink;
mod stored;
mod stream;
mod tricky;
mod undescribed;
mod words;

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) use climb::Climb;
pub(crate) use failing_case::{FailingCase, failing_case};
pub(crate) use input::{Counterexample, FreshInput};
pub(crate) use listing::Extent;
pub(crate) use oracle::{Oracle, RunOutcome};
pub(crate) use save::{SavedTest, check_savable, save};
pub(crate) use search::{Budget, Search, Target, UnansweredInputs};
pub(crate) use shrink::{ShrinkStatus, Shrunk, shrink};
pub(crate) use stored::StoredInput;
pub(crate) use stream::InputStream;
pub(crate) use undescribed::Undescribed;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::progress::Event;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::grader::{BuildFailure, CaseJudge, Submission, TestWorths};
use crate::problem::Problem;
use crate::program::Program;
use crate::testdata;

#[derive(Clone, Default)]
pub(crate) struct Options<'a> {
    pub seed: u64,
    pub duration: Duration,
    /// Shrinking has its own time, so that a failure found at the last moment is shrunk too.
    pub shrinking_time: Duration,
    /// The hashes of inputs that must not be reported.
    pub excluded: HashSet<String>,
    /// The search stops after this many numbers of the stream, unless the time runs out first.
    pub tries: Option<u64>,
    pub group: Option<&'a str>,
    pub against: Option<&'a Path>,
    /// An input to shrink. With one, there is no search.
    pub from: Option<StoredInput>,
}

#[derive(Default)]
pub(crate) struct Report {
    /// How many distinct inputs were judged, up to the first that failed.
    pub runs: u64,
    pub searched: Duration,
    /// The extent and the length of the listing, if the submission passed all of it.
    pub exhausted: Option<(Extent, usize)>,
    pub unanswered: Option<UnansweredInputs>,
    pub repeated: u64,
    pub invalid: u64,
    pub found: Option<Shrunk>,
}

impl Report {
    /// How many inputs were made and not judged.
    pub fn discarded(&self) -> u64 {
        let unanswered = self
            .unanswered
            .as_ref()
            .map_or(0, |unanswered| unanswered.count);
        self.repeated + self.invalid + unanswered
    }

    /// Adds the counts of an `earlier` search that found nothing.
    fn after(mut self, earlier: Self) -> Self {
        self.runs += earlier.runs;
        self.searched += earlier.searched;
        self.repeated += earlier.repeated;
        self.invalid += earlier.invalid;
        match (&mut self.unanswered, earlier.unanswered) {
            (Some(own), Some(other)) => own.count += other.count,
            (own @ None, other) => *own = other,
            (Some(_), None) => {}
        }
        self
    }

    /// A search that judged one input or none has not shown that the submission is right.
    pub fn check_conclusive(&self, tries: Option<u64>) -> Result<(), Diagnostic> {
        if let Some(unanswered) = self.unanswered.as_ref().filter(|_| self.runs == 0) {
            let why = &unanswered.first_reason;
            return Err(Diagnostic::new(format!(
                "the brute-force solution failed on every input: {why}"
            )));
        }
        if self.runs > 1 || self.found.is_some() || self.exhausted.is_some() || tries == Some(1) {
            return Ok(());
        }
        let message = format!(
            "only one input was judged, and {} thrown away, which shows nothing",
            self.discarded()
        );
        Err(Diagnostic::new(message).help(match self.unanswered {
            Some(_) => "make the brute force answer more inputs, or the inputs smaller",
            None => {
                "make the generator's output depend on the seed \
                 that it gets as its argument, or raise --duration"
            }
        }))
    }
}

/// The tests are those of `stored`. `graded` is the same problem with the command line's settings.
pub(crate) fn stress(
    context: &Context,
    stored: &Problem,
    graded: &Problem,
    submission: &Submission,
    options: &Options<'_>,
) -> Result<Report, Failure> {
    let groups = groups(graded, options.group)?;
    let judge = CaseJudge::new(context, graded);
    let counts = counts::test_counts(context, stored, graded)?;
    let worths = TestWorths::of_counts(graded, &counts);
    let oracle = Oracle::new(&judge, &worths, options.against)?;
    let stream = InputStream::new(&oracle, groups, options.seed).with_self_seeding();
    let given = match &options.from {
        Some(stored) => Some(stored.admit(&oracle, &stream.groups)?),
        None => {
            stream.check_not_empty()?;
            None
        }
    };
    let program = build(&judge, submission)?;
    let target = Target {
        oracle: &oracle,
        program: &program,
        is_wanted: &|example| {
            Ok(any_but_judge_error(example)?
                && !options.excluded.contains(&testdata::hash(&example.input)))
        },
    };
    let (search, searched) = match &given {
        Some(input) => {
            let began = Instant::now();
            (Search::of_one_input(target, input)?, began.elapsed())
        }
        None => search_stream(context, target, &stream, options)?,
    };
    if given.is_some()
        && let Some(unanswered) = &search.unanswered
    {
        let why = &unanswered.first_reason;
        return Err(Diagnostic::new(format!(
            "the brute-force solution failed on the input: {why}"
        ))
        .into());
    }
    let mut exhausted = None;
    if given.is_none() && search.found.is_none() && search.unanswered.is_none() {
        let listing = stream.covered(search.reached);
        exhausted = listing.map(|listing| (listing.extent, listing.inputs.len()));
    }
    let mut found = None;
    if let Some(example) = search.found {
        context.progress.send(Event::Stage {
            label: "Shrinking",
            total: 0,
        });
        let budget = Budget::from_now(context, options.shrinking_time);
        found = Some(shrink(target, &stream, example, search.reached, budget));
    }
    context.progress.send(Event::Idle);
    let mut found = found.transpose()?;
    if let Some(shrunk) = &mut found {
        oracle.explain(&program, submission, &mut shrunk.example);
    }
    Ok(Report {
        runs: search.runs,
        searched,
        exhausted,
        unanswered: search.unanswered,
        repeated: search.repeated,
        invalid: search.invalid,
        found,
    })
}

/// Also returns how long the search took.
fn search_stream(
    context: &Context,
    target: Target<'_>,
    stream: &InputStream<'_>,
    options: &Options<'_>,
) -> Result<(Search, Duration), Failure> {
    let mut search = Search::default();
    // The first input builds the reference and the generators, and that time does not count.
    search.advance(
        target,
        stream,
        1,
        Budget::from_now(context, options.duration),
    )?;
    context.progress.send(Event::Stage {
        label: "Trying inputs",
        total: 0,
    });
    let began = Instant::now();
    let until = options.tries.unwrap_or(u64::MAX);
    search.advance(
        target,
        stream,
        until,
        Budget::from_now(context, options.duration),
    )?;
    search.check_any_valid()?;
    Ok((search, began.elapsed()))
}

fn any_but_judge_error(example: &Counterexample) -> Result<bool, Failure> {
    if example.result.verdict != Verdict::Je {
        return Ok(true);
    }
    let input = input::quoted(&example.input);
    Err(Error::new(format!("{}\n{input}", example.result.message())).into())
}

/// Returns the groups that fresh inputs may belong to: the named one, or all with secret tests.
pub(crate) fn groups(problem: &Problem, name: Option<&str>) -> Result<Vec<usize>, Diagnostic> {
    let mut groups: Vec<_> = (0..problem.groups.len()).collect();
    if !problem.groups.iter().all(|group| group.is_samples()) {
        groups.retain(|&group| !problem.groups[group].is_samples());
    }
    let Some(name) = name else {
        return Ok(groups);
    };
    let names: Vec<_> = groups
        .iter()
        .map(|&group| &problem.groups[group].name)
        .collect();
    if let Some(index) = names
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name))
    {
        return Ok(vec![groups[index]]);
    }
    let message = format!(
        "{} has no group `{name}` for which inputs can be generated",
        problem.name
    );
    Err(Diagnostic::new(message).suggest(name, &names))
}

fn build(judge: &CaseJudge<'_>, submission: &Submission) -> Result<Program, Failure> {
    let name = &submission.name;
    let Some(source) = submission.source() else {
        return Err(Diagnostic::new(format!("{name} is not a program")).into());
    };
    judge
        .build(source)
        .map_err(|failure| not_built(name, failure))
}

/// A program that cannot be built cannot be stress tested, so the command fails.
pub(crate) fn not_built(name: &str, failure: BuildFailure) -> Failure {
    match failure {
        BuildFailure::Compile(message) => {
            Diagnostic::new(format!("{name} does not compile:\n{message}")).into()
        }
        BuildFailure::NoToolchain(fix) => Error::new(format!("{name} was not run: {fix}")).into(),
        BuildFailure::Judge(why) => Error::new(why).into(),
    }
}
