//! Where DOMjudge 8.3 and 9.0 differ from the legacy Kattis format, which they partly read.

use std::path::{Path, PathBuf};

use super::exporter::{Exporter, USE_KATTIS};
use super::statements::{self, Translation};
use super::target::Target;
use super::{groups, page, scores};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::package::{folder, statement};
use crate::program::Source;

const STATEMENT_FOLDER: &str = "problem_statement";
/// Where problems and packages keep a finished statement, in order of preference.
const PDF_STATEMENTS: [&str; 6] = [
    "problem.pdf",
    "problem_statement/problem.pdf",
    "problem_statement/problem.en.pdf",
    "statement/problem.en.pdf",
    "statements/.pdf/english/problem.pdf",
    "statement.pdf",
];
/// DOMjudge's default limits for a checker.
const SCRIPT_SECONDS: u64 = 30;
const SCRIPT_MEBIBYTES: u64 = 2048;
/// What DOMjudge can build without a script.
const SOURCE_EXTENSIONS: [&str; 5] = ["c", "cpp", "cc", "java", "py"];
const HEADER_EXTENSIONS: [&str; 4] = ["h", "hh", "hpp", "hxx"];

/// DOMjudge names the problem after the zip, and fails if no letter or digit is left of that.
pub(super) fn check_file_name(zip: &Path) -> Result<(), Diagnostic> {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    if folder::stem(zip).contains(is_kept) {
        return Ok(());
    }
    let message = format!("DOMjudge cannot name a problem after {}", zip.display());
    Err(Diagnostic::new(message).help("give the zip a name with English letters or digits"))
}

/// Refuses what DOMjudge would ignore, and leaves out the points.
pub(super) fn prepare(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    let problem = export.problem;
    if !problem.extra.is_empty() {
        return Err(export.refusal("files that are compiled with each submission", USE_KATTIS));
    }
    if !export.pass_fail && !scores::is_won_whole(&groups::all(export)) {
        export.warn(
            "DOMjudge has no partial points, so a submission must pass every test; \
             add --pass-fail to say so",
        );
    }
    export.pass_fail = true;
    Ok(())
}

/// For output validator flags that differ between groups. DOMjudge reads only those for all tests.
pub(super) fn refuse_or_warn_of_flags(export: &mut Exporter<'_>) -> Result<(), Diagnostic> {
    if export.target == Target::Domjudge {
        export.single_compare()?;
    }
    if export.target == Target::KattisLegacy {
        export.warn("the groups compare output differently, which DOMjudge would misjudge");
    }
    Ok(())
}

/// DOMjudge reads no limits for a checker from the package.
pub(super) fn warn_of_script_limits(export: &mut Exporter<'_>, seconds: u64, mebibytes: u64) {
    if seconds > SCRIPT_SECONDS || mebibytes > SCRIPT_MEBIBYTES {
        export.warn(
            "the checker may need more than DOMjudge allows by default: \
             see `script_timelimit` and `script_memory_limit` in its configuration",
        );
    }
}

/// DOMjudge puts a validator's files in one folder, and builds whichever source it lists first.
pub(super) fn check_program(
    export: &Exporter<'_>,
    path: &Path,
    source: &Source,
) -> Result<(), Diagnostic> {
    let extension = Path::new(&source.main).extension().unwrap_or_default();
    let is_known = SOURCE_EXTENSIONS.iter().any(|known| extension == *known);
    if is_known && is_one_file_with_headers(source) {
        return Ok(());
    }
    Err(export.refusal(
        &export.problem.relative(path),
        "make it one .c, .cpp, .java or .py file, with any headers beside it",
    ))
}

pub(super) fn is_one_file_with_headers(source: &Source) -> bool {
    source.files.keys().all(|name| {
        let is_header = folder::has_extension(Path::new(name), &HEADER_EXTENSIONS);
        !name.contains('/') && (is_header || *name == source.main)
    })
}

/// DOMjudge shows one statement, so the translations become attachments.
pub(super) fn add_statements(export: &mut Exporter<'_>) -> Result<(), Failure> {
    let problem = export.problem;
    let shown = format!("{STATEMENT_FOLDER}/problem.html");
    let sources = statement::markdown(problem)?;
    for (index, source) in sources.iter().enumerate() {
        let html = page::render(export, &source.path, &source.read()?, &source.language)?;
        if index == 0 {
            export.tree.add(&shown, html);
        } else {
            let name = format!("attachments/problem.{}.html", source.language);
            export.tree.add(name, html);
        }
    }
    for translation in statements::translations(export)? {
        translation.add_markdown(export, STATEMENT_FOLDER);
    }
    if !sources.is_empty() {
        return Ok(());
    }
    if let Some(pdf) = pdf_statement(&problem.dir) {
        let name = format!("{STATEMENT_FOLDER}/problem.pdf");
        export.tree.copy(name, &pdf);
        return Ok(());
    }
    let empty = Translation::empty(export);
    let html = page::render(export, &problem.dir, &empty.body, &empty.language)?;
    export.tree.add(shown, html);
    Ok(())
}

fn pdf_statement(dir: &Path) -> Option<PathBuf> {
    for base in [dir.to_owned(), dir.join("original")] {
        for name in PDF_STATEMENTS {
            if base.join(name).is_file() {
                return Some(base.join(name));
            }
        }
    }
    None
}
