//! The statement as one web page, for judges that show HTML.

use std::path::Path;

use super::exporter::Exporter;
use crate::base::error::Failure;
use crate::generator::Tools;
use crate::problem::{Files, Group, Task};
use crate::report;

/// Renders `markdown`, which is the text of the file `path`, as the exported problem is judged.
pub(super) fn render(
    export: &mut Exporter<'_>,
    path: &Path,
    markdown: &str,
    language: &str,
) -> Result<String, Failure> {
    let tools = Tools::new(export.context, export.problem)?;
    let mut shown = export.problem.clone();
    shown.limits = shown.limits_of(0);
    if export.pass_fail {
        shown.groups.retain(Group::is_samples);
    }
    if shown.task.named_files().stdio {
        shown.task = Task::batch(Files::default());
    }
    let page = report::statement::render_text(&tools, &shown, path, markdown, language)?;
    for warning in page.warnings {
        export.warn(warning);
    }
    Ok(page.html)
}
