//! Judges an output, with a built-in comparison or with the setter's checker.

use std::time::Duration;

use super::case::{CaseJudge, TestCase};
use super::result::TestResult;
use super::running;
use super::share::ShareRules;
use crate::base::error::{Doing, Error};

use crate::base::verdict::Verdict;
use crate::checker::{self, Call, CheckerOutput, CheckerResult, Comparison};
use crate::problem::{CheckerProgram, Compare};
use crate::program::Program;
use crate::sandbox::{Captured, Data, Facts, Limits, Run};
use crate::testdata;

/// How many bytes of a checker's stdout are read.
const STDOUT_READ: u64 = 4096;

/// The result of one pass. Most tasks have only one.
pub(super) struct PassResult {
    pub result: TestResult,
    pub next_pass: Option<NextPass>,
}

pub(super) struct NextPass {
    pub input: Vec<u8>,
    pub feedback: Vec<(String, Captured)>,
}

/// The files that the checker or the interactor kept from the pass before.
pub(super) type Feedback<'a> = &'a [(String, Captured)];

impl From<TestResult> for PassResult {
    fn from(result: TestResult) -> Self {
        Self {
            result,
            next_pass: None,
        }
    }
}

/// One run of a checker or an interactor, with the arguments and files that its protocol needs.
pub(super) struct CheckerRun<'a> {
    rules: ShareRules<'a>,
    /// What messages call the program: `checker` or `interactor`.
    role: &'static str,
    call: Call,
    files: Vec<(&'a str, Data<'a>)>,
    collect: Vec<&'a str>,
    stdin: Data<'a>,
    limits: Limits,
}

impl<'a> CheckerRun<'a> {
    pub fn new(
        role: &'static str,
        rules: ShareRules<'a>,
        mut call: Call,
        case: TestCase<'a>,
        feedback: Feedback<'a>,
        limits: Limits,
    ) -> Self {
        call.args.extend(rules.checker.args.iter().cloned());
        let mut files = vec![(call.input, case.input), (call.answer, case.answer)];
        for &folder in call.folders {
            files.push((folder, Data::Bytes(b"")));
        }
        for (name, content) in feedback {
            files.push((name, Data::Captured(content)));
        }
        let collect = [call.collect, call.folders].concat();
        Self {
            rules,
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

    /// Reads what the program decided. An error is the program's own fault, so it gives JE.
    pub fn interpret(&self, program: &Program, facts: &Facts) -> Result<CheckerResult, Error> {
        let role = self.role;
        // A sanitizer's exit code could be taken for a verdict.
        if let Some(finding) = program.finding(facts) {
            return Err(Error::new(format!(
                "the {role} has a bug: {}",
                finding.text
            )));
        }
        let code = running::exit_code(facts, self.limits)
            .map_err(|why| Error::new(format!("the {role} failed: {why}")))?;
        let mut collected = Vec::new();
        for file in facts.collected.iter().take(self.call.collect.len()) {
            let content = file.as_ref().map(Captured::to_vec).transpose();
            collected.push(content.doing(|| format!("read what the {role} wrote"))?);
        }
        let stdout = testdata::head(Data::Captured(&facts.stdout), STDOUT_READ)
            .doing(|| format!("read the {role}'s output"))?;
        let ended = CheckerOutput {
            code,
            stdout: &stdout,
            stderr: &facts.stderr(),
            collected: &collected,
            raw_points: self.rules.reads_raw_points(),
        };
        let checked = self.rules.checker.protocol.interpret(&ended);
        checked.map_err(|why| Error::new(format!("the {role} {why}")))
    }

    pub fn result(&self, checked: CheckerResult, facts: Facts) -> Result<PassResult, Error> {
        let judged = self.rules.judge(checked.verdict);
        let (verdict, share) =
            judged.map_err(|why| Error::new(format!("the {} {why}", self.role)))?;
        let mut feedback = facts.folder_files;
        feedback.retain(|(name, _)| name != checker::NEXT_PASS_FILE);
        for (&name, file) in self.call.collect.iter().zip(facts.collected) {
            if name == checker::STATE_FILE
                && let Some(file) = file
            {
                feedback.push((name.to_owned(), file));
            }
        }
        Ok(PassResult {
            result: TestResult {
                share,
                ..TestResult::new(verdict, checked.message)
            },
            next_pass: checked.next_pass.map(|input| NextPass { input, feedback }),
        })
    }
}

impl CaseJudge<'_> {
    pub(super) fn share_rules<'a>(
        &'a self,
        checker: &'a CheckerProgram,
        case: TestCase<'a>,
    ) -> ShareRules<'a> {
        ShareRules {
            checker,
            group: &self.problem.groups[case.group],
            worth: case.worth,
        }
    }

    /// The judge's own limits, raised to what the problem asks for, and then by `more_time`.
    pub(super) fn checker_limits(&self, checker: &CheckerProgram, more_time: Duration) -> Limits {
        let usual_time = self.context.config.limits.checker_time;
        let time = usual_time.max(checker.time.unwrap_or_default());
        let mut limits = self.context.setter_limits(time + more_time);
        limits.memory = limits.memory.max(checker.memory.unwrap_or_default());
        limits
    }

    pub(super) fn check(
        &self,
        case: TestCase<'_>,
        output: Data<'_>,
        feedback: Feedback<'_>,
    ) -> Result<PassResult, Error> {
        let checker = match self.problem.compare_of(case.group) {
            Compare::Program(checker) => checker,
            Compare::Builtin(comparison) => {
                return compare(comparison, case.answer, output).map(PassResult::from);
            }
        };
        let rules = self.share_rules(checker, case);
        let call = checker.protocol.checker_call(&rules.full_points().exact());
        let call = checker.protocol.in_passes(call, self.problem.task.passes());
        let limits = self.checker_limits(checker, Duration::ZERO);
        let run = CheckerRun::new("checker", rules, call, case, feedback, limits);
        let run = run.with_output(output);
        let program = self.program_of(checker)?;
        let runner = self.context.runner()?;
        let facts = self
            .context
            .undisturbed(|| runner.run(program, &run.run()))?;
        let checked = run.interpret(program, &facts)?;
        run.result(checked, facts)
    }
}

pub(super) fn compare(
    comparison: &Comparison,
    answer: Data<'_>,
    output: Data<'_>,
) -> Result<TestResult, Error> {
    let mismatch = checker::compare(
        comparison,
        || testdata::open(answer),
        || testdata::open(output),
    );
    Ok(match mismatch.doing(|| "read the answer")? {
        Some(mismatch) => TestResult {
            diff: mismatch.diff,
            ..TestResult::new(Verdict::Wa, mismatch.message)
        },
        None => TestResult::new(Verdict::Ac, ""),
    })
}
