//! The statement as one web page, for judges that show HTML.

use std::path::Path;

use super::exporter::Exporter;
use crate::base::error::Failure;
use crate::generator::Tools;
use crate::problem::{Files, Group, Problem, Task};
use crate::report::statement;

/// Renders `markdown`, which is the text of the file `path`, as the exported problem is judged.
pub(super) fn render(
    export: &mut Exporter<'_>,
    path: &Path,
    markdown: &str,
    language: &str,
) -> Result<String, Failure> {
    let tools = Tools::new(export.context, export.problem)?;
    let shown = as_judged(export.problem, export.pass_fail);
    let document = statement::of_text(&tools, &shown, path, markdown, language)?;
    let html = document.html()?;
    for warning in document.warnings {
        export.warn(warning);
    }
    Ok(html)
}

/// The problem with the limits, groups and files that the other judge will have.
pub(super) fn as_judged(problem: &Problem, pass_fail: bool) -> Problem {
    let mut shown = problem.clone();
    shown.limits = shown.limits_of(0);
    if pass_fail {
        shown.groups.retain(Group::is_samples);
    }
    if shown.task.named_files().stdio {
        shown.task = Task::batch(Files::default());
    }
    shown
}
