//! Packages hold programs in more languages than are known here.

use std::path::Path;

use crate::problem::Problem;
use crate::program::{Languages, Source};

/// Leaves out the solutions and input validators that would only fail to build, and says so.
pub(crate) fn keep_runnable(languages: &Languages, problem: &mut Problem) {
    let validators = problem
        .groups
        .iter()
        .flat_map(|group| &group.validators)
        .chain(&problem.validators);
    // The solutions of an output-only task may be outputs.
    let solutions = problem
        .solutions
        .iter()
        .filter(|_| !problem.task.is_output_only())
        .map(|solution| &solution.path);
    let mut unknown: Vec<_> = validators
        .map(|validator| &validator.program)
        .chain(solutions)
        .cloned()
        .collect();
    unknown.sort();
    unknown.dedup();
    unknown.retain(|path| !is_known(languages, path));
    if unknown.is_empty() {
        return;
    }
    for validators in problem
        .groups
        .iter_mut()
        .map(|group| &mut group.validators)
        .chain([&mut problem.validators])
    {
        validators.retain(|validator| !unknown.contains(&validator.program));
    }
    problem
        .solutions
        .retain(|solution| !unknown.contains(&solution.path));
    let names: Vec<String> = unknown.iter().map(|path| problem.relative(path)).collect();
    problem.warnings.push(format!(
        "left out, being in no language that judge knows: {}",
        names.join(", ")
    ));
}

/// A program that cannot be read counts as known, so that its own error is shown.
fn is_known(languages: &Languages, path: &Path) -> bool {
    let Ok(source) = Source::submission(path) else {
        return true;
    };
    let code = &source.files[&source.main];
    let first_line = code.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_python2 =
        first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"python2").is_some();
    code.starts_with(b"\x7fELF")
        || languages.by_path(Path::new(&source.main)).is_some() && !is_python2
}
