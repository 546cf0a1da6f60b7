//! Finds the file for each test among those handed in for an output-only task.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::error::{Doing, Error};
use crate::problem::MOST_TESTS;
use crate::testdata::Test;

const EXTENSIONS: [&str; 3] = ["out", "ans", "txt"];

/// The files by their lower-case names, both with and without their folders.
pub(crate) struct Outputs(HashMap<String, Vec<PathBuf>>);

impl Outputs {
    /// A folder that cannot be listed is an error, so that its files do not pass for missing.
    pub(super) fn list(root: &Path) -> Result<Self, Error> {
        let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
        let entries = walkdir::WalkDir::new(root).max_depth(8).into_iter();
        // Links are left out, because one could lead to the answer.
        let files = entries.filter(|entry| {
            entry
                .as_ref()
                .map_or(true, |entry| entry.file_type().is_file())
        });
        for entry in files.take(4 * MOST_TESTS) {
            let entry = entry.doing(|| format!("read {}", root.display()))?;
            let path = entry.path();
            if !is_output(path) {
                continue;
            }
            let name = path.with_extension("").to_string_lossy().to_lowercase();
            let after_slashes = name.rmatch_indices('/').map(|(slash, _)| slash + 1);
            for start in after_slashes.chain([0]).take(entry.depth() + 1) {
                let paths = by_name.entry(name[start..].to_owned()).or_default();
                paths.push(path.to_owned());
            }
        }
        Ok(Self(by_name))
    }

    /// Finds `GROUP/TEST.out`, or else `TEST.out` if only one of `tests` has that name.
    pub(super) fn find(&self, test: &Test, tests: &[Test]) -> Result<&Path, String> {
        let mut name = test.name.as_str();
        if self.named(name).is_empty() && is_unique(test.short_name(), tests) {
            name = test.short_name();
        }
        match self.named(name) {
            [path] => Ok(path),
            [first, second, ..] => Err(format!(
                "both {} and {} could be its output",
                first.display(),
                second.display()
            )),
            [] => Err(format!("the output file {name}.out is missing")),
        }
    }

    fn named(&self, name: &str) -> &[PathBuf] {
        self.0.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

fn is_output(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

fn is_unique(short_name: &str, tests: &[Test]) -> bool {
    let names = tests.iter().map(Test::short_name);
    names
        .filter(|name| name.eq_ignore_ascii_case(short_name))
        .count()
        == 1
}
