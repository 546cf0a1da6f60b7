//! Turns runs into verdicts and verdicts into a score.

mod batch;
mod case;
mod cause;
mod checking;
mod exam;
mod examining;
mod hint_texts;
mod hints;
mod home_judge;
mod interaction;
mod outputs;
mod reach;
mod result;
mod rules_key;
mod running;
mod scoring;
mod share;
mod submission;
mod total;
mod worth;

use std::path::Path;

pub(crate) use batch::{GradingHooks, Job, Options, grade_all};
pub(crate) use case::{CaseJudge, JudgedRun, TestCase};
pub(crate) use examining::Examined;
pub(crate) use hint_texts::translated_hint;
pub(crate) use result::{GroupResult, SCHEMA, SubmissionResult, TestResult};
pub(crate) use running::{execute, exit_code, stderr_end};
pub(crate) use submission::{BuildFailure, Prepared, Submission, Work, with_extra};
pub(crate) use worth::{TestWorths, test_count_matters, test_worth, tests_per_group};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::problem::{CheckerProgram, Compare, Problem};
use crate::program::{Program, Source};
use crate::sandbox::Data;
use crate::testdata::{Test, TestFile};

/// Judges any number of submissions on a problem's stored tests, from any number of threads.
pub(crate) struct Grader<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    /// The tests, in order.
    pub tests: &'a [Test],
    pub judge: CaseJudge<'a>,
    pub worths: TestWorths,
    /// A failed interactive test is run a second time, to show the end of its dialogue.
    pub adds_transcripts: bool,
}

impl<'a> Grader<'a> {
    /// Builds the problem's checkers. If one fails, every submission gets JE.
    pub fn new(context: &'a Context, problem: &'a Problem, tests: &'a [Test]) -> Self {
        Self::with_sources(context, problem, tests, |path| context.setter_source(path))
    }

    /// Works as [`Self::new`] does, for checkers whose sources were gathered elsewhere.
    pub fn with_sources(
        context: &'a Context,
        problem: &'a Problem,
        tests: &'a [Test],
        source_of: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Self {
        Self {
            context,
            problem,
            tests,
            judge: CaseJudge::with_sources(context, problem, source_of),
            worths: TestWorths::of_tests(problem, tests),
            adds_transcripts: false,
        }
    }

    pub fn with_transcripts(mut self) -> Self {
        self.adds_transcripts = true;
        self
    }

    /// Says why nothing can be judged, if that is so.
    pub fn fault(&self) -> Option<&str> {
        self.judge.fault()
    }

    /// The points of one test of `group`.
    pub fn worth(&self, group: usize) -> &Score {
        self.worths.of_group(group)
    }

    fn program_of(&self, checker: &CheckerProgram) -> Result<&Program, Error> {
        self.judge.program_of(checker)
    }

    /// Judges the test at `index`. `submission` is the name that the log shows.
    pub fn run_test(&self, submission: &str, prepared: &Prepared, index: usize) -> TestResult {
        let test = &self.tests[index];
        let result = match test.while_unchanged(|| self.try_test(prepared, test)) {
            Ok(result) => result,
            Err(error) => TestResult::new(Verdict::Je, error.to_string()),
        };
        log::debug!("{submission} on {}: {}", test.name, result.for_log());
        result.named(&test.name)
    }

    /// Loads the test's files for `work`.
    fn with_case<T>(
        &self,
        test: &Test,
        work: impl FnOnce(TestCase<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let compare = self.problem.compare_of(test.group);
        let normalise = test.as_saved && !compare.keeps_bytes();
        let input = TestFile::load(&test.input, normalise)?;

        // The built-in comparisons decode the answer themselves while they stream it.
        let program_reads_answer =
            matches!(compare, Compare::Program(_)) || self.problem.task.is_interactive();
        let answer = match &test.answer {
            Some(path) => Some(TestFile::load(path, normalise && program_reads_answer)?),
            None => None,
        };
        work(TestCase {
            group: test.group,
            worth: self.worth(test.group),
            input: input.data(),
            answer: answer.as_ref().map_or(Data::Bytes(b""), TestFile::data),
        })
    }

    fn try_test(&self, prepared: &Prepared, test: &Test) -> Result<TestResult, Error> {
        self.with_case(test, |case| match prepared {
            Prepared::Program(program) => {
                let mut result = self.judge.judge_program(program, case)?.result;
                if self.adds_transcripts {
                    self.judge.add_transcript(&mut result, program, case);
                }
                Ok(result)
            }
            Prepared::Outputs(outputs) => match outputs.find(test, self.tests) {
                Ok(path) => self.judge.judge_file(case, path),
                Err(why) => Ok(TestResult::new(Verdict::Wa, why)),
            },
        })
    }

    fn prepare(&self, submission: &Submission) -> Result<Prepared, BuildFailure> {
        if let Some(fault) = self.fault() {
            return Err(BuildFailure::Judge(fault.to_owned()));
        }
        match &submission.work {
            Work::Source(source) => self.judge.build(source).map(Prepared::Program),
            Work::Outputs(path) => outputs::Outputs::list(path)
                .map(Prepared::Outputs)
                .map_err(BuildFailure::of_judge),
        }
    }
}
