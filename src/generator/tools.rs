//! The setter's generators, validators and reference, each built when it is first needed.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Doing, Failure};
use crate::base::{printable, text};
use crate::cache::key;
use crate::checker::Protocol;
use crate::context::Context;
use crate::grader;
use crate::input::{Format, Reading};
use crate::problem::{Answer, Compare, Problem, Question, RecipeKind, Validator};
use crate::program::{Program, Source};
use crate::sandbox::{Data, Facts, Run};
use crate::{solver, testdata};

const KATTIS_VALID: i32 = 42;

pub(crate) struct Tools<'a> {
    pub context: &'a Context,
    pub problem: &'a Problem,
    programs: BTreeMap<&'a Path, Tool>,
    /// Kept apart, since the problem's extra files are compiled into it.
    reference: Option<Tool>,
}

struct Tool {
    source: Source,
    key: String,
    built: OnceLock<Result<Program, Failure>>,
}

impl Tool {
    /// Line ends are left out of the key, so that a checkout on Windows agrees with the manifest.
    fn new(source: Source) -> Self {
        let files = source
            .files
            .iter()
            .flat_map(|(name, bytes)| [name.clone(), testdata::hash(&text::normalise(bytes))]);
        let parts: Vec<String> = files.collect();
        Self {
            key: key::digest(&parts.iter().map(String::as_str).collect::<Vec<_>>()),
            source,
            built: OnceLock::new(),
        }
    }

    fn program(&self, context: &Context, path: &Path) -> Result<&Program, Failure> {
        self.built
            .get_or_init(|| context.build_setter(path, &self.source))
            .as_ref()
            .map_err(Failure::clone)
    }
}

impl<'a> Tools<'a> {
    pub fn new(context: &'a Context, problem: &'a Problem) -> Result<Self, Diagnostic> {
        let mut paths: Vec<&Path> = problem
            .validators
            .iter()
            .map(|validator| &*validator.program)
            .collect();
        for (place, group) in problem.groups.iter().enumerate() {
            paths.extend(group.validators.iter().map(|validator| &*validator.program));
            for recipe in &group.recipes {
                if let RecipeKind::Program { program, .. } = &recipe.kind {
                    paths.push(program);
                }
            }
            if let Compare::Program(checker) = problem.compare_of(place) {
                paths.push(&checker.program);
            }
        }
        paths.extend(
            problem
                .task
                .interactor()
                .into_iter()
                .map(|interactor| &*interactor.program),
        );
        paths.sort();
        paths.dedup();
        let load = |path| Ok((path, Tool::new(context.setter_source(path)?)));
        let reference = match &problem.answer {
            Some(Answer::Program(path)) => Some(Tool::new(grader::with_extra(
                problem,
                context.setter_source(path)?,
            )?)),
            _ => None,
        };
        Ok(Self {
            context,
            problem,
            programs: paths
                .into_iter()
                .map(load)
                .collect::<Result<_, Diagnostic>>()?,
            reference,
        })
    }

    /// A language that the problem's own programs need and this machine lacks.
    pub fn missing_language(&self) -> Result<Option<String>, Failure> {
        for tool in self.programs.values().chain(&self.reference) {
            let runner = self.context.runner()?;
            let language = &runner.language_of(&tool.source)?.name;
            if runner.toolchain(language).is_none() {
                return Ok(Some(language.clone()));
            }
        }
        Ok(None)
    }

    pub(super) fn source_key(&self, path: &Path) -> &str {
        &self.programs[path].key
    }

    pub(super) fn validators_key(&self, group: usize) -> String {
        let describe = |tool: &Validator| {
            format!(
                "{} {:?} {:?};",
                self.source_key(&tool.program),
                tool.protocol,
                tool.args
            )
        };
        self.validators(Some(group)).map(describe).collect()
    }

    pub(super) fn reference_key(&self) -> String {
        let Problem {
            answer,
            task,
            description,
            ..
        } = self.problem;
        let files = task.named_files();
        match (answer, &self.reference) {
            (Some(Answer::Solver { question, board }), _) => {
                key::digest(&[&format!("{question:?}"), board, description])
            }
            (_, Some(tool)) => {
                key::digest(&[&tool.key, &format!("{:?} {:?}", files.input, files.output)])
            }
            _ => String::new(),
        }
    }

    fn validators(&self, group: Option<usize>) -> impl Iterator<Item = &'a Validator> {
        self.problem.validators.iter().chain(
            group
                .into_iter()
                .flat_map(|group| &self.problem.groups[group].validators),
        )
    }

    /// The format that the tests of `group` must fit, or with none that any input must.
    pub fn format(&self, group: Option<usize>) -> Option<&'a Format> {
        group
            .map_or(&self.problem.format, |group| {
                &self.problem.groups[group].format
            })
            .as_ref()
    }

    pub fn can_validate(&self, group: Option<usize>) -> bool {
        self.format(group).is_some() || self.validators(group).next().is_some()
    }

    /// After this, a failure to validate is the input's fault and not a compiler's.
    pub fn build_validators(&self, group: Option<usize>) -> Result<(), Failure> {
        self.validators(group)
            .try_for_each(|Validator { program, .. }| {
                self.programs[&**program]
                    .program(self.context, program)
                    .map(drop)
            })
    }

    /// Checks an input that a person typed or saved, and returns it as a test would hold it.
    pub fn admit_typed(
        &self,
        group: Option<usize>,
        bytes: &[u8],
        name: &str,
    ) -> Result<Vec<u8>, Failure> {
        let clean = text::normalise(bytes);
        let clean = match self.format(group) {
            Some(format) => format.write(&format.read(&clean, name, Reading::Lenient)?),
            None => with_line_end(clean.into_owned()),
        };
        self.run_validators(group, &clean, name)?;
        Ok(clean)
    }

    /// Checks an input byte for byte.
    pub fn admit(&self, group: Option<usize>, bytes: &[u8], name: &str) -> Result<(), Failure> {
        self.format(group)
            .map(|format| format.read(bytes, name, Reading::Strict))
            .transpose()?;
        self.run_validators(group, bytes, name)
    }

    /// A rejection is a [`Failure::Author`].
    pub fn run_validators(
        &self,
        group: Option<usize>,
        bytes: &[u8],
        name: &str,
    ) -> Result<(), Failure> {
        let group_name = group.map_or("", |group| &self.problem.groups[group].name);
        for Validator {
            program,
            protocol,
            args,
        } in self.validators(group)
        {
            let args: Vec<_> = args
                .iter()
                .map(|arg| arg.replace("{group}", group_name))
                .collect();
            let (code, facts) = self.run(program, &args, bytes)?;
            let valid = match protocol {
                Some(Protocol::Kattis) => code == KATTIS_VALID,
                Some(_) => code == 0,
                None => code == 0 || code == KATTIS_VALID,
            };
            if !valid {
                let mut said = grader::stderr_end(&facts);
                if said.is_empty() {
                    said = printable::head(
                        facts.stdout.to_vec().unwrap_or_default().trim_ascii(),
                        600,
                    );
                }
                let said = if said.is_empty() {
                    format!("exit code {code}")
                } else {
                    said
                };
                return Err(Diagnostic::new(format!(
                    "{} rejects {name}: {said}",
                    self.problem.relative(program)
                ))
                .into());
            }
        }
        Ok(())
    }

    /// What the generator at `path` prints, with `{seed}` in its arguments replaced. It is not yet validated.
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
        Ok(facts
            .stdout
            .to_vec()
            .doing(|| "read a generator's output")?)
    }

    fn run(&self, path: &Path, args: &[String], stdin: &[u8]) -> Result<(i32, Facts), Failure> {
        let (program, runner) = (
            self.programs[path].program(self.context, path)?,
            self.context.runner()?,
        );
        let limits = self
            .context
            .setter_limits(self.context.config.limits.generator_time);
        let run = Run {
            args,
            stdin: Data::Bytes(stdin),
            files: &[],
            collect: &[],
            limits,
        };
        let facts = self.context.together(|| runner.run(program, &run)).0?;
        let code = grader::exit_code(&facts, limits).map_err(|why| {
            Diagnostic::new(format!("{} failed: {why}", self.problem.relative(path)))
        })?;
        Ok((code, facts))
    }

    /// The reference answer to a valid input, which messages call `name`; `None` if the problem has no reference.
    pub fn answer(&self, input: &[u8], name: &str) -> Result<Option<Vec<u8>>, Failure> {
        match (&self.problem.answer, &self.reference, &self.problem.format) {
            (Some(Answer::Solver { question, board }), _, Some(format)) => {
                let mut answer = String::new();
                for (start, goal) in
                    format.boards(&format.read(input, name, Reading::Strict)?, board)
                {
                    let value = match question {
                        Question::Reachable => i64::from(solver::reachable(&start, &goal)),
                        Question::MinMoves => {
                            let distance = self.context.solver.distance(&start, &goal);
                            distance
                                .map_err(|why| Diagnostic::new(format!("{name}: {why}")))?
                                .map_or(-1, i64::from)
                        }
                    };
                    answer += &format!("{value}\n");
                }
                Ok(Some(answer.into_bytes()))
            }
            (Some(Answer::Program(path)), Some(tool), _) => {
                let (program, runner) = (tool.program(self.context, path)?, self.context.runner()?);
                let time = self
                    .context
                    .config
                    .limits
                    .generator_time
                    .max(2 * self.problem.limits.time);
                let limits = self.context.setter_limits(time);
                let run = || {
                    grader::execute(
                        runner,
                        program,
                        Data::Bytes(input),
                        self.problem.task.named_files(),
                        limits,
                    )
                };
                let execution = self.context.together(run).0?;
                let output = execution.output().map_err(|failure| {
                    Diagnostic::new(format!(
                        "the reference {} failed on {name}: {}",
                        self.problem.relative(path),
                        failure.message()
                    ))
                })?;
                Ok(Some(
                    output.to_vec().doing(|| "read the reference's output")?,
                ))
            }
            _ => Ok(None),
        }
    }
}

/// YAML gives `answer: 3` no line end, and some editors leave the last one off.
pub(super) fn with_line_end(mut bytes: Vec<u8>) -> Vec<u8> {
    if bytes.last().is_some_and(|last| *last != b'\n') {
        bytes.push(b'\n');
    }
    bytes
}
