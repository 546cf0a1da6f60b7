//! Turns a failed system call into an error that names the step.

use std::fmt::Display;
use std::io;

/// Names the step of the set-up that failed.
pub(super) trait NamedStep<T> {
    /// `what` completes "cannot ...".
    fn step(self, what: impl Display) -> io::Result<T>;
}

impl<T, E: Display> NamedStep<T> for Result<T, E> {
    fn step(self, what: impl Display) -> io::Result<T> {
        self.map_err(|cause| io::Error::other(format!("cannot {what}: {cause}")))
    }
}

/// The result of a C call that returns -1 on failure. It allocates nothing.
pub(super) fn checked(result: impl Into<i64>) -> io::Result<i64> {
    match result.into() {
        -1 => Err(io::Error::last_os_error()),
        value => Ok(value),
    }
}
