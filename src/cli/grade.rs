//! `judge grade`.

use std::path::PathBuf;

use super::arguments::{self, RuleArgs};
use super::reports::ReportArgs;
use super::{Shell, Status, results};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::printable;
use crate::base::progress::Event;
use crate::grader::{self, Grader, Job, Options, Submission, SubmissionResult};
use crate::testdata::Test;
use crate::{generator, package};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A name in the workspace, or a path
    problem: PathBuf,
    /// Sources, folders of sources, ready executables, or the outputs of an output-only task
    #[arg(required = true, value_name = "SUBMISSION")]
    submissions: Vec<PathBuf>,
    /// Run on after a group has failed
    #[arg(long)]
    all: bool,
    /// Run only this test or group; may be repeated
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// The submissions' language, in place of their extension
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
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
}

pub(super) fn run(args: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(std::slice::from_ref(&args.problem), &args.submissions)?;
    let opened = package::open(context, &args.problem)?;
    let problem = args.rules.applied(&opened)?;
    let read =
        |path: &PathBuf| arguments::submission(context, &problem, path, args.language.as_deref());
    let submissions: Vec<Submission> = args
        .submissions
        .iter()
        .map(read)
        .collect::<Result<_, _>>()?;
    let mut sources = Vec::new();
    for source in submissions.iter().filter_map(Submission::source) {
        context.runner()?.language_of(source)?;
        sources.push(source);
    }
    let tests = generator::ensure(context, &opened)?.tests;
    let only = chosen(&args.test, &tests)?;
    if !sources.is_empty() {
        context.runner()?.expect_builds(&sources);
    }

    let grader = Grader::new(context, &problem, &tests);
    let options = Options {
        all: args.all || only.is_some(),
        only: only.as_deref(),
        ..Options::default()
    };
    let jobs: Vec<_> = submissions
        .iter()
        .map(|submission| Job {
            grader: &grader,
            submission,
            options,
        })
        .collect();
    context.progress.send(Event::Stage {
        label: &problem.name,
        total: (jobs.len() * tests.len()) as u64,
    });
    let results = grader::grade_all(context, &jobs, &*context.progress);
    context.progress.send(Event::Idle);

    for (place, result) in results.iter().enumerate().filter(|_| !shell.is_json()) {
        let view = results::View {
            every_test: args.verbose || only.is_some(),
            partial: only.is_some(),
        };
        let rerun = |test: &str| rerun_command(&args, &args.submissions[place], test);
        shell.say(format_args!(
            "{}{}",
            if place == 0 { "" } else { "\n" },
            results::show(result, &tests, view, rerun)
        ));
    }
    shell.json(Document { results: &results });
    args.reports
        .write_graded(&problem, &submissions, &results)?;
    Ok(results
        .iter()
        .map(|result| Status::from(result.verdict))
        .max()
        .unwrap_or(Status::Passed))
}

/// Marks the tests that `names` name, whole or by their group or their own part.
fn chosen(names: &[String], tests: &[Test]) -> Result<Option<Vec<bool>>, Diagnostic> {
    let is_named = |test: &Test, name: &str| {
        let group = test.name.split('/').next().unwrap_or_default();
        [&*test.name, group, test.short_name()]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
    };
    if let Some(name) = names
        .iter()
        .find(|name| !tests.iter().any(|test| is_named(test, name)))
    {
        let known: Vec<_> = tests.iter().map(|test| &test.name).collect();
        return Err(
            Diagnostic::new(format!("there is no test or group `{name}`")).suggest(name, &known),
        );
    }
    Ok((!names.is_empty()).then(|| {
        tests
            .iter()
            .map(|test| names.iter().any(|name| is_named(test, name)))
            .collect()
    }))
}

fn rerun_command(args: &Args, submission: &std::path::Path, test: &str) -> String {
    let path = |path: &std::path::Path| match path.display().to_string() {
        shown if shown.starts_with('-') => format!("./{shown}"),
        shown => shown,
    };
    let mut words = vec![
        path(&args.problem),
        path(submission),
        "--test".to_owned(),
        test.to_owned(),
    ];
    words.extend(
        args.language
            .iter()
            .flat_map(|language| ["--language".to_owned(), language.clone()]),
    );
    words.extend(args.rules.words());
    format!(
        "judge grade {}",
        words
            .iter()
            .map(|word| printable::shell_word(word))
            .collect::<Vec<_>>()
            .join(" ")
    )
}
