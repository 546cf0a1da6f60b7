//! A package's validators and included files.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::metadata::Metadata;
use super::timing;
use super::values::{optional_words, value};
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};
use crate::package::read::subtask::SubtaskTest;
use crate::package::{folder, standalone};
use crate::problem::{CheckerProgram, Compare, IncludedFile, Problem, Scores, Task, Validator};
use crate::yaml::{Node, Shape};

/// Files with these extensions may lie among the programs without being one.
const NOT_PROGRAMS: [&str; 4] = ["h", "hpp", "md", "txt"];

/// The format's "typical system default", which packages are tested against.
const DEFAULT_VALIDATION_TIME: Duration = Duration::from_secs(60);

pub(super) struct Programs {
    input_validators: Vec<PathBuf>,
    /// `None` for the default one. It has no arguments yet.
    output_validator: Option<CheckerProgram>,
    is_interactive: bool,
    /// The legacy `validator_flags`, which come before a group's own.
    flags: Vec<String>,
}

impl Programs {
    pub fn find(metadata: &Metadata, problem: &mut Problem) -> Result<Self, Diagnostic> {
        let input_validators = input_validators(problem)?;
        problem.included = included_files(&problem.dir.join("include"))?;
        let output_validator = match used_output_validator(metadata, problem)? {
            Some(program) => Some(output_validator(program, metadata)?),
            None => None,
        };
        Ok(Self {
            input_validators,
            output_validator,
            is_interactive: metadata.has_type("interactive"),
            flags: optional_words(value(&metadata.root, "validator_flags"))?,
        })
    }

    /// `args` is for all the validators, or a map from their names.
    pub fn validators(&self, args: Option<&Node>) -> Result<Vec<Validator>, Diagnostic> {
        let mut validators = Vec::new();
        for program in &self.input_validators {
            let own_args = args.and_then(|args| args_for(program, args));
            validators.push(Validator {
                program: program.clone(),
                protocol: Some(Protocol::Kattis),
                args: optional_words(own_args)?,
            });
        }
        Ok(validators)
    }

    /// How a test with these arguments is judged. In an interactive problem the program is the
    /// interactor.
    pub fn compare(&self, test_args: Option<&Node>) -> Result<Compare, Diagnostic> {
        let mut args = self.flags.clone();
        let test_flags = test_args.map(|node| node.get("flags").unwrap_or(node));
        args.extend(optional_words(test_flags)?);
        if let Some(program) = &self.output_validator {
            return Ok(Compare::Program(CheckerProgram {
                args,
                ..program.clone()
            }));
        }
        let flags = args
            .join(" ")
            .parse()
            .map_err(|fault: String| match test_args {
                Some(node) => node.error(fault),
                None => Diagnostic::new(fault).within("validator_flags in problem.yaml"),
            })?;
        Ok(Compare::Builtin(Comparison::Kattis(flags)))
    }

    /// Makes the program that [`Self::compare`] gave each test its checker or the interactor.
    pub fn assign_output_validator(
        &self,
        tests: Vec<&mut SubtaskTest>,
        problem: &mut Problem,
    ) -> Result<(), Diagnostic> {
        if self.is_interactive {
            return assign_interactor(tests, problem);
        }
        assign_checkers(tests, problem);
        Ok(())
    }
}

fn assign_checkers(tests: Vec<&mut SubtaskTest>, problem: &mut Problem) {
    let mut previous = None;
    for test in tests {
        let Some(Compare::Program(checker)) = test.rules.compare.clone() else {
            continue;
        };
        // Recognising a checker reads its file, so it is done once for a run of tests.
        if previous.as_ref() != Some(&checker) {
            problem.compare = standalone::recognise(checker.clone());
            previous = Some(checker);
        }
        test.rules.compare = Some(problem.compare.clone());
    }
}

fn assign_interactor(
    tests: Vec<&mut SubtaskTest>,
    problem: &mut Problem,
) -> Result<(), Diagnostic> {
    for test in tests {
        let Some(Compare::Program(interactor)) = test.rules.compare.take() else {
            continue;
        };
        if problem
            .task
            .interactor()
            .is_some_and(|known| *known != interactor)
        {
            let message =
                "the tests give the interactor different arguments, which is not supported";
            return Err(Diagnostic::new(message)
                .within(problem.dir.display())
                .help("move the differences into the input files"));
        }
        problem.task = Task::Interactive {
            interactor,
            passes: problem.task.passes(),
        };
    }
    Ok(())
}

/// The part of `args` that applies to the input validator `program`.
fn args_for<'a>(program: &Path, args: &'a Node) -> Option<&'a Node> {
    let names = [folder::stem(program), folder::name(program)];
    if let Some(name) = args.get("name")
        && let Some(flags) = args.get("flags")
    {
        let name = name.text().ok()?;
        let is_named = names.iter().any(|own| own == name);
        return is_named.then_some(flags);
    }
    if let Shape::Map(_) = args.shape() {
        return names.iter().find_map(|name| args.get(name));
    }
    Some(args)
}

fn input_validators(problem: &mut Problem) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = folder::list(&problem.dir.join("input_validators"))?;
    paths.extend(folder::list(&problem.dir.join("input_format_validators"))?);
    let mut validators = Vec::new();
    for path in paths {
        if folder::has_extension(&path, &["ctd", "viva"]) || has_scripts(&path) {
            let name = problem.relative(&path);
            problem.warnings.push(format!(
                "{name} is not run: Checktestdata, VIVA and build scripts are not supported"
            ));
        } else if !folder::has_extension(&path, &NOT_PROGRAMS) {
            validators.push(path);
        }
    }
    Ok(validators)
}

fn has_scripts(program: &Path) -> bool {
    program.join("build").is_file() || program.join("run").is_file()
}

fn output_validator(program: PathBuf, metadata: &Metadata) -> Result<CheckerProgram, Diagnostic> {
    let mut validator = CheckerProgram::new(program, Protocol::Kattis);
    let gives_scores =
        metadata.has_type("scoring") && (!metadata.is_legacy || metadata.has_type("score"));
    validator.scores = if gives_scores {
        Scores::Usual
    } else {
        Scores::None
    };
    validator.accepts_partial = gives_scores;
    validator.time = Some(match metadata.limit("validation_time") {
        Some(node) => node.parsed(timing::parse_seconds)?,
        None => DEFAULT_VALIDATION_TIME,
    });
    if metadata.limit("validation_memory").is_some() {
        validator.memory = Some(metadata.size_limit("validation_memory", 0)?);
    }
    Ok(validator)
}

/// A legacy package uses its output validator only if `problem.yaml` asks for it.
fn used_output_validator(
    metadata: &Metadata,
    problem: &mut Problem,
) -> Result<Option<PathBuf>, Diagnostic> {
    let is_required = ["interactive", "custom", "multi-pass"]
        .iter()
        .any(|word| metadata.has_type(word));
    match find_output_validator(&problem.dir)? {
        None if is_required => {
            let name = if metadata.is_legacy {
                "output_validators"
            } else {
                "output_validator"
            };
            Err(Diagnostic::new(format!(
                "{} holds no program, but the problem needs one",
                problem.dir.join(name).display()
            )))
        }
        Some(_) if metadata.is_legacy && !is_required => {
            let warning = "the output validator is not used, since `validation` is not `custom`";
            problem.warnings.push(warning.to_owned());
            Ok(None)
        }
        found => Ok(found),
    }
}

/// `output_validator/` is itself the program, though in the drafts it may hold the program. The
/// legacy `output_validators/` holds programs.
fn find_output_validator(dir: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let single = dir.join("output_validator");
    let mut programs = folder::list(&single)?;
    if programs.len() > 1 || has_scripts(&single) {
        programs = vec![single];
    } else if programs.is_empty() {
        programs = folder::list(&dir.join("output_validators"))?;
        programs.retain(|path| !folder::has_extension(path, &NOT_PROGRAMS));
    }
    match &programs[..] {
        [_, second, ..] => {
            let message = format!("{} is a second output validator", second.display());
            Err(Diagnostic::new(message).help("merge them into one"))
        }
        [program] if has_scripts(program) => {
            let message = format!(
                "{} is made by its own scripts, which cannot be run",
                program.display()
            );
            Err(Diagnostic::new(message)
                .help("leave only the sources in it, if they compile as they are"))
        }
        _ => Ok(programs.pop()),
    }
}

fn included_files(include: &Path) -> Result<Vec<IncludedFile>, Diagnostic> {
    let mut files = Vec::new();
    for dir in folder::list(include)? {
        let code = folder::name(&dir).to_lowercase();
        // The other codes of the languages that are known here are also their names.
        let language = if code == "python3" { "python" } else { &code };
        files.extend(IncludedFile::all_in(&dir, language)?);
    }
    Ok(files)
}
