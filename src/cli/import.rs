//! `judge import`.

use std::path::PathBuf;

use serde_json::json;

use super::task_arguments::TaskArgs;
use super::{Shell, Status};
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::units::counted;
use crate::package;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder or archive: plain tests, a Kattis, Polygon, Hydro or Luogu package, or a Lemon
    /// contest
    path: PathBuf,
    /// The new problem's name [default: the package's]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    task: TaskArgs,
}

pub(super) fn run(Args { path, name, task }: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&path), &task.secret_paths())?;
    context.config.require_workspace()?;
    let imported = package::import(context, &path, name.as_deref(), &task.overrides()?)?;
    let mut problems = Vec::new();
    for problem in &imported {
        let dir = problem.dir.display().to_string();
        let tests = counted(problem.tests, "test");
        let solutions = counted(problem.solutions, "solution");
        shell.say(format_args!(
            "wrote {}: {tests}, {solutions}",
            printable::line(dir.as_bytes())
        ));
        problems.push(json!({
            "problem": problem.name,
            "dir": dir,
            "tests": problem.tests,
            "solutions": problem.solutions,
            "warnings": problem.warnings,
        }));
    }
    let names: Vec<&str> = imported
        .iter()
        .map(|problem| problem.name.as_str())
        .collect();
    shell.say(format_args!("next: judge validate {}", names.join(" ")));
    shell.json(json!({"problems": problems}));
    Ok(Status::Passed)
}
