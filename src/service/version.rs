//! One version of a problem, with everything that grading reads.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::context::Context;
use crate::generator;
use crate::problem::Problem;
use crate::program::Source;
use crate::testdata::Test;

pub(super) struct ProblemVersion {
    pub problem: Problem,
    pub tests: Vec<Test>,
    /// The sources of the checkers and the interactor, by the paths that the problem gives them.
    pub sources: BTreeMap<PathBuf, Source>,
}

impl ProblemVersion {
    /// Generates the tests if they are stale, and reads the sources.
    pub fn prepare(context: &Context, problem: Problem) -> Result<Self, Failure> {
        let tests = generator::ensure(context, &problem)?.tests;
        let mut sources = BTreeMap::new();
        for checker in problem.checker_programs() {
            let source = context.setter_source(&checker.program)?;
            sources.insert(checker.program.clone(), source);
        }
        Ok(Self {
            problem,
            tests,
            sources,
        })
    }

    pub fn source(&self, path: &Path) -> Result<Source, Diagnostic> {
        let source = self.sources.get(path).cloned();
        source.ok_or_else(|| {
            Diagnostic::new(format!(
                "{} was not loaded with the problem",
                path.display()
            ))
        })
    }
}
