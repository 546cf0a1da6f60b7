//! The setter's generators, validators and reference. Each is built when it is first needed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::OnceLock;

use super::drawn::Rejections;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::text;
use crate::cache::key;
use crate::context::Context;
use crate::problem::{Answer, Compare, Problem, RecipeKind};
use crate::program::{Program, Source};
use crate::sandbox::{Data, Facts, Run};
use crate::{grader, testdata};

pub(crate) struct Tools<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    programs: BTreeMap<&'a Path, SetterProgram>,
    /// The reference is kept apart, because the problem's extra files are compiled into it.
    pub(super) reference: Option<SetterProgram>,
    pub(super) rejections: Rejections,
}

pub(super) struct SetterProgram {
    source: Source,
    source_key: String,
    built: OnceLock<Result<Program, Failure>>,
}

impl SetterProgram {
    fn new(source: Source) -> Self {
        // Line ends are left out of the key, so that a checkout on Windows agrees with the
        // manifest.
        let mut parts = Vec::new();
        for (name, bytes) in &source.files {
            parts.push(name.clone());
            parts.push(testdata::hash(&text::normalise(bytes)));
        }
        Self {
            source,
            source_key: key::digest_list(&parts),
            built: OnceLock::new(),
        }
    }

    pub fn build(&self, context: &Context, path: &Path) -> Result<&Program, Failure> {
        let built = self
            .built
            .get_or_init(|| context.build_setter(path, &self.source));
        built.as_ref().map_err(Failure::clone)
    }
}

impl<'a> Tools<'a> {
    pub fn new(context: &'a Context, problem: &'a Problem) -> Result<Self, Diagnostic> {
        let mut reference = None;
        if let Some(Answer::Program(path)) = &problem.answer {
            let source = grader::with_extra(context, problem, context.setter_source(path)?)?;
            reference = Some(SetterProgram::new(source));
        }
        let mut programs = BTreeMap::new();
        for path in program_paths(problem) {
            programs.insert(path, SetterProgram::new(context.setter_source(path)?));
        }
        Ok(Self {
            context,
            problem,
            programs,
            reference,
            rejections: Rejections::default(),
        })
    }

    /// Returns a language that the problem's own programs need and this machine lacks.
    pub fn missing_language(&self) -> Result<Option<String>, Failure> {
        for program in self.programs.values().chain(&self.reference) {
            let runner = self.context.runner()?;
            let language = &runner.language_of(&program.source)?.name;
            if runner.toolchain(language).is_none() {
                return Ok(Some(language.clone()));
            }
        }
        Ok(None)
    }

    /// Each of the problem's own programs, with the reference last.
    pub fn sources(&self) -> Vec<(&Path, &Source)> {
        let mut sources: Vec<_> = self
            .programs
            .iter()
            .map(|(path, program)| (*path, &program.source))
            .collect();
        if let (Some(Answer::Program(path)), Some(reference)) =
            (&self.problem.answer, &self.reference)
        {
            sources.push((path, &reference.source));
        }
        sources
    }

    pub(super) fn source_key(&self, path: &Path) -> &str {
        &self.programs[path].source_key
    }

    pub(super) fn reference_source_key(&self) -> Option<&str> {
        Some(&self.reference.as_ref()?.source_key)
    }

    /// Returns what the generator at `path` prints, which is not yet validated. `seed` replaces
    /// `{seed}` in its arguments.
    pub fn run_generator(
        &self,
        path: &Path,
        args: &[String],
        seed: u64,
    ) -> Result<Vec<u8>, Failure> {
        let args: Vec<_> = args
            .iter()
            .map(|arg| arg.replace("{seed}", &seed.to_string()))
            .collect();
        let (code, facts) = self.run(path, &args, b"")?;
        if code != 0 {
            let call = format!("{} {}", self.problem.relative(path), args.join(" "));
            let message = format!(
                "`{}` failed with exit code {code}\n{}",
                call.trim_end(),
                grader::stderr_end(&facts)
            );
            return Err(Diagnostic::new(message.trim_end()).into());
        }
        let output = facts.stdout.to_vec();
        Ok(output.doing(|| "read a generator's output")?)
    }

    pub(super) fn build(&self, path: &Path) -> Result<&Program, Failure> {
        self.programs[path].build(self.context, path)
    }

    /// Returns the exit code with the facts of the run. Any other ending is the setter's mistake.
    pub(super) fn run(
        &self,
        path: &Path,
        args: &[String],
        stdin: &[u8],
    ) -> Result<(i32, Facts), Failure> {
        let context = self.context;
        let program = self.build(path)?;
        let runner = context.runner()?;
        let limits = context.setter_limits(context.config.limits.generator_time);
        let run = Run {
            args,
            stdin: Data::Bytes(stdin),
            files: &[],
            collect: &[],
            limits,
        };
        let facts = context.undisturbed(|| runner.run(program, &run))?;
        let code = grader::exit_code(&facts, limits).map_err(|why| {
            Diagnostic::new(format!("{} failed: {why}", self.problem.relative(path)))
        })?;
        Ok((code, facts))
    }
}

/// Lists the problem's validators, repairs, generators, checkers and interactor.
fn program_paths(problem: &Problem) -> BTreeSet<&Path> {
    let mut paths: BTreeSet<&Path> = BTreeSet::new();
    for validator in &problem.validators {
        paths.insert(&validator.program);
    }
    for (index, group) in problem.groups.iter().enumerate() {
        for validator in &group.validators {
            paths.insert(&validator.program);
        }
        paths.extend(group.repair.as_deref());
        for recipe in &group.recipes {
            if let RecipeKind::Program { program, .. } = &recipe.kind {
                paths.insert(program);
            }
        }
        if let Compare::Program(checker) = problem.compare_of(index) {
            paths.insert(&checker.program);
        }
    }
    if let Some(interactor) = problem.task.interactor() {
        paths.insert(&interactor.program);
    }
    paths
}
