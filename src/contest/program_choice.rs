//! Finds a contestant's program where no file has exactly the problem's name and place.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::folder::{ContestantFile, stem};
use crate::base::diagnostic::Diagnostic;
use crate::fs::archive_name;
use crate::problem::Problem;
use crate::program::{Languages, Source};

/// Whether a file or folder of this name, without its extension, is meant for `problem`.
pub(super) fn is_name_of(name: &str, problem: &Problem) -> bool {
    let mut names = [&problem.name]
        .into_iter()
        .chain(&problem.publication.label);
    names.any(|own| own.to_lowercase() == name.to_lowercase())
}

/// The file has the problem's name, in any folder.
pub(super) fn has_name_of(file: &ContestantFile, problem: &Problem) -> bool {
    is_name_of(
        stem(file.name.rsplit('/').next().unwrap_or_default()),
        problem,
    )
}

/// The innermost folder or archive around `file` that has the problem's name.
pub(super) fn problem_folder<'a>(file: &'a ContestantFile, problem: &Problem) -> Option<&'a Path> {
    let mut folders = file.path.ancestors().zip(file.name.rsplit('/')).skip(1);
    let (folder, _) = folders.find(|(_, name)| {
        is_name_of(archive_name::without_ending(name).unwrap_or(name), problem)
    })?;
    Some(if folder.starts_with(&file.root) {
        folder
    } else {
        &file.root
    })
}

/// The folder in which the other files of `file`'s program may lie.
pub(super) fn folder_of_program(
    file: &ContestantFile,
    problem: &Problem,
    is_only_problem: bool,
) -> PathBuf {
    let beside = file.path.parent().unwrap_or(&file.root);
    let fallback = if is_only_problem { &file.root } else { beside };
    problem_folder(file, problem).unwrap_or(fallback).to_owned()
}

/// Those of `sources` from which a program starts. If one of several is called `main`, it is taken
/// alone, as `grade` takes it.
pub(super) fn starting_files<'a>(
    sources: Vec<&'a ContestantFile>,
    problem: &Problem,
    is_only_problem: bool,
    languages: &Languages,
) -> Vec<&'a ContestantFile> {
    if sources.len() == 1 {
        return sources;
    }
    let mut by_folder: BTreeMap<PathBuf, Vec<&ContestantFile>> = BTreeMap::new();
    for &file in &sources {
        by_folder
            .entry(folder_of_program(file, problem, is_only_problem))
            .or_default()
            .push(file);
    }
    let mut starts = Vec::new();
    for (folder, files) in by_folder {
        let Ok(source) = Source::submission(&folder) else {
            return sources;
        };
        let mut names = source.starting_files(languages);
        // With a grader, no file of the contestant's has an entry point.
        if names.is_empty() {
            names.push(&source.main);
        }
        starts.extend(
            files
                .into_iter()
                .filter(|file| names.iter().any(|name| folder.join(name) == file.path)),
        );
    }
    let is_main = |file: &&ContestantFile| {
        file.path
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
    };
    if starts.iter().any(is_main) {
        starts.retain(is_main);
    }
    starts
}

/// The program in the folder `within` that the file at `path` belongs to.
pub(super) fn read_program(
    within: &Path,
    path: &Path,
    languages: &Languages,
) -> Result<Source, Diagnostic> {
    let folder = Source::submission(within)?;
    let name = path.strip_prefix(within).unwrap_or(path).to_string_lossy();
    if !folder.files.contains_key(&*name) {
        return Source::submission(path);
    }
    Ok(folder.program_of(&name, languages))
}
