//! The keys of stored results. They change whenever a result could, and they come from
//! content, never from dates.

use std::path::Path;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Failure};
use crate::base::parallel;
use crate::cache::key;
use crate::cache::key_text::{self, KeyText};
use crate::context::Context;
use crate::grader::{Grader, Submission, Work, with_extra};
use crate::problem::Problem;
use crate::program::{Language, Runner, Source};
use crate::testdata::{self, Test};

/// Makes the keys of one problem's submissions.
pub(crate) struct Submissions<'a> {
    /// An output-only task has none.
    runner: Option<&'a Runner>,
    /// The hash of the files that the problem compiles in.
    extra_hash: String,
    /// The exam rules, if there are any.
    exam_rules: Option<String>,
}

/// Everything outside the submission's files that decides how it is built and run.
struct EnvironmentKey<'a> {
    isolation: &'a str,
    language: Option<&'a Language>,
    toolchain_version: Option<String>,
}

/// Everything that decides a result on one test, except the submission.
struct TestKey<'a> {
    rules: &'a str,
    name: &'a str,
    input_hash: String,
    answer_hash: Option<String>,
}

impl<'a> Submissions<'a> {
    pub fn new(context: &'a Context, problem: &Problem) -> Result<Self, Failure> {
        let mut only_extra = with_extra(context, problem, Source::from_bytes("", Vec::new()))?;
        for file in &problem.included {
            let hash = testdata::hash_test_file(&file.path)?;
            only_extra.add_extra(&format!("{}/{}", file.language, file.name), hash.into());
        }
        let runner = if problem.task.is_output_only() {
            None
        } else {
            Some(context.runner()?)
        };
        problem.rules.check_languages(&context.languages)?;
        let mut exam_rules = None;
        if !problem.rules.is_none() {
            exam_rules = Some(problem.rules.to_yaml().to_string());
        }
        Ok(Self {
            runner,
            extra_hash: only_extra.hash().to_string(),
            exam_rules,
        })
    }

    pub fn of(&self, submission: &Submission) -> Result<String, Diagnostic> {
        match &submission.work {
            Work::Source(source) => Ok(self.of_source(source)),
            Work::Outputs(folder) => of_outputs(folder),
        }
    }

    pub fn of_source(&self, source: &Source) -> String {
        let environment = self
            .runner
            .map(|runner| EnvironmentKey::new(runner, source));
        let key = key::digest(&[
            &source.hash().to_hex(),
            &self.extra_hash,
            &environment.key_text(),
        ]);
        match &self.exam_rules {
            Some(rules) => key::digest(&[&key, rules]),
            None => key,
        }
    }
}

impl<'a> EnvironmentKey<'a> {
    fn new(runner: &'a Runner, source: &Source) -> Self {
        let language = runner.language_of(source).ok();
        Self {
            isolation: runner.tier().name(),
            language,
            toolchain_version: language.and_then(|language| runner.toolchain(&language.name)),
        }
    }
}

impl KeyText for EnvironmentKey<'_> {
    fn key_text(&self) -> String {
        let Self {
            isolation,
            language,
            toolchain_version,
        } = self;
        key_text::tuple(&[
            isolation.key_text(),
            language.key_text(),
            toolchain_version.key_text(),
        ])
    }
}

pub(super) fn of_outputs(folder: &Path) -> Result<String, Diagnostic> {
    let mut parts = Vec::new();
    for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| Diagnostic::io("read", folder, &error.into()))?;
        if !entry.file_type().is_file() {
            continue;
        }
        let path = entry.path();
        let name = path.strip_prefix(folder).unwrap_or(path);
        let hash =
            testdata::hash_file(path).map_err(|error| Diagnostic::io("read", path, &error))?;
        parts.push(name.to_string_lossy().into_owned());
        parts.push(hash);
    }
    Ok(key::digest_list(&parts))
}

/// Returns a key for each of the grader's tests.
pub(crate) fn of_tests(grader: &Grader<'_>) -> Result<Vec<String>, Error> {
    let group_rules: Vec<String> = (0..grader.problem.groups.len())
        .map(|group| grader.rules_key(group))
        .collect();
    parallel::try_map(grader.tests, grader.context.jobs, |test| {
        test.while_unchanged(|| Ok(TestKey::new(test, &group_rules)?.digest()))
    })
}

impl<'a> TestKey<'a> {
    fn new(test: &'a Test, group_rules: &'a [String]) -> Result<Self, Error> {
        let Test {
            name,
            group,
            input,
            answer,
            // This follows from the kind of problem, and only has line ends and a BOM ignored.
            as_saved: _,
            // This only notices a change of the files, which are hashed.
            version: _,
        } = test;
        Ok(Self {
            rules: &group_rules[*group],
            name,
            answer_hash: answer
                .as_deref()
                .map(testdata::hash_test_file)
                .transpose()?,
            input_hash: testdata::hash_test_file(input)?,
        })
    }

    fn digest(&self) -> String {
        let Self {
            rules,
            name,
            input_hash,
            answer_hash,
        } = self;
        key::digest(&[
            env!("CARGO_PKG_VERSION"),
            rules,
            name,
            input_hash,
            answer_hash.as_deref().unwrap_or(""),
        ])
    }
}
