//! Notices edits to files that are read after keys were made from them.
//!
//! A result that came from an edited file must not be stored under the key of the old one. The
//! grader watches the tests themselves.

use super::keys;
use crate::base::error::Error;
use crate::fs::fingerprint::Fingerprint;
use crate::grader::{Submission, Work};
use crate::problem::Problem;

/// The files of a problem's checkers, and those that are compiled with each submission.
pub(crate) fn problem_programs(problem: &Problem) -> Fingerprint {
    let mut paths = problem.extra.clone();
    for checker in problem.checker_programs() {
        paths.push(checker.program.clone());
    }
    Fingerprint::take(paths)
}

/// The files that the results of one submission depend on.
pub(super) struct Watched<'a> {
    programs: &'a Fingerprint,
    /// A source is read once, but a folder of outputs is read test by test.
    outputs: Option<Fingerprint>,
}

impl<'a> Watched<'a> {
    /// `key` is the submission's key, which was made earlier.
    pub fn new(
        programs: &'a Fingerprint,
        submission: &Submission,
        key: &str,
    ) -> Result<Self, Error> {
        let Work::Outputs(folder) = &submission.work else {
            return Ok(Self {
                programs,
                outputs: None,
            });
        };
        let outputs = Some(Fingerprint::take(vec![folder.clone()]));
        if keys::of_outputs(folder).ok().as_deref() != Some(key) {
            return Err(changed(&format!("{} has changed", folder.display())));
        }
        Ok(Self { programs, outputs })
    }

    pub fn check(&self) -> Result<(), Error> {
        for fingerprint in self.outputs.iter().chain([self.programs]) {
            if !fingerprint.is_current() {
                return Err(changed(&fingerprint.describe_change()));
            }
        }
        Ok(())
    }
}

fn changed(change: &str) -> Error {
    Error::new(format!(
        "{change} during the judging; run the same command to continue"
    ))
}
