//! The handouts as a zip that Moodle and Canvas give back to the students.

use std::path::Path;

use super::html::{Page, Site};
use crate::base::diagnostic::Diagnostic;
use crate::contest::Standings;
use crate::fs::tree::FileTree;

pub(crate) const FEEDBACK_ZIP: &str = "feedback.zip";

/// The handouts must have been written to `out`. Nothing is written if no platform takes them.
pub(super) fn write(
    standings: &Standings<'_>,
    site: &Site<'_>,
    out: &Path,
) -> Result<(), Diagnostic> {
    let mut tree = FileTree::default();
    for (index, row) in standings.rows.iter().enumerate() {
        if let Some(name) = &row.identity.feedback_name {
            tree.copy(name, &out.join(site.path_of(Page::Handout(index))));
        }
    }
    if standings.has_feedback() {
        tree.write_zip(&out.join(FEEDBACK_ZIP))?;
    }
    Ok(())
}
