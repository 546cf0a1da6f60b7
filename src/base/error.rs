//! Failures that stop a command. A contestant's failure is a verdict and is not among them.

use std::fmt::Display;

use crate::base::diagnostic::Diagnostic;

/// The judge itself failed.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Error(String);

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

/// Says what the judge was doing when a call failed.
pub(crate) trait Doing<T> {
    /// `what` completes "cannot ...".
    fn doing<S: Display>(self, what: impl FnOnce() -> S) -> Result<T, Error>;
}

impl<T, E: Display> Doing<T> for Result<T, E> {
    fn doing<S: Display>(self, what: impl FnOnce() -> S) -> Result<T, Error> {
        self.map_err(|cause| Error(format!("cannot {}: {cause}", what())))
    }
}

/// A mistake of the user's or a failure of the judge. The two have different exit codes.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Author(#[from] Diagnostic),
    #[error(transparent)]
    Judge(#[from] Error),
}
