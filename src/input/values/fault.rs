//! What is wrong with a value.

/// What is wrong with one variable's value, and where in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fault {
    /// In a message, it follows the variable's name.
    pub complaint: String,
    /// The word of the value as it is written, from 0.
    pub word: usize,
    /// The byte in that word, unless all of it is at fault.
    pub byte: Option<usize>,
}

impl Fault {
    pub(crate) fn new(complaint: impl Into<String>) -> Self {
        Self::at(0, complaint)
    }

    pub(crate) fn at(word: usize, complaint: impl Into<String>) -> Self {
        Self {
            complaint: complaint.into(),
            word,
            byte: None,
        }
    }

    pub(crate) fn about(&self, name: &str) -> String {
        if name.is_empty() {
            self.complaint.clone()
        } else {
            format!("`{name}` {}", self.complaint)
        }
    }
}
