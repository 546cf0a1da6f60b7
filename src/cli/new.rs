//! `judge new`.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Shell, Status, stress};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::context::Context;
use crate::fs::atomic;
use crate::fs::tree::FileTree;
use crate::{infer, package, problem, yaml};

const SCHEMA_FILE: &str = "problem.schema.json";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's name, which is also its folder's
    name: String,
    /// The language of its solutions [default: the first that is installed]
    #[arg(long, ignore_case = true)]
    language: Option<Language>,
    /// Infer the input from the samples in this folder
    #[arg(long, value_name = "DIR", conflicts_with = "language")]
    from: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Cpp,
    Python,
    Rust,
}

struct Solutions {
    extension: &'static str,
    right: &'static str,
    wrong: &'static str,
}

#[derive(Serialize)]
struct Document {
    problem: String,
    dir: String,
}

impl Language {
    fn solutions(self) -> Solutions {
        match self {
            Self::Cpp => Solutions {
                extension: "cpp",
                right: include_str!("template/right.cpp"),
                wrong: include_str!("template/wrong.cpp"),
            },
            Self::Python => Solutions {
                extension: "py",
                right: include_str!("template/right.py"),
                wrong: include_str!("template/wrong.py"),
            },
            Self::Rust => Solutions {
                extension: "rs",
                right: include_str!("template/right.rs"),
                wrong: include_str!("template/wrong.rs"),
            },
        }
    }

    /// The first language that is installed, or C++ if none is.
    fn installed(context: &Context) -> Self {
        let Ok(runner) = context.runner() else {
            return Self::Cpp;
        };
        for (name, language) in [
            ("cpp", Self::Cpp),
            ("python", Self::Python),
            ("rust", Self::Rust),
        ] {
            if runner.toolchain(name).is_some() {
                return language;
            }
        }
        Self::Cpp
    }
}

pub(super) fn run(
    Args {
        name,
        language,
        from,
    }: Args,
    shell: &Shell,
) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    context.config.require_workspace()?;
    problem::check_name(&name).map_err(Diagnostic::new)?;
    let problems = &context.config.folders.problems;
    let dir = problems.join(&name);
    if dir.exists() {
        let exists = Diagnostic::new(format!("{} is already there", dir.display()));
        return Err(exists.help("choose another name").into());
    }
    let (files, next) = match from {
        Some(samples) => (
            from_samples(shell, context, &name, &samples)?,
            format!("correct the guesses, then judge stress {name} SOURCE --against BRUTE"),
        ),
        None => (
            from_template(context, &name, language),
            format!("judge validate {name}"),
        ),
    };
    let schema_path = problems.join(SCHEMA_FILE);
    let schema = format!("{:#}\n", problem::schema::schema());
    atomic::write(&schema_path, schema.as_bytes())
        .map_err(|error| Diagnostic::io("write", &schema_path, &error))?;
    files.write_folder(&dir)?;
    shell.say(format_args!(
        "wrote {}\nnext: {next}",
        dir.join(problem::FILE_NAME).display()
    ));
    shell.json(Document {
        problem: name,
        dir: dir.display().to_string(),
    });
    Ok(Status::Passed)
}

fn from_template(context: &Context, name: &str, language: Option<Language>) -> FileTree {
    let language = language.unwrap_or_else(|| Language::installed(context));
    let Solutions {
        extension,
        right,
        wrong,
    } = language.solutions();
    let description = include_str!("template/problem.yaml")
        .replace(".EXT", &format!(".{extension}"))
        .replace("TITLE", &yaml::quote(name));
    let mut files = FileTree::default();
    files.add(problem::FILE_NAME, description);
    files.add("statement.md", include_str!("template/statement.md"));
    files.add(format!("solutions/right.{extension}"), right);
    files.add(format!("solutions/wrong.{extension}"), wrong);
    files
}

fn from_samples(
    shell: &Shell,
    context: &Context,
    name: &str,
    folder: &Path,
) -> Result<FileTree, Diagnostic> {
    let tests = package::samples_for(context, folder, None)?;
    let paths = tests
        .iter()
        .map(|test| (test.input.as_path(), test.answer.as_deref()));
    let inferred = infer::describe(&stress::read_samples(paths.collect())?, &context.solver)
        .map_err(|mistake| {
            Diagnostic::new(format!("{}: {}", folder.display(), mistake.message))
                .help("give a folder with the samples of one problem, as 1.in and 1.ans")
        })?;
    let mut files = FileTree::default();
    let mut count = 0;
    for test in &tests {
        let Some(answer) = &test.answer else {
            shell.terminal.warn(&format!(
                "{} has no answer, so it is not copied",
                test.input.display()
            ));
            continue;
        };
        count += 1;
        files.copy_normalised(format!("samples/{count}.in"), &test.input);
        files.copy_normalised(format!("samples/{count}.ans"), answer);
    }
    for doubt in &inferred.doubts {
        shell.terminal.warn(doubt);
    }
    let samples = if count > 0 {
        "[files: samples/*.in]"
    } else {
        "[]"
    };
    let description = include_str!("template/inferred.yaml")
        .replace("SAMPLES", samples)
        .replace("TITLE", &yaml::quote(name));
    files.add(
        problem::FILE_NAME,
        description.replacen("INPUT\n", &inferred.yaml(" # guessed"), 1),
    );
    Ok(files)
}
