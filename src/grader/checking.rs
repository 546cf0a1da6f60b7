//! Judges an output: by a built-in comparison, or by the setter's checker.

use super::{Case, Grader, TestResult, running};
use crate::base::error::{Doing, Error};
use crate::base::score::Score;
use crate::base::verdict::Verdict;
use crate::checker::{self, Call, Ended, Outcome, Protocol, Ruling};
use crate::problem::{CheckerProgram, Compare, Scoring};
use crate::sandbox::{Captured, Data, Facts, Limits, Run};
use crate::testdata;

/// What a Lemon checker is told that a test is worth, when that is no whole number of points.
const NOMINAL_POINTS: usize = 100;

pub(super) struct Decision {
    pub result: TestResult,
    pub next_pass: Option<NextPass>,
}

pub(super) struct NextPass {
    pub input: Vec<u8>,
    pub feedback: Vec<(String, Captured)>,
}

/// What the checker or the interactor kept for itself from the pass before.
pub(super) type Feedback<'a> = &'a [(String, Captured)];

impl From<TestResult> for Decision {
    fn from(result: TestResult) -> Self {
        Self {
            result,
            next_pass: None,
        }
    }
}

/// One run of a checker or an interactor, laid out as its protocol wants.
pub(super) struct Hearing<'a> {
    pub judge: &'a CheckerProgram,
    role: &'static str,
    call: Call,
    files: Vec<(&'a str, Data<'a>)>,
    collect: Vec<&'a str>,
    stdin: Data<'a>,
    pub limits: Limits,
}

impl<'a> Hearing<'a> {
    pub fn new(
        role: &'static str,
        judge: &'a CheckerProgram,
        mut call: Call,
        case: Case<'a>,
        feedback: Feedback<'a>,
        limits: Limits,
    ) -> Self {
        call.args.extend(judge.args.iter().cloned());
        let mut files = vec![(call.input, case.input), (call.answer, case.answer)];
        files.extend(
            call.folders
                .iter()
                .map(|&folder| (folder, Data::Bytes(b""))),
        );
        files.extend(
            feedback
                .iter()
                .map(|(name, content)| (name.as_str(), Data::Captured(content))),
        );
        let collect = [call.collect, call.folders].concat();
        Self {
            judge,
            role,
            call,
            files,
            collect,
            stdin: Data::Bytes(b""),
            limits,
        }
    }

    fn with_output(mut self, output: Data<'a>) -> Self {
        match self.call.output {
            Some(name) => self.files.push((name, output)),
            None => self.stdin = output,
        }
        self
    }

    pub fn run(&self) -> Run<'_> {
        Run {
            args: &self.call.args,
            stdin: self.stdin,
            files: &self.files,
            collect: &self.collect,
            limits: self.limits,
        }
    }

    /// An error is the program's own fault, and so JE.
    pub fn ruling(&self, facts: &Facts) -> Result<Ruling, Error> {
        let fault = |why: String| Error::new(format!("the {} {why}", self.role));
        let code = running::exit_code(facts, self.limits)
            .map_err(|why| fault(format!("failed: {why}")))?;
        let read = |file: &Option<Captured>| file.as_ref().map(Captured::to_vec).transpose();
        let collected: Result<Vec<_>, _> = facts
            .collected
            .iter()
            .take(self.call.collect.len())
            .map(read)
            .collect();
        let collected = collected.doing(|| format!("read what the {} wrote", self.role))?;
        let stdout = testdata::head(Data::Captured(&facts.stdout), 4096)
            .doing(|| format!("read the {}'s output", self.role))?;
        let ended = Ended {
            code,
            stdout: &stdout,
            stderr: &facts.stderr_tail,
            collected: &collected,
        };
        self.judge.protocol.interpret(&ended).map_err(fault)
    }
}

impl Grader<'_> {
    pub(super) fn check(
        &self,
        case: Case<'_>,
        output: Data<'_>,
        feedback: Feedback<'_>,
    ) -> Result<Decision, Error> {
        let checker = match self.problem.compare_of(case.group) {
            Compare::Program(checker) => checker,
            Compare::Builtin(comparison) => {
                let mismatch = checker::compare(
                    comparison,
                    || testdata::open(case.answer),
                    || testdata::open(output),
                );
                return Ok(Decision::from(
                    match mismatch.doing(|| "read the answer")? {
                        Some(mismatch) => TestResult {
                            diff: mismatch.diff,
                            ..TestResult::new(Verdict::Wa, mismatch.message)
                        },
                        None => TestResult::new(Verdict::Ac, ""),
                    },
                ));
            }
        };
        let call = checker
            .protocol
            .checker_call(&self.full_points(checker, case.group).exact());
        let limits = self
            .context
            .setter_limits(self.context.config.limits.checker_time);
        let hearing =
            Hearing::new("checker", checker, call, case, feedback, limits).with_output(output);
        let (program, runner) = (self.program_of(checker)?, self.context.runner()?);
        let facts = self
            .context
            .together(|| runner.run(program, &hearing.run()))
            .0?;
        self.decide(&hearing, hearing.ruling(&facts)?, facts, case.group)
    }

    /// A part of the points is WA with that share, since only a full one is right.
    pub(super) fn decide(
        &self,
        hearing: &Hearing<'_>,
        ruling: Ruling,
        facts: Facts,
        group: usize,
    ) -> Result<Decision, Error> {
        let full = self.full_points(hearing.judge, group);
        let share = match ruling.outcome {
            Outcome::Accepted => Score::one(),
            Outcome::Wrong => Score::zero(),
            Outcome::Fraction(share) => Score(share),
            Outcome::Points(_) if full.is_zero() => Score::one(),
            Outcome::Points(points) if points <= full.0 => Score(points / &full.0),
            Outcome::Points(points) => {
                let points = Score(points).exact();
                return Err(Error::new(format!(
                    "the {} gave {points} points to a test worth {}",
                    hearing.role,
                    full.exact()
                )));
            }
        };
        let verdict = if share == Score::one() {
            Verdict::Ac
        } else {
            Verdict::Wa
        };
        let mut feedback = facts.kept;
        feedback.retain(|(name, _)| !hearing.call.collect.contains(&name.as_str()));
        Ok(Decision {
            result: TestResult {
                share,
                ..TestResult::new(verdict, ruling.message)
            },
            next_pass: ruling.next_pass.map(|input| NextPass { input, feedback }),
        })
    }

    /// The points of one test of `group`.
    pub(super) fn worth(&self, group: usize) -> Score {
        let rules = &self.problem.groups[group];
        let start = |group| self.tests.partition_point(|test| test.group < group);
        let parts = if rules.scoring == Scoring::Sum {
            start(group + 1) - start(group)
        } else {
            1
        };
        &rules.points / parts.max(1)
    }

    fn full_points(&self, judge: &CheckerProgram, group: usize) -> Score {
        let worth = self.worth(group);
        let lemon_cannot_read =
            judge.protocol == Protocol::Lemon && (worth.is_zero() || !worth.0.is_integer());
        if lemon_cannot_read {
            Score::whole(NOMINAL_POINTS)
        } else {
            worth
        }
    }
}
