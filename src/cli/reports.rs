//! The report files that `grade` and `validate` can write.

use std::path::PathBuf;

use crate::error::Failure;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;
use crate::validate::Audit;

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Write the results as one HTML page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

impl ReportArgs {
    pub fn write_graded(&self, _: &Problem, _: &[Submission], _: &[SubmissionResult]) -> Result<(), Failure> {
        Ok(())
    }

    pub fn write_audits(&self, _: &[(Problem, Audit)]) -> Result<(), Failure> {
        Ok(())
    }
}
