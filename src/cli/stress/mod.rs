//! `judge stress`.

mod boards;
mod inputs;
mod json;
mod text;

use std::path::{Path, PathBuf};
use std::time::Duration;

pub(super) use inputs::read_samples;
pub(super) use json::CounterexampleJson;
pub(super) use text::saved_line;

use super::arguments::{self, RuleArgs};
use super::{Shell, Status, precompile};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, units};
use crate::context::Context;
use crate::fs::atomic;
use crate::grader::{Submission, Work};
use crate::infer::Inferred;
use crate::package;
use crate::problem::{Compare, Problem, TaskOverrides};
use crate::program::Languages;
use crate::stress::{
    self, Counterexample, Extent, Options, Report, SavedTest, StoredInput, Undescribed,
};
use json::{ResultJson, StressJson};

const USAGE: &str = "write `judge stress a.cpp brute.cpp`, or `judge stress PROBLEM a.cpp`";

const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// PROBLEM and SUBMISSION, or else a source and its brute force, with samples beside them
    #[arg(required = true, num_args = 1..=4, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(skip)]
    has_problem: bool,
    /// Take the inputs from this generator, which gets a seed as its argument
    #[arg(long = "gen", value_name = "FILE", conflicts_with_all = ["group", "from", "save"])]
    generator: Option<PathBuf>,
    /// The same seed gives the same inputs [default: the problem's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to look for a failing input
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::parse_time)]
    duration: Duration,
    /// Stop after making this many inputs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    tries: Option<u64>,
    /// Use only the inputs of one group
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Take the answers from this brute force, not from the problem's reference
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    /// Shrink this failing test (GROUP/TEST) or input file instead of searching
    #[arg(long, value_name = "TEST", conflicts_with_all = ["seed", "tries"])]
    from: Option<String>,
    /// Add the failing input to the problem's tests
    #[arg(long)]
    save: bool,
    /// Write the failing input to a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The submission's language, if its file name does not show it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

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
    let (report, inferred) = args.search(shell, &run, opened)?;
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
    /// Returns the problem, if one is given. If not, the paths are `SOURCE [BRUTE [GENERATOR]]`,
    /// and the last two move to their flags.
    fn sort_paths(&mut self, shell: &Shell) -> Result<Option<PathBuf>, Diagnostic> {
        let config = shell.config()?;
        let first = self.paths[0].clone();
        let is_program = first.extension().is_none()
            || Languages::new(&config.languages)?.by_path(&first).is_some();
        let has_problem = !is_program
            || config.has_problem(&first.to_string_lossy())
            || !(first.is_file() || first.extension().is_some());
        self.has_problem = has_problem;
        let others = self
            .paths
            .split_off(self.paths.len().min(1 + usize::from(has_problem)));
        for path in others {
            let mut free = [&mut self.against, &mut self.generator]
                .into_iter()
                .filter(|flag| flag.is_none());
            let unexpected =
                || Diagnostic::new(format!("{} is one path too many", path.display())).help(USAGE);
            *free.next().ok_or_else(unexpected)? = Some(path.clone());
        }
        if has_problem && self.paths.len() == 1 {
            return Err(Diagnostic::new("there is no program to test").help(USAGE));
        }
        Ok(has_problem.then_some(first))
    }

    fn program(&self) -> &Path {
        &self.paths[usize::from(self.has_problem)]
    }

    /// Someone's own source may use the headers beside it, which a submission to a problem may not.
    fn read_submission(&self, context: &Context, problem: &Problem) -> Result<Submission, Failure> {
        let mut submission = Submission::read(problem, self.program())?;
        if let Work::Source(source) = &mut submission.work {
            if !self.has_problem {
                *source = context.setter_source(self.program())?;
            }
            arguments::set_language(context, source, self.language.as_deref())?;
        }
        Ok(submission)
    }

    fn search(
        &self,
        shell: &Shell,
        run: &Undescribed<'_>,
        opened: &Problem,
    ) -> Result<(Report, Option<Inferred>), Failure> {
        let has_validators = !opened.validators.is_empty()
            || opened
                .groups
                .iter()
                .any(|group| !group.validators.is_empty());
        let can_shrink_as_words = self.from.is_some() && has_validators;
        let is_batch = !opened.task.is_interactive() && !opened.task.is_output_only();
        let has_answers = self.against.is_some()
            || opened.answer.is_some()
            || opened
                .solutions
                .iter()
                .any(|solution| solution.expected.is_accepted());
        if !self.has_problem
            && !has_answers
            && is_batch
            && matches!(run.problem.compare, Compare::Builtin(_))
        {
            return Err(Diagnostic::new("there is no brute force to compare with")
                .help(USAGE)
                .into());
        }
        if let Some(generator) = &self.generator {
            return inputs::from_generator(shell, run, generator);
        }
        let uses_groups = self.group.is_some() || self.save;
        let is_checked = has_answers || !matches!(run.problem.compare, Compare::Builtin(_));
        if inputs::has_only_files(opened)
            && is_batch
            && is_checked
            && !can_shrink_as_words
            && !uses_groups
        {
            let (report, inferred) = inputs::from_samples(shell, run, opened)?;
            return Ok((report, Some(inferred)));
        }
        Ok((
            stress::stress(
                run.context,
                opened,
                run.problem,
                run.submission,
                run.options,
            )?,
            None,
        ))
    }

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

    fn command_to_reproduce(&self, seed: u64, searched: Duration) -> String {
        let mut words: Vec<String> = self
            .paths
            .iter()
            .map(|path| path.display().to_string())
            .collect();
        if self.from.is_none() {
            words.extend(["--seed".to_owned(), seed.to_string()]);
        }
        // A busier machine needs longer to reach the same input.
        let time = self
            .duration
            .max(Duration::from_secs(3 * searched.as_secs()));
        if time > Duration::from_secs(10) {
            words.extend(["--duration".to_owned(), units::show_time(time)]);
        }
        let against = self.against.as_ref().map(|path| path.display().to_string());
        let generator = self
            .generator
            .as_ref()
            .map(|path| path.display().to_string());
        for (flag, value) in [
            ("--group", &self.group),
            ("--against", &against),
            ("--gen", &generator),
            ("--from", &self.from),
            ("--language", &self.language),
        ] {
            if let Some(value) = value {
                words.extend([flag.to_owned(), value.clone()]);
            }
        }
        words.extend(self.rules.words());
        let quoted: Vec<_> = words
            .iter()
            .map(|word| printable::shell_word(word))
            .collect();
        format!("judge stress {}", quoted.join(" "))
    }
}
