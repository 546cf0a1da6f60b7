//! `judge harden`.

mod class;
mod json;
mod tally;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use super::stress::saved_line;
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::units;
use crate::harden::{self, Options};
use crate::{package, stress};
use json::HardenJson;
use tally::{Sorted, Tally};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// Use only the solutions whose names contain one of these words [default: all]
    solutions: Vec<String>,
    /// The time limit for the search, counted from when the test data is ready
    #[arg(long, value_name = "TIME", default_value = "2m", value_parser = units::parse_time)]
    duration: Duration,
    /// How many inputs are made for a program that passes every test
    #[arg(long, value_name = "N", default_value = "1000")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    tries: u64,
    /// The same seed gives the same inputs [default: the problem's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Check only the solutions that are declared wrong
    #[arg(long)]
    no_mutants: bool,
    /// Stress test a class's accepted programs instead: a folder of sources, or a class as `judge
    /// contest` takes it
    #[arg(long, value_name = "DIR", conflicts_with_all = ["solutions", "no_mutants"])]
    submissions: Option<PathBuf>,
    /// Also list the mutants that the tests catch
    #[arg(long)]
    all: bool,
    /// Add the new tests to the problem
    #[arg(long)]
    save: bool,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(
        std::slice::from_ref(&args.problem),
        args.submissions.as_slice(),
    )?;
    let problem = package::open(context, &args.problem)?;
    if args.save {
        stress::check_savable(&problem)?;
    }
    let submissions = match &args.submissions {
        Some(path) => class::read(shell, context, &args.problem, &problem, path)?,
        None => Vec::new(),
    };
    let options = Options {
        seed: args.seed.unwrap_or(problem.seed),
        duration: args.duration,
        tries: args.tries,
        mutants: !args.no_mutants,
        only: &args.solutions,
        submissions: &submissions,
    };
    let report = harden::harden(context, &problem, &options)?;
    text::show(shell, &problem, &report, args.all);

    let tests: Vec<_> = report.tests.iter().collect();
    let mut saved = Vec::new();
    if !tests.is_empty() {
        if args.save {
            saved = stress::save(context, &problem, "harden", &tests)?;
        } else {
            let count = units::counted(tests.len(), "test");
            shell.say(format!("--save adds {count} to problem.yaml"));
        }
    }
    for test in &saved {
        shell.say(saved_line(test));
    }
    let wrong = Tally::of(&Sorted::of(&report).wrong);
    let ok = wrong.survived == 0 && report.regressions.is_empty() && saved.len() == tests.len();
    shell.json(HardenJson::new(&problem, &report, &saved, options.seed, ok));
    Ok(if ok { Status::Passed } else { Status::Failed })
}
