//! Checks that a program compiles with the old standards that Hydro and Luogu use for the setter's
//! programs.

use std::path::Path;

use super::adapter;
use super::exporter::Exporter;
use crate::base::diagnostic::Diagnostic;
use crate::package::folder;
use crate::program::{Build, Source};

/// `name` is what the message calls the program. `more_flags` are added to the standard's.
pub(super) fn check(
    export: &Exporter<'_>,
    name: &str,
    source: &Source,
    more_flags: &[&str],
) -> Result<(), Diagnostic> {
    let (standard, newest) = if adapter::is_cpp(&source.main) {
        ("c++14", "gnu++2a")
    } else if folder::has_extension(Path::new(&source.main), &["c"]) {
        ("c99", "gnu17")
    } else {
        return Ok(());
    };
    let build_as = |standard: &str| {
        let mut flags = vec![format!("-std={standard}")];
        flags.extend(more_flags.iter().map(|flag| flag.to_string()));
        let mut source = source.clone();
        source.exam_flags = Some(flags);
        export.context.build(&source)
    };
    // An export needs no compiler, and the other judge may have a header that is missing here.
    if let Ok(Build::Failed(message)) = build_as(standard)
        && let Ok(Build::Ready(_)) = build_as(newest)
    {
        let standard = standard.to_uppercase();
        let what = format!("{name}, which does not compile as {standard}:\n{message}");
        return Err(export.refusal(&what, &format!("rewrite it in {standard}")));
    }
    Ok(())
}
