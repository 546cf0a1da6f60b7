//! Statements and editorials, of one problem or of a round, as HTML, Typst or PDF.
//!
//! Each problem is first gathered into a [`Sheet`], which both writers read.

pub(crate) mod constants;
pub(crate) mod constraints;
mod document;
mod html;
pub(crate) mod markdown;
mod maths;
mod pdf;
mod picture;
pub(crate) mod samples;
mod sections;
mod sheet;
mod typst;
pub(crate) mod wording;

use std::path::{Path, PathBuf};

pub(crate) use document::{Cover, Document};
pub(crate) use sheet::Part;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::locale::DEFAULT_CODE;
use crate::base::{text, units};
use crate::context::Context;
use crate::generator::Tools;
use crate::problem::Problem;

const MAX_STATEMENT_BYTES: u64 = 4 * units::MIB;

/// Reads `statement.md` or `editorial.md` of each problem, or its translation into `language`.
pub(crate) fn gather(
    context: &Context,
    problems: &[Problem],
    cover: Option<Cover>,
    part: Part,
    language: &str,
) -> Result<Document, Failure> {
    let mut document = Document::new(cover, part, language);
    let has_any = problems
        .iter()
        .any(|problem| source_path(problem, part, language).is_file());
    for problem in problems {
        let path = source_path(problem, part, language);
        if !path.is_file() {
            let missing = format!("there is no {}", path.display());
            if part == Part::Editorial && has_any {
                document
                    .warnings
                    .push(format!("{missing}, so {} is left out", problem.name));
                continue;
            }
            let help = format!("write the {} there in Markdown, with $maths$", part.name());
            return Err(Diagnostic::new(missing).help(help).into());
        }
        let source = text::read(&path, MAX_STATEMENT_BYTES)?;
        document.add(&Tools::new(context, problem)?, problem, &path, &source)?;
    }
    Ok(document)
}

/// The statement `source`, which is the text of the file `path`, with the limits and groups of
/// `problem`.
pub(crate) fn of_text(
    tools: &Tools<'_>,
    problem: &Problem,
    path: &Path,
    source: &str,
    language: &str,
) -> Result<Document, Failure> {
    let mut document = Document::new(None, Part::Statement, language);
    document.add(tools, problem, path, source)?;
    Ok(document)
}

/// Only the default language falls back to the file that has no language in its name.
fn source_path(problem: &Problem, part: Part, language: &str) -> PathBuf {
    let path = problem.dir.join(format!("{}.{language}.md", part.name()));
    if path.exists() || language != DEFAULT_CODE {
        return path;
    }
    problem.dir.join(format!("{}.md", part.name()))
}
