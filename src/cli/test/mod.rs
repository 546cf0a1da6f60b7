//! `judge test`.

mod report;
mod watch;

use std::path::PathBuf;

use super::arguments::{self, RuleArgs};
use super::{Shell, Status, precompile};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::parallel;
use crate::base::verdict::Verdict;
use crate::context::Context;
use crate::grader::{BuildFailure, Grader};
use crate::problem::Problem;
use crate::program::{Program, Source};
use crate::testdata::Test;
use crate::{generator, package, stress};
use report::{Outcome, TestReport};

/// Only this many failures are run again to find their cause, since that takes seconds.
const MOST_CAUSES: usize = 5;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A source file, with samples beside it or in test/, tests/ or samples/, or inside a problem
    source: PathBuf,
    /// Use this problem or folder of tests
    #[arg(value_name = "PROBLEM")]
    problem: Option<PathBuf>,
    /// Run again each time that the source or a test is saved
    #[arg(long, short, conflicts_with = "json")]
    watch: bool,
    /// Define ONLINE_JUDGE and not LOCAL, as grading does
    #[arg(long)]
    online_judge: bool,
    /// The source's language, if its file name does not show it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
}

/// All that one run reads from the disk.
struct Subject {
    source: Source,
    problem: Problem,
    tests: Vec<Test>,
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let problem = args.problem_path();
    let context = &shell.context(problem.as_slice(), &args.rules.task.secret_paths())?;
    if args.watch {
        watch::run(&args, shell, context);
    }
    test(&args, shell, context, &args.subject(context)?)
}

impl Args {
    fn problem_path(&self) -> Option<PathBuf> {
        let enclosing = || package::enclosing_problem(&self.source);
        self.problem.clone().or_else(enclosing)
    }

    fn open(&self, context: &Context) -> Result<Problem, Failure> {
        match &self.problem {
            Some(problem) => self.rules.open(context, problem),
            None => package::open_near(context, &self.source, &self.rules.overrides()?),
        }
    }

    fn subject(&self, context: &Context) -> Result<Subject, Failure> {
        let mut source = context.setter_source(&self.source)?;
        source.mode.is_local = !self.online_judge;
        arguments::set_language(context, &mut source, self.language.as_deref())?;
        context.runner()?.language_of(&source)?;
        let opened = self.open(context)?;
        if opened.task.is_output_only() {
            let message = format!(
                "{} is output-only, so there is no program to test",
                opened.name
            );
            return Err(Diagnostic::new(message).help("use `judge grade`").into());
        }
        if opened.groups.is_empty() {
            let message = format!("there are no samples for {}", self.source.display());
            let help = "save them as 1.in and 1.ans, beside it or in test/, tests/ or samples/";
            return Err(Diagnostic::new(message).help(help).into());
        }
        Ok(Subject {
            source,
            problem: self.rules.applied(&opened)?,
            tests: generator::ensure(context, &opened)?.tests,
        })
    }
}

fn test(
    args: &Args,
    shell: &Shell,
    context: &Context,
    subject: &Subject,
) -> Result<Status, Failure> {
    let report = precompile::afterwards(context, || run_tests(args, context, subject))?;
    shell.say(report.text(&subject.tests));
    let has_freopen = subject
        .source
        .files
        .values()
        .any(|bytes| memchr::memmem::find(bytes, b"freopen(").is_some());
    if has_freopen && subject.source.mode.is_local && report.verdict != Verdict::Ac {
        shell.terminal.warn(
            "the source has `freopen`, and LOCAL is defined; \
             if that is the cause, add --online-judge",
        );
    }
    shell.json(report.json(&subject.problem));
    Ok(Status::from(report.verdict))
}

fn run_tests(args: &Args, context: &Context, subject: &Subject) -> Result<TestReport, Failure> {
    let grader = Grader::new(context, &subject.problem, &subject.tests);
    if let Some(fault) = grader.fault() {
        return Err(Error::new(fault).into());
    }
    let name = args.source.display().to_string();
    let program = match grader.judge.build(&subject.source) {
        Ok(program) => program,
        Err(BuildFailure::Compile(messages)) => {
            return Ok(TestReport {
                source: name,
                verdict: Verdict::Ce,
                messages,
                outcomes: Vec::new(),
            });
        }
        Err(failure) => return Err(stress::not_built(&name, failure)),
    };
    let indices: Vec<usize> = (0..subject.tests.len()).collect();
    let mut outcomes = parallel::try_map(&indices, context.jobs, |&index| {
        outcome(&grader, &program, index)
    })?;
    let failures = outcomes
        .iter_mut()
        .enumerate()
        .filter(|(_, outcome)| outcome.has_failed());
    for (index, outcome) in failures.take(MOST_CAUSES) {
        grader.add_cause(&mut outcome.run.result, &subject.source, index)?;
        outcome.case = stress::failing_case(&grader, &program, index, &outcome.run.result)?;
    }
    let first_failure = outcomes.iter().find(|outcome| outcome.has_failed());
    Ok(TestReport {
        source: name,
        verdict: first_failure.map_or(Verdict::Ac, |outcome| outcome.run.result.verdict),
        messages: program.messages().to_owned(),
        outcomes,
    })
}

fn outcome(grader: &Grader<'_>, program: &Program, index: usize) -> Result<Outcome, Error> {
    let test = &grader.tests[index];
    let run = grader.examine(program, index)?;
    let needs_answer = grader.problem.needs_answers(test.group);
    let has_ended_well = matches!(run.result.verdict, Verdict::Ac | Verdict::Wa);
    Ok(Outcome {
        is_unchecked: test.answer.is_none() && needs_answer && has_ended_well,
        run,
        case: None,
    })
}
