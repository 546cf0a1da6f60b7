//! `judge solve`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{printable, text};
use crate::context::LARGEST_TEST;
use crate::generator::Tools;
use crate::package;

/// What messages call the input when it comes from no file.
const STDIN: &str = "stdin";

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// The input [default: stdin]
    file: Option<PathBuf>,
}

#[derive(Serialize)]
struct Document<'a> {
    problem: &'a str,
    answer: &'a str,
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
    let file = args.file.as_deref().filter(|file| *file != Path::new("-"));
    let name = file.unwrap_or(Path::new(STDIN)).display().to_string();
    let typed = match file {
        Some(file) => text::read_bytes(file, LARGEST_TEST)?,
        None => read_stdin(shell)?,
    };
    let tools = Tools::new(context, &problem)?;
    let input = tools.admit_typed(None, &typed, &name)?;
    let answer = tools.answer(&input, &name)?.unwrap_or_default();
    if shell.is_json() {
        shell.json(Document {
            problem: &problem.name,
            answer: &String::from_utf8_lossy(&answer),
        });
    } else if std::io::stdout().is_terminal() {
        shell.write(printable::text(&answer).as_bytes());
    } else {
        shell.write(&answer);
    }
    Ok(Status::Passed)
}

fn read_stdin(shell: &Shell) -> Result<Vec<u8>, Diagnostic> {
    if std::io::stdin().is_terminal() {
        shell.terminal.note("type the input, then Ctrl-D");
    }
    text::read_bounded(std::io::stdin(), Path::new(STDIN), LARGEST_TEST)
}
