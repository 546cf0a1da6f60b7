//! Names a program's files so that Kattis's tools start it from the right one.

use crate::package::export::adapter;
use crate::package::export::exporter::Exporter;
use crate::package::sources;
use crate::program::Source;

/// problemtools and BAPCtools start from this file, or else from the first in name order.
pub(super) const PYTHON_MAIN: &str = "main.py";

/// Puts the files of `source` in `folder`.
pub(super) fn add(export: &mut Exporter<'_>, folder: &str, mut source: Source) {
    let modules = source.files.keys().filter(|name| adapter::is_python(name));
    if adapter::is_python(&source.main) && modules.count() > 1 && source.main != PYTHON_MAIN {
        if source.files.contains_key(PYTHON_MAIN) {
            export.warn(format!(
                "Kattis's tools will start {folder} from {PYTHON_MAIN}, not from {}: rename that",
                source.main
            ));
        } else if let Some(code) = source.files.remove(&source.main) {
            source.files.insert(PYTHON_MAIN.to_owned(), code);
        }
    }
    sources::add(&mut export.tree, folder, source);
}
