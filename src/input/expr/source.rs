//! Where a constraint was written, for messages.

use std::sync::Arc;

use crate::yaml::Node;

/// A constraint as a message should quote it, and where it was written.
#[derive(Debug, Clone)]
pub(crate) struct Source {
    pub text: Arc<str>,
    pub node: Node,
    /// Whether it is a `require` rule, which can only reject what was generated.
    pub is_require: bool,
}

impl Source {
    pub fn new(text: &str, node: &Node) -> Self {
        Self {
            text: text.into(),
            node: node.clone(),
            is_require: false,
        }
    }

    pub fn written(key: &str, value: &str, node: &Node) -> Self {
        Self::new(&format!("`{key}: {value}`"), node)
    }

    pub fn require(rule: &str, node: &Node) -> Self {
        Self {
            is_require: true,
            ..Self::written("require", rule, node)
        }
    }
}
