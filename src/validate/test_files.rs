//! A test held in memory, for judging outputs that `validate` makes up.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::score::Score;
use crate::base::text;
use crate::base::verdict::Verdict;
use crate::context::LARGEST_TEST;
use crate::grader::{Grader, TestCase, TestResult};
use crate::sandbox::Data;
use crate::testdata::Test;

pub(super) struct TestFiles<'a> {
    pub test: &'a Test,
    input: Vec<u8>,
    pub answer: Vec<u8>,
}

impl<'a> TestFiles<'a> {
    pub fn read(test: &'a Test) -> Result<Self, Diagnostic> {
        let answer = test.answer.as_deref().map(read_normalised).transpose()?;
        Ok(Self {
            test,
            input: read_normalised(&test.input)?,
            answer: answer.unwrap_or_default(),
        })
    }

    pub fn case<'c>(&'c self, grader: &'c Grader<'_>) -> TestCase<'c> {
        TestCase {
            group: self.test.group,
            worth: grader.worth(self.test.group),
            input: Data::Bytes(&self.input),
            answer: Data::Bytes(&self.answer),
        }
    }
}

/// A poor output may rightly be accepted with a part of the points.
pub(super) fn has_full_points(result: &TestResult) -> bool {
    result.verdict == Verdict::Ac && result.share >= Score::one()
}

fn read_normalised(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let bytes = text::read_bytes(path, LARGEST_TEST)?;
    Ok(text::normalise(&bytes).into_owned())
}
