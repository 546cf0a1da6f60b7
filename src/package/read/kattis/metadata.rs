//! What a package's `problem.yaml` says, in any version of the format.

use std::path::Path;

use super::constants::Constants;
use super::values::{value, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::units::{self, MIB};
use crate::problem::{self, Files, RUNS_NO_SUBMISSION, Task};
use crate::yaml::Node;

const TYPES: [&str; 5] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "submit-answer",
];
const VALIDATIONS: [&str; 5] = ["default", "custom", "interactive", "multi-pass", "score"];

pub(super) struct Metadata {
    pub root: Node,
    pub is_legacy: bool,
    /// The words of `type` and of the legacy `validation`.
    types: Vec<String>,
    pub constants: Constants,
}

impl Metadata {
    pub fn read(dir: &Path) -> Result<Self, Diagnostic> {
        let path = dir.join(problem::FILE_NAME);
        let root = if path.exists() {
            Node::read(&path)?
        } else {
            Node::parse(problem::FILE_NAME, "{}")?
        };
        let is_legacy = match value(&root, "problem_format_version") {
            Some(version) => version.parsed(is_legacy_version)?,
            None => true,
        };
        let mut types = known_words(&root, "type", &TYPES)?;
        types.extend(known_words(&root, "validation", &VALIDATIONS)?);
        Ok(Self {
            constants: Constants::read(&root)?,
            root,
            is_legacy,
            types,
        })
    }

    pub fn has_type(&self, word: &str) -> bool {
        self.types.iter().any(|own| own == word)
    }

    pub fn limit(&self, key: &str) -> Option<&Node> {
        value(self.root.get("limits")?, key)
    }

    /// In bytes.
    pub fn size_limit(&self, key: &str, default_mib: u64) -> Result<u64, Diagnostic> {
        match self.limit(key) {
            Some(node) => node.parsed(|text| units::parse_size(&format!("{text}MiB"))),
            None => Ok(default_mib * MIB),
        }
    }

    /// In English, or else in the first language.
    pub fn title(&self) -> Option<&str> {
        let name = value(&self.root, "name")?;
        let title = match name.entries() {
            Ok([(_, first), ..]) => name.get("en").unwrap_or(first),
            _ => name,
        };
        title.text().ok()
    }

    /// An interactive problem starts as a batch task. It gets its interactor from the tests, which
    /// give the interactor's arguments.
    pub fn task(&self) -> Result<Task, Diagnostic> {
        if self.has_type("submit-answer") {
            // The format lists these two types as incompatible with `submit-answer`.
            if self.has_type("interactive") || self.has_type("multi-pass") {
                let node = self.root.get("type").unwrap_or(&self.root);
                return Err(node
                    .error(RUNS_NO_SUBMISSION)
                    .help("remove `submit-answer`, or else `interactive` and `multi-pass`"));
            }
            return Ok(Task::output_only());
        }
        let passes = match self.limit("validation_passes") {
            _ if !self.has_type("multi-pass") => 1,
            Some(node) => node.number::<u8>()?.max(1).into(),
            None => 2,
        };
        Ok(Task::Batch {
            files: Files::default(),
            passes,
        })
    }
}

fn is_legacy_version(version: &str) -> Result<bool, String> {
    match version {
        "legacy" | "legacy-icpc" => Ok(true),
        "2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft" => Ok(false),
        _ => Err(format!(
            "the version `{version}` is not one of legacy, 2023-07-draft and 2025-09"
        )),
    }
}

/// The words under `key` in lower case, each of which must be among those `known`.
fn known_words(root: &Node, key: &str, known: &[&str]) -> Result<Vec<String>, Diagnostic> {
    let Some(node) = value(root, key) else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    for word in words(node)? {
        let word = word.to_lowercase();
        if !known.contains(&word.as_str()) {
            return Err(node
                .error(format!("unknown {key} `{word}`"))
                .suggest(&word, known));
        }
        found.push(word);
    }
    Ok(found)
}
