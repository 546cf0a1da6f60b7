//! Decides which problems a class is graded on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::natural;
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::archive_name;
use crate::problem::{FileStem, Problem, TaskOverrides};

/// The folders in which a class may keep its own problems.
const PROBLEM_FOLDERS: [&str; 2] = ["problems", "data"];

/// The tasks that are `wanted`, or all of them if none is.
pub(super) fn choose_lemon_tasks(
    context: &Context,
    tasks: Vec<Problem>,
    wanted: &[PathBuf],
) -> Result<Vec<Problem>, Diagnostic> {
    let chosen = if wanted.is_empty() {
        tasks
    } else {
        let found = wanted.iter().map(|name| find_task(&tasks, name));
        found.collect::<Result<_, _>>()?
    };
    for warning in chosen.iter().flat_map(|task| &task.warnings) {
        context.progress.send(Event::Warning(warning));
    }
    Ok(chosen)
}

fn find_task(tasks: &[Problem], name: &Path) -> Result<Problem, Diagnostic> {
    let name = name.to_string_lossy();
    for task in tasks {
        if task.name.eq_ignore_ascii_case(&name) || task.title == name {
            return Ok(task.clone());
        }
    }
    let known: Vec<_> = tasks.iter().map(|task| &task.name).collect();
    Err(Diagnostic::new(format!("the contest has no task `{name}`")).suggest(&name, &known))
}

/// The paths of the problems that are `wanted`, or of the class's own if none is. A wanted name
/// means the class's own problem, if the class in `root` has one of that name.
pub(super) fn paths(root: &Path, wanted: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let own = own_problems(root)?;
    if wanted.is_empty() {
        return Ok(own);
    }
    let mut paths = Vec::new();
    for name in wanted {
        let found = own
            .iter()
            .find(|path| has_name(path, name) || is_archive_of(path, name));
        paths.push(found.unwrap_or(name).clone());
    }
    Ok(paths)
}

fn own_problems(root: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let children = folders_and_archives(root)?;
    for name in PROBLEM_FOLDERS {
        match children.iter().find(|child| has_name(child, name.as_ref())) {
            Some(folder) if folder.is_dir() => return folders_and_archives(folder),
            _ => {}
        }
    }
    Ok(Vec::new())
}

fn is_archive_of(path: &Path, name: &Path) -> bool {
    archive_name::has_ending(path)
        && name
            .as_os_str()
            .eq_ignore_ascii_case(archive_name::stem(path))
}

fn has_name(path: &Path, name: &Path) -> bool {
    path.file_name()
        .is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// In natural order. Names that start with `.` or `_` are left out.
fn folders_and_archives(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries =
        std::fs::read_dir(folder).map_err(|error| Diagnostic::io("read", folder, &error))?;
    let mut paths = Vec::new();
    for entry in entries.flatten() {
        if entry.file_name().to_string_lossy().starts_with(['.', '_']) {
            continue;
        }
        let path = entry.path();
        if path.is_dir() || archive_name::has_ending(&path) {
            paths.push(path);
        }
    }
    paths.sort_by(|a, b| natural::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// Refuses a list of problems by which the files of the class in `path` cannot be matched.
pub(super) fn check(path: &Path, problems: &[Problem]) -> Result<(), Diagnostic> {
    if problems.is_empty() {
        let message = format!("cannot tell which problems {} answers", path.display());
        return Err(Diagnostic::new(message).help(
            "name them, as in --problems tests/sum,tests/max, \
             or keep them in its folder `problems`",
        ));
    }
    let mut seen = HashSet::new();
    for problem in problems {
        if !seen.insert(problem.name.to_lowercase()) {
            let message = format!("two of the problems are called `{}`", problem.name);
            return Err(Diagnostic::new(message).help(
                "contestants' files are matched by that name, so rename one or leave it out",
            ));
        }
    }
    Ok(())
}

/// A checker, an interactor or a file name belongs to one problem, and would misjudge the others.
pub(super) fn check_overrides(
    problems: &[Problem],
    overrides: &TaskOverrides,
) -> Result<(), Diagnostic> {
    let flag = if overrides.checker.is_some() {
        "--checker"
    } else if overrides.interactor.is_some() {
        "--interactor"
    } else if matches!(overrides.file_io, Some(FileStem::Given(_))) {
        "--file-io=NAME"
    } else {
        return Ok(());
    };
    if problems.len() == 1 {
        return Ok(());
    }
    let message = format!(
        "{flag} is for one problem, but the contest has {}",
        problems.len()
    );
    Err(Diagnostic::new(message).help(
        "choose one with --problems, or give the flag to `judge import` for that problem first",
    ))
}
