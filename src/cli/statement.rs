//! `judge statement`.

use std::path::PathBuf;

use serde_json::json;

use super::style::{self, paint};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::fs::atomic;
use crate::generator::Tools;
use crate::package;
use crate::report::statement;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// The HTML file to write [default: stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Render statement.CODE.md, such as zh
    #[arg(long, value_name = "CODE")]
    lang: Option<String>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&args.problem), &[])?;
    let problem = package::open(context, &args.problem)?;
    let page = statement::render(&Tools::new(context, &problem)?, args.lang.as_deref())?;
    page.warnings
        .iter()
        .for_each(|warning| shell.terminal.warn(warning));
    match &args.out {
        Some(out)
            if out.extension().is_some_and(|ending| {
                ending.eq_ignore_ascii_case("pdf") || ending.eq_ignore_ascii_case("md")
            }) =>
        {
            let other_kind = Diagnostic::new(format!(
                "the statement is HTML, which {} is not",
                out.display()
            ));
            return Err(other_kind
                .help("name a .html file; a browser prints it to PDF")
                .into());
        }
        Some(out) => {
            atomic::write(out, page.html.as_bytes())
                .map_err(|error| Diagnostic::io("write", out, &error))?;
            shell.say(format_args!("wrote {}", paint(style::PLAIN, out.display())));
            shell.json(json!({"problem": problem.name, "file": out.display().to_string(), "warnings": page.warnings}));
        }
        None if shell.is_json() => shell
            .json(json!({"problem": problem.name, "html": page.html, "warnings": page.warnings})),
        None => shell.write(page.html.as_bytes()),
    }
    Ok(Status::Passed)
}
