//! A Lemon or LemonLime contest: `NAME.cdf`, with `data/` and `source/` beside it.

mod compilers;
mod tasks;

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::base::units::MIB;
use crate::context::Context;
use crate::package::folder;
use crate::problem::Problem;
use tasks::LemonTask;

pub(crate) struct Contest {
    pub title: String,
    /// Each is named as contestants must name their source.
    pub problems: Vec<Problem>,
    /// This holds a folder for each contestant.
    pub source_dir: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ContestDocument {
    #[serde(default)]
    contest_title: String,
    tasks: Vec<LemonTask>,
}

/// The contest in the folder or `.cdf` file at `path`, or `None` if it is no Lemon contest. The
/// caller must show the problems' warnings.
pub(crate) fn contest(context: &Context, path: &Path) -> Result<Option<Contest>, Diagnostic> {
    let Some(file) = contest_file(path)? else {
        return Ok(None);
    };
    let document = read(&file)?;
    let problems = document
        .tasks
        .iter()
        .map(|task| load(context, &file, task))
        .collect::<Result<_, _>>()?;
    let dir = contest_dir(&file);
    let source_dir = folder::find(dir, "source").unwrap_or_else(|_| dir.join("source"));
    Ok(Some(Contest {
        title: document.contest_title,
        problems,
        source_dir,
    }))
}

/// The task called `name` in the contest `file`. A contest of one task needs no name.
pub(crate) fn task(
    context: &Context,
    file: &Path,
    name: Option<&str>,
) -> Result<Problem, Diagnostic> {
    let tasks = read(file)?.tasks;
    let names: Vec<&str> = tasks.iter().map(LemonTask::name).collect();
    let Some(name) = name else {
        if let [only] = &tasks[..] {
            return load(context, file, only);
        }
        let message = format!("{} contains the tasks {}", file.display(), names.join(", "));
        let example = contest_dir(file).join(names[0]);
        return Err(Diagnostic::new(message).help(format!("name one, as in {}", example.display())));
    };
    let Some(task) = tasks.iter().find(|task| task.is_called(name)) else {
        let message = format!("{} has no task `{name}`", file.display());
        return Err(Diagnostic::new(message).suggest(name, &names));
    };
    load(context, file, task)
}

pub(crate) fn contest_file(path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
    let mut files = if path.is_file() {
        vec![path.to_owned()]
    } else {
        folder::list(path)?
    };
    files.retain(|file| folder::has_extension(file, &["cdf"]) && file.is_file());
    if let [first, second, ..] = &files[..] {
        let message = format!(
            "both {} and {} describe a contest",
            first.display(),
            second.display()
        );
        return Err(Diagnostic::new(message).help("give the path of one, or move the other away"));
    }
    Ok(files.pop())
}

/// The folder of tests of the contest in `path`, if that is one.
pub(crate) fn data_folder(path: &Path) -> Option<PathBuf> {
    let file = contest_file(path).ok()??;
    folder::find(contest_dir(&file), "data").ok()
}

fn contest_dir(file: &Path) -> &Path {
    file.parent()
        .filter(|dir| !dir.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn read(file: &Path) -> Result<ContestDocument, Diagnostic> {
    let bytes = text::read_bytes(file, 256 * MIB)?;
    let document: ContestDocument =
        serde_json::from_slice(&text::normalise(&bytes)).map_err(|error| {
            Diagnostic::new(format!(
                "{} is not a contest in LemonLime's JSON: {error}",
                file.display()
            ))
            .help("if an older Lemon saved it, open it in LemonLime and save it again")
        })?;
    if document.tasks.is_empty() {
        return Err(Diagnostic::new(format!("{} has no tasks", file.display())));
    }
    Ok(document)
}

fn load(context: &Context, file: &Path, task: &LemonTask) -> Result<Problem, Diagnostic> {
    let data = folder::find(contest_dir(file), "data").map_err(Diagnostic::new)?;
    let mut problem = Problem::new(task.name(), &data, &context.config.limits);
    task.fill(&mut problem, &context.languages)
        .map_err(|mistake| mistake.within(format!("{}: task {}", file.display(), task.name())))?;
    Ok(problem)
}
