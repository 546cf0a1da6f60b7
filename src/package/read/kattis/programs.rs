//! A package's validators and included files.

use std::path::{Path, PathBuf};

use super::{Metadata, folder, value, words};
use crate::base::diagnostic::Diagnostic;
use crate::checker::{Comparison, Protocol};
use crate::package::standalone;
use crate::problem::Task;
use crate::problem::{CheckerProgram, Compare, Problem, Validator};
use crate::yaml::{Node, Shape};

pub(super) struct Programs {
    input_validators: Vec<PathBuf>,
    /// `None` for the default one.
    output_validator: Option<PathBuf>,
    is_interactive: bool,
    /// The legacy `validator_flags`, which come before a group's own.
    flags: Vec<String>,
}

impl Programs {
    pub fn find(metadata: &Metadata, problem: &mut Problem) -> Result<Self, Diagnostic> {
        let dir = problem.dir.clone();
        let mut input_validators = Vec::new();
        for path in [
            folder::list(&dir.join("input_validators"))?,
            folder::list(&dir.join("input_format_validators"))?,
        ]
        .concat()
        {
            if folder::has_ending(&path, &["ctd", "viva"]) || is_scripted(&path) {
                let name = problem.relative(&path);
                problem.warnings.push(format!(
                    "{name} is not run: Checktestdata, VIVA and build scripts are not supported"
                ));
            } else if !folder::has_ending(&path, &["h", "hpp", "md", "txt"]) {
                input_validators.push(path);
            }
        }
        problem.extra = included(&dir.join("include"))?;
        let is_interactive = metadata.is("interactive");
        let is_needed = is_interactive || metadata.is("custom") || metadata.is("multi-pass");
        let output_validator = output_validator(&dir)?;
        if output_validator.is_none() && is_needed {
            let folder = if metadata.is_legacy {
                "output_validators"
            } else {
                "output_validator"
            };
            return Err(Diagnostic::new(format!(
                "{} holds no program, but the problem needs one",
                dir.join(folder).display()
            )));
        }
        let is_unused = metadata.is_legacy && !is_needed && output_validator.is_some();
        if is_unused {
            problem.warnings.push(
                "the output validator is not used, since `validation` is not `custom`".into(),
            );
        }
        Ok(Self {
            input_validators,
            output_validator: output_validator.filter(|_| !is_unused),
            is_interactive,
            flags: value(&metadata.root, "validator_flags")
                .map(words)
                .transpose()?
                .unwrap_or_default(),
        })
    }

    /// `args` is for all the validators, or a map from their names.
    pub fn validators(&self, args: Option<&Node>) -> Result<Vec<Validator>, Diagnostic> {
        let validator = |program: &PathBuf| {
            let names = [folder::stem(program), folder::name(program)];
            let own = args.and_then(|args| {
                match (args.shape(), args.get("name").zip(args.get("flags"))) {
                    (_, Some((name, flags))) => name
                        .text()
                        .is_ok_and(|name| names.iter().any(|own| own == name))
                        .then_some(flags),
                    (Shape::Map(_), None) => names.iter().find_map(|name| args.get(name)),
                    _ => Some(args),
                }
            });
            let args = own.map(words).transpose()?.unwrap_or_default();
            Ok(Validator {
                program: program.clone(),
                protocol: Some(Protocol::Kattis),
                args,
            })
        };
        self.input_validators.iter().map(validator).collect()
    }

    /// How a test with these arguments is judged. For an interactive problem, that is the interactor.
    pub fn compare(&self, own: Option<&Node>) -> Result<Compare, Diagnostic> {
        let own_args = own
            .map(|node| words(node.get("flags").unwrap_or(node)))
            .transpose()?;
        let args = [self.flags.clone(), own_args.unwrap_or_default()].concat();
        match &self.output_validator {
            Some(program) => Ok(Compare::Program(CheckerProgram {
                program: program.clone(),
                protocol: Protocol::Kattis,
                args,
            })),
            None => args
                .join(" ")
                .parse()
                .map(|flags| Compare::Builtin(Comparison::Kattis(flags)))
                .map_err(|fault: String| {
                    own.map_or_else(
                        || Diagnostic::new(&fault).within("validator_flags in problem.yaml"),
                        |node| node.error(&fault),
                    )
                }),
        }
    }

    /// Settles what `compare` gave for each test, in place.
    pub fn assign(
        &self,
        compares: Vec<&mut Option<Compare>>,
        problem: &mut Problem,
    ) -> Result<(), Diagnostic> {
        let mut last: Option<(CheckerProgram, Compare)> = None;
        for compare in compares {
            let Some(Compare::Program(judge)) = compare.clone() else {
                continue;
            };
            if !self.is_interactive {
                let known = last.take().filter(|(known, _)| *known == judge);
                let known = last
                    .insert(known.unwrap_or_else(|| (judge.clone(), standalone::recognise(judge))));
                problem.compare = known.1.clone();
                *compare = Some(known.1.clone());
            } else if problem
                .task
                .interactor()
                .is_none_or(|known| *known == judge)
            {
                problem.task = Task::Interactive {
                    interactor: judge,
                    passes: problem.task.passes(),
                };
                *compare = None;
            } else {
                let mixed =
                    "the tests give the interactor different arguments, which cannot be carried";
                return Err(Diagnostic::new(mixed)
                    .within(problem.dir.display())
                    .help("put what differs in the inputs"));
            }
        }
        Ok(())
    }
}

fn is_scripted(program: &Path) -> bool {
    ["build", "run"]
        .iter()
        .any(|script| program.join(script).is_file())
}

/// `output_validator/` is the program, though drafts let it hold the program; `output_validators/` holds programs.
fn output_validator(dir: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let single = dir.join("output_validator");
    let mut programs = folder::list(&single)?;
    if programs.len() > 1 || is_scripted(&single) {
        programs = vec![single];
    } else if programs.is_empty() {
        programs = folder::list(&dir.join("output_validators"))?;
        programs.retain(|path| !folder::has_ending(path, &["h", "hpp", "md", "txt"]));
    }
    match &programs[..] {
        [_, second, ..] => Err(Diagnostic::new(format!(
            "{} is a second output validator",
            second.display()
        ))
        .help("merge them into one")),
        [program] if is_scripted(program) => {
            let scripted = format!(
                "{} is made by its own scripts, which cannot be run",
                program.display()
            );
            Err(Diagnostic::new(scripted)
                .help("leave only the sources in it, if they compile as they are"))
        }
        _ => Ok(programs.pop()),
    }
}

/// Every language's files together: a submission is compiled only with those of its own.
fn included(include: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut files: Vec<PathBuf> = Vec::new();
    for language in folder::list(include)? {
        for file in folder::list(&language)? {
            let twin = files
                .iter()
                .find(|known| known.file_name() == file.file_name());
            if file.is_dir()
                || twin.is_some_and(|twin| std::fs::read(twin).ok() != std::fs::read(&file).ok())
            {
                let cure = "keep included files directly in their language's folder, and one file to a name";
                return Err(
                    Diagnostic::new(format!("{} cannot be included", file.display())).help(cure),
                );
            }
            files.extend(twin.is_none().then_some(file));
        }
    }
    Ok(files)
}
