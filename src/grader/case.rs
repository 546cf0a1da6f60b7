//! Judges one test case, whether it is stored or was just made.

use std::path::Path;

use super::checking::{NextPass, PassResult};
use super::result::TestResult;
use super::running::{self, Execution, PeakUsage};
use super::submission::{BuildFailure, with_extra};
use crate::base::diagnostic::Diagnostic;
use crate::base::dialogue::Dialogue;
use crate::base::error::{Doing, Error, Failure};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::problem::{CheckerProgram, Problem};
use crate::program::{Build, Program, Source};
use crate::sandbox::Data;
use crate::testdata::TestFile;

/// How much of the end of a dialogue a failed test shows.
const TRANSCRIPT_LINES: usize = 10;
const TRANSCRIPT_WIDTH: usize = 100;

/// Judges by a problem's rules. It knows no tests, so each case says what it is worth.
pub(crate) struct CaseJudge<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    /// The built checkers and interactor, or the reason why one cannot be used.
    checkers: Result<BuiltCheckers<'a>, String>,
}

type BuiltCheckers<'a> = Vec<(&'a CheckerProgram, Program)>;

#[derive(Clone, Copy)]
pub(crate) struct TestCase<'a> {
    /// The index of the group whose limits and comparison apply.
    pub group: usize,
    /// The points that a right output earns.
    pub worth: &'a Score,
    pub input: Data<'a>,
    pub answer: Data<'a>,
}

pub(crate) struct JudgedRun {
    pub result: TestResult,
    /// The program's last run. It is `None` in an interactive task, or if it was never started.
    pub execution: Option<Execution>,
}

/// What is gathered over the passes of one test.
#[derive(Default)]
pub(super) struct PassLog {
    pub usage: PeakUsage,
    /// With `None`, nothing is recorded.
    pub dialogue: Option<Dialogue>,
}

impl<'a> CaseJudge<'a> {
    /// Builds the problem's checkers. If one fails, [`Self::fault`] says why.
    pub fn new(context: &'a Context, problem: &'a Problem) -> Self {
        Self::with_sources(context, problem, |path| context.setter_source(path))
    }

    pub fn with_sources(
        context: &'a Context,
        problem: &'a Problem,
        source_of: impl Fn(&Path) -> Result<Source, Diagnostic>,
    ) -> Self {
        let checkers = build_checkers(context, problem, source_of);
        Self {
            context,
            problem,
            checkers: checkers.map_err(|why| why.to_string()),
        }
    }

    /// Says why nothing can be judged, if that is so.
    pub fn fault(&self) -> Option<&str> {
        self.checkers.as_ref().err().map(String::as_str)
    }

    /// Compiles `source` with the problem's own files.
    pub fn build(&self, source: &Source) -> Result<Program, BuildFailure> {
        let source = &self.under_exam_rules(source)?;
        let source = with_extra(self.context, self.problem, source.clone())
            .map_err(BuildFailure::of_judge)?;
        match self.context.build(&source) {
            Ok(Build::Ready(program)) => Ok(program),
            Ok(Build::Failed(message)) => Err(BuildFailure::Compile(message)),
            Ok(Build::NoToolchain(fix)) => Err(BuildFailure::NoToolchain(fix)),
            Err(Failure::Author(mistake)) => Err(BuildFailure::Compile(mistake.to_string())),
            Err(Failure::Judge(error)) => Err(BuildFailure::of_judge(error)),
        }
    }

    /// Runs `program` on `case`, in as many passes as the task asks for, and judges it.
    pub fn judge_program(&self, program: &Program, case: TestCase<'_>) -> Result<JudgedRun, Error> {
        self.run_passes(program, case, &mut PassLog::default())
    }

    /// Runs `program` against the interactor, and returns what the two said.
    pub fn record_dialogue(
        &self,
        program: &Program,
        case: TestCase<'_>,
    ) -> Result<(TestResult, Dialogue), Error> {
        let mut log = PassLog {
            dialogue: Some(Dialogue::default()),
            ..PassLog::default()
        };
        let run = self.run_passes(program, case, &mut log)?;
        Ok((run.result, log.dialogue.unwrap_or_default()))
    }

    /// Repeats a failed interactive test to record it. A run that ends differently shows nothing.
    pub fn add_transcript(&self, result: &mut TestResult, program: &Program, case: TestCase<'_>) {
        if self.problem.task.is_interactive()
            && result.verdict.is_failure()
            && let Ok((again, dialogue)) = self.record_dialogue(program, case)
            && again.verdict == result.verdict
        {
            result.transcript = dialogue.end(TRANSCRIPT_LINES, TRANSCRIPT_WIDTH);
        }
    }

    fn run_passes(
        &self,
        program: &Program,
        case: TestCase<'_>,
        log: &mut PassLog,
    ) -> Result<JudgedRun, Error> {
        if let Some(result) = self.static_memory_failure(program, case.group) {
            return Ok(JudgedRun {
                result,
                execution: None,
            });
        }
        let most_passes = self.problem.task.passes();
        let mut next_pass = None;

        for _ in 0..most_passes {
            let (pass, execution) = self.run_pass(program, case, next_pass.as_ref(), log)?;
            if pass.next_pass.is_none() {
                let result = log.usage.added_to(pass.result);
                return Ok(JudgedRun { result, execution });
            }
            next_pass = pass.next_pass;
        }
        Err(Error::new(format!(
            "the checker asked for more than the {most_passes} passes that `passes` allows"
        )))
    }

    /// `request` is what the checker asked for in the pass before, if there was one.
    fn run_pass(
        &self,
        program: &Program,
        case: TestCase<'_>,
        request: Option<&NextPass>,
        log: &mut PassLog,
    ) -> Result<(PassResult, Option<Execution>), Error> {
        let input = request.map_or(case.input, |next| Data::Bytes(&next.input));
        let feedback = request.map_or(&[][..], |next| &next.feedback);
        let case = TestCase { input, ..case };
        if let Some(interactor) = self.problem.task.interactor() {
            let pass = self.interact(program, interactor, case, feedback, log)?;
            return Ok((pass, None));
        }
        let execution = self.run_solution(program, case)?;
        log.usage.add(&execution.facts);
        let mut pass = match execution.output() {
            Ok(output) => self.check(case, Data::Captured(output), feedback)?,
            Err(failure) => PassResult::from(*failure),
        };
        self.explain(&mut pass.result, program, case, &execution);
        Ok((pass, Some(execution)))
    }

    /// Judges an output that already exists.
    pub fn judge_output(&self, case: TestCase<'_>, output: Data<'_>) -> Result<TestResult, Error> {
        Ok(self.check(case, output, &[])?.result)
    }

    /// Judges a file that was handed in for an output-only task.
    pub(super) fn judge_file(&self, case: TestCase<'_>, path: &Path) -> Result<TestResult, Error> {
        let limit = self.problem.limits_of(case.group).output;
        let metadata = path
            .metadata()
            .doing(|| format!("read {}", path.display()))?;
        if metadata.len() > limit {
            let reason = running::too_much_output(limit);
            return Ok(TestResult::new(Verdict::Ole, reason));
        }
        // The file may have been saved by an editor, with a BOM or CRLF.
        let normalise = !self.problem.compare_of(case.group).keeps_bytes();
        let output = TestFile::load(path, normalise)?;
        self.judge_output(case, output.data())
    }

    pub(super) fn program_of(&self, checker: &CheckerProgram) -> Result<&Program, Error> {
        let checkers = self.checkers.as_ref().map_err(Error::new)?;
        match checkers.iter().find(|(known, _)| *known == checker) {
            Some((_, program)) => Ok(program),
            None => Err(Error::new(format!(
                "{} was not built",
                checker.program.display()
            ))),
        }
    }
}

fn build_checkers<'a>(
    context: &Context,
    problem: &'a Problem,
    source_of: impl Fn(&Path) -> Result<Source, Diagnostic>,
) -> Result<BuiltCheckers<'a>, Failure> {
    let mut built = Vec::new();
    for checker in problem.checker_programs() {
        let source = source_of(&checker.program)?;
        built.push((checker, context.build_setter(&checker.program, &source)?));
    }
    Ok(built)
}
