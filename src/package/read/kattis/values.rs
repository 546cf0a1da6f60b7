//! Reads the values in a package's YAML files, which each version writes a little differently.

use crate::base::diagnostic::Diagnostic;
use crate::yaml::{Node, Shape};

/// The value under `key`, unless it is left empty.
pub(super) fn value<'a>(map: &'a Node, key: &str) -> Option<&'a Node> {
    map.get(key)
        .filter(|node| !matches!(node.shape(), Shape::Null))
}

/// Arguments, which older versions write as one text and newer ones as a list.
pub(super) fn words(node: &Node) -> Result<Vec<String>, Diagnostic> {
    if let Shape::Text(text) = node.shape() {
        return Ok(text.split_whitespace().map(str::to_owned).collect());
    }
    let mut words = Vec::new();
    for item in node.items() {
        words.push(item.text()?.to_owned());
    }
    Ok(words)
}

/// As [`words`], with none for a missing value.
pub(super) fn optional_words(node: Option<&Node>) -> Result<Vec<String>, Diagnostic> {
    match node {
        Some(node) => words(node),
        None => Ok(Vec::new()),
    }
}
