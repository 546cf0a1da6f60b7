//! Leaves out a package's programs that are in a language that this judge does not know.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::problem::{IncludedFile, Problem};
use crate::program::{Languages, Source};

/// Leaves out the solutions and input validators that would only fail to build, and says so.
pub(crate) fn keep_runnable(languages: &Languages, problem: &mut Problem) {
    let mut unknown = optional_programs(problem);
    unknown.sort();
    unknown.dedup();
    unknown.retain(|path| !is_known(languages, path));
    if unknown.is_empty() {
        return;
    }
    problem
        .validators
        .retain(|validator| !unknown.contains(&validator.program));
    for group in &mut problem.groups {
        group
            .validators
            .retain(|validator| !unknown.contains(&validator.program));
    }
    problem
        .solutions
        .retain(|solution| !unknown.contains(&solution.path));
    let names: Vec<String> = unknown.iter().map(|path| problem.relative(path)).collect();
    problem.warnings.push(format!(
        "left out, because their language is not known: {}",
        names.join(", ")
    ));
}

/// Gives each included file its language's own name, and names the languages that are not known.
pub(crate) fn resolve_included(languages: &Languages, problem: &mut Problem) {
    let mut unknown = BTreeSet::new();
    for file in &mut problem.included {
        if let Some(language) = languages.by_name(&file.language) {
            file.language.clone_from(&language.name);
        } else if file.language != IncludedFile::EVERY_LANGUAGE {
            unknown.insert(file.language.clone());
        }
    }
    for name in unknown {
        let warning = format!(
            "no submission gets the included files for `{name}`, which is not a known language"
        );
        problem.warnings.push(warning);
    }
}

/// The programs without which a submission can still be graded.
fn optional_programs(problem: &Problem) -> Vec<PathBuf> {
    let mut programs = Vec::new();
    let group_validators = problem.groups.iter().flat_map(|group| &group.validators);
    for validator in group_validators.chain(&problem.validators) {
        programs.push(validator.program.clone());
    }
    // The solutions of an output-only task may be outputs.
    if !problem.task.is_output_only() {
        for solution in &problem.solutions {
            programs.push(solution.path.clone());
        }
    }
    programs
}

/// A program that cannot be read counts as known, so that its own error is shown.
fn is_known(languages: &Languages, path: &Path) -> bool {
    let Ok(source) = Source::trusted(path, &[]) else {
        return true;
    };
    let code = &source.files[&source.main];
    let first_line = code.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_python2 =
        first_line.starts_with(b"#!") && memchr::memmem::find(first_line, b"python2").is_some();
    let is_executable = code.starts_with(b"\x7fELF");
    let has_language = languages.by_path(Path::new(&source.main)).is_some();
    is_executable || (has_language && !is_python2)
}
