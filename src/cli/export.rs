//! `judge export`.

use std::path::PathBuf;

use serde_json::json;

use super::arguments::RuleArgs;
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::printable;
use crate::package::export::{self, Request, Target};
use crate::{generator, package};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, the path of a problem or package, or a round's YAML file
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
    /// For contestants: the statement, samples, limits and attachments
    Kit,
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
        Format::Kit => Target::Kit,
    };
    let request = Request {
        target,
        pass_fail: args.pass_fail,
        out: &args.out,
    };
    request.check()?;
    let programs = args.rules.task.secret_paths();
    let context = &shell.context(std::slice::from_ref(&args.problem), &programs)?;
    let mut warnings = Vec::new();
    let mut problems = Vec::new();
    for opened in package::open_each(context, &args.problem, &args.rules.overrides()?)? {
        warnings.extend_from_slice(&opened.warnings);
        let tests = generator::ensure(context, &opened)?.tests;
        problems.push((args.rules.applied(&opened)?, tests));
    }
    let name = if let Some(round) = package::round_at(&context.config, &args.problem)? {
        warnings.extend(export::export_round(context, &round, &problems, &request)?);
        round.name
    } else {
        let (problem, tests) = &problems[0];
        warnings.extend(export::export(context, problem, tests, &request)?);
        problem.name.clone()
    };
    let out = args.out.display().to_string();
    shell.say(format_args!("wrote {}", printable::line(out.as_bytes())));

    shell.json(json!({
        "problem": name,
        "format": target.name(),
        "out": out,
        "warnings": warnings,
    }));
    Ok(Status::Passed)
}
