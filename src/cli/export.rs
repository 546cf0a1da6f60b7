//! `judge export`.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::RuleArgs;
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::printable;
use crate::generator;
use crate::package::export::{self, Request, Target};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or the path of a problem or package
    problem: PathBuf,
    /// The judge that it is for
    #[arg(long, ignore_case = true)]
    format: Format,
    /// A file ending in .zip, or a new folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave out the points: a submission is right or wrong
    #[arg(long)]
    pass_fail: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Version 2025-09, as BAPCtools reads it
    Kattis,
    /// The legacy version, as problemtools reads it
    KattisLegacy,
    /// A pass-fail problem for DOMjudge 8.3 and 9.0
    Domjudge,
    /// A full package with problem.xml
    Polygon,
    /// Test data with config.yaml
    Hydro,
    /// Test data with config.yml
    Luogu,
    /// Only the inputs and answers
    Plain,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let target = match args.format {
        Format::Kattis => Target::Kattis,
        Format::KattisLegacy => Target::KattisLegacy,
        Format::Domjudge => Target::Domjudge,
        Format::Polygon => Target::Polygon,
        Format::Hydro => Target::Hydro,
        Format::Luogu => Target::Luogu,
        Format::Plain => Target::Plain,
    };
    let request = Request {
        target,
        pass_fail: args.pass_fail,
        out: &args.out,
    };
    request.check()?;
    let programs = args.rules.task.secret_paths();
    let context = &shell.context(std::slice::from_ref(&args.problem), &programs)?;
    let problem = args.rules.open(context, &args.problem)?;
    let tests = generator::ensure(context, &problem)?.tests;
    let with_rules = args.rules.applied(&problem)?;
    let warnings = export::export(context, &with_rules, &tests, &request)?;
    let out = args.out.display().to_string();
    shell.say(format_args!("wrote {}", printable::line(out.as_bytes())));
    let warnings = [problem.warnings, warnings].concat();
    shell.json(json!({
        "problem": problem.name,
        "format": target.name(),
        "out": out,
        "warnings": warnings,
    }));
    Ok(Status::Passed)
}
