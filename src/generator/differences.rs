//! Compares a data folder with what the generator makes now.

use std::collections::HashSet;

use super::existing::ExistingData;
use crate::testdata::{FileState, ManifestEntry};

/// Returns one sentence for each difference between the `stored` tests and the `expected` ones.
pub(super) fn list(
    existing: &ExistingData<'_>,
    stored: &[ManifestEntry],
    expected: &[ManifestEntry],
) -> Vec<String> {
    // Large data is not committed, so a manifest with none of its files counts by its hashes.
    let is_manifest_only = existing.has_no_files();
    let mut found = Vec::new();
    for new in expected {
        let Some((old, state)) = existing.test_named(&new.name) else {
            found.push(format!("{} is missing", new.name));
            continue;
        };
        if let Some(fault) = file_fault(&old.input, &new.input, state.input, is_manifest_only) {
            found.push(format!("{} {fault}", new.input_file()));
        }
        if let Some(fault) = file_fault(&old.answer, &new.answer, state.answer, is_manifest_only) {
            found.push(format!("{} {fault}", new.answer_file()));
        }
    }
    let names: HashSet<&str> = expected.iter().map(|entry| entry.name.as_str()).collect();
    for old in stored {
        if !names.contains(old.name.as_str()) {
            found.push(format!("{} is no longer a test", old.name));
        }
    }
    found
}

fn file_fault(
    stored_hash: &str,
    expected_hash: &str,
    state: FileState,
    is_manifest_only: bool,
) -> Option<&'static str> {
    if stored_hash != expected_hash {
        return Some("differs from what the generator makes");
    }
    match state {
        FileState::Edited => Some("was edited"),
        FileState::Missing if !is_manifest_only => Some("is missing"),
        FileState::Missing | FileState::Intact => None,
    }
}
