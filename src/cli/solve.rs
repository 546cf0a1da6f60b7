//! `judge solve`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::package;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// The input [default: stdin]
    file: Option<PathBuf>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&args.problem), &[])?;
    let problem = package::open(context, &args.problem)?;
    if problem.answer.is_none() {
        let no_reference = Diagnostic::new(format!("{} has no reference solution", problem.name));
        return Err(no_reference
            .help("name one in problem.yaml: `answer: {program: FILE}`")
            .into());
    }
    let (name, typed) = match args.file.filter(|file| file != Path::new("-")) {
        Some(file) => (
            file.display().to_string(),
            text::read_bytes(&file, LARGEST_TEST)?,
        ),
        None => {
            if std::io::stdin().is_terminal() {
                shell.terminal.note("type the input, then Ctrl-D");
            }
            (
                "stdin".to_owned(),
                text::read_bounded(std::io::stdin(), Path::new("stdin"), LARGEST_TEST)?,
            )
        }
    };
    let tools = Tools::new(context, &problem)?;
    let answer = tools
        .answer(&tools.admit_typed(None, &typed, &name)?, &name)?
        .unwrap_or_default();
    if shell.is_json() {
        shell.json(json!({"problem": problem.name, "answer": String::from_utf8_lossy(&answer)}));
    } else if std::io::stdout().is_terminal() {
        shell.write(printable::text(&answer).as_bytes());
    } else {
        shell.write(&answer);
    }
    Ok(Status::Passed)
}
