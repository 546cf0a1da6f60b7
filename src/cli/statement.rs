//! `judge statement`.

use std::path::{Path, PathBuf};

use serde::Serialize;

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

#[derive(Serialize)]
struct Document<'a> {
    problem: &'a str,
    #[serde(flatten)]
    page: PageJson<'a>,
    warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PageJson<'a> {
    /// The path that the page was written to.
    File(String),
    Html(&'a str),
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&args.problem), &[])?;
    let problem = package::open(context, &args.problem)?;
    let page = statement::render(&Tools::new(context, &problem)?, args.lang.as_deref())?;
    for warning in &page.warnings {
        shell.terminal.warn(warning);
    }
    if let Some(out) = &args.out {
        write_page(out, &page.html)?;
        shell.say(format_args!("wrote {}", paint(style::PLAIN, out.display())));
    } else if !shell.is_json() {
        shell.write(page.html.as_bytes());
    }
    shell.json(Document {
        problem: &problem.name,
        page: match &args.out {
            Some(out) => PageJson::File(out.display().to_string()),
            None => PageJson::Html(&page.html),
        },
        warnings: &page.warnings,
    });
    Ok(Status::Passed)
}

fn write_page(out: &Path, html: &str) -> Result<(), Diagnostic> {
    let extension = out.extension().unwrap_or_default();
    if extension.eq_ignore_ascii_case("pdf") || extension.eq_ignore_ascii_case("md") {
        let message = format!("the statement is HTML, which {} is not", out.display());
        return Err(Diagnostic::new(message).help("name a .html file; a browser prints it to PDF"));
    }
    atomic::write(out, html.as_bytes()).map_err(|error| Diagnostic::io("write", out, &error))
}
