//! Turns runs into verdicts and verdicts into a score.

mod batch;
mod checking;
mod interaction;
mod result;
mod rules_key;
mod running;
mod scoring;
mod submission;

use std::path::Path;

pub(crate) use batch::{GradingHooks, Job, Options, grade_all};
pub(crate) use result::{GroupResult, SCHEMA, SubmissionResult, TestResult};
pub(crate) use running::{Execution, execute, exit_code, stderr_end};
pub(crate) use submission::{Prepared, Refusal, Submission, Work, with_extra};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::problem::{CheckerProgram, Compare, Problem};
use crate::program::{Program, Source};
use crate::sandbox::{Data, Facts};
use crate::testdata::{Test, TestFile};
use checking::Decision;

/// Judges any number of submissions to one problem, from any number of threads.
pub(crate) struct Grader<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    /// In test order.
    pub tests: &'a [Test],
    /// The checkers and the interactor, built, or why one cannot be used.
    judges: Result<Vec<(&'a CheckerProgram, Program)>, String>,
}

/// One input to judge on, stored or not.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    /// The place of the group whose limits and comparison apply.
    pub group: usize,
    pub input: Data<'a>,
    pub answer: Data<'a>,
}

/// The result on one case, and what the submission printed if it ran to an output.
pub(crate) struct Judged {
    pub result: TestResult,
    pub execution: Option<Execution>,
}

impl<'a> Grader<'a> {
    /// Builds the problem's checkers. If one fails, every submission gets JE.
    pub fn new(context: &'a Context, problem: &'a Problem, tests: &'a [Test]) -> Self {
        Self::with_sources(context, problem, tests, |path| context.setter_source(path))
    }

    /// As [`Self::new`], for checkers whose sources were gathered elsewhere.
    pub fn with_sources(
        context: &'a Context,
        problem: &'a Problem,
        tests: &'a [Test],
        source_of: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Self {
        let build = |judge: &'a CheckerProgram| -> Result<_, Failure> {
            Ok((
                judge,
                context.build_setter(&judge.program, &source_of(&judge.program)?)?,
            ))
        };
        let judges = problem
            .checker_programs()
            .into_iter()
            .map(build)
            .collect::<Result<_, _>>()
            .map_err(|why| why.to_string());
        Self {
            context,
            problem,
            tests,
            judges,
        }
    }

    /// Why nothing can be judged, if that is so.
    pub fn fault(&self) -> Option<&str> {
        self.judges.as_ref().err().map(String::as_str)
    }

    /// Judges the test at `index`.
    pub fn run_test(&self, prepared: &Prepared, index: usize) -> TestResult {
        let test = &self.tests[index];
        let result = self
            .try_test(prepared, test)
            .unwrap_or_else(|error| TestResult::new(Verdict::Je, error.to_string()));
        TestResult {
            name: test.name.clone(),
            ..result
        }
    }

    fn try_test(&self, prepared: &Prepared, test: &Test) -> Result<TestResult, Error> {
        let compare = self.problem.compare_of(test.group);
        let normalise = test.as_saved && !compare.keeps_bytes();

        let input = TestFile::load(&test.input, normalise)?;
        // The built-in comparisons read every saved form themselves, as a stream.
        let for_program =
            matches!(compare, Compare::Program(_)) || self.problem.task.is_interactive();
        let answer = test
            .answer
            .as_deref()
            .map(|path| TestFile::load(path, normalise && for_program))
            .transpose()?;
        let case = Case {
            group: test.group,
            input: input.data(),
            answer: answer.as_ref().map_or(Data::Bytes(b""), TestFile::data),
        };
        match prepared {
            Prepared::Program(program) => Ok(self.judge(program, case)?.result),
            Prepared::Outputs(outputs) => match outputs.find(test, self.tests) {
                Ok(path) => self.judge_file(case, path),
                Err(why) => Ok(TestResult::new(Verdict::Wa, why)),
            },
        }
    }

    fn judge_file(&self, case: Case<'_>, path: &Path) -> Result<TestResult, Error> {
        let limit = self.problem.limits_of(case.group).output;
        if path
            .metadata()
            .doing(|| format!("read {}", path.display()))?
            .len()
            > limit
        {
            return Ok(TestResult::new(
                Verdict::Ole,
                running::too_much_output(limit),
            ));
        }
        // These files come from an editor, not from a program.
        let normalise = !self.problem.compare_of(case.group).keeps_bytes();
        let output = TestFile::load(path, normalise)?;
        self.judge_output(case, output.data())
    }

    /// Judges an output that is already there.
    pub fn judge_output(&self, case: Case<'_>, output: Data<'_>) -> Result<TestResult, Error> {
        Ok(self.check(case, output, &[])?.result)
    }

    /// Runs `program` on `case`, in as many passes as the task asks for, and judges it.
    pub fn judge(&self, program: &Program, case: Case<'_>) -> Result<Judged, Error> {
        let mut next_pass: Option<checking::NextPass> = None;
        let mut peak = TestResult::new(Verdict::Ac, "");
        for _ in 0..self.problem.task.passes() {
            let case = Case {
                input: next_pass
                    .as_ref()
                    .map_or(case.input, |next| Data::Bytes(&next.input)),
                ..case
            };
            let feedback = next_pass.as_ref().map_or(&[][..], |next| &next.feedback);
            let (decision, execution) = match self.problem.task.interactor() {
                Some(interactor) => (
                    self.interact(program, interactor, case, feedback, &mut peak)?,
                    None,
                ),
                None => {
                    let execution = self.run_fairly(program, case)?;
                    peak.measure(&execution.facts);
                    let decision = match execution.output() {
                        Ok(output) => self.check(case, Data::Captured(output), feedback)?,
                        Err(failure) => Decision::from(*failure),
                    };
                    (decision, Some(execution))
                }
            };
            if decision.next_pass.is_none() {
                let TestResult {
                    cpu_ms,
                    wall_ms,
                    memory_kib,
                    ..
                } = peak;
                return Ok(Judged {
                    result: TestResult {
                        cpu_ms,
                        wall_ms,
                        memory_kib,
                        ..decision.result
                    },
                    execution,
                });
            }
            next_pass = decision.next_pass;
        }
        Err(Error::new(format!(
            "the checker asked for more than the {} passes that `passes` allows",
            self.problem.task.passes()
        )))
    }

    fn program_of(&self, judge: &CheckerProgram) -> Result<&Program, Error> {
        let judges = self.judges.as_ref().map_err(Error::new)?;
        let built = judges
            .iter()
            .find(|(known, _)| *known == judge)
            .map(|(_, program)| program);
        built.ok_or_else(|| Error::new(format!("{} was not built", judge.program.display())))
    }
}

impl TestResult {
    /// Keeps the highest figures over the passes of one test.
    fn measure(&mut self, facts: &Facts) {
        let millis = |time: std::time::Duration| time.as_micros() as f64 / 1e3;
        self.cpu_ms = self.cpu_ms.max(millis(facts.cpu));
        self.wall_ms = self.wall_ms.max(millis(facts.wall));
        self.memory_kib = self.memory_kib.max(facts.memory_kib);
    }
}
