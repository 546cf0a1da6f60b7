//! The report files that `grade` and `validate` can write.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::fs::atomic;
use crate::grader::{Submission, SubmissionResult};
use crate::problem::Problem;
use crate::report::{self, Review};
use crate::testdata::Test;
use crate::validate::Audit;

#[derive(clap::Args)]
pub(super) struct ReportArgs {
    /// Write the results as one HTML page
    #[arg(long, value_name = "FILE", value_parser = not_a_source)]
    html: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE", value_parser = not_a_source)]
    junit: Option<PathBuf>,
}

/// `--html a.cpp b.cpp`, typed as if the flag took no value, must not overwrite a submission.
fn not_a_source(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let languages = crate::program::Languages::new(&Default::default())
        .map_err(|mistake| mistake.to_string())?;
    match languages.by_path(&path) {
        Some(language) => Err(format!(
            "that is a name for {} source; name the file to write the report to",
            language.name
        )),
        None => Ok(path),
    }
}

impl ReportArgs {
    pub fn write_graded(
        &self,
        problem: &Problem,
        tests: &[Test],
        submissions: &[Submission],
        results: &[SubmissionResult],
    ) -> Result<(), Failure> {
        self.write(&[Review::of_grading(problem, tests, submissions, results)])
    }

    pub fn write_audits(&self, audits: &[(Problem, Audit)]) -> Result<(), Failure> {
        let reviews: Vec<_> = audits
            .iter()
            .map(|(problem, audit)| Review::of_audit(problem, audit))
            .collect();
        self.write(&reviews)
    }

    fn write(&self, reviews: &[Review<'_>]) -> Result<(), Failure> {
        if let Some(path) = &self.html {
            write_report(path, report::html(reviews))?;
        }
        if let Some(path) = &self.junit {
            write_report(path, report::junit(reviews))?;
        }
        Ok(())
    }
}

fn write_report(path: &Path, rendered: io::Result<Vec<u8>>) -> Result<(), Diagnostic> {
    rendered
        .and_then(|bytes| atomic::write(path, &bytes))
        .map_err(|error| Diagnostic::io("write", path, &error))
}
