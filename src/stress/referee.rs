//! Judges a program on one input that is not among the tests.

use std::path::Path;
use std::sync::OnceLock;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::printable;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::generator::Tools;
use crate::grader::{self, Case, Grader, Judged, TestResult};
use crate::problem::{Compare, Problem};
use crate::program::Program;
use crate::sandbox::Data;
use crate::testdata;

/// How many times the problem's limit a brute force may take.
const BRUTE_FORCE_TIME: u32 = 2;

/// A valid input, whose answer is worked out once however many programs meet it.
pub(crate) struct Trial {
    /// The group whose limits and comparison apply.
    pub group: usize,
    pub input: Vec<u8>,
    /// Where it came from, such as `a random input`.
    pub origin: String,
    answer: OnceLock<Result<Answer, Failure>>,
}

type Answer = Result<Option<Vec<u8>>, Unanswered>;

/// The brute force could not cope with an input.
#[derive(Clone)]
pub(crate) struct Unanswered {
    pub why: String,
    /// It ran out of time or memory, as it would on anything larger.
    pub too_large: bool,
}

pub(crate) enum Outcome {
    /// With the share of the time limit that it took.
    Passed(f64),
    Failed(Box<Finding>),
    Unanswered(Unanswered),
}

/// An input, and how a program failed on it.
#[derive(Clone)]
pub(crate) struct Finding {
    pub group: usize,
    pub input: Vec<u8>,
    pub origin: String,
    /// `None` where a checker or an interactor needs none.
    pub answer: Option<Vec<u8>>,
    /// `None` in an interactive task.
    pub output: Option<Vec<u8>>,
    pub result: TestResult,
}

impl Trial {
    pub fn new(group: usize, input: Vec<u8>, origin: impl Into<String>) -> Self {
        Self {
            group,
            input,
            origin: origin.into(),
            answer: OnceLock::new(),
        }
    }
}

impl Finding {
    /// The same input, for another program.
    pub fn trial(&self) -> Trial {
        Trial {
            answer: OnceLock::from(Ok(Ok(self.answer.clone()))),
            ..Trial::new(self.group, self.input.clone(), &self.origin)
        }
    }

    /// A crash must also be the same signal or exit code, which is its message's first line.
    pub fn fails_like(&self, other: &Self) -> bool {
        let (mine, theirs) = (&self.result, &other.result);
        mine.verdict == theirs.verdict
            && (mine.verdict != Verdict::Re
                || mine.message.lines().next() == theirs.message.lines().next())
    }
}

pub(crate) struct Referee<'a> {
    pub tools: Tools<'a>,
    pub grader: Grader<'a>,
    brute_force: Option<Program>,
}

impl<'a> Referee<'a> {
    /// `against` takes the place of the problem's reference. With neither, the first accepted solution does.
    pub fn new(
        context: &'a Context,
        problem: &'a Problem,
        tests: &'a [testdata::Test],
        against: Option<&Path>,
    ) -> Result<Self, Failure> {
        let refuse = |why: &str, help| {
            Err(Diagnostic::new(format!("{} {why}", problem.name))
                .help(help)
                .into())
        };
        let compares = |group| matches!(problem.compare_of(group), Compare::Builtin(_));
        let accepted = problem
            .solutions
            .iter()
            .find(|solution| solution.expected.is_accepted());
        let stand_in =
            accepted.filter(|_| problem.answer.is_none() && !problem.task.is_interactive());
        let against = against.or(stand_in.map(|solution| &*solution.path));
        if problem.task.is_output_only() {
            return refuse(
                "is output-only, so there is no program to run on fresh inputs",
                "use `judge grade`",
            );
        } else if problem.task.is_interactive() && against.is_some() {
            return refuse(
                "is interactive, so its interactor is the reference",
                "leave out --against",
            );
        } else if problem.answer.is_none()
            && against.is_none()
            && !problem.task.is_interactive()
            && (0..problem.groups.len()).any(compares)
        {
            let help = "add `answer: {program: FILE}` to problem.yaml, or give `judge stress` one with --against FILE";
            return refuse("has no reference to answer fresh inputs", help);
        }
        let build = |path| {
            context.build_setter(
                path,
                &grader::with_extra(problem, context.setter_source(path)?)?,
            )
        };
        let grader = Grader::new(context, problem, tests);
        if let Some(fault) = grader.fault() {
            return Err(Error::new(fault).into());
        }
        Ok(Self {
            tools: Tools::new(context, problem)?,
            grader,
            brute_force: against.map(build).transpose()?,
        })
    }

    /// The first of `groups` in which `input` is valid.
    pub fn admit(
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

    pub fn judge(&self, program: &Program, trial: &Trial) -> Result<Outcome, Failure> {
        let answer = match trial
            .answer
            .get_or_init(|| self.answer(trial))
            .as_ref()
            .map_err(Failure::clone)?
        {
            Ok(answer) => answer,
            Err(unanswered) => return Ok(Outcome::Unanswered(unanswered.clone())),
        };
        let case = Case {
            group: trial.group,
            input: Data::Bytes(&trial.input),
            answer: Data::Bytes(answer.as_deref().unwrap_or_default()),
        };
        let Judged { result, execution } = self.grader.judge(program, case)?;
        if result.verdict == Verdict::Ac {
            let allowed = self
                .tools
                .problem
                .limits_of(trial.group)
                .time
                .mul_f64(program.time_factor());
            return Ok(Outcome::Passed(result.cpu_ms / 1e3 / allowed.as_secs_f64()));
        }
        let output = execution.map(|run| run.output().unwrap_or(&run.facts.stdout).to_vec());
        Ok(Outcome::Failed(Box::new(Finding {
            group: trial.group,
            input: trial.input.clone(),
            origin: trial.origin.clone(),
            answer: answer.clone(),
            output: output
                .transpose()
                .doing(|| "read the submission's output")?,
            result,
        })))
    }

    pub fn failure(&self, program: &Program, trial: &Trial) -> Result<Option<Finding>, Failure> {
        Ok(match self.judge(program, trial)? {
            Outcome::Failed(finding) => Some(*finding),
            Outcome::Passed(_) | Outcome::Unanswered(_) => None,
        })
    }

    fn answer(&self, trial: &Trial) -> Result<Answer, Failure> {
        let Tools {
            context, problem, ..
        } = self.tools;
        let Some(program) = &self.brute_force else {
            return self
                .tools
                .answer(&trial.input, &trial.origin)
                .map(Ok)
                .map_err(|failure| match failure {
                    Failure::Author(mistake) if mistake.help.is_none() => {
                        mistake.help(quoted(&trial.input)).into()
                    }
                    other => other,
                });
        };
        let limits = context.setter_limits(
            problem
                .limits_of(trial.group)
                .time
                .mul_f64(program.time_factor())
                * BRUTE_FORCE_TIME,
        );
        let runner = context.runner()?;
        let files = problem.task.submission_files();
        let execution = context
            .together(|| grader::execute(runner, program, Data::Bytes(&trial.input), files, limits))
            .0?;
        Ok(match execution.output() {
            Ok(output) => Ok(Some(
                output.to_vec().doing(|| "read the brute force's output")?,
            )),
            Err(failure) => Err(Unanswered {
                too_large: matches!(failure.verdict, Verdict::Tle | Verdict::Mle),
                why: failure.message,
            }),
        })
    }
}

/// An input as an error message quotes it.
pub(super) fn quoted(input: &[u8]) -> String {
    format!(
        "the input was:\n{}",
        printable::head(input.trim_ascii_end(), 400)
    )
}
