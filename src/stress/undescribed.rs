//! Stress tests with a generator or an inferred description, in place of a problem's own recipes.

use std::path::Path;
use std::time::Duration;

use super::stored::StoredInput;
use super::{Options, Report, ShrinkStatus};
use crate::base::error::Failure;
use crate::base::score::Score;
use crate::context::Context;
use crate::generator::Tools;
use crate::grader::Submission;
use crate::infer::{self, Inferred, Sample};
use crate::input::Format;
use crate::problem::{Group, Problem, Recipe, RecipeKind, Scoring};

/// This many of a generator's outputs show what its inputs look like.
const GENERATOR_SAMPLES: u64 = 6;
/// If a generator writes no input shorter than this, small ones are made from its description.
const LARGE_INPUT: usize = 200;
const SMALL_TRIES: u64 = 300;
/// A shorter failing output of the generator is looked for this long, before shrinking starts.
const SHORTER_OUTPUT_TIME: Duration = Duration::from_millis(500);

pub(crate) struct Undescribed<'a> {
    pub context: &'a Context,
    /// Its limits, its checker and its validators apply.
    pub problem: &'a Problem,
    pub submission: &'a Submission,
    pub options: &'a Options<'a>,
}

impl Undescribed<'_> {
    /// Also returns whether the failing input needs a size of 1, which no sample has.
    pub fn with_description(&self, inferred: &Inferred) -> Result<(Report, bool), Failure> {
        let Some(cautious) = inferred
            .cautious
            .as_ref()
            .filter(|_| self.options.from.is_none())
        else {
            return Ok((self.run_described(&inferred.format, self.options)?, false));
        };
        let report = self.run_described(cautious, self.options)?;
        if report.found.is_some() {
            return Ok((report, false));
        }
        let tiny = self.run_described(&inferred.format, &self.briefly())?;
        let needs_tiny = tiny
            .found
            .as_ref()
            .is_some_and(|shrunk| !cautious.accepts(&shrunk.example.input));
        Ok((
            if tiny.found.is_some() {
                tiny.after(report)
            } else {
                report
            },
            needs_tiny,
        ))
    }

    /// Also returns the inferred description, if the failing input was made from it.
    pub fn with_generator(&self, generator: &Path) -> Result<(Report, Option<Inferred>), Failure> {
        let kind = RecipeKind::Program {
            program: generator.to_owned(),
            args: vec!["{seed}".to_owned()],
            count: 1,
        };
        let problem = self.problem_with(None, kind);
        let mut samples = generator_samples(self.context, &problem, generator)?;
        let mut small = Report::default();
        if samples
            .iter()
            .all(|sample| sample.input.len() > LARGE_INPUT)
            && let Some((format, inferred)) = self.description(&samples)
        {
            small = self.run_described(&format, &self.briefly())?;
            if small.found.is_some() {
                return Ok((small, inferred));
            }
        }
        let options = Options {
            shrinking_time: SHORTER_OUTPUT_TIME,
            ..self.options.clone()
        };
        let mut report = self.run(&problem, &options)?.after(small);
        let Some(found) = report
            .found
            .as_mut()
            .filter(|found| found.status != ShrinkStatus::TooSlow)
        else {
            return Ok((report, None));
        };
        found.status = ShrinkStatus::Undescribed;
        let name = found.example.origin.name().into_owned();
        samples.push(Sample {
            name: name.clone(),
            input: found.example.input.clone(),
            answer_lines: None,
        });
        let Some((format, inferred)) = self.description(&samples) else {
            return Ok((report, None));
        };

        let options = Options {
            from: Some(StoredInput::new(name, found.example.input.clone())),
            ..self.options.clone()
        };
        if let Some(mut shrunk) = self.run_described(&format, &options)?.found {
            shrunk.first_length = found.first_length;
            *found = shrunk;
        }
        Ok((report, inferred))
    }

    /// The problem's own description, or else the cautious form of an inferred one.
    fn description(&self, samples: &[Sample]) -> Option<(Format, Option<Inferred>)> {
        if let Some(format) = &self.problem.format {
            return Some((format.clone(), None));
        }
        let inferred = infer::describe(samples, &self.context.solver).ok()?;
        let format = inferred.cautious.as_ref().unwrap_or(&inferred.format);
        Some((format.clone(), Some(inferred)))
    }

    fn briefly(&self) -> Options<'_> {
        Options {
            tries: Some(SMALL_TRIES.min(self.options.tries.unwrap_or(u64::MAX))),
            duration: self.options.duration / 3,
            ..self.options.clone()
        }
    }

    fn run_described(&self, format: &Format, options: &Options<'_>) -> Result<Report, Failure> {
        let mut report = self.run(
            &self.problem_with(Some(format), RecipeKind::Random(1)),
            options,
        )?;
        // The description may be narrower than the statement, so it proves nothing about all
        // inputs.
        report.exhausted = None;
        report.repeated = 0;
        if let Some(found) = report
            .found
            .as_mut()
            .filter(|found| found.status == ShrinkStatus::Smallest)
        {
            found.status = ShrinkStatus::Done;
        }
        Ok(report)
    }

    fn run(&self, problem: &Problem, options: &Options<'_>) -> Result<Report, Failure> {
        super::stress(self.context, problem, problem, self.submission, options)
    }

    /// The problem with one group, which has the settings of its last one.
    fn problem_with(&self, format: Option<&Format>, kind: RecipeKind) -> Problem {
        let mut problem = self.problem.clone();
        let mut group = Group::new(
            "main",
            Score::whole(100),
            Scoring::All,
            vec![Recipe::new("", kind)],
        );
        if let Some(last) = problem.groups.pop() {
            group.limits = last.limits;
            group.compare = last.compare;
            group.validators = last.validators;
        }
        group.format = format.cloned();
        problem.format = format.cloned();
        problem.groups = vec![group];
        problem.total = None;
        problem
    }
}

fn generator_samples(
    context: &Context,
    problem: &Problem,
    generator: &Path,
) -> Result<Vec<Sample>, Failure> {
    let tools = Tools::new(context, problem)?;
    let mut samples = Vec::new();
    for seed in 1..=GENERATOR_SAMPLES {
        let input = tools.run_generator(generator, &[seed.to_string()], seed)?;
        samples.push(Sample {
            name: generator.display().to_string(),
            input,
            answer_lines: None,
        });
    }
    Ok(samples)
}
