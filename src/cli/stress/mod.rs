//! `judge stress`.

mod boards;
mod json;
mod text;

use std::path::PathBuf;
use std::time::Duration;

pub(super) use json::CounterexampleJson;
pub(super) use text::saved_line;

use super::arguments::{self, RuleArgs};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, units};
use crate::context::Context;
use crate::fs::atomic;

use crate::problem::Problem;
use crate::stress::{self, Counterexample, Extent, Options, SavedTest, StoredInput};
use json::{ResultJson, StressJson};

const LEAST_SHRINKING_TIME: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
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

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let mut programs = vec![args.submission.clone()];
    programs.extend(args.against.clone());
    programs.extend(args.rules.task.secret_paths());
    let context = &shell.context(std::slice::from_ref(&args.problem), &programs)?;
    let opened = args.rules.open(context, &args.problem)?;
    let mut problem = args.rules.applied(&opened)?;
    problem.reject_partial_scores();
    if args.save {
        stress::check_savable(&opened)?;
    }
    let submission = arguments::submission(
        context,
        &problem,
        &args.submission,
        args.language.as_deref(),
    )?;
    let from = match &args.from {
        Some(name) => Some(StoredInput::read(context, &opened, name)?),
        None => None,
    };
    let options = Options {
        seed: args.seed.unwrap_or(problem.seed),
        duration: args.duration,
        shrinking_time: args.duration.max(LEAST_SHRINKING_TIME),
        excluded: Default::default(),
        tries: args.tries,
        group: args.group.as_deref(),
        against: args.against.as_deref(),
        from,
    };
    let report = stress::stress(context, &opened, &problem, &submission, &options)?;
    if let Some(unanswered) = &report.unanswered {
        let inputs = units::counted(unanswered.count as usize, "input");
        let why = &unanswered.first_reason;
        shell.terminal.warn(&format!(
            "the brute-force solution gave no answer for {inputs}; on the first one: {why}"
        ));
    }
    let isolation = context.runner()?.tier();
    let result = if let Some(shrunk) = &report.found {
        let reproduce = args.command_to_reproduce(options.seed, report.searched);
        shell.say(text::failed(
            context,
            &problem,
            shrunk,
            report.runs,
            &reproduce,
        ));
        let saved = args.write_input(context, &opened, &shrunk.example)?;
        if let Some(saved) = &saved {
            shell.say(saved_line(saved));
        }
        ResultJson::Failed {
            example: CounterexampleJson::new(&problem, &shrunk.example),
            shrinking: shrunk.status,
            flaky: shrunk.flaky,
            reproduce,
            saved: saved.map(|saved| saved.name),
        }
    } else {
        shell.say(text::passed(&report, options.group, args.from.as_deref()));
        ResultJson::passed()
    };
    let found = report.found.is_some();
    shell.json(StressJson {
        problem: &problem.name,
        submission: &submission.name,
        seed: options.seed,
        isolation,
        found,
        runs: report.runs,
        seconds: report.searched.as_secs_f64(),
        exhausted: matches!(report.exhausted, Some((Extent::Whole, _))),
        listed: report.exhausted.map(|(_, count)| count),
        warnings: &problem.warnings,
        result,
    });
    Ok(if found {
        Status::Failed
    } else {
        Status::Passed
    })
}

impl Args {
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
        let mut words = vec![
            self.problem.display().to_string(),
            self.submission.display().to_string(),
        ];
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
        for (flag, value) in [
            ("--group", &self.group),
            ("--against", &against),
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
