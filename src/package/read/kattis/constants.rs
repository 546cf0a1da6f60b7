//! `constants`: `{{name}}` in a package's programs and settings stands for a value.

use std::path::Path;
use std::sync::Arc;

use super::values::value;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::text;
use crate::base::units::MIB;
use crate::fs::atomic;
use crate::fs::temporary::TemporaryFolder;
use crate::package::folder;
use crate::problem::Problem;
use crate::yaml::{Node, Shape};

/// The folders whose files may use constants.
const FOLDERS_WITH_CONSTANTS: [&str; 6] = [
    "input_validators",
    "output_validator",
    "output_validators",
    "include",
    "submissions",
    "statement",
];

/// Each placeholder, braces included, with its value.
pub(super) struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn read(root: &Node) -> Result<Self, Diagnostic> {
        let mut constants = Self(Vec::new());
        let Some(map) = value(root, "constants") else {
            return Ok(constants);
        };
        for (name, constant) in map.entries()? {
            let name = name.text()?;
            let main_value = constant.get("value").unwrap_or(constant).text()?;
            constants.define(name, main_value);
            constants.define(&format!("{name}.value"), main_value);
            if let Shape::Map(variants) = constant.shape() {
                for (variant, text) in variants {
                    constants.define(&format!("{name}.{}", variant.text()?), text.text()?);
                }
            }
        }
        Ok(constants)
    }

    fn define(&mut self, name: &str, value: &str) {
        let placeholder = ["{{", name, "}}"].concat();
        self.0.push((placeholder, value.to_owned()));
    }

    pub fn substitute(&self, mut text: String) -> String {
        for (placeholder, value) in &self.0 {
            text = text.replace(placeholder, value);
        }
        text
    }

    /// Moves the problem to a scratch folder. That holds copies of the programs with the constants
    /// filled in, and links to the other files.
    pub fn apply(&self, problem: &mut Problem) -> Result<(), Failure> {
        if self.0.is_empty() {
            return Ok(());
        }
        let scratch = match problem.unpacked.take() {
            Some(scratch) => scratch,
            None => Arc::new(TemporaryFolder::new().doing(|| "make a scratch folder")?),
        };
        let filled = scratch.path().join("filled");
        std::fs::create_dir(&filled).doing(|| "make a scratch folder")?;
        let original = folder::real_path(&problem.dir)?;
        let mut paths = folder::list(&original)?;
        // The list leaves out hidden files.
        paths.push(original.join(".timelimit"));
        for path in paths {
            let name = folder::name(&path);
            if FOLDERS_WITH_CONSTANTS.contains(&name.as_str()) {
                self.copy(&path, &filled.join(name))?;
            } else {
                std::os::unix::fs::symlink(&path, filled.join(name))
                    .doing(|| "fill a scratch folder")?;
            }
        }
        problem.dir = filled;
        problem.unpacked = Some(scratch);
        Ok(())
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<(), Failure> {
        for entry in walkdir::WalkDir::new(from).follow_links(true).max_depth(16) {
            let entry = entry.map_err(|error| Diagnostic::io("read", from, &error.into()))?;
            if entry.file_type().is_file() {
                let bytes = match String::from_utf8(text::read_bytes(entry.path(), 64 * MIB)?) {
                    Ok(text) => self.substitute(text).into_bytes(),
                    Err(binary) => binary.into_bytes(),
                };
                let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
                atomic::write(&copy, &bytes).doing(|| "fill a scratch folder")?;
            }
        }
        Ok(())
    }
}
