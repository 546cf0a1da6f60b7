//! Chooses a contestant's file as an exam's own judge would, which never asks the teacher.

use super::folder::{ContestantFile, stem};
use crate::problem::Problem;
use crate::program::Languages;

/// Whether `file` lies where the problem's exam rules want it.
pub(super) fn is_in_place(file: &ContestantFile, problem: &Problem) -> bool {
    let is_in_folder = !file.top_folder().is_empty();
    let wanted = problem.rules.subfolder;
    wanted.is_none_or(|subfolder| subfolder == is_in_folder)
}

/// Keeps the first of `files` that the rules allow, in the order of the rules' languages. If they
/// allow none, the first is kept, so that its result says why it was refused.
pub(super) fn keep_preferred<'a>(
    files: &mut Vec<&'a ContestantFile>,
    problem: &Problem,
    languages: &Languages,
) -> Vec<&'a ContestantFile> {
    files.sort_by_cached_key(|file| rank(file, problem, languages).unwrap_or(usize::MAX));
    files.split_off(files.len().min(1))
}

/// `None` if the rules refuse the file.
fn rank(file: &ContestantFile, problem: &Problem, languages: &Languages) -> Option<usize> {
    let rules = &problem.rules;
    let language = &languages.by_path(&file.path)?.name;
    let size = file.path.metadata().ok()?.len();
    if rules.refusal(languages, language, size).is_some() {
        return None;
    }
    let entry = rules.entry_of(languages, language);
    Some(entry.map_or(0, |(position, _)| position))
}

/// The name that the rules want, without its extension.
pub(super) fn wanted_stem(problem: &Problem) -> Option<String> {
    let name = &problem.name;
    if problem.rules.subfolder? {
        Some(format!("{name}/{name}"))
    } else {
        Some(name.clone())
    }
}

pub(super) fn note_on_letter_case(file: &ContestantFile, problem: &Problem) -> Option<String> {
    let wanted = wanted_stem(problem)?;
    if stem(&file.name) == wanted {
        return None;
    }
    Some(format!(
        "{} was judged, but an exam on Linux may find only {wanted} in that letter case",
        file.name
    ))
}
