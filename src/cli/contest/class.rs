//! Opens what a teacher points at, and finds its problems and its contestants.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::base::{natural, printable};
use crate::contest::{Roster, Search, Unpacked};
use crate::context::Context;
use crate::package::{self, archive, lemon};
use crate::problem::Problem;

/// Folders in which a class may bring its own problems.
const SHELVES: [&str; 2] = ["problems", "data"];

pub(super) struct Class {
    pub title: String,
    pub problems: Vec<Problem>,
    pub roster: Roster,
    _unpacked: Option<Unpacked>,
}

impl Class {
    /// Every argument that may be opened as a problem of the class in `path`, and `path` itself,
    /// which may be a Lemon contest. [`Self::open`] reports whatever is wrong with them.
    pub fn problem_arguments(path: &Path, wanted: &[PathBuf]) -> Vec<PathBuf> {
        let mut arguments = problem_paths(path, wanted).unwrap_or_else(|_| wanted.to_vec());
        arguments.push(path.to_owned());
        arguments
    }

    /// The problems are those `wanted`, or else the class's own, or else those of the workspace that anyone answered.
    pub fn open(context: &Context, path: &Path, wanted: &[PathBuf]) -> Result<Self, Failure> {
        let real = path
            .canonicalize()
            .map_err(|error| Diagnostic::io("read", path, &error))?;
        let unpacked = archive::is_zip(path).then(|| unpack(path)).transpose()?;
        let (top, root) = unpacked
            .as_ref()
            .map_or((path, path), |unpacked| (&unpacked.top, &unpacked.root));
        let own_name = if real.is_dir() {
            real.file_name()
        } else {
            real.file_stem()
        };
        let mut title = own_name.unwrap_or_default().to_string_lossy().into_owned();
        let mut paths = Vec::new();
        let (mut problems, sources) = match lemon::contest(context, root)? {
            Some(contest) => {
                title = if contest.title.is_empty() {
                    title
                } else {
                    contest.title
                };
                (pick(context, contest.problems, wanted)?, contest.source_dir)
            }
            None if root.is_dir() => {
                paths = problem_paths(root, wanted)?;
                (
                    paths
                        .iter()
                        .map(|path| package::open(context, path))
                        .collect::<Result<_, _>>()?,
                    top.to_owned(),
                )
            }
            None => {
                let neither =
                    Diagnostic::new(format!("{} is neither a folder nor a zip", path.display()));
                return Err(neither.help("unpack it, and give the folder").into());
            }
        };
        let read = |names: &[String], output_only: &[String]| {
            let (languages, excluded) = (&context.languages, &teachers_folders(context, &paths));
            let search = Search {
                problems: names,
                output_only,
                languages,
                excluded,
                unpack: &unpack,
            };
            Roster::read(&sources, &search).map_err(|mistake| mistake.within(path.display()))
        };
        let roster = if problems.is_empty() {
            let names = if context.config.root.is_some() {
                context.config.problem_names()?
            } else {
                Vec::new()
            };
            let stems: Vec<_> = names
                .iter()
                .map(|name| name.trim_end_matches(".zip").to_owned())
                .collect();
            let roster = read(&stems, &stems)?;
            for (name, _) in names
                .iter()
                .zip(&stems)
                .filter(|(_, stem)| roster.mentions(stem))
            {
                problems.push(package::open(context, Path::new(name))?);
            }
            roster
        } else {
            let names = |only_outputs: bool| -> Vec<_> {
                let chosen = problems
                    .iter()
                    .filter(|problem| problem.task.is_output_only() || !only_outputs);
                chosen.map(|problem| problem.name.clone()).collect()
            };
            read(&names(false), &names(true))?
        };
        check(path, &problems)?;
        Ok(Self {
            title: printable::line(title.as_bytes()),
            problems,
            roster,
            _unpacked: unpacked,
        })
    }
}

fn unpack(path: &Path) -> Result<Unpacked, Diagnostic> {
    let archive::Unpacked { dir, root } = archive::unpack(path)?;
    let top = root
        .ancestors()
        .find(|folder| folder.parent() == Some(dir.path()))
        .unwrap_or(dir.path())
        .to_owned();
    Ok(Unpacked { dir, top, root })
}

fn pick(
    context: &Context,
    tasks: Vec<Problem>,
    wanted: &[PathBuf],
) -> Result<Vec<Problem>, Diagnostic> {
    let find = |name: &PathBuf| {
        let name = name.to_string_lossy();
        let found = tasks
            .iter()
            .find(|task| task.name.eq_ignore_ascii_case(&name) || task.title == name);
        let names: Vec<_> = tasks.iter().map(|task| &task.name).collect();
        found.cloned().ok_or_else(|| {
            Diagnostic::new(format!("the contest has no task `{name}`")).suggest(&name, &names)
        })
    };
    let tasks = if wanted.is_empty() {
        tasks
    } else {
        wanted.iter().map(find).collect::<Result<_, _>>()?
    };
    tasks
        .iter()
        .flat_map(|task| &task.warnings)
        .for_each(|warning| context.progress.send(Event::Warning(warning)));
    Ok(tasks)
}

/// The class's own problem stands for a name that is `wanted`.
fn problem_paths(root: &Path, wanted: &[PathBuf]) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_called = |path: &Path, name: &Path| {
        path.file_name()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let children = list(root)?;
    let shelf = SHELVES.iter().find_map(|name| {
        children
            .iter()
            .find(|child| is_called(child, Path::new(name)))
    });
    let own = shelf
        .filter(|shelf| shelf.is_dir())
        .map(|shelf| list(shelf))
        .transpose()?
        .unwrap_or_default();
    let find = |name: &PathBuf| {
        let found = own
            .iter()
            .find(|path| is_called(path, name) || is_called(path, &name.with_extension("zip")));
        found.unwrap_or(name).clone()
    };
    Ok(if wanted.is_empty() {
        own
    } else {
        wanted.iter().map(find).collect()
    })
}

/// The folders and zips in `folder`, in natural order.
fn list(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let entries = std::fs::read_dir(folder)
        .map_err(|error| Diagnostic::io("read", folder, &error))?
        .flatten();
    let shown =
        entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with(['.', '_']));
    let is_zip = |path: &Path| {
        path.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
    };
    let mut paths: Vec<_> = shown
        .map(|entry| entry.path())
        .filter(|path| path.is_dir() || is_zip(path))
        .collect();
    paths.sort_by(|a, b| natural::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Ok(paths)
}

/// Real paths that must not be taken for contestants, though they may lie among them.
fn teachers_folders(context: &Context, problems: &[PathBuf]) -> Vec<PathBuf> {
    let config = &context.config;
    let workspace = config
        .root
        .iter()
        .flat_map(|_| [&config.folders.problems, &config.folders.testdata]);
    let own = problems
        .iter()
        .flat_map(|problem| problem.ancestors().take(2));
    own.chain(workspace.map(PathBuf::as_path))
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

fn check(path: &Path, problems: &[Problem]) -> Result<(), Diagnostic> {
    if problems.is_empty() {
        return Err(Diagnostic::new(format!("cannot tell which problems {} answers", path.display()))
            .help("name them, as in --problems tests/sum,tests/max, or keep them in its folder `problems`"));
    }
    let mut seen = std::collections::HashSet::new();
    match problems
        .iter()
        .find(|problem| !seen.insert(problem.name.to_lowercase()))
    {
        Some(again) => Err(Diagnostic::new(format!(
            "two of the problems are called `{}`",
            again.name
        ))
        .help("contestants' files are matched by that name, so rename one or leave it out")),
        None => Ok(()),
    }
}
