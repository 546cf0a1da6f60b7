//! What a contestant or a setter hands in to be graded.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::outputs::Outputs;
use crate::base::diagnostic::Diagnostic;

use crate::base::{text, units};
use crate::context::Context;
use crate::problem::{IncludedFile, Problem};
use crate::program::{self, Program, Source};

#[derive(Clone)]
pub(crate) struct Submission {
    /// The name that reports show.
    pub name: String,
    pub work: Work,
}

#[derive(Clone)]
pub(crate) enum Work {
    Source(Source),
    /// A folder of outputs, or one output, for an output-only task.
    Outputs(PathBuf),
}

/// A submission that is ready to be judged.
pub(crate) enum Prepared {
    Program(Program),
    Outputs(Outputs),
}

/// Why a submission cannot be run on any test.
pub(crate) enum BuildFailure {
    /// The verdict is CE, with this message from the compiler.
    Compile(String),
    /// The language is not installed, and this is the suggested fix.
    NoToolchain(String),
    /// The verdict is JE.
    Judge(String),
}

impl BuildFailure {
    pub(super) fn into_message(self) -> String {
        let (Self::Compile(message) | Self::NoToolchain(message) | Self::Judge(message)) = self;
        message
    }

    pub(super) fn of_judge(why: impl Display) -> Self {
        Self::Judge(why.to_string())
    }
}

impl Submission {
    /// Reads a contestant's file or folder, and nothing that lies beside it.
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

    /// Reads one of the setter's solutions, which may include headers from beside it.
    pub fn of_setter(
        context: &Context,
        problem: &Problem,
        path: &Path,
    ) -> Result<Self, Diagnostic> {
        // For an output-only task, the setter may give the outputs or a program that makes them.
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

/// Adds the files that the problem compiles with every solution.
pub(crate) fn with_extra(
    context: &Context,
    problem: &Problem,
    mut source: Source,
) -> Result<Source, Diagnostic> {
    let mut files = Vec::new();
    for path in &problem.extra {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        files.push((name, path));
    }
    // A source in no known language is reported when it is built.
    if !problem.included.is_empty()
        && let Ok(language) = program::language_of(&context.languages, &source)
    {
        let all = problem.included.iter();
        let common = all
            .clone()
            .filter(|file| file.language == IncludedFile::EVERY_LANGUAGE);
        // The language's own files come last, so that they replace the others.
        for file in common.chain(all.filter(|file| file.is_for(&language.name))) {
            files.push((file.name.as_str().into(), &file.path));
        }
    }
    for (name, path) in files {
        source.add_extra(&name, text::read_bytes(path, 16 * units::MIB)?);
    }
    Ok(source)
}
