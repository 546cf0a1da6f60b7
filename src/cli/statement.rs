//! `judge statement`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::style::{self, paint};
use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::locale::DEFAULT_CODE;
use crate::fs::atomic;
use crate::package;
use crate::problem::TaskOverrides;
use crate::report::statement::{self, Cover, Document, Part};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, a path, or a round's YAML file
    problem: PathBuf,
    /// The .pdf, .typ or .html file to write [default: HTML on stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Render statement.CODE.md, such as zh
    #[arg(long, value_name = "CODE", default_value = DEFAULT_CODE)]
    lang: String,
    /// Render editorial.md instead of the statement
    #[arg(long)]
    editorial: bool,
}

#[derive(Serialize)]
struct DocumentJson<'a> {
    problem: &'a str,
    #[serde(flatten)]
    page: PageJson,
    warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum PageJson {
    /// The path that the page was written to.
    File(String),
    Html(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Html,
    Typst,
    Pdf,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let kind = args.out.as_deref().map_or(Ok(FileKind::Html), file_kind)?;
    let context = &shell.context(std::slice::from_ref(&args.problem), &[])?;
    let round = package::round_at(&context.config, &args.problem)?;
    let problems = package::open_each(context, &args.problem, &TaskOverrides::default())?;
    let cover = round.as_ref().map(|round| Cover {
        title: round.title.get(&args.lang).to_owned(),
        date: round.date,
    });
    let part = if args.editorial {
        Part::Editorial
    } else {
        Part::Statement
    };
    let mut document = statement::gather(context, &problems, cover, part, &args.lang)?;
    if kind != FileKind::Html {
        document.warnings.extend(document.print_warnings());
    }
    for warning in &document.warnings {
        shell.terminal.warn(warning);
    }
    let page = match &args.out {
        Some(out) => {
            write(&document, out, kind)?;
            shell.say(format_args!("wrote {}", paint(style::PLAIN, out.display())));
            PageJson::File(out.display().to_string())
        }
        None => PageJson::Html(document.html()?),
    };
    if let PageJson::Html(html) = &page
        && !shell.is_json()
    {
        shell.write(html.as_bytes());
    }
    shell.json(DocumentJson {
        problem: round
            .as_ref()
            .map_or(&problems[0].name, |round| &round.name),
        page,
        warnings: &document.warnings,
    });
    Ok(Status::Passed)
}

fn file_kind(out: &Path) -> Result<FileKind, Diagnostic> {
    let extension = out.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        Some("pdf") => Ok(FileKind::Pdf),
        Some("typ") => Ok(FileKind::Typst),
        Some("md") => {
            let message = format!(
                "the statement is not written as Markdown, which {} is",
                out.display()
            );
            Err(Diagnostic::new(message).help("name a .pdf, .typ or .html file"))
        }
        _ => Ok(FileKind::Html),
    }
}

fn write(document: &Document, out: &Path, kind: FileKind) -> Result<(), Failure> {
    let bytes = match kind {
        FileKind::Html => document.html()?.into_bytes(),
        FileKind::Pdf => document.pdf()?,
        FileKind::Typst => {
            let folder = format!(
                "{}-pictures",
                out.file_stem().unwrap_or_default().to_string_lossy()
            );
            for (name, bytes) in document.picture_files() {
                write_file(&out.with_file_name(&folder).join(name), bytes)?;
            }
            document.typst(&folder).into_bytes()
        }
    };
    Ok(write_file(out, &bytes)?)
}

fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    atomic::write(path, bytes).map_err(|error| Diagnostic::io("write", path, &error))
}
