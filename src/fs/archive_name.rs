//! The endings of the names of the archives that can be read.

use std::path::Path;

const ENDINGS: [&str; 4] = [".zip", ".tar.gz", ".tgz", ".tar"];

/// `name` without an archive's ending, in any letter case. `None` if it has no such ending.
pub(crate) fn without_ending(name: &str) -> Option<&str> {
    let lower_case = name.to_ascii_lowercase();
    let ending = ENDINGS.iter().find(|end| lower_case.ends_with(*end))?;
    Some(&name[..name.len() - ending.len()])
}

pub(crate) fn has_ending(path: &Path) -> bool {
    without_ending(&path.to_string_lossy()).is_some()
}

/// The name of what the archive holds, such as `sum` for `sum.tar.gz` or `sum.kpp`.
pub(crate) fn stem(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    without_ending(&name).unwrap_or(&stem).to_owned()
}
