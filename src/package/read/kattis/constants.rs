//! `constants`: `{{name}}` in a package's programs and settings stands for a value.

use std::path::Path;
use std::sync::Arc;

use super::{folder, value};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::text;
use crate::base::units::MIB;
use crate::fs::atomic;
use crate::problem::Problem;
use crate::yaml::{Node, Shape};

const PROGRAM_FOLDERS: [&str; 5] = [
    "input_validators",
    "output_validator",
    "output_validators",
    "include",
    "submissions",
];

/// Each sequence, braces included, with its value.
pub(super) struct Constants(Vec<(String, String)>);

impl Constants {
    pub fn read(root: &Node) -> Result<Self, Diagnostic> {
        let mut sequences = Vec::new();
        for (name, constant) in value(root, "constants")
            .map(Node::entries)
            .transpose()?
            .unwrap_or_default()
        {
            let name = name.text()?;
            let main = constant.get("value").unwrap_or(constant).text()?;
            sequences.extend(
                [name.to_owned(), format!("{name}.value")].map(|name| (name, main.to_owned())),
            );
            if let Shape::Map(variants) = constant.shape() {
                for (variant, text) in variants {
                    sequences.push((
                        format!("{name}.{}", variant.text()?),
                        text.text()?.to_owned(),
                    ));
                }
            }
        }
        Ok(Self(
            sequences
                .into_iter()
                .map(|(name, value)| (format!("{{{{{name}}}}}"), value))
                .collect(),
        ))
    }

    pub fn substitute(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (sequence, value)| {
            text.replace(sequence, value)
        })
    }

    /// Moves the problem to a scratch folder that has copies of the programs, filled in, and links to the rest.
    pub fn apply(&self, problem: &mut Problem) -> Result<(), Failure> {
        if self.0.is_empty() {
            return Ok(());
        }
        let scratch = match problem.unpacked.take() {
            Some(scratch) => scratch,
            None => Arc::new(tempfile::tempdir().doing(|| "make a scratch folder")?),
        };
        let filled = scratch.path().join("filled");
        std::fs::create_dir(&filled).doing(|| "make a scratch folder")?;
        let original = problem
            .dir
            .canonicalize()
            .map_err(|error| Diagnostic::io("read", &problem.dir, &error))?;
        for path in folder::list(&original)?
            .into_iter()
            .chain([original.join(".timelimit")])
        {
            let name = folder::name(&path);
            if PROGRAM_FOLDERS.contains(&name.as_str()) || name == "statement" {
                self.copy(&path, &filled.join(name))?;
            } else {
                std::os::unix::fs::symlink(&path, filled.join(name))
                    .doing(|| "fill a scratch folder")?;
            }
        }
        (problem.dir, problem.unpacked) = (filled, Some(scratch));
        Ok(())
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<(), Failure> {
        for entry in walkdir::WalkDir::new(from).follow_links(true).max_depth(16) {
            let entry = entry.map_err(|error| Diagnostic::io("read", from, &error.into()))?;
            if entry.file_type().is_file() {
                let bytes = String::from_utf8(text::read_bytes(entry.path(), 64 * MIB)?)
                    .map_or_else(
                        |binary| binary.into_bytes(),
                        |text| self.substitute(text).into_bytes(),
                    );
                let copy = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
                atomic::write(&copy, &bytes).doing(|| "fill a scratch folder")?;
            }
        }
        Ok(())
    }
}
