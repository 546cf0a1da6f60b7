//! `judge new`.

use serde_json::json;

use super::{Shell, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::context::Context;
use crate::fs::atomic;
use crate::fs::tree::FileTree;
use crate::{problem, yaml};

const SCHEMA_FILE: &str = "problem.schema.json";

#[derive(clap::Args)]
pub(super) struct Args {
    /// The problem's name, which is also its folder's
    name: String,
    /// The language of its solutions [default: the first that is installed]
    #[arg(long, ignore_case = true)]
    language: Option<Language>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Cpp,
    Python,
    Rust,
}

impl Language {
    /// The extension, a right solution and a wrong one.
    fn templates(self) -> [&'static str; 3] {
        match self {
            Self::Cpp => [
                "cpp",
                include_str!("template/right.cpp"),
                include_str!("template/wrong.cpp"),
            ],
            Self::Python => [
                "py",
                include_str!("template/right.py"),
                include_str!("template/wrong.py"),
            ],
            Self::Rust => [
                "rs",
                include_str!("template/right.rs"),
                include_str!("template/wrong.rs"),
            ],
        }
    }

    fn installed(context: &Context) -> Self {
        let works = |name| {
            context
                .runner()
                .is_ok_and(|runner| runner.toolchain(name).is_some())
        };
        let choices = [
            ("cpp", Self::Cpp),
            ("python", Self::Python),
            ("rust", Self::Rust),
        ];
        choices
            .into_iter()
            .find(|(name, _)| works(name))
            .map_or(Self::Cpp, |(_, language)| language)
    }
}

pub(super) fn run(Args { name, language }: Args, shell: &Shell) -> Result<Status, Failure> {
    let context = &shell.context(&[], &[])?;
    context.config.require_workspace()?;
    problem::check_name(&name).map_err(Diagnostic::new)?;
    let problems = &context.config.folders.problems;
    let dir = problems.join(&name);
    if dir.exists() {
        return Err(
            Diagnostic::new(format!("{} is already there", dir.display()))
                .help("choose another name")
                .into(),
        );
    }
    let [extension, right, wrong] = language
        .unwrap_or_else(|| Language::installed(context))
        .templates();
    let description = include_str!("template/problem.yaml")
        .replace(".EXT", &format!(".{extension}"))
        .replace("TITLE", &yaml::quote(&name));
    let mut files = FileTree::default();
    files.add(problem::FILE_NAME, description);
    files.add("statement.md", include_str!("template/statement.md"));
    files.add(format!("solutions/right.{extension}"), right);
    files.add(format!("solutions/wrong.{extension}"), wrong);
    let schema = problems.join(SCHEMA_FILE);
    atomic::write(
        &schema,
        format!("{:#}\n", problem::schema::schema()).as_bytes(),
    )
    .map_err(|error| Diagnostic::io("write", &schema, &error))?;
    files.write_folder(&dir)?;
    shell.say(format_args!(
        "wrote {}\nnext: judge validate {name}",
        dir.join(problem::FILE_NAME).display()
    ));
    shell.json(json!({"problem": name, "dir": dir.display().to_string()}));
    Ok(Status::Passed)
}
