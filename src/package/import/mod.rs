//! Writes a package as a problem of the workspace.

mod foreign;
mod layout;
mod native;
mod needed;
mod paths;

use std::path::{Path, PathBuf};

use super::{names, opening};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::progress::Event;
use crate::context::Context;
use crate::fs::tree::FileTree;
use crate::problem::{self, Origin, Problem, Recipe, TaskOverrides};

pub(crate) struct Imported {
    pub name: String,
    pub dir: PathBuf,
    pub tests: usize,
    pub solutions: usize,
    pub warnings: Vec<String>,
}

/// Imports the package at `path`, or every task of the Lemon contest there.
pub(crate) fn import(
    context: &Context,
    path: &Path,
    given_name: Option<&str>,
    overrides: &TaskOverrides,
) -> Result<Vec<Imported>, Failure> {
    let mut problems = opening::open_all(context, path, overrides)?;
    if !overrides.is_empty() {
        apply_overrides(overrides, path, &mut problems)?;
    }
    if let Some(name) = given_name
        && problems.len() > 1
    {
        return Err(one_name_for_several(path, &problems, name).into());
    }
    // Every problem is converted before any is written, so that a refusal leaves nothing behind.
    let mut imported: Vec<Imported> = Vec::new();
    let mut trees = Vec::new();
    for problem in &problems {
        let name = match given_name {
            Some(name) => name.to_owned(),
            None => names::tidy(&problem.name, char::is_alphanumeric),
        };
        problem::check_name(&name).map_err(Diagnostic::new)?;
        let dir = context.config.folders.problems.join(&name);
        if dir.exists() || imported.iter().any(|earlier| earlier.name == name) {
            let taken = Diagnostic::new(format!("{} is already there", dir.display()));
            return Err(taken.help("give another with --name").into());
        }
        let mut warnings = Vec::new();
        trees.push(convert(context, problem, &mut warnings)?);
        for warning in &warnings {
            context.progress.send(Event::Warning(warning));
        }
        let recipes = problem.groups.iter().flat_map(|group| &group.recipes);
        imported.push(Imported {
            name,
            dir,
            tests: recipes.map(Recipe::count).sum(),
            solutions: problem.solutions.len(),
            warnings: [problem.warnings.clone(), warnings].concat(),
        });
    }
    for (problem, tree) in imported.iter().zip(trees) {
        tree.write_folder(&problem.dir)?;
    }
    Ok(imported)
}

fn apply_overrides(
    overrides: &TaskOverrides,
    path: &Path,
    problems: &mut [Problem],
) -> Result<(), Diagnostic> {
    let flags = "--checker, --interactor and --file-io";
    let [problem] = problems else {
        let first = path.join(&problems[0].name);
        let message = format!(
            "{flags} are for one problem, but {} holds several",
            path.display()
        );
        return Err(
            Diagnostic::new(message).help(format!("import one, such as {}", first.display()))
        );
    };
    if problem.origin != Origin::Package {
        let message = format!(
            "{} is copied as it is, so {flags} do not apply",
            path.display()
        );
        return Err(Diagnostic::new(message)
            .help("set `compare`, `interactor` or `files` in its problem.yaml"));
    }
    overrides.apply(problem)
}

fn one_name_for_several(path: &Path, problems: &[Problem], name: &str) -> Diagnostic {
    let message = format!(
        "{} holds {} problems, so they cannot all be `{name}`",
        path.display(),
        problems.len()
    );
    let first = path.join(&problems[0].name);
    Diagnostic::new(message).help(format!("leave out --name, or import {}", first.display()))
}

fn convert(
    context: &Context,
    problem: &Problem,
    warnings: &mut Vec<String>,
) -> Result<FileTree, Failure> {
    match problem.origin {
        Origin::Native { .. } => native::copy(context, problem, warnings),
        Origin::Package => Ok(foreign::convert(context, problem, warnings)?),
    }
}
