//! Inputs and outputs with which the setter tests the validators and the checker.

use crate::yaml::Node;

#[derive(Debug, Clone)]
pub(crate) struct Example {
    pub must_be_accepted: bool,
    /// With `None`, only the whole problem's constraints apply, and the last group's checker.
    pub group: Option<usize>,
    pub input: String,
    /// With an output, it is the output that must be accepted or rejected, and not the input.
    pub output: Option<String>,
    /// With `None`, the reference gives it.
    pub answer: Option<String>,
    pub node: Node,
}
