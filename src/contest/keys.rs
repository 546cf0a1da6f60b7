//! Names for submissions and tests that change whenever a result could. They come from content, never from dates.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Error, Failure};
use crate::base::parallel;
use crate::cache::key;
use crate::context::Context;
use crate::grader::{Grader, Submission, Work, with_extra};
use crate::problem::Problem;
use crate::program::{Runner, Source};
use crate::testdata;

/// Makes the keys of one problem's submissions.
pub(super) struct Submissions<'a> {
    /// `None` where nothing is run.
    runner: Option<&'a Runner>,
    /// The hash of the files that the problem compiles in.
    extra: String,
}

impl<'a> Submissions<'a> {
    pub fn new(context: &'a Context, problem: &Problem) -> Result<Self, Failure> {
        let extra = with_extra(problem, Source::from_bytes("", Vec::new()))?
            .hash()
            .to_string();
        Ok(Self {
            runner: (!problem.task.is_output_only())
                .then(|| context.runner())
                .transpose()?,
            extra,
        })
    }

    pub fn of(&self, submission: &Submission) -> Result<String, Diagnostic> {
        let source = match &submission.work {
            Work::Source(source) => source,
            Work::Outputs(folder) => return of_outputs(folder),
        };
        let tools = self.runner.map(|runner| {
            let language = runner.language_of(source).ok();
            (
                runner.tier().name(),
                language,
                language.and_then(|language| runner.toolchain(&language.name)),
            )
        });
        Ok(key::digest(&[
            &source.hash().to_hex(),
            &self.extra,
            &format!("{tools:?}"),
        ]))
    }
}

fn of_outputs(folder: &Path) -> Result<String, Diagnostic> {
    let mut parts = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| Diagnostic::io("read", folder, &error.into()))?;
        let path = entry.path();
        if entry.file_type().is_file() {
            parts.push(
                path.strip_prefix(folder)
                    .unwrap_or(path)
                    .to_string_lossy()
                    .into_owned(),
            );
            parts.push(
                testdata::hash_file(path).map_err(|error| Diagnostic::io("read", path, &error))?,
            );
        }
    }
    Ok(key::digest(
        &parts.iter().map(String::as_str).collect::<Vec<_>>(),
    ))
}

/// One for each of the grader's tests.
pub(super) fn of_tests(grader: &Grader<'_>) -> Result<Vec<String>, Error> {
    let rules: Vec<_> = (0..grader.problem.groups.len())
        .map(|group| grader.rules_key(group))
        .collect();
    let hash = |path: &Path| testdata::hash_file(path).doing(|| format!("read {}", path.display()));
    parallel::try_map(grader.tests, grader.context.jobs, |test| {
        let answer = test
            .answer
            .as_deref()
            .map(hash)
            .transpose()?
            .unwrap_or_default();
        Ok(key::digest(&[
            env!("CARGO_PKG_VERSION"),
            &rules[test.group],
            &test.name,
            &hash(&test.input)?,
            &answer,
        ]))
    })
}
