//! The relative names of a program's files.

use std::path::{Component, Path, PathBuf};

const LONGEST_COMPONENT: usize = 255;

/// Returns the extension in lower case, or an empty text when there is none.
pub(super) fn extension(name: impl AsRef<Path>) -> String {
    let extension = name.as_ref().extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

/// Whether `name` stays below the folder that it is joined to.
pub(super) fn is_relative_name(name: &str) -> bool {
    if name.is_empty() || name.contains('\0') {
        return false;
    }
    Path::new(name)
        .components()
        .all(|part| matches!(part, Component::Normal(part) if part.len() <= LONGEST_COMPONENT))
}

/// Resolves `path` from the folder of the file `from`. Any `..` that leads above the top stays.
pub(super) fn beside(from: &str, path: &str) -> String {
    let mut resolved = PathBuf::new();
    for part in Path::new(from).with_file_name(path).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => {
                resolved.pop();
            }
            other => resolved.push(other),
        }
    }
    resolved.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_dots_that_lead_above_the_top_stay() {
        assert_eq!(beside("src/a.c", "./../../x/../b.h"), "../b.h");
    }
}
