//! `judge stress`.

mod args;
mod boards;
mod inputs;
mod json;
mod text;

use std::time::Duration;

pub(super) use args::Args;
pub(super) use inputs::read_samples;
pub(super) use json::CounterexampleJson;
pub(super) use text::saved_line;

use super::{Shell, Status, precompile};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::units;
use crate::context::Context;
use crate::fs::atomic;
use crate::package;
use crate::problem::{Problem, TaskOverrides};
use crate::stress::{
    self, Counterexample, Extent, Options, Report, SavedTest, StoredInput, Undescribed,
};
use json::{ResultJson, StressJson};

const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(60);

pub(super) fn run(mut args: Args, shell: &Shell) -> Result<Status, Failure> {
    let problem_argument = args.sort_paths(shell)?;
    let mut programs = vec![args.program().to_owned()];
    programs.extend(args.against.clone());
    programs.extend(args.rules.task.secret_paths());
    let enclosing = problem_argument
        .clone()
        .or_else(|| package::enclosing_problem(args.program()));
    let context = &shell.context(enclosing.as_slice(), &programs)?;
    let overrides = TaskOverrides {
        brute_force: args.against.clone(),
        ..args.rules.overrides()?
    };
    let opened = match &problem_argument {
        Some(problem) => package::open_for(context, problem, &overrides)?,
        None => package::open_near(context, args.program(), &overrides)?,
    };
    precompile::afterwards(context, || test(&args, shell, context, &opened))
}

fn test(
    args: &Args,
    shell: &Shell,
    context: &Context,
    opened: &Problem,
) -> Result<Status, Failure> {
    let mut problem = args.rules.applied(opened)?;
    problem.reject_partial_scores();
    if args.save {
        stress::check_savable(opened)?;
    }
    let submission = args.read_submission(context, &problem)?;
    let options = Options {
        seed: args.seed.unwrap_or(problem.seed),
        duration: args.duration,
        shrinking_time: args.duration.max(LEAST_SHRINKING_TIME),
        tries: args.tries,
        group: args.group.as_deref(),
        against: args.against.as_deref(),
        from: args
            .from
            .as_ref()
            .map(|name| StoredInput::read(context, opened, name))
            .transpose()?,
        ..Options::default()
    };
    let run = Undescribed {
        context,
        problem: &problem,
        submission: &submission,
        options: &options,
    };
    let (report, inferred) = inputs::search(args, shell, &run, opened)?;
    if options.from.is_none() {
        report.check_conclusive(args.tries)?;
    }
    if let Some(unanswered) = &report.unanswered {
        let inputs = units::counted(unanswered.count as usize, "input");
        let why = &unanswered.first_reason;
        shell.terminal.warn(&format!(
            "the brute-force solution gave no answer for {inputs}; on the first one: {why}"
        ));
    }
    let isolation = context.runner()?.tier();
    let result = args.show(shell, &run, opened, &report)?;
    let found = report.found.is_some();
    shell.json(StressJson {
        problem: &problem.name,
        submission: &submission.name,
        seed: options.seed,
        isolation,
        found,
        runs: report.runs,
        discarded: report.discarded(),
        seconds: report.searched.as_secs_f64(),
        exhausted: matches!(report.exhausted, Some((Extent::Whole, _))),
        listed: report.exhausted.map(|(_, count)| count),
        description: inferred.as_ref().map(|inferred| inferred.yaml("")),
        warnings: problem
            .warnings
            .iter()
            .chain(inferred.iter().flat_map(|inferred| &inferred.doubts))
            .collect(),
        result,
    });
    Ok(if found {
        Status::Failed
    } else {
        Status::Passed
    })
}

impl Args {
    /// Prints the result, and writes the files that the flags ask for.
    fn show<'a>(
        &self,
        shell: &Shell,
        run: &Undescribed<'a>,
        opened: &Problem,
        report: &'a Report,
    ) -> Result<ResultJson<'a>, Failure> {
        let Undescribed {
            context,
            problem,
            options,
            ..
        } = *run;
        Ok(if let Some(shrunk) = &report.found {
            let reproduce = self.command_to_reproduce(options.seed, report.searched);
            shell.say(text::failed(
                context,
                problem,
                shrunk,
                report.runs,
                &reproduce,
            ));
            let saved = self.write_input(context, opened, &shrunk.example)?;
            if let Some(saved) = &saved {
                shell.say(saved_line(saved));
            }
            ResultJson::Failed {
                example: CounterexampleJson::new(problem, &shrunk.example),
                shrinking: shrunk.status,
                flaky: shrunk.flaky,
                reproduce,
                saved: saved.map(|saved| saved.name),
            }
        } else {
            let counts_discarded = problem.format.is_none() || self.generator.is_some();
            shell.say(text::passed(
                report,
                options.group,
                self.from.as_deref(),
                counts_discarded,
            ));
            ResultJson::passed()
        })
    }

    /// Does what `--out` and `--save` ask for.
    fn write_input(
        &self,
        context: &Context,
        problem: &Problem,
        example: &Counterexample,
    ) -> Result<Option<SavedTest>, Failure> {
        if let Some(path) = &self.out {
            atomic::write(path, &example.input)
                .map_err(|error| Diagnostic::io("write", path, &error))?;
        }
        if !self.save {
            return Ok(None);
        }
        Ok(stress::save(context, problem, "stress", &[example])?.pop())
    }
}
