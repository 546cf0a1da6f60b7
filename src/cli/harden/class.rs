//! Reads the programs that `--submissions` names.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Failure;
use crate::base::natural;
use crate::cli::Shell;
use crate::cli::contest::Class;
use crate::context::Context;
use crate::fs::walk;
use crate::grader::Submission;
use crate::problem::{Problem, TaskOverrides};

/// `argument` is how the user named `problem`. Of several copies of a program, one is returned.
pub(super) fn read(
    shell: &Shell,
    context: &Context,
    argument: &Path,
    problem: &Problem,
    path: &Path,
) -> Result<Vec<Submission>, Failure> {
    let mut submissions = Vec::new();
    if let Some(sources) = loose_sources(context, path) {
        for source in sources {
            submissions.push(Submission::read(problem, &source)?);
        }
    } else {
        let wanted = [argument.to_owned()];
        let class = Class::open(context, path, &wanted, &TaskOverrides::default())?;
        let mut notes = Vec::new();
        submissions = class
            .roster
            .submissions(problem, &context.languages, &mut notes);
        for note in notes {
            shell.terminal.warn(&note);
        }
    }
    if submissions.is_empty() {
        let message = format!("{} has no program for {}", path.display(), problem.name);
        let help = "give a folder of source files, or one with CONTESTANT/PROBLEM.cpp";
        return Err(Diagnostic::new(message).help(help).into());
    }
    let mut seen = HashSet::new();
    submissions.retain(|submission| seen.insert(submission.source().map(|source| source.hash())));
    Ok(submissions)
}

/// Returns the sources in `folder`, if it has some and has no folders of contestants.
fn loose_sources(context: &Context, folder: &Path) -> Option<Vec<PathBuf>> {
    let mut sources = Vec::new();
    for entry in std::fs::read_dir(folder).ok()?.flatten() {
        let path = entry.path();
        if walk::is_ignored(entry.file_name()) {
            continue;
        }
        if path.is_dir() {
            return None;
        }
        if context.languages.by_path(&path).is_some() {
            sources.push(path);
        }
    }
    sources.sort_by(|a, b| natural::compare(&a.to_string_lossy(), &b.to_string_lossy()));
    Some(sources).filter(|sources| !sources.is_empty())
}
