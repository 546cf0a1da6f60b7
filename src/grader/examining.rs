//! Runs one stored test for someone who is looking for a bug.

use super::Grader;
use super::case::{JudgedRun, TestCase};
use super::result::TestResult;
use super::running::stderr_end;
use crate::base::error::{Doing, Error};
use crate::base::units::MIB;
use crate::program::{Program, Source};
use crate::sandbox::Data;
use crate::testdata;

const OUTPUT_KEPT: u64 = MIB;

pub(crate) struct Examined {
    pub result: TestResult,
    /// The start of what the program wrote, even if it then crashed.
    pub output: Vec<u8>,
    /// The end of its stderr, whatever its verdict.
    pub stderr: String,
}

impl Grader<'_> {
    pub fn examine(&self, program: &Program, index: usize) -> Result<Examined, Error> {
        let test = &self.tests[index];
        let mut examined = self.with_case(test, |case| self.examine_case(program, case))?;
        examined.result.name.clone_from(&test.name);
        Ok(examined)
    }

    pub fn examine_case(&self, program: &Program, case: TestCase<'_>) -> Result<Examined, Error> {
        let JudgedRun {
            mut result,
            execution,
        } = self.judge.judge_program(program, case)?;
        self.judge.add_transcript(&mut result, program, case);
        let mut output = Vec::new();
        if let Some(written) = execution.as_ref().and_then(|run| run.written()) {
            output = testdata::head(Data::Captured(written), OUTPUT_KEPT)
                .doing(|| "read the program's output")?;
        }
        let stderr = execution
            .map(|run| stderr_end(&run.facts))
            .unwrap_or_default();
        Ok(Examined {
            result,
            output,
            stderr,
        })
    }

    /// `result` is that of `source` on the test at `index`.
    pub fn add_cause(
        &self,
        result: &mut TestResult,
        source: &Source,
        index: usize,
    ) -> Result<(), Error> {
        self.with_case(&self.tests[index], |case| {
            self.judge.add_cause(result, source, case);
            Ok(())
        })
    }
}
