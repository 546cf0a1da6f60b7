//! Reads the values in Hydro's `config.yaml` as Hydro does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::units;
use crate::package::folder;
use crate::problem::Limits;
use crate::yaml::{Node, Shape};

/// A map in which a key with no value counts as missing.
#[derive(Clone, Copy)]
pub(super) struct Settings<'a>(pub Option<&'a Node>);

impl<'a> Settings<'a> {
    pub fn get(self, key: &str) -> Option<&'a Node> {
        let node = self.0?.get(key)?;
        let is_empty = matches!(node.shape(), Shape::Null) || node.text().is_ok_and(str::is_empty);
        if is_empty { None } else { Some(node) }
    }

    pub fn items(self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub fn entries(self) -> &'a [(Node, Node)] {
        match self.0.map(Node::shape) {
            Some(Shape::Map(entries)) => entries,
            _ => &[],
        }
    }

    /// The `inherited` limits, changed by any that this map sets.
    pub fn limits(self, inherited: Limits) -> Result<Limits, Diagnostic> {
        let mut limits = inherited;
        if let Some(time) = self.get("time") {
            limits.time = time.parsed(parse_time)?;
        }
        if let Some(memory) = self.get("memory") {
            limits.memory = memory.parsed(parse_memory)?;
        }
        Ok(limits)
    }

    /// A score of 0 counts as unset.
    pub fn score(self) -> Result<Option<Score>, Diagnostic> {
        let Some(node) = self.get("score") else {
            return Ok(None);
        };
        let score: Score = node.parsed(str::parse)?;
        Ok(if score.is_zero() { None } else { Some(score) })
    }
}

/// `node` is a file's name, or a map with the name under `file`.
pub(super) fn find_file(node: &Node, dir: &Path) -> Result<PathBuf, Diagnostic> {
    let name = node.get("file").unwrap_or(node);
    name.parsed(|name| folder::find(dir, name))
}

fn parse_time(text: &str) -> Result<Duration, String> {
    units::parse_time(&with_default_unit(text.trim_end_matches(['m', 'M']), "ms"))
}

fn parse_memory(text: &str) -> Result<u64, String> {
    units::parse_size(&with_default_unit(text, "MiB"))
}

fn with_default_unit(text: &str, unit: &str) -> String {
    if text.parse::<f64>().is_ok() {
        format!("{text}{unit}")
    } else {
        text.to_owned()
    }
}
