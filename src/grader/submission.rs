//! What is handed in, and making it ready to judge.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Grader;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{text, units};
use crate::context::Context;
use crate::problem::{MOST_TESTS, Problem};
use crate::program::{Build, Program, Source};
use crate::testdata::Test;

#[derive(Clone)]
pub(crate) struct Submission {
    /// As reports should show it.
    pub name: String,
    pub work: Work,
}

#[derive(Clone)]
pub(crate) enum Work {
    Source(Source),
    /// A folder of outputs, or one output, for an output-only task.
    Outputs(PathBuf),
}

pub(crate) enum Prepared {
    Program(Program),
    Outputs(Outputs),
}

/// Why a submission meets no test.
pub(crate) enum Refusal {
    /// CE, with the compiler's message.
    Compile(String),
    NoToolchain(String),
    /// JE.
    Judge(String),
}

impl Submission {
    /// A contestant's file or folder, and nothing that lies beside it.
    pub fn read(problem: &Problem, path: &Path) -> Result<Self, Diagnostic> {
        path.metadata()
            .map_err(|error| Diagnostic::io("read", path, &error))?;
        let work = if problem.task.is_output_only() {
            Work::Outputs(path.to_owned())
        } else {
            Work::Source(Source::submission(path)?)
        };
        Ok(Self {
            name: path.display().to_string(),
            work,
        })
    }

    /// One of the setter's solutions, which may include headers from beside it.
    pub fn of_setter(
        context: &Context,
        problem: &Problem,
        path: &Path,
    ) -> Result<Self, Diagnostic> {
        // The outputs of an output-only task may be given as they are, or as the program that makes them.
        let is_outputs = problem.task.is_output_only()
            && (path.is_dir() || context.languages.by_path(path).is_none());
        let work = if is_outputs {
            Work::Outputs(path.to_owned())
        } else {
            Work::Source(context.setter_source(path)?)
        };
        Ok(Self {
            name: problem.relative(path),
            work,
        })
    }

    pub fn source(&self) -> Option<&Source> {
        match &self.work {
            Work::Source(source) => Some(source),
            Work::Outputs(_) => None,
        }
    }
}

/// `source` with the files that the problem compiles in.
pub(crate) fn with_extra(problem: &Problem, mut source: Source) -> Result<Source, Diagnostic> {
    for path in &problem.extra {
        source.add_extra(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            text::read_bytes(path, 16 * units::MIB)?,
        );
    }
    Ok(source)
}

impl Grader<'_> {
    /// Compiles `source` with the problem's own files.
    pub fn build(&self, source: &Source) -> Result<Program, Refusal> {
        let judge_fault = |why: &dyn std::fmt::Display| Refusal::Judge(why.to_string());
        let runner = self.context.runner().map_err(|error| judge_fault(&error))?;
        let source =
            with_extra(self.problem, source.clone()).map_err(|error| judge_fault(&error))?;
        match self.context.together(|| runner.build(&source)).0 {
            Ok(Build::Ready(program)) => Ok(program),
            Ok(Build::Failed(message)) => Err(Refusal::Compile(message)),
            Ok(Build::NoToolchain(cure)) => Err(Refusal::NoToolchain(cure)),
            Err(Failure::Author(mistake)) => Err(Refusal::Compile(mistake.to_string())),
            Err(Failure::Judge(error)) => Err(judge_fault(&error)),
        }
    }

    pub(super) fn prepare(&self, submission: &Submission) -> Result<Prepared, Refusal> {
        if let Some(fault) = self.fault() {
            return Err(Refusal::Judge(fault.to_owned()));
        }
        match &submission.work {
            Work::Source(source) => self.build(source).map(Prepared::Program),
            Work::Outputs(path) => Ok(Prepared::Outputs(Outputs::list(path))),
        }
    }
}

/// The files of an output-only submission, under their lower-case names with and without their folder.
pub(crate) struct Outputs(HashMap<String, Vec<PathBuf>>);

impl Outputs {
    const ENDINGS: [&str; 3] = ["out", "ans", "txt"];

    fn list(root: &Path) -> Self {
        let mut by_name: HashMap<String, Vec<PathBuf>> = HashMap::new();
        // Links are left out: one could lead to the answer.
        let files = walkdir::WalkDir::new(root)
            .max_depth(8)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        for entry in files.take(4 * MOST_TESTS) {
            let path = entry.path();
            if path.extension().is_some_and(|end| {
                Self::ENDINGS
                    .iter()
                    .any(|known| end.eq_ignore_ascii_case(known))
            }) {
                let name = path.with_extension("").to_string_lossy().to_lowercase();
                let starts = name
                    .rmatch_indices('/')
                    .map(|(slash, _)| slash + 1)
                    .chain([0]);
                for start in starts.take(entry.depth() + 1) {
                    by_name
                        .entry(name[start..].to_owned())
                        .or_default()
                        .push(path.to_owned());
                }
            }
        }
        Self(by_name)
    }

    /// The output for `test`: `GROUP/TEST.out`, or `TEST.out` where only one of `tests` has that name.
    pub(super) fn find(&self, test: &Test, tests: &[Test]) -> Result<&Path, String> {
        let short = test.short_name();
        let unique = || {
            tests
                .iter()
                .filter(|other| other.short_name().eq_ignore_ascii_case(short))
                .count()
                == 1
        };
        let named = |name: &str| self.0.get(&name.to_lowercase()).map(Vec::as_slice);
        match named(&test.name)
            .or_else(|| named(short).filter(|_| unique()))
            .unwrap_or_default()
        {
            [path] => Ok(path),
            [first, second, ..] => Err(format!(
                "both {} and {} could be its output",
                first.display(),
                second.display()
            )),
            [] => Err(format!(
                "the output file {}.out is missing",
                if unique() { short } else { &test.name }
            )),
        }
    }
}
