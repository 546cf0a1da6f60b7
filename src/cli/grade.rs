//! `judge grade`.

use std::path::{Path, PathBuf};

use super::arguments::{self, RuleArgs};
use super::reports::ReportArgs;
use super::{Shell, Status, precompile, results};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::progress::Event;
use crate::context::Context;
use crate::generator;
use crate::grader::{self, Grader, Options, Submission, SubmissionResult};
use crate::problem::Problem;
use crate::testdata::Test;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// Sources, folders of sources, ready executables, or the outputs of an output-only task
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Run every test, even after its group has failed
    #[arg(long)]
    all: bool,
    /// Run only this test or group; may be repeated
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// The submissions' language, if their file names do not show it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// Run the first failed test again, for what it printed and, with sanitizers, for its cause
    #[arg(long)]
    explain: bool,
    /// Show every test, and the compiler's warnings
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    reports: ReportArgs,
    #[command(flatten)]
    rules: RuleArgs,
}

#[derive(serde::Serialize)]
struct Document<'a> {
    results: &'a [SubmissionResult],
    warnings: &'a [String],
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let programs = [args.submissions.clone(), args.rules.task.secret_paths()].concat();
    let context = &shell.context(std::slice::from_ref(&args.problem), &programs)?;
    precompile::afterwards(context, || grade(&args, shell, context))
}

fn grade(args: &Args, shell: &Shell, context: &Context) -> Result<Status, Failure> {
    let opened = args.rules.open(context, &args.problem)?;
    let problem = args.rules.applied(&opened)?;
    let language = args.language.as_deref();
    let mut submissions = Vec::new();
    for path in &args.submissions {
        submissions.push(arguments::submission(context, &problem, path, language)?);
    }
    let mut sources = Vec::new();
    for source in submissions.iter().filter_map(Submission::source) {
        context.runner()?.language_of(source)?;
        sources.push(source);
    }
    let tests = generator::ensure(context, &opened)?.tests;
    let only = chosen_tests(&args.test, &tests)?;
    if !sources.is_empty() {
        context.runner()?.expect_builds(&sources);
    }

    let grader = Grader::new(context, &problem, &tests).with_transcripts();
    let options = Options {
        all: args.all || only.is_some(),
        only: only.as_deref(),
        ..Options::default()
    };
    let jobs = grader.jobs(&submissions, options);
    context.progress.send(Event::Stage {
        label: &problem.name,
        total: (jobs.len() * tests.len()) as u64,
    });
    let mut results = grader::grade_all(context, &jobs, &*context.progress);
    let mut outputs = vec![Vec::new(); results.len()];
    if args.explain {
        for ((result, submission), output) in results.iter_mut().zip(&submissions).zip(&mut outputs)
        {
            *output = explain(&grader, submission, result)?;
        }
    }
    context.progress.send(Event::Idle);

    if !shell.is_json() {
        print_results(shell, args, &problem, &results, &outputs, &tests);
    }
    shell.json(Document {
        results: &results,
        warnings: &problem.warnings,
    });
    args.reports
        .write_graded(&problem, &tests, &submissions, &results)?;
    let statuses = results.iter().map(|result| Status::from(result.verdict));
    Ok(statuses.max().unwrap_or(Status::Passed))
}

/// Adds the first failure's cause. Returns what the program printed there, if no difference shows
/// it.
fn explain(
    grader: &Grader<'_>,
    submission: &Submission,
    result: &mut SubmissionResult,
) -> Result<Vec<u8>, Failure> {
    let (Some(source), Some((index, _))) = (submission.source(), result.first_failure()) else {
        return Ok(Vec::new());
    };
    let failed = &mut result.tests[index];
    grader.add_cause(failed, source, index)?;
    if !failed.diff.is_empty() {
        return Ok(Vec::new());
    }
    match grader.judge.build(source) {
        Ok(program) => Ok(grader.examine(&program, index)?.output),
        Err(_) => Ok(Vec::new()),
    }
}

fn print_results(
    shell: &Shell,
    args: &Args,
    problem: &Problem,
    results: &[SubmissionResult],
    outputs: &[Vec<u8>],
    tests: &[Test],
) {
    let partial = !args.test.is_empty();
    let view = results::View {
        every_test: args.verbose || partial,
        partial,
        flags: args.verbose || problem.rules.languages.is_some(),
    };
    for (index, result) in results.iter().enumerate() {
        if index > 0 {
            shell.say("");
        }
        let submission = &args.submissions[index];
        shell.say(results::show(
            result,
            tests,
            view,
            &outputs[index],
            |test| rerun_command(args, submission, test),
        ));
    }
}

/// For each test, whether one of `names` chooses it. `None` if there are no names.
fn chosen_tests(names: &[String], tests: &[Test]) -> Result<Option<Vec<bool>>, Diagnostic> {
    if names.is_empty() {
        return Ok(None);
    }
    for name in names {
        if !tests.iter().any(|test| is_chosen_by(test, name)) {
            let known: Vec<_> = tests.iter().map(|test| &test.name).collect();
            let unknown = Diagnostic::new(format!("there is no test or group `{name}`"));
            return Err(unknown.suggest(name, &known));
        }
    }
    let chosen = tests
        .iter()
        .map(|test| names.iter().any(|name| is_chosen_by(test, name)));
    Ok(Some(chosen.collect()))
}

/// A test is chosen by its full name, by its group, or by its name within the group.
fn is_chosen_by(test: &Test, name: &str) -> bool {
    let group = test.name.split('/').next().unwrap_or_default();
    [&*test.name, group, test.short_name()]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(name))
}

fn rerun_command(args: &Args, submission: &Path, test: &str) -> String {
    let mut words = vec![
        path_argument(&args.problem),
        path_argument(submission),
        "--test".to_owned(),
        test.to_owned(),
    ];
    if let Some(language) = &args.language {
        words.extend(["--language".to_owned(), language.clone()]);
    }
    words.extend(args.rules.words());
    let quoted: Vec<_> = words
        .iter()
        .map(|word| printable::shell_word(word))
        .collect();
    format!("judge grade {}", quoted.join(" "))
}

/// `path`, written so that it cannot be taken for a flag.
fn path_argument(path: &Path) -> String {
    let text = path.display().to_string();
    if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    }
}
