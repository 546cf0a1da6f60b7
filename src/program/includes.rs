use std::path::{Path, PathBuf};
pub(super) fn gather(_: &mut super::Source, _: &Path, _: &[PathBuf]) -> Result<(), crate::diagnostic::Diagnostic> {
    Ok(())
}
