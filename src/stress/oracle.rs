//! Judges a program on a fresh input, with the reference's answer to it.

use std::path::Path;

use super::input::{Counterexample, FreshInput, ReferenceAnswer, Unanswered, quoted};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::verdict::Verdict;
use crate::generator::Tools;
use crate::grader::{self, CaseJudge, JudgedRun, Submission, TestCase, TestWorths};
use crate::problem::{Compare, Problem};
use crate::program::Program;
use crate::sandbox::Data;

/// A brute force may take this many times the problem's time limit.
const BRUTE_FORCE_TIME: u32 = 2;

pub(crate) enum RunOutcome {
    Passed {
        /// The fraction of the time limit that the run took.
        time_used: f64,
    },
    Failed(Box<Counterexample>),
    Unanswered(Unanswered),
    /// The answer is outside the range of the group, so the input is not valid after all.
    OutOfRange,
}

/// Says whether an input is valid, what its answer is, and whether a program passes it.
pub(crate) struct Oracle<'a> {
    pub tools: Tools<'a>,
    judge: &'a CaseJudge<'a>,
    /// A fresh input is worth as much as a stored test of its group.
    worths: &'a TestWorths,
    brute_force: Option<Program>,
}

impl<'a> Oracle<'a> {
    /// `against` replaces the problem's reference. With neither, the first accepted solution does.
    pub fn new(
        judge: &'a CaseJudge<'a>,
        worths: &'a TestWorths,
        against: Option<&Path>,
    ) -> Result<Self, Failure> {
        let context = judge.context;
        let problem = judge.problem;
        let against = against.or_else(|| substitute_reference(problem));
        check_can_answer(problem, against.is_some())?;
        if let Some(fault) = judge.fault() {
            return Err(Error::new(fault).into());
        }
        let tools = Tools::new(context, problem)?;
        let mut brute_force = None;
        if let Some(path) = against {
            let source = grader::with_extra(context, problem, context.setter_source(path)?)?;
            brute_force = Some(context.build_setter(path, &source)?);
        }
        Ok(Self {
            tools,
            judge,
            worths,
            brute_force,
        })
    }

    /// Returns the first of `groups` in which `input` is valid.
    pub(super) fn first_valid_group(
        &self,
        groups: impl IntoIterator<Item = usize>,
        input: &[u8],
    ) -> Result<Option<usize>, Error> {
        for group in groups {
            match self.tools.admit(Some(group), input, "the input") {
                Ok(()) => return Ok(Some(group)),
                Err(Failure::Author(_)) => {}
                Err(Failure::Judge(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    pub fn judge(&self, program: &Program, input: &FreshInput) -> Result<RunOutcome, Failure> {
        let answer = match input.answer.get_or_init(|| self.answer(input)) {
            Ok(Ok(answer)) => answer,
            Ok(Err(unanswered)) => return Ok(RunOutcome::Unanswered(unanswered.clone())),
            Err(failure) => return Err(failure.clone()),
        };
        if let Some(answer) = answer
            && self
                .tools
                .check_answer(input.group, answer, "the input")
                .is_err()
        {
            return Ok(RunOutcome::OutOfRange);
        }
        let case = TestCase {
            group: input.group,
            worth: self.worths.of_group(input.group),
            input: Data::Bytes(&input.bytes),
            answer: Data::Bytes(answer.as_deref().unwrap_or_default()),
        };
        let JudgedRun { result, execution } = self.judge.judge_program(program, case)?;
        log::debug!(
            "{} of {} bytes: {}",
            input.origin.name(),
            input.bytes.len(),
            result.for_log()
        );
        if result.verdict == Verdict::Ac {
            let limit = self.judge.time_limit(program, input.group);
            let time_used = result.cpu_ms / 1e3 / limit.as_secs_f64();
            return Ok(RunOutcome::Passed { time_used });
        }
        let mut output = None;
        if let Some(run) = execution {
            let printed = run.output().unwrap_or(&run.facts.stdout);
            output = Some(printed.to_vec().doing(|| "read the submission's output")?);
        }
        Ok(RunOutcome::Failed(Box::new(Counterexample {
            group: input.group,
            input: input.bytes.clone(),
            origin: input.origin.clone(),
            answer: answer.clone(),
            output,
            result,
        })))
    }

    /// Adds the dialogue and the cause. `program` was built from `submission`.
    pub(super) fn explain(
        &self,
        program: &Program,
        submission: &Submission,
        example: &mut Counterexample,
    ) {
        let case = TestCase {
            group: example.group,
            worth: self.worths.of_group(example.group),
            input: Data::Bytes(&example.input),
            answer: Data::Bytes(example.answer.as_deref().unwrap_or_default()),
        };
        self.judge
            .add_transcript(&mut example.result, program, case);
        if let Some(source) = submission.source() {
            self.judge.add_cause(&mut example.result, source, case);
        }
    }

    fn answer(&self, input: &FreshInput) -> Result<ReferenceAnswer, Failure> {
        if let Some(program) = &self.brute_force {
            return self.run_brute_force(program, input);
        }
        match self.tools.answer(&input.bytes, &input.origin.name()) {
            Ok(answer) => Ok(Ok(answer)),
            Err(Failure::Author(mistake)) if mistake.help.is_none() => {
                Err(mistake.help(quoted(&input.bytes)).into())
            }
            Err(failure) => Err(failure),
        }
    }

    fn run_brute_force(
        &self,
        program: &Program,
        input: &FreshInput,
    ) -> Result<ReferenceAnswer, Failure> {
        let context = self.judge.context;
        let time = self.judge.time_limit(program, input.group) * BRUTE_FORCE_TIME;
        let limits = context.setter_limits(time);
        let runner = context.runner()?;
        let files = self.judge.problem.task.submission_files();
        let data = Data::Bytes(&input.bytes);
        let execution =
            context.undisturbed(|| grader::execute(runner, program, data, files, limits))?;
        match execution.output() {
            Ok(output) => {
                let answer = output.to_vec().doing(|| "read the brute force's output")?;
                Ok(Ok(Some(answer)))
            }
            Err(failure) => Ok(Err(Unanswered {
                why: failure.message().into_owned(),
                too_large: matches!(failure.verdict, Verdict::Tle | Verdict::Mle),
            })),
        }
    }
}

/// Returns the first accepted solution, if the problem has no reference of its own.
fn substitute_reference(problem: &Problem) -> Option<&Path> {
    if problem.answer.is_some() || problem.task.is_interactive() {
        return None;
    }
    let mut solutions = problem.solutions.iter();
    let accepted = solutions.find(|solution| solution.expected.is_accepted())?;
    Some(&accepted.path)
}

fn check_can_answer(problem: &Problem, has_brute_force: bool) -> Result<(), Diagnostic> {
    let name = &problem.name;
    if problem.task.is_output_only() {
        let message = format!("{name} is output-only, so there is no program to run on new inputs");
        return Err(Diagnostic::new(message).help("use `judge grade`"));
    }
    if problem.task.is_interactive() && has_brute_force {
        let message = format!("{name} is interactive, so its interactor is the reference");
        return Err(Diagnostic::new(message).help("leave out --against"));
    }
    let has_reference =
        problem.answer.is_some() || has_brute_force || problem.task.is_interactive();
    let mut groups = 0..problem.groups.len();
    let needs_answers =
        groups.any(|group| matches!(problem.compare_of(group), Compare::Builtin(_)));
    if needs_answers && !has_reference {
        let message =
            format!("{name} has no reference solution to compute the answers for new inputs");
        return Err(Diagnostic::new(message).help(
            "add `answer: {program: FILE}` to problem.yaml, \
             or give `judge stress` one with --against FILE",
        ));
    }
    Ok(())
}
