//! Opens the folder or archive that a teacher gives, and finds its problems and its contestants.

use std::path::{Path, PathBuf};

use super::problems;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::{locale, printable};
use crate::contest::{Roster, Search, UnpackedZip};
use crate::context::Context;
use crate::fs::archive_name;
use crate::package::{self, archive};
use crate::problem::{Problem, TaskOverrides};

pub(in crate::cli) struct Class {
    pub title: String,
    pub problems: Vec<Problem>,
    pub roster: Roster,
    _unpacked: Option<UnpackedZip>,
}

/// What a class's folder holds, apart from the contestants' files.
struct Layout {
    /// The title of a Lemon contest or a round. It is empty if there is none.
    title: String,
    problems: Vec<Problem>,
    /// The paths from which `problems` were opened.
    problem_paths: Vec<PathBuf>,
    /// The names of all the problems in the class's folder, chosen or not.
    own_problems: Vec<String>,
    contestants: PathBuf,
}

impl Class {
    /// Every argument that may be opened as a problem of the class in `path`, and `path` itself,
    /// which may be a Lemon contest. [`Self::open`] reports whatever is wrong with them.
    pub fn problem_arguments(path: &Path, wanted: &[PathBuf]) -> Vec<PathBuf> {
        let mut arguments = problems::paths(path, wanted).unwrap_or_else(|_| wanted.to_vec());
        arguments.push(path.to_owned());
        arguments
    }

    /// The problems are those that are `wanted`. With none wanted they are the class's own, or
    /// else those of the workspace for which anyone handed in a file.
    pub fn open(
        context: &Context,
        path: &Path,
        wanted: &[PathBuf],
        overrides: &TaskOverrides,
    ) -> Result<Self, Failure> {
        let folder_name = name_without_extension(path)?;
        let unpacked = if archive::is_archive(path) {
            let unpacked = unpack(path)?;
            context.shown_paths.add(&unpacked.top, path);
            Some(unpacked)
        } else {
            None
        };
        let mut layout = Layout::read(context, path, unpacked.as_ref(), wanted, overrides)?;
        let roster = if layout.problems.is_empty() {
            layout.read_roster_and_workspace_problems(context, path, overrides)?
        } else {
            layout.read_roster(context, path)?
        };
        problems::check(path, &layout.problems)?;
        let title = if layout.title.is_empty() {
            folder_name
        } else {
            layout.title
        };
        Ok(Self {
            title: printable::line(title.as_bytes()),
            problems: layout.problems,
            roster,
            _unpacked: unpacked,
        })
    }
}

impl Layout {
    fn read(
        context: &Context,
        path: &Path,
        unpacked: Option<&UnpackedZip>,
        wanted: &[PathBuf],
        overrides: &TaskOverrides,
    ) -> Result<Self, Failure> {
        let root = unpacked.map_or(path, |zip| &zip.root);
        if let Some(contest) = package::lemon_contest(context, root, overrides)? {
            return Ok(Self {
                title: contest.title,
                problems: problems::choose_lemon_tasks(context, contest.problems, wanted)?,
                problem_paths: Vec::new(),
                own_problems: Vec::new(),
                contestants: contest.source_dir,
            });
        }
        if !root.is_dir() {
            let neither = Diagnostic::new(format!(
                "{} is not a folder, a zip or a tar",
                path.display()
            ));
            return Err(neither.help("unpack it, and give the folder").into());
        }
        let problem_paths = problems::paths(root, wanted)?;
        let mut problems = Vec::new();
        let mut title = String::new();
        for problem in &problem_paths {
            if let Some(round) = package::round_at(&context.config, problem)? {
                title = round.title.get(locale::DEFAULT_CODE).to_owned();
            }
            problems.extend(package::open_each(context, problem, overrides)?);
        }
        Ok(Self {
            title,
            problems,
            problem_paths,
            own_problems: problems::paths(root, &[])?
                .iter()
                .map(|path| archive_name::stem(path))
                .collect(),
            contestants: unpacked.map_or(path, |zip| &zip.top).to_owned(),
        })
    }

    fn read_roster(&self, context: &Context, path: &Path) -> Result<Roster, Diagnostic> {
        let mut names = Vec::new();
        for problem in &self.problems {
            names.push(problem.name.clone());
            names.extend(problem.publication.label.clone());
        }
        self.search(context, path, &names)
    }

    /// Also opens each problem of the workspace for which anyone has a file.
    fn read_roster_and_workspace_problems(
        &mut self,
        context: &Context,
        path: &Path,
        overrides: &TaskOverrides,
    ) -> Result<Roster, Failure> {
        let names = match context.config.root {
            Some(_) => context.config.problem_names()?,
            None => Vec::new(),
        };
        let stems: Vec<_> = names
            .iter()
            .map(|name| {
                archive_name::without_ending(name)
                    .unwrap_or(name)
                    .to_owned()
            })
            .collect();

        let roster = self.search(context, path, &stems)?;
        let mentioned = roster.mentioned_names();
        for (name, stem) in names.iter().zip(&stems) {
            if mentioned.contains(&stem.to_lowercase()) {
                let problem = package::open_for(context, Path::new(name), overrides)?;
                self.problems.push(problem);
            }
        }
        Ok(roster)
    }

    fn search(
        &self,
        context: &Context,
        path: &Path,
        problems: &[String],
    ) -> Result<Roster, Diagnostic> {
        let mut other_problems = self.own_problems.clone();
        if context.config.root.is_some() {
            other_problems.extend(context.config.problem_names().unwrap_or_default());
        }
        other_problems.retain(|name| !problems.contains(name));
        let search = Search {
            problems,
            other_problems: &other_problems,
            workspace: context.config.root.as_deref(),
            languages: &context.languages,
            excluded: &self.teachers_folders(context),
            unpack,
        };
        let name = name_without_extension(path)?;
        Roster::read(&self.contestants, &name, &search)
            .map_err(|mistake| mistake.within(path.display()))
    }

    /// Canonical paths that must not be taken for contestants, though they may lie among them.
    fn teachers_folders(&self, context: &Context) -> Vec<PathBuf> {
        let mut folders: Vec<&Path> = Vec::new();
        for problem in &self.problem_paths {
            folders.push(problem);
            folders.extend(problem.parent());
        }
        folders.extend(self.problems.iter().map(|problem| problem.dir.as_path()));
        let config = &context.config;
        if config.root.is_some() {
            folders.push(&config.folders.problems);
            folders.push(&config.folders.testdata);
        }
        folders
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .collect()
    }
}

/// The whole name of a folder, or the name of a file without its extension.
fn name_without_extension(path: &Path) -> Result<String, Diagnostic> {
    let real = path
        .canonicalize()
        .map_err(|error| Diagnostic::io("read", path, &error))?;
    if !real.is_dir() {
        return Ok(archive_name::stem(&real));
    }
    let name = real.file_name().unwrap_or_default();
    Ok(name.to_string_lossy().into_owned())
}

fn unpack(path: &Path) -> Result<UnpackedZip, Diagnostic> {
    let archive::Unpacked { dir, root } = archive::unpack(path)?;
    let top = root
        .ancestors()
        .find(|folder| folder.parent() == Some(dir.path()));
    let top = top.unwrap_or(dir.path()).to_owned();
    Ok(UnpackedZip { dir, top, root })
}
