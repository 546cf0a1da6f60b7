//! `judge generate`.

use std::path::PathBuf;

use serde_json::json;

use super::style::{self, paint};
use super::{Shell, Status, arguments};
use crate::base::error::Failure;
use crate::base::units::counted;
use crate::generator;
use crate::problem::Origin;

const DIFFERENCES_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(super) struct Args {
    /// [default: all of the workspace's]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<PathBuf>,
    /// Use this seed in place of the problem's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write under this folder in place of testdata/
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Compare the stored data with what would be made, and write nothing
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&args.problems, &[])?;
    let (mut listed, mut status) = (Vec::new(), Status::Passed);
    for problem in arguments::problems(context, &args.problems)? {
        let name = paint(style::BOLD, &problem.name);
        let dir = match (&args.out, &problem.origin) {
            (Some(out), _) => Some(out.join(&problem.name)),
            (None, Origin::Native { data_dir }) => Some(data_dir.clone()),
            (None, Origin::Package) => None,
        };
        let Some(dir) = dir else {
            let tests = generator::ensure(context, &problem)?.tests.len();
            shell.say(format_args!(
                "{:>9} {name}: {} in its own files",
                "in place",
                counted(tests, "test")
            ));
            listed.push(json!({"problem": problem.name, "ok": true, "dir": null, "tests": tests, "made": 0}));
            continue;
        };
        let (seed, shown) = (args.seed.unwrap_or(problem.seed), dir.display().to_string());
        let status_line = |look, word: &str, rest: String| {
            shell.say(format_args!(
                "{} {name}: {}",
                paint(look, format_args!("{word:>9}")),
                paint(style::PLAIN, rest)
            ));
        };
        if !args.check {
            let generated = generator::generate(context, &problem, &dir, seed)?;
            let (tests, made) = (generated.tests.len(), generated.made);
            let redone = if made > 0 && made < tests {
                format!(", {made} of them new")
            } else {
                String::new()
            };
            status_line(
                style::GOOD,
                if made == 0 { "fresh" } else { "generated" },
                format!("{} in {shown}{redone}", counted(tests, "test")),
            );
            listed.push(
                json!({"problem": problem.name, "ok": true, "dir": shown, "seed": seed, "tests": tests, "made": made}),
            );
            continue;
        }
        let differences = generator::differences(context, &problem, &dir, seed)?;
        if differences.is_empty() {
            status_line(
                style::GOOD,
                "same",
                format!("{shown} is what the generator makes"),
            );
        } else {
            status = Status::Failed;
            status_line(
                style::BAD,
                "differs",
                format!("{} in {shown}", counted(differences.len(), "difference")),
            );
            differences
                .iter()
                .take(DIFFERENCES_SHOWN)
                .for_each(|difference| shell.say(style::indent(difference, 10)));
        }
        listed.push(json!({"problem": problem.name, "ok": differences.is_empty(), "dir": shown, "seed": seed, "differences": differences}));
    }
    shell.json(json!({"ok": status == Status::Passed, "problems": listed}));
    Ok(status)
}
