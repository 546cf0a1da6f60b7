//! Decides which of a contestant's files is the submission to which problem. A file that does not
//! clearly match is named in a note, and is never judged on a guess.

use std::collections::HashMap;
use std::path::PathBuf;

use super::exam_files;
use super::folder::{ContestantFile, ContestantFolder, stem};
use crate::base::diagnostic::Diagnostic;
use crate::base::units;
use crate::problem::Problem;
use crate::program::Languages;
use crate::testdata;

/// The most file names in one note.
const MOST_NAMED: usize = 8;
/// A file with one of these extensions is test data, whatever its name.
const DATA_EXTENSIONS: [&str; 3] = [".in", ".out", ".ans"];

pub(super) enum Choice {
    /// `name` is the printable path from the contestant's folder.
    One {
        path: PathBuf,
        name: String,
    },
    Missing,
    Ambiguous,
}

pub(super) struct Matched {
    /// For each problem, the choice and what the teacher should know about it.
    pub choices: Vec<(Choice, Vec<String>)>,
    pub notes: Vec<String>,
}

pub(super) fn match_files(
    folder: &ContestantFolder,
    problems: &[Problem],
    languages: &Languages,
) -> Matched {
    let mut misnamed: Vec<Vec<&ContestantFile>> = vec![Vec::new(); problems.len()];
    let mut unmatched = Vec::new();
    let mut named: Vec<Vec<&ContestantFile>> = vec![Vec::new(); problems.len()];
    let by_name: HashMap<_, _> = problems
        .iter()
        .enumerate()
        .map(|(index, problem)| (problem.name.to_lowercase(), index))
        .collect();
    for file in &folder.files {
        let mut is_named = false;
        for name in file.possible_problems() {
            if let Some(&index) = by_name.get(&name)
                && is_named_for(file, &problems[index])
            {
                named[index].push(file);
                is_named = true;
            }
        }
        if is_named {
            continue;
        }
        match likely_problem(file, problems) {
            Some(problem) => misnamed[problem].push(file),
            None if file.is_source => unmatched.push(file),
            None => {}
        }
    }
    let mut choices = Vec::new();
    for ((problem, named), misnamed) in problems.iter().zip(named).zip(misnamed) {
        let mut notes = Vec::new();
        let choice = choose(folder, problem, named, languages, &mut notes);
        notes.extend(note_on_misnamed(problem, &choice, misnamed));
        choices.push((choice, notes));
    }
    let mut notes = Vec::new();
    notes.extend(folder.read_error.clone());
    if !unmatched.is_empty() {
        notes.push(format!(
            "not judged, because no problem has such a name: {}",
            list(&unmatched)
        ));
    }
    Matched { choices, notes }
}

fn is_named_for(file: &ContestantFile, problem: &Problem) -> bool {
    if problem.task.is_output_only() {
        file.is_output_for(&problem.name)
    } else {
        file.is_source_for(&problem.name)
    }
}

/// `named` are the files that are named for `problem`.
fn choose(
    folder: &ContestantFolder,
    problem: &Problem,
    named: Vec<&ContestantFile>,
    languages: &Languages,
    notes: &mut Vec<String>,
) -> Choice {
    // A link could lead to the setter's solution, or to another contestant's.
    let (links, mut files): (Vec<_>, Vec<_>) = named.into_iter().partition(|file| file.is_link);
    if !links.is_empty() {
        notes.push(format!("links are not followed: {}", list(&links)));
    }
    files = without_misplaced(files, problem, notes);
    if problem.rules.languages.is_some() && !problem.task.is_output_only() {
        let others = exam_files::keep_preferred(&mut files, problem, languages);
        if !others.is_empty() {
            notes.push(format!("also found, and not judged: {}", list(&others)));
        }
    }
    let Some((first, others)) = files.split_first() else {
        return Choice::Missing;
    };
    if problem.task.is_output_only() {
        let top = first.top_folder();
        let is_shared = others.iter().all(|file| file.top_folder() == top);
        let name = if is_shared { top } else { "" };
        return Choice::One {
            path: folder.path.join(name),
            name: name.to_owned(),
        };
    }
    if !others.iter().all(|other| is_copy(first, other)) {
        notes.push(format!(
            "{}, so none was judged: {}; keep one",
            units::counted(files.len(), "candidate"),
            list(&files)
        ));
        return Choice::Ambiguous;
    }
    if !others.is_empty() {
        notes.push(format!("copies of one file, judged once: {}", list(&files)));
    }
    notes.extend(exam_files::note_on_letter_case(first, problem));
    Choice::One {
        path: first.path.clone(),
        name: first.name.clone(),
    }
}

fn without_misplaced<'a>(
    files: Vec<&'a ContestantFile>,
    problem: &Problem,
    notes: &mut Vec<String>,
) -> Vec<&'a ContestantFile> {
    let (in_place, misplaced): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| exam_files::is_in_place(file, problem));
    if !misplaced.is_empty() {
        notes.push(format!(
            "not judged: {}; the exam rules want {}",
            list(&misplaced),
            expected_name(problem, &misplaced)
        ));
    }
    in_place
}

fn note_on_misnamed(
    problem: &Problem,
    choice: &Choice,
    mut files: Vec<&ContestantFile>,
) -> Option<String> {
    if matches!(choice, Choice::Missing) && !files.is_empty() {
        let wanted = expected_name(problem, &files);
        return Some(format!("not judged: {}; expected {wanted}", list(&files)));
    }
    // Beside a real submission only another source matters. An IDE leaves the other files.
    files.retain(|file| file.is_source);
    if files.is_empty() || problem.task.is_output_only() {
        return None;
    }
    Some(format!("also found, and not judged: {}", list(&files)))
}

/// The name that one of the `misnamed` files should have had.
fn expected_name(problem: &Problem, misnamed: &[&ContestantFile]) -> String {
    let name = &problem.name;
    if problem.task.is_output_only() && problem.rules.subfolder == Some(false) {
        return "files outside any folder".to_owned();
    }
    if problem.task.is_output_only() {
        return format!("files in a folder {name}");
    }
    let source = misnamed.iter().find(|file| file.is_source);
    let parts = source.and_then(|file| file.name.rsplit_once('.'));
    let extension = parts.map_or("EXT", |(_, extension)| extension);
    match exam_files::wanted_stem(problem) {
        Some(stem) => format!("{stem}.{extension}"),
        None => format!("{name}.{extension} or {name}/{name}.{extension}"),
    }
}

fn is_copy(a: &ContestantFile, b: &ContestantFile) -> bool {
    let (Some(a_extension), Some(b_extension)) = (a.path.extension(), b.path.extension()) else {
        return false;
    };
    if !a_extension.eq_ignore_ascii_case(b_extension) {
        return false;
    }
    match (testdata::hash_file(&a.path), testdata::hash_file(&b.path)) {
        (Ok(a_hash), Ok(b_hash)) => a_hash == b_hash,
        _ => false,
    }
}

/// The index of the problem that a file with the wrong name or folder was most likely meant for.
fn likely_problem(file: &ContestantFile, problems: &[Problem]) -> Option<usize> {
    let path = file.name.to_lowercase();
    let (folders, file_name) = path.rsplit_once('/').unwrap_or(("", &path));
    if DATA_EXTENSIONS
        .iter()
        .any(|ending| file_name.ends_with(ending))
    {
        return None;
    }
    let names: Vec<_> = problems
        .iter()
        .map(|problem| problem.name.to_lowercase())
        .collect();
    let file_stem = stem(file_name);
    let stem_letters = letters(file_stem);

    let by_file_name = longest(&names, |name| {
        stem_letters == letters(name) || has_word(file_stem, name)
    });
    if by_file_name.is_some() || !file.is_source {
        return by_file_name;
    }
    let folders: Vec<_> = folders.split('/').map(letters).collect();
    let by_folder = longest(&names, |name| folders.contains(&letters(name)));
    if by_folder.is_some() {
        return by_folder;
    }
    let by_title = problems
        .iter()
        .position(|problem| letters(&problem.title.to_lowercase()) == stem_letters);
    if by_title.is_some() {
        return by_title;
    }
    let nearest = Diagnostic::nearest(file_stem, &names)?;
    longest(&names, |name| name == nearest)
}

/// The index of the longest of the `names` that fit.
fn longest(names: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    (0..names.len())
        .filter(|&index| fits(&names[index]))
        .max_by_key(|&index| names[index].len())
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether `text` holds `word` with no Latin letter next to it. `sum (2)` and `07_sum` hold `sum`,
/// but `summary` does not.
fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        let before = &text[..at];
        let after = &text[at + word.len()..];
        !before.ends_with(is_latin_letter) && !after.starts_with(is_latin_letter)
    })
}

fn is_latin_letter(c: char) -> bool {
    c.is_ascii_alphabetic()
}

fn list(files: &[&ContestantFile]) -> String {
    let named = files.iter().take(MOST_NAMED);
    let names: Vec<_> = named.map(|file| file.name.as_str()).collect();
    let mut text = names.join(", ");
    if files.len() > MOST_NAMED {
        text += &format!(" and {} more", files.len() - MOST_NAMED);
    }
    text
}
